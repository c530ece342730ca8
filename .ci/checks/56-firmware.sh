#!/usr/bin/env bash
# The two edge agents on Cortex-M4 under QEMU, and the flash and stack that docs/firmware.md states.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT/firmware"
need_apt qemu-system-arm gcc-arm-none-eabi
target=thumbv7em-none-eabihf
unset CARGO_TARGET_DIR

cargo fmt --all --check
need_firmware_builds
c/build
cross_cargo thumbv6m-none-eabi build -q --release -p telemetry
cargo test -q -p rig --tests -- --nocapture

cargo clippy -q -p rig --tests -- -D warnings
cross_cargo $target clippy -q --release -- -D warnings
cross_cargo thumbv6m-none-eabi clippy -q --release -p telemetry -- -D warnings
