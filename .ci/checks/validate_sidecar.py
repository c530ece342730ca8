"""Usage: validate_sidecar.py SIDECAR FILE_SCHEMA BLOCK_SCHEMA..."""

import json
import sys
from pathlib import Path
from typing import Any

from jsonschema.protocols import Validator
from jsonschema.validators import validator_for


def load_validator(path: str) -> Validator:
    schema: dict[str, Any] = json.loads(Path(path).read_bytes())
    validator_for(schema).check_schema(schema)
    return validator_for(schema)(schema)


sidecar: dict[str, Any] = json.loads(Path(sys.argv[1]).read_bytes())
blocks: list[dict[str, Any]] = sidecar["blocks"]
assert {block["tier"] for block in blocks} == {1, 2, 3}, "the session must reach every tier"
wrong_block: dict[str, Any] = {**blocks[0], "tier": 4}

of_file: Validator = load_validator(sys.argv[2])
of_file.validate(sidecar)
assert not of_file.is_valid({**sidecar, "blocks": [wrong_block]})

for of_block in map(load_validator, sys.argv[3:]):
    for block in blocks:
        of_block.validate(block)
    assert not of_block.is_valid(wrong_block)

print(f"{len(blocks)} blocks are valid under {len(sys.argv) - 2} schemas")
