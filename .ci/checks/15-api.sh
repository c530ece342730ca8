#!/usr/bin/env bash
# The Rust API and the program's flags are those listed in api/. With `write`, adds what is new to the lists.
# A listed line that is gone fails either way, and so does a warning of rustdoc.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_apt python3
listed=$(mktemp -d)
trap 'rm -rf "$listed"' EXIT

# Every library that is published. libaccp's interface is its header, which has a check of its own.
crates=(accp_schemas)
for library in accp-*/src/lib.rs; do
    folder=${library%%/*}
    [ "$folder" = accp-ffi ] || grep -qx 'publish = false' "$folder/Cargo.toml" || crates+=("${folder//-/_}")
done

need_test_builds
RUSTDOC=$ROOT/.ci/rustdoc-json RUSTDOCFLAGS="-D warnings" cargo doc -q --workspace --features accp-core/serde --no-deps
"$TARGET/debug/examples/list_api" "$TARGET/doc" api "$listed" "${crates[@]}"
python3 .ci/checks/list_flags.py "$TARGET/debug/accp" >"$listed/accp_cli.txt"

# lacking A B: the lines of the file A that the file B lacks. Either may be absent.
lacking() { LC_ALL=C comm -23 <(sorted "$1") <(sorted "$2"); }
sorted() { [ ! -e "$1" ] || LC_ALL=C sort -u "$1"; }

status=0
for name in $(basename -a api/accp_*.txt "$listed"/* | sort -u); do
    gone=$(lacking "api/$name" "$listed/$name")
    new=$(lacking "$listed/$name" "api/$name")
    if [ -n "$gone" ]; then
        printf '%s\n' "api/$name promises these lines, and they are gone:" "$gone"
        status=1
    elif [ "${1:-}" = write ]; then
        cp "$listed/$name" api
    elif [ -n "$new" ]; then
        printf '%s\n' "api/$name lacks these lines; to promise them, run $0 write" "$new"
        status=1
    fi
done
exit $status
