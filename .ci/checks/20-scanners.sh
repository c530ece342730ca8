#!/usr/bin/env bash
# The vectors and the scanner's own tests on every scanner, and the core on targets without std.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_apt qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

tests=(-q -p accp-core --lib --test vectors)
runner="target.'cfg(target_arch = \"x86_64\")'.runner"

ACCP_EXPECT_SCANNER=avx2 cargo test "${tests[@]}" --config "$runner = 'qemu-x86_64 -cpu max'"
ACCP_EXPECT_SCANNER=sse2 cargo test "${tests[@]}" --config "$runner = 'qemu-x86_64 -cpu Nehalem'"
ACCP_EXPECT_SCANNER=portable ACCP_SCANNER=portable cargo test "${tests[@]}" --test round_trip

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
ACCP_EXPECT_SCANNER=neon cross_cargo aarch64-unknown-linux-gnu test "${tests[@]}"

for target in thumbv7em-none-eabihf thumbv6m-none-eabi riscv32imc-unknown-none-elf wasm32-unknown-unknown; do
    cross_cargo "$target" build -q -p accp-core
done
