"""Runs the examples in docs/python.md, in the current folder. It needs nothing but the installed package."""

import re
from pathlib import Path

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "python.md"


def run_examples():
    """Runs each example by itself, and returns all that they define."""
    examples = re.findall(r"^```python\n(.*?)^```", MANUAL.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    assert examples
    defined = {}
    for example in examples:
        names = {"__name__": __name__}
        exec(compile(example, str(MANUAL), "exec"), names)
        defined |= names
    return defined


if __name__ == "__main__":
    run_examples()
