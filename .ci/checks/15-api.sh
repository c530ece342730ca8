#!/usr/bin/env bash
# The public Rust API equals its snapshot in api/. With `write`, updates the snapshot, where no line may be lost.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
target=${CARGO_TARGET_DIR:-target}

# The tests have built the lister, and any other selection of packages would build it again.
[ -x "$target/debug/examples/list_api" ] || cargo build -q -p accp-testkit --example list_api
RUSTDOC=$ROOT/.ci/rustdoc-json cargo doc -q --workspace --all-features --no-deps --lib
for crate in accp_core accp_host accp_schemas accp_derive; do
    listed=$("$target/debug/examples/list_api" "$target/doc/$crate.json")
    if [ "${1:-}" = write ]; then
        echo "$listed" >"api/$crate.txt"
    else
        diff -u "api/$crate.txt" - <<<"$listed"
    fi
done
