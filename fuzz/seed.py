"""Usage: seed.py TARGET FOLDER

Fills FOLDER with a fuzz target's first inputs: the texts of the vectors or of the schema files, and its own seeds.
"""

import json
import random
import shutil
import sys
from pathlib import Path

FUZZ = Path(__file__).resolve().parent


def vector_texts() -> list[bytes]:
    files = sorted(FUZZ.parent.glob("vectors/*.jsonl"))
    cases = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    texts = [case[key] for case in cases for key in ("json", "canonical", "frame", "stream") if key in case]
    return [text.encode("utf-8", "surrogatepass") for text in texts]


def schema_files() -> list[bytes]:
    return [file.read_bytes() for file in sorted(FUZZ.parent.glob("schemas/tests/fixtures/*.toml"))]


def as_calls(texts: list[bytes]) -> list[bytes]:
    """An input of `c_calls` is a series of calls, each three bytes of choices and a text."""
    chance = random.Random(0)
    return [b"\xff".join(chance.randbytes(3) + text for text in chance.sample(texts, 6)) for _ in texts]


def main(target: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    texts = [] if target == "event_streams" else vector_texts()
    if target == "schema_files":
        texts = schema_files()
    for number, seed in enumerate(as_calls(texts) if target == "c_calls" else texts):
        (folder / f"vector-{number}").write_bytes(seed)
    for file in FUZZ.glob(f"seeds/{target}/*"):
        shutil.copy(file, folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
