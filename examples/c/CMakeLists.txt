cmake_minimum_required(VERSION 3.16)
project(accp_c_examples C)
set(CMAKE_C_STANDARD 99)

find_package(accp 0.1 REQUIRED)

foreach(example reply agent)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE accp::accp)
endforeach()
