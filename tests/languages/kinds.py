"""The types of a schema file. Each has its `name` there, gives a `sample`, and gives a `fault` or None."""

import base64
import math
import struct
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

import spelling

PIECES = [
    *["a", "id", "Desk lamp", "a_piece_that_is_longer_than_any_vector_register", " ", "@", ":", ",", "|", "{", "}"],
    *["[", "]", '"', "\\", "/", "~", "\n", "\n@", "\r", "\t", "\x1f", "\x7f", "true", "null", "0", "7", "-", "+", "."],
    *["e5", "$", "$warm.x", "schema", "é", "日本", "🦀", "\x85", "\u2028", "\ufeff"],
]


@dataclass
class Sample:
    """One value: as every language must write it, and in another spelling that every language must read."""

    canonical: str
    loose: str


@dataclass
class Fault:
    """Text that every language must refuse, and the path from it to the value at fault."""

    text: str
    path: str = ""

    def within(self, before, after, step):
        dot = "." if self.path and not self.path.startswith("[") else ""
        return Fault(before + self.text + after, step + dot + self.path)


def some_text(dice, bound):
    # C ends bounded text with NUL, and so refuses one inside it.
    pieces = PIECES if bound else [*PIECES, "\0"]
    text = "".join(dice.choices(pieces, k=dice.randrange(4)))
    if bound and dice.random() < 0.2:
        text += "x" * bound
    return text.encode()[:bound].decode(errors="ignore")


def suffix(bound):
    return f"<{bound}>" if bound else ""


def in_order(entries):
    return "{" + ",".join(f"{spelling.key(key)}:{entries[key].canonical}" for key in sorted(entries)) + "}"


def in_any_order(dice, entries):
    fields = [f"{dice.choice([spelling.key, spelling.quoted])(key)}:{entries[key].loose}" for key in entries]
    return "{" + ",".join(dice.sample(fields, len(fields))) + "}"


class Bool:
    name = "bool"

    def sample(self, dice):
        text = dice.choice(["true", "false"])
        return Sample(text, text)

    def fault(self, dice):
        return Fault(dice.choice(["1", '"true"', "True", "truest"]))


class Integer:
    def __init__(self, is_signed, bits):
        self.name = f"{'i' if is_signed else 'u'}{bits}"
        self.least = -(1 << bits - 1) if is_signed else 0
        self.most = self.least + (1 << bits) - 1

    def sample(self, dice):
        within = dice.randint(self.least, self.most)
        number = dice.choice([self.least, self.most, 0, within, within >> dice.randrange(64)])
        return Sample(str(number), dice.choice([f"{number}", f"{number}.0", f"{Decimal(number):e}"]))

    def fault(self, dice):
        return Fault(str(dice.choice([self.least - 1, self.most + 1, self.most + 1, "1.5", "1e40", '"1"', "01"])))


