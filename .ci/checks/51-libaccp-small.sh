#!/usr/bin/env bash
# The codec-only library. It is not optimised here, which saves time and turns on Rust's checks of pointers.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PKG_CONFIG_PATH=$work/lib/pkgconfig
strict=(-Wall -Wextra -Werror -pedantic)

cargo clippy -q -p accp-ffi --no-default-features -- -D warnings
accp-ffi/install --codec-only --debug "$work" -- -q

# The header declares just what the library has.
cc -E -P $(pkg-config --cflags accp) "$work/include/accp.h" | sed '/^static inline/,$d' |
    grep -oE '\baccp_[a-z0-9_]+\(' | tr -d '(' | LC_ALL=C sort -u >"$work/declared"
nm -g --defined-only --format=just-symbols "$work/lib/libaccp.a" | LC_ALL=C sort | diff -u "$work/declared" -

c++ -std=c++17 "${strict[@]}" -fno-exceptions -fsyntax-only $(pkg-config --cflags accp) -x c++ - <<<'#include <accp.hpp>'
for test in vectors codec profiles adapter page_edge; do
    cc -std=c99 "${strict[@]}" "accp-ffi/tests/c/$test.c" $(pkg-config --cflags --libs accp-static) -o "$work/$test"
    (cd vectors && "$work/$test")
done
