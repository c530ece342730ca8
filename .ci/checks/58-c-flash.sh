#!/usr/bin/env bash
# Generated C on a Cortex-M0, cross-compiled through the root CMakeLists.txt: it runs, and takes the flash that
# docs/structs.md states, beside nanopb.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_apt cmake make qemu-system-arm gcc-arm-none-eabi libnewlib-arm-none-eabi nanopb protobuf-compiler python3-protobuf
need_release_builds
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
target=thumbv6m-none-eabi
most=$((24 * 1024))

# Debian's binary packages have nanopb's generator, and only its source package has the runtime's C files.
nanopb=$TOOLS/nanopb
if [ ! -e "$nanopb/pb_decode.c" ]; then
    mkdir -p "$work/apt/partial" "$nanopb"
    cat /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources >"$work/known" 2>/dev/null || true
    sed -n 's/^deb /deb-src /p' "$work/known" >"$work/apt/own.list"
    sed '/^deb/d; s/^Types: .*/Types: deb-src/' "$work/known" >"$work/apt/own.sources"
    private=(-qq -o Dir::Etc::sourcelist=- -o "Dir::Etc::sourceparts=$work/apt" -o "Dir::State::lists=$work/apt/lists"
        -o "Dir::Cache=$work/apt" -o APT::Sandbox::User="$(id -un)")
    mkdir -p "$work/apt/lists/partial"
    apt-get "${private[@]}" update
    (cd "$work" && apt-get "${private[@]}" source --download-only nanopb)
    tar -C "$nanopb" --strip-components=1 -xf "$work"/nanopb_*.orig.tar.*
fi

# cross_cargo finds the target's standard library, and calls this in place of cargo: `build [-Zbuild-std] --target …`.
cargo() {
    unset -f cargo
    cmake -S firmware/c-structs -B "$work/build" -DCMAKE_TOOLCHAIN_FILE=cortex-m0.cmake -DNANOPB="$nanopb" \
        -DACCP_CARGO="$(command -v cargo)" -DACCP_CARGO_TARGET_DIR="$TARGET" \
        -DACCP_CARGO_ARGUMENTS="$([ "$2" = --target ] || echo "$2")" "${generator[@]}" >"$work/log"
    grep -F "accp: building for $target" "$work/log"
    cmake --build "$work/build" >"$work/log" || { cat "$work/log" && exit 1; }
}
generator=(-DACCP_PROGRAM="$TARGET/release/accp")
cross_cargo $target build

flash() { arm-none-eabi-size -A "$work/build/$1" | awk '$1 == ".text" { print $2 }'; }
for program in with_accp with_nanopb; do
    timeout 60 qemu-system-arm -M microbit -display none -semihosting-config enable=on,target=native \
        -kernel "$work/build/$program"
    size=$(($(flash $program) - $(flash empty)))
    stated=$(sed -n "s/^| \[$program.* | \([0-9,]*\) |$/\1/p" docs/structs.md | tr -d ,)
    echo "$program: $size bytes of flash; docs/structs.md says $stated"
    [ $size -le $most ]
    [ $((size * 100)) -ge $((stated * 95)) ]
    [ $((size * 100)) -le $((stated * 105)) ]
done
if arm-none-eabi-nm "$work/build/with_accp" | grep -E 'malloc|panic|3fmt'; then exit 1; fi
