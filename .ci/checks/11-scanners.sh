#!/usr/bin/env bash
# The vectors on every scanner, the fast paths under AddressSanitizer, and the core on targets without std.
# It is the longest check, so it starts early: at the end it would leave one core idle.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"

tests=(-q -p accp-core --lib --test vectors)
runner="target.'cfg(target_arch = \"x86_64\")'.runner"

processor_has() { for feature; do grep -qw "$feature" /proc/cpuinfo || return 1; done; }

if [ "$(uname -m)" != x86_64 ]; then
    echo "NOT TESTED: any scanner but this processor's own, since this check needs x86-64"
    exit
fi
need_apt qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
processor_has avx512f avx512bw avx512vbmi avx512_vbmi2 ||
    echo "NOT TESTED: the AVX-512 scanner of escapes, which this processor lacks and QEMU cannot emulate"

# Emulated vector code is slow, so the quick parsers run here only if the tests could not run them.
on_avx2=(--skip quick)
if ! processor_has avx2 bmi2; then
    on_avx2=()
    echo "NOT TESTED: the AVX2 scanner and the quick parsers under AddressSanitizer, since this processor lacks AVX2"
fi
ACCP_EXPECT_SCANNER=avx2 cargo test "${tests[@]}" --config "$runner = 'qemu-x86_64 -cpu max'" -- "${on_avx2[@]}"
ACCP_EXPECT_SCANNER=sse2 cargo test "${tests[@]}" --config "$runner = 'qemu-x86_64 -cpu Nehalem'" -- --skip quick
# The typed tests leak the buffers that they lend, and the core itself has no heap to leak.
ASAN_OPTIONS=detect_leaks=0 RUSTC_WORKSPACE_WRAPPER=$ROOT/.ci/sanitize cargo test "${tests[@]}" --test typed
ACCP_EXPECT_SCANNER=portable ACCP_SCANNER=portable cargo test "${tests[@]}" --test typed --test round_trip -- --skip corpus

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
# Under emulation, optimising the core takes less time than it saves.
ACCP_EXPECT_SCANNER=neon cross_cargo aarch64-unknown-linux-gnu test "${tests[@]}" --config profile.dev.package.accp-core.opt-level=1

cross_cargo thumbv7em-none-eabihf build -q -p accp-core --features derive,serde
# RISC-V has a check of its own.
for target in thumbv6m-none-eabi wasm32-unknown-unknown; do
    cross_cargo "$target" check -q -p accp-core --features derive,serde
done
