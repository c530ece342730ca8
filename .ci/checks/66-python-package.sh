#!/usr/bin/env bash
# The Python package installs in four ways into new environments, runs its manual in each, and passes its tests.
# Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
need_pip sdks openai==3.76.1 anthropic==2.25.0 pytest==9.2.0 hypothesis==6.179.0 maturin==1.17.1
need_conda oldest-python python=3.10
(cd "$ROOT" && cargo build -q --locked --release -p accp-mock)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The Rust code is compiled once, unoptimised. Cargo finds it fresh from then on: the same sources are older in each
# later build, and each environment has the same path.
export CARGO_TARGET_DIR=$TARGET/python CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
export MATURIN_PEP517_ARGS='--profile dev' PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1 PYTHONDONTWRITEBYTECODE=1
environment=$TOOLS/python-package
pip=("$TOOLS/oldest-python/bin/python" -m pip --python "$environment" -q)

# try_install REQUIREMENT
try_install() (
    "$TOOLS/oldest-python/bin/python" -m venv --clear --without-pip "$environment"
    "${pip[@]}" install "$1"
    cd "$(mktemp -d -p "$work")"
    "$environment/bin/python" "$ROOT/accp-python/tests/manual.py"
    echo "installs from $1"
)

# The repository to clone has the files as they are now, committed or not.
git init -q repository
(cd "$ROOT" && git ls-files -z | xargs -0 cp --parents -t "$work/repository")
git -C repository add -A
git -C repository -c user.name=check -c user.email=check@localhost commit -qm 'The working tree'
try_install "git+file://$work/repository"

(cd "$ROOT" && try_install .)

(cd "$ROOT" && CARGO_TERM_QUIET=true "$TOOLS/sdks/bin/maturin" sdist --out "$work")
try_install "$(echo "$work"/accp-*.tar.gz)"

"${pip[@]}" wheel "$ROOT"
wheel=$(echo "$work"/accp-*-cp310-abi3-*.whl)
try_install "$wheel"
[ "$("${pip[@]}" freeze | wc -l)" = 1 ]

(cd "$ROOT" && cargo clippy -q -p accp-python --features extension -- -D warnings)

# The same wheel on a later Python, beside the providers' SDKs.
"$TOOLS/sdks/bin/pip" install -q --target installed "$wheel"
test -f installed/accp/py.typed -a -f installed/accp/_native.pyi
PYTHONPATH=$work/installed ACCP_MOCK=$TARGET/release/mock-provider \
    "$TOOLS/sdks/bin/python" -m pytest -q -rs -p no:cacheprovider "$ROOT/accp-python/tests" "$@"
