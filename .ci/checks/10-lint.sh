#!/usr/bin/env bash
# Formatting, clippy, each feature set and the documentation, with warnings denied.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"

cargo fmt --all --check
cargo clippy -q --workspace --all-targets --all-features -- -D warnings

for manifest in {schemas,accp-core,accp-host}/Cargo.toml; do
    features=$(sed -n '/^\[features\]/,/^\[/p' "$manifest" | grep -oE '^[a-z0-9_-]+' | grep -vx default)
    for feature in "" $features; do
        cargo clippy -q --manifest-path "$manifest" --no-default-features --features "$feature" -- -D warnings
    done
done

RUSTDOCFLAGS="-D warnings" cargo doc -q --workspace --all-features --no-deps
