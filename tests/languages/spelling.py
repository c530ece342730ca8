"""The canonical spelling of scalars, written afresh from docs/wire-format.md so that no codec judges itself."""

import json
import re
import struct
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

HAZARDS = "\x85\u2028\u2029\ufeff"
NUMBER_LIKE = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


def quoted(text):
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(f"\\u{ord(char):04x}" if char in HAZARDS else char for char in escaped)


def can_be_bare(text):
    has_syntax = any(char in '|,{}[]"\\' + HAZARDS or char < " " for char in text)
    return text != "" and text == text.strip(" ") and not has_syntax


def string(text):
    poses = text in ("~", "true", "false", "null") or NUMBER_LIKE.fullmatch(text) or re.match(r"\$[A-Za-z]", text)
    return text if can_be_bare(text) and not poses else quoted(text)


def key(text):
    return text if can_be_bare(text) and ":" not in text else quoted(text)


def narrowed(number):
    """The nearest f32, or None past the largest."""
    try:
        return struct.unpack("<f", struct.pack("<f", number))[0]
    except OverflowError:
        return None


def shortest_f32(number):
    for digits in range(1, 10):
        for rounding in (ROUND_HALF_EVEN, ROUND_CEILING, ROUND_FLOOR):
            candidate = Context(digits, rounding).create_decimal_from_float(number)
            if narrowed(float(candidate)) == number:
                return candidate
    raise ValueError(f"{number} is no f32")


def floating(number, bits):
    shortest = (shortest_f32(number) if bits == 32 else Decimal(repr(number))).normalize()
    least, past = (-6, 13) if bits == 32 else (-5, 16)
    if number == 0 or least <= shortest.adjusted() < past:
        plain = f"{shortest:f}"
        return plain if "." in plain else plain + ".0"
    return f"{shortest:e}".replace("e+", "e")


def timestamp(moment, nanos, offset="Z"):
    fraction = f".{nanos:09}".rstrip("0").rstrip(".")
    return moment.isoformat() + fraction + offset
