cmake_minimum_required(VERSION 3.16)
project(accp_cpp_examples CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(accp 0.1 REQUIRED)

add_executable(conversation conversation.cpp)
target_link_libraries(conversation PRIVATE accp::static)
