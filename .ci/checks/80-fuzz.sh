#!/usr/bin/env bash
# Each fuzz target passes clippy, and runs for a few seconds. To save the time of building, they are not optimised
# and have Rust's own checks in place of the sanitizer. fuzz/run is for a real search.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT/fuzz"
need_apt g++ python3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp ../Cargo.lock .
rustfmt --edition 2024 --check build.rs src/lib.rs targets/*.rs ./*/build.rs

# These flags give libFuzzer its coverage. With --target they leave build scripts and macros alone.
export RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table"
host=$(rustc --print host-tuple)
options=(-q --target "$host" --target-dir "$TARGET" --features "accp-library,accp-portable")
cargo clippy "${options[@]}" --no-deps -- -D warnings
cargo build "${options[@]}"

for source in targets/*.rs; do
    name=$(basename "$source" .rs)
    python3 seed.py "$name" "$work/$name"
    "$TARGET/$host/debug/$name" "$work/$name" -dict=syntax.dict -max_len=2048 -seed=1 -max_total_time=4 \
        -artifact_prefix="$TOOLS/$name-" 2>"$work/log" || { tail -n 60 "$work/log" && exit 1; }
    echo "$name: $(grep '^Done' "$work/log")"
done
