"""The task that every client works on. The mock's model, in accp-mock/src/agent.rs, knows its passwords."""

import base64
import random
import struct
import zlib

STEPS = 150
PICTURE_EVERY = 20
WORDS = ["parser", "buffer", "opens", "closes", "the", "a", "socket", "retries", "after", "config", "worker", "queue"]


def png(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    rows = zlib.compress(bytes((side + 1) * side))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def make():
    chance = random.Random(1)

    def line():
        # The mock bills a token for four bytes. That holds for such a log, but plain words take six.
        words = " ".join(chance.choices(WORDS, k=6))
        return f"{chance.choice(WORDS)}.rs:{chance.randint(1, 999)}: {words}."

    def lines(count):
        return [line() for _ in range(count)]

    results = {}
    for step in range(1, STEPS + 1):
        for page in (0, 1):
            text = lines(chance.randint(10, 50))
            if page == 0:
                text.insert(len(text) // 2, f"The password of step {step} is word{step * 7}.")
            has_picture = page == 0 and step % PICTURE_EVERY == 0
            results[f"{step}/{page}"] = {"text": "\n".join(text), "has_picture": has_picture}
    return {
        "system": "\n".join(lines(100)),
        "prompt": f"Read all {STEPS} steps.",
        "schema": {"type": "object", "properties": {"step": {"type": "integer"}, "page": {"type": "integer"}}},
        "picture": base64.b64encode(png(860)).decode(),
        "results": results,
    }
