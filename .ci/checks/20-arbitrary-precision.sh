#!/usr/bin/env bash
# Numbers keep their digits when serde_json has `arbitrary_precision`, which the other tests leave off.
set -euo pipefail
cd "$(dirname "$0")/../.."
cargo test -q -p accp-core --test serde --features serde_json/arbitrary_precision digits::
