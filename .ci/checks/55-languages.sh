#!/usr/bin/env bash
# The generated types of Rust, C, C++ and Go agree on made-up schemas and values. Flags go to tests/languages/agree.py.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
need_apt g++ python3
need_go
need_release_builds
cd "$ROOT"

# The Rust driver links the core that the tests have built. Only cargo knows which file that is.
core=$(cargo test -q --workspace --no-run --message-format=json | grep -F '"derive"' |
    grep -o '[^"]*/libaccp_core-[0-9a-f]*\.rlib' | tail -n 1)
python3 -B tests/languages/agree.py --program "$TARGET/release/accp" --library "$TARGET/release/libaccp.a" --core "$core" "$@"
