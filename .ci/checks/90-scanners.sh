#!/usr/bin/env bash
# The vectors on every scanner, the fast paths under AddressSanitizer, and the core on targets without std.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_apt qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

tests=(-q -p accp-core --lib --test vectors)
runner="target.'cfg(target_arch = \"x86_64\")'.runner"

# Emulated vector code is slow, and the quick parsers have run on this processor already.
ACCP_EXPECT_SCANNER=avx2 cargo test "${tests[@]}" --config "$runner = 'qemu-x86_64 -cpu max'" -- --skip quick
ACCP_EXPECT_SCANNER=sse2 cargo test "${tests[@]}" --config "$runner = 'qemu-x86_64 -cpu Nehalem'" -- --skip quick
# The typed tests leak the buffers that they lend, and the core itself has no heap to leak.
ASAN_OPTIONS=detect_leaks=0 RUSTC_WORKSPACE_WRAPPER=$ROOT/.ci/sanitize cargo test "${tests[@]}" --test typed
ACCP_EXPECT_SCANNER=portable ACCP_SCANNER=portable cargo test "${tests[@]}" --test typed --test round_trip -- --skip corpus

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
# Under emulation, optimising the core takes less time than it saves.
ACCP_EXPECT_SCANNER=neon cross_cargo aarch64-unknown-linux-gnu test "${tests[@]}" --config profile.dev.package.accp-core.opt-level=1

cross_cargo thumbv7em-none-eabihf build -q -p accp-core --features derive,serde
for target in thumbv6m-none-eabi riscv32imc-unknown-none-elf wasm32-unknown-unknown; do
    cross_cargo "$target" check -q -p accp-core --features derive,serde
done
