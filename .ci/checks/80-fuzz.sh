#!/usr/bin/env bash
# The fuzz targets still compile. fuzz/run runs them.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT/fuzz"

cp ../Cargo.lock .
rustfmt --edition 2024 --check src/lib.rs targets/*.rs ./*/build.rs
CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$ROOT/target} \
    cargo clippy -q --no-deps --no-default-features --features accp-library,accp-portable -- -D warnings
