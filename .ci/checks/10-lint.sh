#!/usr/bin/env bash
# Formatting, clippy, each feature set and the documentation, with warnings denied.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"

cargo fmt --all --check
cargo clippy -q --workspace --all-targets --all-features -- -D warnings

for package in accp-schemas accp-core accp-host; do
    cargo clippy -q -p "$package" --no-default-features -- -D warnings
    for feature in $(cargo info -q -v --offline "$package" | sed -nE '/^features:/,/^[a-z]+:/s/^ [+ ]([a-z0-9_-]+) +=.*/\1/p'); do
        cargo clippy -q -p "$package" --no-default-features --features "$feature" -- -D warnings
    done
done

RUSTDOCFLAGS="-D warnings" cargo doc -q --workspace --all-features --no-deps
