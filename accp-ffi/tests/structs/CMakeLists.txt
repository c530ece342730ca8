# The tests of generated C and C++, built as a user's project is: through FetchContent and accp_generate.

cmake_minimum_required(VERSION 3.16)
project(accp_struct_tests C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Warnings in the library's headers count too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

set(root "${CMAKE_CURRENT_SOURCE_DIR}/../../..")
include(FetchContent)
FetchContent_Declare(accp SOURCE_DIR "${root}")
FetchContent_MakeAvailable(accp)

set(checked -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-Wall -Wextra -Werror -pedantic -Wshadow -Wconversion ${checked})
add_link_options(${checked})

foreach(schema every.toml awkward.toml "${root}/schemas/tests/fixtures/fleet.toml")
  get_filename_component(name "${schema}" NAME_WE)
  accp_generate(${name}_c SCHEMA "${schema}")
  accp_generate(${name}_cpp SCHEMA "${schema}" LANGUAGE CXX)
endforeach()

add_executable(structs_c structs.c)
target_link_libraries(structs_c PRIVATE every_c awkward_c fleet_c)
add_executable(structs_cpp structs.cpp)
target_link_libraries(structs_cpp PRIVATE every_cpp awkward_cpp fleet_cpp awkward_c)

# The programs of docs/structs.md, if they have been cut out.
file(GLOB manual "${MANUAL}/manual*.c" "${MANUAL}/manual*.cpp")
foreach(source ${manual})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE fleet_c fleet_cpp)
endforeach()
