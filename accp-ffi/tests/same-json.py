"""Checks that standard input holds the messages of the JSON Lines files given, without their envelopes."""

import json
import sys


def parse(line: bytes) -> dict:
    def spelled(digits: str) -> tuple[str]:
        return (digits,)

    return json.loads(line, parse_int=spelled, parse_float=spelled)


wanted: list[bytes] = [line for path in sys.argv[1:] for line in open(path, "rb")]
for number, (given, got) in enumerate(zip(wanted, sys.stdin.buffer, strict=True), 1):
    message: dict = parse(given)
    message.pop("envelope", None)
    if message != parse(got):
        sys.exit(f"message {number} changed: {got[:200]!r}")
print(f"{len(wanted)} messages came back the same")
