# libaccp for FetchContent and add_subdirectory. It defines accp::accp, a static library that cargo builds, and the
# function accp_generate. The manual is docs/install.md.

cmake_minimum_required(VERSION 3.16)
project(accp LANGUAGES C)

find_program(ACCP_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
  NO_CMAKE_FIND_ROOT_PATH DOC "The cargo that builds libaccp")
if(NOT ACCP_CARGO)
  message(FATAL_ERROR "accp is built with Rust, and cargo was not found. Install it, or set ACCP_CARGO.")
endif()
set(ACCP_RUST_TARGET "" CACHE STRING "Rust's name for the target, if the one that is worked out is wrong")
set(ACCP_CARGO_ARGUMENTS "" CACHE STRING "More arguments for the cargo command that builds libaccp, as a list")
set(ACCP_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
option(ACCP_CODEC_ONLY "Leave out all that needs a heap or files. Bare metal always does." OFF)
option(ACCP_STRUCTS_ONLY "Leave out all but the encoding and decoding of generated C" OFF)

include(accp-ffi/package/accp-rust-target.cmake)
include(accp-ffi/package/accp-generate.cmake)
set(target "${ACCP_RUST_TARGET}")
if(NOT target)
  accp_rust_target(target)
endif()

set(in_workspace --quiet --locked --manifest-path "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml"
  --target-dir "${ACCP_CARGO_TARGET_DIR}")
if(target)
  # The archive alone, so that cargo needs no linker for the target.
  set(build rustc --crate-type staticlib --target "${target}")
  message(STATUS "accp: building for ${target}")
elseif(ACCP_STRUCTS_ONLY)
  set(build rustc --crate-type staticlib)
else()
  set(build build)
endif()

set(is_codec_only ${ACCP_CODEC_ONLY})
set(system_libraries "")
if(target MATCHES "-none")
  set(is_codec_only ON)
  list(APPEND build --config "profile.release.opt-level='z'" --config profile.release.lto=true)
elseif(WIN32)
  set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp advapi32)
elseif(APPLE)
  set(system_libraries iconv)
elseif(ANDROID)
  set(system_libraries dl log m)
else()
  set(system_libraries pthread ${CMAKE_DL_LIBS} m)
endif()
set(definitions "")
set(for_rustc "")
if(is_codec_only OR ACCP_STRUCTS_ONLY)
  list(APPEND build --no-default-features)
  list(APPEND definitions ACCP_CODEC_ONLY)
endif()
if(ACCP_STRUCTS_ONLY)
  set(for_rustc -- --cfg accp_structs_only)
  list(APPEND definitions ACCP_STRUCTS_ONLY)
endif()

if(target MATCHES "-msvc$")
  set(archive "${ACCP_CARGO_TARGET_DIR}/${target}/release/accp.lib")
else()
  get_filename_component(archive "${ACCP_CARGO_TARGET_DIR}/${target}/release/libaccp.a" ABSOLUTE)
endif()

# Cargo knows what is stale, so it is asked on every build. It is always optimised, since a debug build fits no device.
add_custom_target(accp_cargo
  COMMAND "${ACCP_CARGO}" ${build} --release --package accp-ffi ${in_workspace} ${ACCP_CARGO_ARGUMENTS} ${for_rustc}
  BYPRODUCTS "${archive}" COMMENT "Building libaccp" VERBATIM USES_TERMINAL)

add_library(accp_archive STATIC IMPORTED GLOBAL)
add_dependencies(accp_archive accp_cargo)
set_target_properties(accp_archive PROPERTIES
  IMPORTED_LOCATION "${archive}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include"
  INTERFACE_COMPILE_DEFINITIONS "${definitions}"
  INTERFACE_LINK_LIBRARIES "${system_libraries}")
add_library(accp::accp ALIAS accp_archive)
add_library(accp::static ALIAS accp_archive)

# Unless ACCP_PROGRAM names an `accp`, the generator is built for this machine from the same source as the library.
set(generator "${ACCP_CARGO_TARGET_DIR}/debug/accp-generate")
if(CMAKE_HOST_WIN32)
  string(APPEND generator ".exe")
endif()
add_custom_target(accp_generator
  COMMAND "${ACCP_CARGO}" build --package accp-schemas --features codegen --bin accp-generate ${in_workspace}
  BYPRODUCTS "${generator}" COMMENT "Building accp's generator" VERBATIM USES_TERMINAL)
set_target_properties(accp_generator PROPERTIES ACCP_EXECUTABLE "${generator}")
