#!/usr/bin/env bash
# Generated C and C++, and the programs of docs/structs.md, built through FetchContent under the sanitizers.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_apt g++ cmake make
need_release_builds
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Each c or cpp block is a program, and the text block after it is what it prints.
awk -v folder="$work" '
    /^```(c|cpp)$/ { name = folder "/manual" ++count; file = name "." substr($0, 4); next }
    /^```text$/    { file = name ".out"; next }
    /^```/         { file = "" }
    file           { print >file }' docs/structs.md

cmake -S accp-ffi/tests/structs -B "$work/build" -DACCP_CARGO_TARGET_DIR="$TARGET" -DMANUAL="$work" >/dev/null
cmake --build "$work/build" >"$work/log" || { cat "$work/log" && exit 1; }
"$work/build/structs_c"
"$work/build/structs_cpp"
for expected in "$work"/manual*.out; do
    "$work/build/$(basename "$expected" .out)" | diff -u "$expected" -
done

# The program writes what CMake's own generator did.
for language in c cpp; do
    "$TARGET/release/accp" schema generate --lang $language accp-ffi/tests/structs/every.toml --out "$work/$language" >/dev/null
    diff -r "$work/$language" "$work/build/every_$language.generated"
done
