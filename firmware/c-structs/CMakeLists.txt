# One job on a Cortex-M0, with generated C and with nanopb. .ci/checks/58-c-flash.sh builds, runs and measures them.

cmake_minimum_required(VERSION 3.16)
project(c_structs C)
set(CMAKE_C_STANDARD 99)
add_compile_options(-Wall -Wextra -Werror)
add_link_options("-T${CMAKE_CURRENT_SOURCE_DIR}/link.ld")

option(ACCP_STRUCTS_ONLY "" ON)
include(FetchContent)
FetchContent_Declare(accp SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../..")
FetchContent_MakeAvailable(accp)
accp_generate(fleet SCHEMA ../../schemas/tests/fixtures/fleet.toml)

add_executable(empty start.c empty.c)
add_executable(with_accp start.c with_accp.c)
target_link_libraries(with_accp PRIVATE fleet)

# NANOPB is the folder of its source.
if(NANOPB)
  add_custom_command(OUTPUT fleet.pb.c fleet.pb.h DEPENDS fleet.proto
    COMMAND nanopb_generator.py --quiet "-I${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/fleet.proto")
  add_executable(with_nanopb start.c with_nanopb.c fleet.pb.c
    "${NANOPB}/pb_common.c" "${NANOPB}/pb_decode.c" "${NANOPB}/pb_encode.c")
  target_include_directories(with_nanopb PRIVATE "${NANOPB}" "${CMAKE_CURRENT_BINARY_DIR}")
endif()
