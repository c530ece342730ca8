#!/usr/bin/env bash
# The shell examples of the session pages run, one after another.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"

need_test_builds
examples=$(awk '/^```/ { inside = ($0 == "```sh"); next } inside' docs/store.md docs/sidecar.md)
export PATH="$TARGET/debug:$PATH"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
bash -euo pipefail -c "$examples" >printed
grep -qx '"Oslo"' printed
grep -q '^{"blockId":"b1",.*Where is PK00002' printed
