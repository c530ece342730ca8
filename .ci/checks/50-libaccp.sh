#!/usr/bin/env bash
# libaccp as it is installed: its header, its symbols, and the C and C++ tests.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_apt g++ cmake make pkg-config valgrind python3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

need_cbindgen
accp-ffi/write-header "$work/accp.h"
diff -u include/accp.h "$work/accp.h" || { echo "include/accp.h is stale: run accp-ffi/write-header"; exit 1; }

accp-ffi/install "$work/prefix" -- -q
lib=$work/prefix/lib
readelf -d "$lib/libaccp.so" | grep -F 'soname: [libaccp.so.1]'

# A symbol may be added to symbols.txt, but never taken out.
exported() { nm --defined-only --format=just-symbols "$@" | LC_ALL=C sort; }
exported -D "$lib/libaccp.so" | diff -u accp-ffi/symbols.txt -
exported -g "$lib/libaccp.a" | diff -u accp-ffi/symbols.txt -
if grep -v '^accp_' accp-ffi/symbols.txt; then exit 1; fi

# The archive imports only what its code uses.
used=$(readelf -rW "$lib/libaccp.a" | awk '{ print $5 }' | sort -u)
if nm --undefined-only --format=just-symbols "$lib/libaccp.a" | grep -vxF -f <(echo "$used"); then exit 1; fi

# The archive shares a program with another Rust library, all of which is linked.
echo '#[unsafe(no_mangle)] pub extern "C" fn other() { println!("other") }' |
    rustc --edition 2024 --crate-type staticlib -o "$work/libother.a" -
cc examples/c/reply.c $(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs accp-static) \
    -Wl,--whole-archive "$work/libother.a" -Wl,--no-whole-archive -o "$work/both"
"$work/both" | diff -u examples/c/reply.out -

accp-ffi/tests/run "$work/prefix"
accp-ffi/tests/run-released "$work/prefix"
