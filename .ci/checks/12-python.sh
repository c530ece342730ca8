#!/usr/bin/env bash
# All Python is formatted and passes ruff, and all but tests passes mypy.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
cd "$ROOT"
need_pip python-lint ruff==0.17.8 mypy==2.4.1 types-jsonschema==4.26.0.20261006
PATH=$TOOLS/python-lint/bin:$PATH

mapfile -t files < <({ git ls-files '*.py' '*.pyi' && git grep -lE '^#!.*python' -- ':!*.md'; } | sort -u)
ruff check --no-cache "${files[@]}"
ruff format --no-cache --diff "${files[@]}"

package=accp-python/python/accp
mypy --strict --python-version 3.10 --no-error-summary --cache-dir "$TOOLS/mypy-cache" "$package"

# One at a time, since the others are scripts.
for file in "${files[@]}"; do
    [[ /$file == */tests/* || /$file == */test_* || $file == "$package"/* ]] ||
        mypy --strict --ignore-missing-imports --no-error-summary --cache-dir "$TOOLS/mypy-cache" "$file"
done
