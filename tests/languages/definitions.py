"""Makes up a schema file: `File(dice, count)` has its enums, records and messages, and `toml()` its text."""

import json
import tomllib
from pathlib import Path

import kinds
import spelling
from kinds import Fault, Sample

ABBREVIATIONS = Path(__file__).parents[2] / "schemas/definitions/abbreviations.toml"
SHORT_FORMS = {pair["full"]: pair["short"] for pair in tomllib.loads(ABBREVIATIONS.read_text())["abbreviations"]}

# Keywords, macros and generated names of each language, names that collide once their case is changed, and syntax.
TYPE_NAMES = [
    *["type", "self", "Self", "struct", "class", "int", "string", "String", "error", "Option", "Result", "Vec", "std"],
    *["time", "accp", "typed", "register", "new_m0", "m0_code", "m1_encode", "foo_bar", "fooBar", "FooBar", "NULL"],
]
NAMES = [
    *TYPE_NAMES,
    *["func", "fn", "default", "namespace", "union", "errno", "linux", "EOF", "assert", "kind", "as", "value", "count"],
    *["encode", "decode", "append_accp", "v", "r", "out", "id", "ID", "foo-bar", "_", "__x", "2nd", "7", "true", "~"],
    *[
        "a b",
        "a,b",
        "a:b",
        "a|b",
        'say "hi"',
        "back\\slash",
        "`tick`",
        "%s",
        "*/",
        "??/",
        "é",
        "日本",
        "🦀",
        "new\nline",
    ],
    *["@at", "$warm.x", "a_name_that_is_longer_than_two_words", "data", "priority", "status"],
]
DOCS = [
    *["Plain words.", "*/ #error /*", "ends in \\", "??/\n#error", "go:generate false", "\n+build ignore", "# Heading"],
    *["```\npanic!()\n```", "[link]: http://localhost <b>", "``quoted''", "- a\n  - b", "\u202e\ufeff\0", "word " * 40],
]
MAX_DEPTH = 4


def inline(settings):
    return "{ " + ", ".join(assignments(settings)) + " }"


def assignments(settings):
    # JSON's scalars are TOML's, once DEL is escaped too.
    given = {name: json.dumps(value, ensure_ascii=False) for name, value in settings.items() if value is not None}
    return [f"{name} = {text}".replace("\x7f", "\\u007f") for name, text in given.items()]


def table(kind, settings, list_name, entries):
    lines = [f"[[{kind}]]", *assignments(settings), f"{list_name} = [", *(f"    {entry}," for entry in entries), "]"]
    return "\n".join(lines)


def some_doc(dice):
    return dice.choice([None, dice.choice(DOCS)])


class Field:
    def __init__(self, dice, name, kind):
        self.name = name
        self.kind = kind
        self.doc = some_doc(dice)
        self.abbrev = None
        self.default = kind.sample(dice).canonical if dice.random() < 0.3 else None
        self.is_nullable = isinstance(kind, kinds.Nullable)
        self.omits_none = self.is_nullable and self.default is None and dice.random() < 0.5
        self.is_open = isinstance(kind, kinds.Any) and self.default is None

    def toml(self):
        settings = {"name": self.name, "type": self.kind.name, "abbrev": self.abbrev, "default_accp": self.default}
        return inline({**settings, "omit_none": self.omits_none or None, "doc": self.doc})

    def sample(self, dice):
        """A canonical or a loose text of None is a field that is left out."""
        if self.is_open and dice.random() < 0.3:
            return Sample(None, None)
        if self.default is not None and dice.random() < 0.5:
            return Sample(self.default, dice.choice([None, self.default]))
        sample = self.kind.sample(dice)
        if self.is_nullable and self.default is None and sample.canonical == "~":
            return Sample(None if self.omits_none else "~", dice.choice([None, "~"]))
        return sample


class Record:
    def __init__(self, dice, name, fields):
        self.name = name
        self.doc = some_doc(dice)
        self.fields = fields

    def toml(self):
        return table("record", {"name": self.name, "doc": self.doc}, "fields", map(Field.toml, self.fields))

    def sample(self, dice):
        entries = {field.name: field.sample(dice) for field in self.fields}
        written = {name: sample for name, sample in entries.items() if sample.canonical is not None}
        given = {name: sample for name, sample in entries.items() if sample.loose is not None}
        if dice.random() < 0.2:
            given["from a newer peer"] = kinds.Any().sample(dice)
        return Sample(kinds.in_order(written), kinds.in_any_order(dice, given))

    def fault(self, dice):
        bad = dice.choice(self.fields)
        entries = {field.name: field.sample(dice).canonical for field in self.fields}
        spelled = [(name, f"{spelling.key(name)}:{text}") for name, text in sorted(entries.items()) if text]
        before = "".join(f"{field}," for name, field in spelled if name < bad.name)
        after = "".join(f",{field}" for name, field in spelled if name > bad.name)
        fault = bad.kind.fault(dice)
        return fault and fault.within(f"{{{before}{spelling.key(bad.name)}:", after + "}", bad.name)


