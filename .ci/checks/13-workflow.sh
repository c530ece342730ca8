#!/usr/bin/env bash
# The workflows under .github/ pass actionlint.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_conda actionlint actionlint=1.7.12

"$TOOLS/actionlint/bin/actionlint" .github/workflows/*.yml
