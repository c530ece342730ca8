#!/usr/bin/env bash
# Formatting, clippy and each feature set, with warnings denied. The check of the API lints the documentation, and that
# of the Python package its feature.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"

cargo fmt --all --check
# The tests turn on every other feature. PyO3's would have all macros and build scripts built again.
cargo clippy -q --workspace --all-targets -- -D warnings
cargo clippy -q --workspace --all-targets --no-default-features -- -D warnings

for manifest in {schemas,accp-core,accp-host}/Cargo.toml; do
    features=$(sed -n '/^\[features\]/,/^\[/p' "$manifest" | grep -oE '^[a-z0-9_-]+' | grep -vx default)
    for feature in "" $features; do
        cargo clippy -q --manifest-path "$manifest" --no-default-features --features "$feature" -- -D warnings
    done
done