class Enum:
    def __init__(self, dice, name, variants):
        """`variants` gives each name the type of its data, or None."""
        self.name = name
        self.doc = some_doc(dice)
        self.variants = variants
        self.docs = {variant: some_doc(dice) for variant in variants}
        self.catch_all = dice.choice([None, next((name for name, data in variants.items() if not data), None)])

    def toml(self):
        values = [
            inline({"name": name, "type": data and data.name, "doc": self.docs[name]})
            for name, data in self.variants.items()
        ]
        return table("enum", {"name": self.name, "doc": self.doc, "catch_all": self.catch_all}, "values", values)

    def sample(self, dice):
        name, data = dice.choice(list(self.variants.items()))
        if data:
            entries = {name: data.sample(dice)}
            return Sample(kinds.in_order(entries), kinds.in_any_order(dice, entries))
        unknown = ["newer", "{newer:[1,{a:2}]}"] if name == self.catch_all else []
        return Sample(
            spelling.string(name), dice.choice([spelling.quoted(name), f"{{{spelling.key(name)}:~}}", *unknown])
        )

    def fault(self, dice):
        name, data = dice.choice(list(self.variants.items()))
        if data and dice.random() < 0.7:
            fault = data.fault(dice)
            return fault and fault.within(f"{{{spelling.key(name)}:", "}", name)
        unknown = [] if self.catch_all else ["newer", "{newer:1}"]
        return Fault(
            dice.choice(["{}", "12", spelling.string(name) if data else f"{{{spelling.key(name)}:1}}", *unknown])
        )


class Message:
    def __init__(self, dice, name, code, fields):
        self.name = name
        self.code = code
        self.doc = some_doc(dice)
        self.fields = fields
        for index, field in enumerate(fields):
            if field.name not in SHORT_FORMS and dice.random() < 0.3:
                field.abbrev = f"{dice.choice('az')}{index}"

    def toml(self):
        settings = {"code": self.code, "name": self.name, "doc": self.doc}
        return table("schema", settings, "fields", map(Field.toml, self.fields))

    def key(self, field):
        return field.abbrev or SHORT_FORMS.get(field.name, field.name)

    def payload(self, texts):
        """The canonical payload, given the text of each field."""
        written = {self.key(field): text for field, text in texts.items() if text not in (None, field.default)}
        written["schema"] = self.code
        return "{" + "|".join(f"{spelling.key(key)}:{written[key]}" for key in sorted(written)) + "}"

    def sample(self, dice):
        samples = {field: field.sample(dice) for field in self.fields}
        given = [f"schema:{self.code}", *dice.choice([[], ["unheard_of:[{a:1}]"]])]
        for field, sample in samples.items():
            key = dice.choice([spelling.key(self.key(field)), spelling.key(field.name), spelling.quoted(field.name)])
            given += [f"{key}:{sample.loose}"] if sample.loose is not None else []
        canonical = self.payload({field: sample.canonical for field, sample in samples.items()})
        return Sample(canonical, "{" + "|".join(dice.sample(given, len(given))) + "}")

    def fault(self, dice):
        texts = {field: field.sample(dice).canonical for field in self.fields}
        bad = dice.choice(self.fields)
        is_required = bad.default is None and not bad.is_nullable and not bad.is_open
        fault = Fault(None) if is_required and dice.random() < 0.1 else bad.kind.fault(dice)
        return fault and Fault(
            self.payload({**texts, bad: fault.text}), Fault("", fault.path).within("", "", bad.name).path
        )


class File:
    def __init__(self, dice, count):
        self.dice = dice
        self.depths = {}
        for name in dice.sample(TYPE_NAMES, len(TYPE_NAMES)):
            self.add_type(name)
        self.messages = [Message(dice, f"m{index}", f"M{index}", self.fields(12, MAX_DEPTH)) for index in range(count)]
        # These are only compiled: the drivers could not know what each language calls them.
        self.others = [
            Message(dice, name, f"N{index}", self.fields(2, 1)[:index])
            for index, name in enumerate(["package", "2nd é", "foo bar"])
        ]

    def toml(self):
        return (
            "\n\n".join(["format = 2", *(item.toml() for item in [*self.depths, *self.messages, *self.others])]) + "\n"
        )

    def add_type(self, name):
        dice = self.dice
        depth = dice.randrange(MAX_DEPTH - 1)
        if dice.random() < 0.5:
            item = Record(dice, name, self.fields(5, depth))
        else:
            odds = dice.choice([0, 0.6])
            names = dice.sample(NAMES, dice.randint(1, 5))
            item = Enum(dice, name, {name: self.kind(depth) if dice.random() < odds else None for name in names})
        self.depths[item] = depth + 1

    def fields(self, most, depth):
        names = self.dice.sample(NAMES, self.dice.randint(1, most))
        return [Field(self.dice, name, self.kind(depth)) for name in names]

    def kind(self, depth):
        kind = self.plain_kind(depth)
        may_be_null = not isinstance(kind, kinds.Any) and self.dice.random() < 0.25
        return kinds.Nullable(kind) if may_be_null else kind

    def plain_kind(self, depth):
        dice = self.dice
        named = [item for item, needed in self.depths.items() if needed <= depth]
        if named and dice.random() < 0.3:
            return dice.choice(named)
        if depth > 0 and dice.random() < 0.3:
            item = self.kind(depth - 1)
            bound = dice.choice([None, 1, 3])
            return dice.choice([kinds.List(item, bound), kinds.Map(dice.choice([None, 1, 6]), item, bound)])
        bound = dice.choice([None, 1, 5, 32])
        integers = [kinds.Integer(dice.random() < 0.5, dice.choice([8, 16, 32, 64, 128])) for _ in range(3)]
        numbers = [*integers, kinds.Float(32), kinds.Float(64), kinds.Exact()]
        return dice.choice(
            [*numbers, kinds.Bool(), kinds.Timestamp(), kinds.Text(bound), kinds.Bytes(bound), kinds.Any()]
        )
