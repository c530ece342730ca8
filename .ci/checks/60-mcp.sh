#!/usr/bin/env bash
# Drives `accp mcp` with the official SDK's client against three official servers.
# With `measure`, prints the tokens saved and the delay added instead.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"

if ! { command -v npm && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; } >/dev/null 2>&1; then
    need_conda node nodejs=22
    PATH=$TOOLS/node/bin:$PATH
fi
mkdir -p "$TOOLS/mcp"
cp .ci/mcp/* "$TOOLS/mcp"
(cd "$TOOLS/mcp" && npm ci --silent --no-audit --no-fund --ignore-scripts)

# A debug build takes minutes over the 10 MB results.
need_release_builds
ACCP=$TARGET/release/accp node "$TOOLS/mcp/${1:-check}.mjs"