class Float:
    def __init__(self, bits):
        self.name = f"f{bits}"
        self.bits = bits

    def sample(self, dice):
        layout, least, most = ("<f", -149, 127) if self.bits == 32 else ("<d", -1074, 1023)
        (any_bits,) = struct.unpack(layout, dice.randbytes(self.bits // 8))
        short = dice.randint(-(10**7), 10**7) / 10 ** dice.randrange(9)
        powers = [2.0 ** dice.randint(least, most), 2.0 ** dice.randint(-30, 0), 10.0 ** dice.randint(-8, 17)]
        number = dice.choice([any_bits if math.isfinite(any_bits) else -0.0, short, short, 0.0, -0.0, *powers])
        if self.bits == 32:
            number = spelling.narrowed(number)
        return Sample(spelling.floating(number, self.bits), dice.choice([f"{number:.30E}", repr(number)]))

    def fault(self, dice):
        large, small = ("3.5e38", "1e-46") if self.bits == 32 else ("1.8e308", "1e-325")
        return Fault(dice.choice([large, "-" + large, small, "NaN", ".5"]))


class Exact:
    name = "decimal"

    def sample(self, dice):
        units = dice.choice([0, dice.randint(-9999, 9999), dice.randint(1 - 10**38, 10**38 - 1)])
        loose = f"{units}e-{dice.choice([0, 2, 2, 38, dice.randrange(39)])}"
        return Sample(f"{Decimal(loose):f}", loose)

    def fault(self, dice):
        return Fault(dice.choice(["1e39", "1e-39", str(1 << 127), '"9.50"']))


class Timestamp:
    name = "timestamp"

    def sample(self, dice):
        edges = ["0000-01-01T00:00:00Z", "9999-12-31T23:59:59.999999999Z", "1969-12-31T23:59:59.5Z"]
        if dice.random() < 0.2:
            edge = dice.choice(edges)
            return Sample(edge, edge.lower())
        # This stands for UTC, and without a zone it is spelled without one.
        moment = datetime.fromisoformat("0002-01-01") + timedelta(seconds=dice.randrange(9996 * 365 * 86400))
        nanos = dice.choice([0, 500_000_000, dice.randrange(10**9)])
        minutes = dice.randint(-1439, 1439)
        offset = f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
        local = moment + timedelta(minutes=minutes)
        return Sample(spelling.timestamp(moment, nanos), spelling.timestamp(local, nanos, offset))

    def fault(self, dice):
        times = ["3:04:05Z", "03:04:05", "23:59:60Z", "24:00:00Z", "03:04:05.Z", "03:04:05,5Z", "03:04:05.0000000001Z"]
        offsets = ["03:04:05+24:00", "03:04:05+01:60"]
        others = [
            "2026-02-29T00:00:00Z",
            "2026-01-02 03:04:05Z",
            "0000-01-01T00:00:00+00:01",
            "9999-12-31T23:59:59-00:01",
        ]
        return Fault(spelling.string(dice.choice([*("2026-01-02T" + time for time in times + offsets), *others])))


class Text:
    def __init__(self, bound):
        self.name = "text" + suffix(bound)
        self.bound = bound

    def sample(self, dice):
        text = some_text(dice, self.bound)
        return Sample(spelling.string(text), spelling.quoted(text).replace("a_", "\\u0061_"))

    def fault(self, dice):
        if self.bound:
            return Fault("x" * (self.bound - 1) + dice.choice(["xx", "é"]))
        return Fault(dice.choice(["12", "true", "$hot.x", "[]"]))


class Bytes:
    def __init__(self, bound):
        self.name = "bytes" + suffix(bound)
        self.bound = bound

    def sample(self, dice):
        posing = base64.b64decode(dice.choice(["1234", "true", "null", "+123", "1e+5"]))
        data = dice.choice([posing, dice.randbytes(dice.randrange(8)), dice.randbytes(40)])[: self.bound]
        text = base64.b64encode(data).decode()
        return Sample(spelling.string(text), spelling.quoted(text))

    def fault(self, dice):
        if self.bound and dice.random() < 0.6:
            return Fault(base64.b64encode(bytes(self.bound + 1)).decode())
        return Fault(dice.choice(["AQ", "AR==", "-_8=", '"AQ==\\n"', "AQ==AQ=="]))


class Any:
    name = "any"

    def sample(self, dice):
        if dice.random() < 0.3:
            return dice.choice([List(self, None), Map(None, self, None)]).sample(dice)
        text = dice.choice(["~", "true", "-0", "1.50", "1E400", "18446744073709551616", "$warm.x"])
        return dice.choice([Sample(text, text), Text(None).sample(dice)])

    def fault(self, dice):
        return None


class Nullable:
    def __init__(self, inner):
        self.name = inner.name + "?"
        self.inner = inner

    def sample(self, dice):
        return Sample("~", "~") if dice.random() < 0.3 else self.inner.sample(dice)

    def fault(self, dice):
        return self.inner.fault(dice)


class List:
    def __init__(self, item, bound):
        self.name = f"[{item.name}]" + suffix(bound)
        self.item = item
        self.bound = bound

    def sample(self, dice):
        items = [self.item.sample(dice) for _ in range(dice.randint(0, self.bound or 3))]
        canonical = ",".join(item.canonical for item in items)
        return Sample(f"[{canonical}]", "[" + ",".join(item.loose for item in items) + "]")

    def fault(self, dice):
        good = self.item.sample(dice).canonical
        if self.bound and dice.random() < 0.4:
            return Fault("[" + ",".join([good] * (self.bound + 1)) + "]")
        index = dice.randrange(self.bound or 3)
        fault = self.item.fault(dice)
        return fault and fault.within("[" + f"{good}," * index, "]", f"[{index}]")


class Map:
    def __init__(self, key_bound, value, bound):
        key = f"text<{key_bound}>:" if key_bound else ""
        self.name = f"{{{key}{value.name}}}" + suffix(bound)
        self.key_bound = key_bound
        self.value = value
        self.bound = bound

    def sample(self, dice):
        count = dice.randint(0, self.bound or 3)
        entries = {some_text(dice, self.key_bound): self.value.sample(dice) for _ in range(count)}
        return Sample(in_order(entries), in_any_order(dice, entries))

    def fault(self, dice):
        good = self.value.sample(dice).canonical
        if self.bound and dice.random() < 0.3:
            return Fault("{" + ",".join(f"{key}:{good}" for key in range(self.bound + 1)) + "}")
        if self.key_bound and dice.random() < 0.3:
            return Fault(f"{{{'k' * (self.key_bound + 1)}:{good}}}")
        fault = self.value.fault(dice)
        return fault and fault.within("{k:", "}", "k")
