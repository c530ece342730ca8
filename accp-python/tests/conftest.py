import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parents[2]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def skip(reason):
    assert "CI" not in os.environ, f"CI skips nothing, but {reason}"
    pytest.skip(reason)


def vectors(name):
    return [json.loads(line) for line in (ROOT / "vectors" / f"{name}.jsonl").read_bytes().splitlines()]


def shared(name):
    """A path in the third-party data."""
    path = Path(os.environ.get("ACCP_SHARED", ROOT.parent / "shared")) / name
    if not path.exists():
        skip(f"`{name}` is not in ../shared or ACCP_SHARED")
    return path


def typed(value):
    """A form of `value` in which 1, 1.0 and True differ, as do 0.0 and -0.0, and a reference and its text."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    return type(value), repr(value) if isinstance(value, float) else value
