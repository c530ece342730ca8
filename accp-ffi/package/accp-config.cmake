# Defines accp::accp, the shared library where there is one, and accp::static.

if(TARGET accp::accp)
  return()
endif()

get_filename_component(_accp_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_accp_soname "@SONAME@")
string(REPLACE " " ";" _accp_system_libraries "@SYSTEM_LIBRARIES@")

add_library(accp::static STATIC IMPORTED)
set_target_properties(accp::static PROPERTIES
  IMPORTED_LOCATION "${_accp_prefix}/lib/libaccp.a"
  INTERFACE_LINK_LIBRARIES "${_accp_system_libraries}")

if(_accp_soname)
  add_library(accp::accp SHARED IMPORTED)
  set_target_properties(accp::accp PROPERTIES
    IMPORTED_LOCATION "${_accp_prefix}/lib/${_accp_soname}"
    IMPORTED_SONAME "${_accp_soname}")
else()
  add_library(accp::accp INTERFACE IMPORTED)
  set_target_properties(accp::accp PROPERTIES INTERFACE_LINK_LIBRARIES accp::static)
endif()

set_target_properties(accp::accp accp::static PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_accp_prefix}/include"
  INTERFACE_COMPILE_DEFINITIONS "@DEFINITION@")

unset(_accp_prefix)
unset(_accp_soname)
unset(_accp_system_libraries)
