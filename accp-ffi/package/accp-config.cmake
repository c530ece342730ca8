# Defines accp::accp, the shared library where there is one, accp::static, and the function accp_generate.

if(TARGET accp::accp)
  return()
endif()

get_filename_component(_accp_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_accp_shared "@SHARED@")
set(_accp_import_library "@IMPORT_LIBRARY@")
string(REPLACE " " ";" _accp_system_libraries "@SYSTEM_LIBRARIES@")
if(MSVC)
  list(TRANSFORM _accp_system_libraries REPLACE "^-l" "")
endif()

add_library(accp::static STATIC IMPORTED)
set_target_properties(accp::static PROPERTIES
  IMPORTED_LOCATION "${_accp_prefix}/lib/@ARCHIVE@"
  INTERFACE_LINK_LIBRARIES "${_accp_system_libraries}")

if(_accp_shared)
  add_library(accp::accp SHARED IMPORTED)
  set_target_properties(accp::accp PROPERTIES IMPORTED_LOCATION "${_accp_prefix}/${_accp_shared}")
  if(_accp_import_library)
    set_target_properties(accp::accp PROPERTIES IMPORTED_IMPLIB "${_accp_prefix}/lib/${_accp_import_library}")
  else()
    set_target_properties(accp::accp PROPERTIES IMPORTED_SONAME "@SONAME@")
  endif()
else()
  add_library(accp::accp INTERFACE IMPORTED)
  set_target_properties(accp::accp PROPERTIES INTERFACE_LINK_LIBRARIES accp::static)
endif()

set_target_properties(accp::accp accp::static PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_accp_prefix}/include"
  INTERFACE_COMPILE_DEFINITIONS "@DEFINITION@")

set_property(GLOBAL PROPERTY ACCP_INSTALLED_PROGRAMS "${_accp_prefix}/bin")
include("${CMAKE_CURRENT_LIST_DIR}/accp-generate.cmake")

unset(_accp_prefix)
unset(_accp_shared)
unset(_accp_import_library)
unset(_accp_system_libraries)
