#!/usr/bin/env bash
# Folding keeps its figures on recorded conversations, by a judge that shares no code with it, and `accp replay`
# agrees. Folded requests of generated conversations have the types of the official SDKs.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_pip sdks openai==3.76.1 anthropic==2.25.0 tiktoken
python=$TOOLS/sdks/bin/python
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

ACCP_FOLDED_SAMPLES=$work cargo test -q --workspace --test fold properties
"$python" -B accp-fold/tests/sdk_types.py "$work"

shared=${ACCP_SHARED:-$ROOT/../shared}
if [ ! -d "$shared/conversations" ]; then
    echo "SKIPPED: \`conversations\` is not in ../shared or ACCP_SHARED"
    [ -z "${CI:-}" ]
    exit
fi
need_release_builds
"$python" -B accp-fold/tests/figures.py "$shared" "$TARGET/release/accp"
