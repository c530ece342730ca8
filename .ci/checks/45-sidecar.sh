#!/usr/bin/env bash
# A session's sidecar validates against both published block schemas and our own, with an independent validator.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
shared=${ACCP_SHARED:-$ROOT/../shared}

if [ ! -d "$shared/sidecars" ]; then
    echo "SKIPPED: the published schemas are not in ../shared or ACCP_SHARED"
    [ -z "${CI:-}" ]
    exit
fi

python=python3
if ! "$python" -c 'from jsonschema import Draft202012Validator' 2>/dev/null; then
    need_apt python3-jsonschema
    python=/usr/bin/python3
fi

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
need_test_builds
"$TARGET/debug/accp" encode --session "$folder/session" "$shared/corpus/sessions.jsonl" >/dev/null
"$python" .ci/checks/validate_sidecar.py "$folder/session.acp.json" \
    accp-host/src/contract/sidecar-v1.schema.json "$shared"/sidecars/bcp-block-v1.{pr369,merged-vendored}.schema.json
