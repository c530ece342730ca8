#!/usr/bin/env bash
# The shell examples of the session pages run, one after another.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"

# The tests have built the program, and any other selection of packages would build it again.
cargo test -q --workspace --no-run
examples=$(awk '/^```/ { inside = ($0 == "```sh"); next } inside' docs/store.md docs/sidecar.md)
export PATH="${CARGO_TARGET_DIR:-$ROOT/target}/debug:$PATH"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
bash -euo pipefail -c "$examples" >printed
grep -qx '"Oslo"' printed
grep -q '^{"blockId":"b1",.*Where is PK00002' printed
