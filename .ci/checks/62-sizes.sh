#!/usr/bin/env bash
# The limits on size, at the limit and one byte past it, and streaming, under caps on memory and time.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_release_builds
program=$TARGET/release/accp
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# capped MEGABYTES ARGUMENT...
capped() { (ulimit -d $(($1 * 1000)) && exec timeout 60 "$program" "${@:2}"); }
letters() { head -c "$1" /dev/zero | tr '\0' a; }
lines() { awk -v count="$1" -v line="$2" 'BEGIN { while (count--) print line }'; }
expect() { [ "$1" = "$2" ] || { echo "line ${BASH_LINENO[-2]}: got $1, not $2" >&2; exit 1; }; }

# limit MEGABYTES MAKER ARGUMENT...: `MAKER 0` prints input that is at a limit, and `MAKER 1` input past it.
limit() {
    "$2" 0 | capped "$1" "${@:3}" >"$work/out"
    [ -s "$work/out" ]
    "$2" 1 >"$work/in"
    local status=0
    capped "$1" "${@:3}" "$work/in" >"$work/out" 2>"$work/errors" || status=$?
    expect "$status $(wc -c <"$work/out") $(grep -o 'E[0-9]\{4\}' "$work/errors")" "1 0 E1901"
}

# padded EXTRA HEAD TAIL: a line of 64 MiB and EXTRA bytes.
padded() { printf %s "$2" && letters $(((64 << 20) + $1 - ${#2} - ${#3})) && printf '%s\r\n' "$3"; }
json() { padded "$1" '{"agent_id":"a","intent":"req","operation":"op","payload":{"t":"' '"}}'; }
frame() { padded "$1" '@a>req:op{t:' '}'; }
string() { padded "$1" '"' '"'; }
# Each row but the last is 72 bytes of JSON, and the whole is 256 MiB.
table() {
    local rows=$(((256 << 20) / 72 - 1))
    echo "[{$(letters 64)}" && lines "$rows" 10 && letters $(((256 << 20) - 72 * rows - 73 + $1)) && echo ']'
}

limit 400 json encode --no-envelope
limit 400 frame decode
limit 400 string encode --value --compact
limit 400 string decode --value
limit 1000 table decode --value
expect "$(table 0 | capped 1000 decode --value | wc -c)" $(((256 << 20) + 1))

# A session takes a 700 KB frame of three million nodes, and refuses one that its memory cannot hold.
nested() { echo '@a>done:x{v:[{a{b{c{d}}}}' && lines "$1" 1 && echo '1]}[mid:m,seq:1,ts:0]'; }
expect "$(nested 350000 | capped 200 decode --session "$work/small" | wc -l)" 1
nested 3500000 >"$work/in"
expect "$(capped 200 decode --session "$work/large" "$work/in" 2>&1 | grep -o 'E[0-9]\{4\}')" E1901

# 100 MB pass through 20, as JSON Lines and as one array on one line.
count=100000
message='{"agent_id":"a","intent":"req","operation":"op","payload":{"t":"'$(letters 940)'"}}'
expect "$(lines $count "$message" | capped 20 encode | capped 20 decode | wc -l)" $count
expect "$({ echo '[' && lines $count "$message," && echo "$message]"; } | tr -d '\n' | capped 20 encode | wc -l)" $((count + 1))
