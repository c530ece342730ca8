"""Times `accp.loads` and `accp.dumps` beside `json` and orjson: races.py FOLDER [SECONDS_PER_RACE].

Each library reads its own text of the same messages, and writes the same objects with its default options.
"""

import json
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import accp
import orjson

Entrant = tuple[Callable[[Any], Any], list[Any]]


def best_times(entrants: list[Entrant], seconds: float) -> list[float]:
    """Each entrant's best processor time for one message, in nanoseconds. They take turns."""
    best = [float("inf")] * len(entrants)
    end = time.monotonic() + seconds
    rounds = 0
    while rounds < 3 or time.monotonic() < end:
        for index, (work, inputs) in enumerate(entrants):
            # The first run refills the caches that the others emptied.
            deque(map(work, inputs), maxlen=0)
            start = time.thread_time_ns()
            deque(map(work, inputs), maxlen=0)
            best[index] = min(best[index], (time.thread_time_ns() - start) / len(inputs))
        rounds += 1
    return best


def race(name: str, case: str, entrants: list[Entrant], seconds: float) -> None:
    ours, peer, yardstick = best_times(entrants, seconds)
    times = {"ours_ns": ours, "peer": "json", "peer_ns": peer, "yardstick": ["orjson", yardstick]}
    print(json.dumps({"name": name, "case": case, **times}), flush=True)


def main(folder: str, seconds: str = "1") -> None:
    for path in sorted(Path(folder).glob("*.jsonl")):
        messages = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        ours = [accp.dumps(message) for message in messages]
        theirs = [json.dumps(message, ensure_ascii=False, separators=(",", ":")) for message in messages]
        readers: list[Entrant] = [(accp.loads, ours), (json.loads, theirs), (orjson.loads, theirs)]
        if any(list(map(read, texts)) != messages for read, texts in readers):
            sys.exit(f"{path}: a value changed")
        race("python-loads", path.stem, readers, float(seconds))
        writers: list[Entrant] = [(accp.dumps, messages), (json.dumps, messages), (orjson.dumps, messages)]
        race("python-dumps", path.stem, writers, float(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
