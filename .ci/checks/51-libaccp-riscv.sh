#!/usr/bin/env bash
# libaccp installs for a processor whose binutils are not on this machine.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
target=riscv32imc-unknown-none-elf

# cross_cargo finds the target's standard library, and calls this in place of cargo: `build [-Zbuild-std] --target …`.
cargo() {
    accp-ffi/install --target $target "$work" -- -q $([ "$2" = --target ] || echo "$2")
}
cross_cargo $target build
archive=$work/lib/libaccp.a
readelf -h "$archive" | grep -E 'Machine: +RISC-V'

globals=$(readelf -sW "$archive" | awk '$5 != "LOCAL" && $1 ~ /^[0-9]+:$/ { print $7 == "UND" ? "import " $8 : $8 }')
if grep -vxF -f accp-ffi/symbols.txt <<<"$globals"; then echo "the archive has symbols that are not ours"; exit 1; fi

# A program takes what it calls from the archive, and needs nothing else.
lld=$(rustc --print sysroot)/lib/rustlib/$(rustc --print host-tuple)/bin/rust-lld
"$lld" -flavor gnu --gc-sections --fatal-warnings --entry=accp_decode_frame "$archive" -o "$work/program"
symbols=$(readelf -sW "$work/program")
[[ $symbols = *accp_decode_frame* && $symbols != *accp_adapter_receive* ]]
