#!/usr/bin/env bash
# Outside the checkout: the release archive, and a crate that uses the derive from the output of `cargo package`.
# With `git`, the two installations by git URL instead, which build everything again and so take minutes.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
export CARGO_TARGET_DIR=$TARGET
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

try_program() {
    local messages=$ROOT/examples/messages.jsonl
    "$1" encode --compact "$messages" | "$1" decode | "$1" encode --no-envelope >frames
    "$1" encode --no-envelope "$messages" | diff - frames
    grep -qF '@planner>req:schedule{pri:high|' frames
    "$1" stats "$messages" | grep -F 'The compact form saves'
    "$1" replay "$ROOT/examples/conversation.json" | grep -F 'bill, with the cache and recalls'
}

# try_derive ARGUMENT...: the arguments tell `cargo add` where accp-core is.
try_derive() (
    cargo new -q --vcs none user
    cd user
    cargo add -q accp-core --features derive "$@"
    cp "$ROOT/.ci/install/main.rs" src
    cargo run -q
)

try_package() {
    (cd "$ROOT" && cargo package -q --no-verify --allow-dirty --offline -p accp-schemas -p accp-derive -p accp-core)
    mkdir .cargo
    echo '[patch.crates-io]' >.cargo/config.toml
    for crate in accp-schemas accp-derive accp-core; do
        mkdir "$crate"
        tar -C "$crate" --strip-components=1 -xf "$CARGO_TARGET_DIR/package/$crate-$version.crate"
        echo "$crate.path = '$crate'" >>.cargo/config.toml
    done
    try_derive --path ../accp-core
}

try_archive() {
    local prefix=$work/unpacked
    mkdir "$prefix"
    tar -C "$prefix" --strip-components=1 -xf "$("$ROOT/scripts/make-archive" .)"
    try_program "$prefix/bin/accp"
    grep -q '^\.TH accp ' "$prefix/share/man/man1/accp.1"
    bash -c 'source "$0" && complete -p accp' "$prefix/share/bash-completion/completions/accp" >/dev/null

    local examples=$prefix/share/doc/accp/examples/c
    # shellcheck disable=SC2046
    cc "$examples/reply.c" $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs accp) -o reply
    LD_LIBRARY_PATH=$prefix/lib ./reply | diff "$examples/reply.out" -
    cmake -S "$examples" -B cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build cmake --target reply >/dev/null
    cmake/reply | diff "$examples/reply.out" -

    cp "$ROOT/.ci/install/main.go" .
    go mod init hello 2>/dev/null
    go mod edit -require accp@v0.0.0 -replace "accp=$prefix/go"
    [ "$(CGO_LDFLAGS=-L$prefix/lib go run main.go)" = 'shop @shop>done:tool{res:3|schema:TC|tool:count}' ]
}

if [ "${1:-}" = git ]; then
    cargo install -q --locked --git "file://$ROOT" --root installed accp-cli
    try_program installed/bin/accp
    try_derive --git "file://$ROOT"
else
    need_apt cmake make pkg-config
    need_go
    version=$(cd "$ROOT" && cargo pkgid -p accp-core | sed 's/.*[#@]//')
    try_archive
    try_package
fi
