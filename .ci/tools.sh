# Sourced by the checks: installs a tool unless it is already there.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# A scratch folder outside the checkout, for tools and what the checks build.
TOOLS=${ACCP_TOOLS:-${TMPDIR:-/tmp}/accp-tools}
mkdir -p "$TOOLS"
TARGET=${CARGO_TARGET_DIR:-$ROOT/target}

# Builds the programs and examples in $TARGET/debug as the tests do. Any other selection of packages would turn on
# other features, and build everything again.
need_test_builds() { [ -n "${ACCP_HAS_TEST_BUILDS:-}" ] || (cd "$ROOT" && cargo test -q --workspace --no-run); }

# Builds libaccp and the program in $TARGET/release as they ship: each by itself, since together libaccp would get
# the program's features.
need_release_builds() (
    cd "$ROOT" && cargo build -q --locked --release -p accp-ffi && cargo build -q --locked --release -p accp-cli
)

# Builds the Rust programs for the Cortex-M4, and libaccp for it, in firmware/target.
need_firmware_builds() (
    unset CARGO_TARGET_DIR
    cd "$ROOT/firmware" && cross_cargo thumbv7em-none-eabihf build -q --release &&
        cross_cargo thumbv7em-none-eabihf rustc -q --release --manifest-path ../accp-ffi/Cargo.toml --target-dir target \
            --no-default-features --crate-type staticlib
)

# Checks run side by side, but installers must take turns. The lock ends with the subshell that calls this.
lock_tools() { exec 9>"$TOOLS/lock" && flock 9; }

# need_apt PACKAGE...
need_apt() (
    lock_tools
    dpkg -s "$@" >/dev/null 2>&1 && return
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
)

# need_conda NAME SPEC...: installs into $TOOLS/NAME.
need_conda() (
    lock_tools
    local prefix=$TOOLS/$1
    shift
    [ -d "$prefix/conda-meta" ] || micromamba create -q -y -p "$prefix" -c conda-forge "$@" >/dev/null
)

# need_pip NAME REQUIREMENT...: installs into the virtual environment $TOOLS/NAME.
need_pip() (
    need_apt python3-venv
    lock_tools
    local prefix=$TOOLS/$1
    shift
    [ -x "$prefix/bin/pip" ] || python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q --disable-pip-version-check "$@"
)

# Puts a Go that knows `#cgo noescape` on PATH.
need_go() {
    if ! go version 2>/dev/null | grep -qE 'go1\.(2[4-9]|[3-9][0-9])'; then
        need_conda go go-nocgo=1.26.3
        PATH=$TOOLS/go/bin:$PATH
    fi
    # Go alone is told the compiler. A new CC in the environment would make cargo build ring, and all above it, again.
    [ -e "$TOOLS/go.env" ] || echo CC=gcc >"$TOOLS/go.env"
    export CGO_ENABLED=1 GOENV=$TOOLS/go.env GOTOOLCHAIN=local
}

# Puts the cbindgen that wrote include/accp.h on PATH.
need_cbindgen() {
    PATH=$TOOLS/cbindgen/bin:$PATH
    [ -x "$TOOLS/cbindgen/bin/cbindgen" ] ||
        CARGO_PROFILE_DEV_DEBUG=false cargo install -q --debug --locked --root "$TOOLS/cbindgen" cbindgen@0.29.4
}

# cross_cargo TARGET COMMAND ARGUMENT...: cargo for another target. Where that target is not
# installed, its standard library is built from source.
cross_cargo() {
    local target=$1 command=$2 library=-Zbuild-std=core
    shift 2
    if [ -d "$(rustc --print sysroot)/lib/rustlib/$target" ]; then
        cargo "$command" --target "$target" "$@"
        return
    fi
    if [ ! -d "$TOOLS/rust/lib/rustlib/src" ]; then
        need_conda rust-src "rust-src=$(rustc --version | cut -d' ' -f2)"
        rm -rf "$TOOLS/rust"
        cp -a "$(rustc --print sysroot)" "$TOOLS/rust"
        cp -a "$TOOLS/rust-src/lib/rustlib/src" "$TOOLS/rust/lib/rustlib/"
    fi
    [[ $target == *linux* ]] && library=-Zbuild-std
    # proc-macro2 watches RUSTC_BOOTSTRAP, so in the usual build folder each switch would build all its users again.
    # The results still go to the usual place.
    PATH=$TOOLS/rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_BUILD_BUILD_DIR=$TARGET/cross \
        cargo "$command" "$library" --target "$target" "$@"
}
