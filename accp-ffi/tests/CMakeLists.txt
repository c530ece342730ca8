# The tests, the examples and the manual's programs, against an installed libaccp. `run` drives it.

cmake_minimum_required(VERSION 3.16)
project(accp_tests C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Warnings in the installed headers count too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

find_package(accp REQUIRED)
add_subdirectory(../../examples/c examples/c)
add_subdirectory(../../examples/cpp examples/cpp)

file(GLOB sources c/*.c cpp/*.cpp "${GENERATED}/*.c" "${GENERATED}/*.cpp")
foreach(source ${sources})
  get_filename_component(name "${source}" NAME)
  add_executable(${name} "${source}")
  target_include_directories(${name} PRIVATE "${GENERATED}")
  target_link_libraries(${name} PRIVATE accp::static)
endforeach()
target_compile_options(classes.cpp PRIVATE -fno-exceptions -fno-rtti)
