#!/usr/bin/env bash
# Follows the section on Go in docs/first-steps.md, in an empty folder outside the checkout.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
need_go

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Its sh blocks are run, its go block is main.go, and its text block is what they must print.
awk '
    /^## / && !language { is_go = $0 == "## Go" }
    !is_go { next }
    /^```$/ { if (language == "go") print "END_OF_GO" >"steps.sh"; language = ""; next }
    /^```/ { language = substr($0, 4); if (language == "go") print "cat >main.go <<\"END_OF_GO\"" >"steps.sh"; next }
    language == "sh" || language == "go" { print >"steps.sh" }
    language == "text" { print >"expected" }
' "${1:-$ROOT/docs/first-steps.md}"
[ -s steps.sh ] && [ -s expected ] || { echo "the page has no section '## Go' with steps and their output"; exit 1; }

ACCP=$ROOT bash -euo pipefail steps.sh >printed
diff expected printed

libraries=$(ldd hello/hello)
if grep accp <<<"$libraries"; then
    echo "the program does not ship alone"
    exit 1
fi
