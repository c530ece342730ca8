#!/usr/bin/env bash
# The Go module's API is the one listed in api/go.txt. With `write`, adds what is new to the list.
# A listed line that is gone fails either way.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
need_go
cd "$ROOT"

listed=$(go -C go run ../.ci/checks/list_go_api.go)
if gone=$(grep -vxF -f <(echo "$listed") api/go.txt); then
    printf '%s\n' "api/go.txt promises these lines, and they are gone:" "$gone"
    exit 1
elif [ "${1:-}" = write ]; then
    echo "$listed" >api/go.txt
elif new=$(grep -vxF -f api/go.txt <<<"$listed"); then
    printf '%s\n' "api/go.txt lacks these lines; to promise them, run $0 write" "$new"
    exit 1
fi
