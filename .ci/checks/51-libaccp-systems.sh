#!/usr/bin/env bash
# The installer for macOS and Windows puts each file where its CMake package and pkg-config files say it is. Cargo is a
# stand-in that makes empty files of the names that Rust gives them there, so nothing is compiled or linked.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_apt cmake make pkg-config
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target

cargo() { [ "$1" = build ] || command cargo "$@"; }
export -f cargo

cat >"$work/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.16)
project(user NONE)
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
find_package(accp REQUIRED)
get_target_property(archive accp::static IMPORTED_LOCATION)
get_target_property(shared accp::accp IMPORTED_LOCATION)
get_target_property(import accp::accp IMPORTED_IMPLIB)
if(NOT EXISTS "${archive}" OR NOT EXISTS "${shared}" OR (shared MATCHES "dll$" AND NOT EXISTS "${import}")
    OR NOT COMMAND accp_generate)
  message(FATAL_ERROR "one is missing: ${archive} ${shared} ${import} accp_generate")
endif()
END

# try TARGET SYSTEM_LIBRARY FILE...
try() {
    local prefix=$work/$1 built=$CARGO_TARGET_DIR/$1/release flags
    mkdir -p "$built" && (cd "$built" && touch "${@:3}")
    accp-ffi/install --target "$1" "$prefix"
    cmake -S "$work" -B "$prefix/build" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --libs accp-static)
    [ -e "${flags[0]}" ]
    [[ " ${flags[*]} " = *" $2 "* ]]
    diff -r include "$prefix/include"
}
try aarch64-apple-darwin -liconv libaccp.a libaccp.dylib
try x86_64-pc-windows-gnu -lws2_32 libaccp.a accp.dll libaccp.dll.a
try x86_64-pc-windows-msvc -lws2_32 accp.lib accp.dll accp.dll.lib
