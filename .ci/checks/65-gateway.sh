#!/usr/bin/env bash
# The official SDKs finish long tool loops through `accp serve`, with a mock provider and a real Valkey.
# With `all`, every client runs in every setting. Any other argument is a pattern for the runs' names.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"

if ! { command -v npm && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; } >/dev/null 2>&1; then
    need_conda node nodejs=22
    PATH=$TOOLS/node/bin:$PATH
fi
need_apt openssl
need_conda valkey valkey-server
need_pip sdks openai==3.76.1 anthropic==2.25.0 openai-agents==0.30.0
mkdir -p "$TOOLS/gateway"
cp accp-gateway/tests/sdks/* "$TOOLS/gateway"
(cd "$TOOLS/gateway" && npm ci --silent --no-audit --no-fund --ignore-scripts)

need_release_builds
# It shares none of our crates, so this builds nothing twice but serde_json.
cargo build -q --locked --release -p accp-mock
"$TOOLS/sdks/bin/python" "$TOOLS/gateway/check.py" \
    "$TARGET/release/accp" "$TARGET/release/mock-provider" "$TOOLS/valkey/bin/valkey-server" docs/gateway.md "$@"
