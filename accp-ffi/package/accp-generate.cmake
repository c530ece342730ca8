# accp_generate(TARGET SCHEMA path [LANGUAGE C|CXX] [NAME name])
#
# Defines TARGET, a library of the code for a schema file or a folder of them, which is generated again when they
# change. Linking it gives NAME.accp.h, or NAME.accp.hpp, and accp::accp. NAME defaults to the last part of the path.

function(accp_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "SCHEMA;LANGUAGE;NAME" "")
  if(given_UNPARSED_ARGUMENTS OR NOT given_SCHEMA OR NOT "${given_LANGUAGE}" MATCHES "^(C|CXX|)$")
    message(FATAL_ERROR "usage: accp_generate(TARGET SCHEMA path [LANGUAGE C|CXX] [NAME name])")
  endif()
  get_filename_component(schema "${given_SCHEMA}" ABSOLUTE)
  set(name "${given_NAME}")
  if(name STREQUAL "")
    get_filename_component(name "${schema}" NAME_WLE)
    string(REPLACE "-" "_" name "${name}")
  endif()
  # The generator leaves such a name as it is, so the files' names are known here.
  if(NOT name MATCHES "^[a-z][a-z0-9]*(_[a-z0-9]+)*$")
    message(FATAL_ERROR "accp_generate: `${name}` is not in snake case. Give a NAME that is.")
  endif()

  set(inputs "${schema}")
  if(IS_DIRECTORY "${schema}")
    file(GLOB files CONFIGURE_DEPENDS "${schema}/*.toml")
    list(APPEND inputs ${files})
  endif()

  if(TARGET accp_generator AND NOT ACCP_PROGRAM)
    get_target_property(generator accp_generator ACCP_EXECUTABLE)
    list(APPEND inputs "${generator}" accp_generator)
  else()
    get_property(installed GLOBAL PROPERTY ACCP_INSTALLED_PROGRAMS)
    find_program(ACCP_PROGRAM accp HINTS ${installed} NO_CMAKE_FIND_ROOT_PATH DOC "The accp that generates code")
    if(NOT ACCP_PROGRAM)
      message(FATAL_ERROR "accp_generate needs the program `accp`. Put it on PATH, or set ACCP_PROGRAM.")
    endif()
    set(generator "${ACCP_PROGRAM}" schema generate)
    list(APPEND inputs "${ACCP_PROGRAM}")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.generated")
  if("${given_LANGUAGE}" STREQUAL "CXX")
    set(language cpp)
    set(outputs "${folder}/${name}.accp.hpp")
  else()
    set(language c)
    set(outputs "${folder}/${name}.accp.h" "${folder}/${name}.accp.c")
  endif()
  # `accp` keeps the date of a file that is unchanged, which would leave it stale for ever.
  add_custom_command(OUTPUT ${outputs}
    COMMAND ${generator} --lang ${language} "${schema}" --out "${folder}" --name ${name}
    COMMAND "${CMAKE_COMMAND}" -E touch ${outputs}
    DEPENDS ${inputs} COMMENT "Generating ${name} from ${given_SCHEMA}" VERBATIM)

  if(language STREQUAL "c")
    add_library(${target} STATIC ${outputs})
    set_target_properties(${target} PROPERTIES C_STANDARD 99)
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    add_custom_target(${target}_header DEPENDS ${outputs})
    add_dependencies(${target} ${target}_header)
    target_compile_features(${target} INTERFACE cxx_std_17)
    set(scope INTERFACE)
  endif()
  target_include_directories(${target} ${scope} "${folder}")
  target_link_libraries(${target} ${scope} accp::accp)
endfunction()
