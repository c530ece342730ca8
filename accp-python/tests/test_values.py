"""`dumps` and `loads` on everyday values, and on awkward ones."""

import collections
import dataclasses
import datetime
import decimal
import enum
import gc
import io
import pickle
import sys
from decimal import Decimal

import pytest

import accp
from conftest import typed


def refusal(kind, call, *arguments, **options):
    with pytest.raises(kind) as caught:
        call(*arguments, **options)
    assert isinstance(caught.value, accp.AccpError)
    return caught.value


def test_keys_are_sorted_unless_their_order_is_asked_for():
    assert accp.dumps({"b": 1, "a": [None, True, "42"]}) == '{a:[~,true,"42"],b:1}'
    assert list(accp.loads(accp.dumps({"b": 1, "a": 2}, sort_keys=False))) == ["b", "a"]


def test_files_take_and_give_the_same_text():
    rows = [{"id": 1, "name": "é"}, {"id": 2, "name": "b"}]
    file = io.StringIO()
    accp.dump(rows, file, compact=True)
    assert file.getvalue() == "[{id,name}\n1,é\n2,b]"
    saved_on_windows = b"\xef\xbb\xbf" + file.getvalue().replace("\n", "\r\n").encode() + b"\r\n"
    assert accp.load(io.BytesIO(saved_on_windows)) == accp.load(io.StringIO(file.getvalue())) == rows


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_bytes_are_read(kind):
    assert accp.loads(kind("[é]".encode())) == ["é"]


@pytest.mark.parametrize("bits", [31, 63, 64, 599, 601, 1990, 15_000, 200_000])
def test_whole_numbers_of_any_size_are_exact(bits):
    limit = sys.get_int_max_str_digits()
    for number in (2**bits, 2**bits - 1, -(2**bits), -(2**bits) - 1, -(10 ** (bits // 3))):
        text = accp.dumps(number)
        assert text == str(Decimal(number))
        assert typed(accp.loads(text)) == typed(number)
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("24.90", 24.9),
        ("1e2", 100.0),
        ("-0.0", -0.0),
        ("0e999", 0.0),
        ("5e-324", 5e-324),
        ("0.30000000000000004", 0.1 + 0.2),
        ("1.50000000000000000000000", 1.5),
        ("4e-324", Decimal("4e-324")),
        ("1E400", Decimal("1E400")),
        ("1e-400", Decimal("1e-400")),
        ("9007199254740993.0", Decimal("9007199254740993.0")),
        ("0.12345678901234567890123456789012345", Decimal("0.12345678901234567890123456789012345")),
    ],
)
def test_a_number_is_a_float_only_if_that_keeps_it(text, value):
    assert typed(accp.loads(text)) == typed(value)


def test_the_callers_decimal_context_plays_no_part():
    with decimal.localcontext(decimal.Context(prec=2, traps=[])):
        assert accp.dumps([Decimal("142.50"), 10**700 + 1]) == f"[142.50,{10**700 + 1}]"
        assert accp.loads("1.2345E400") == Decimal("1.2345E400")
        refusal(ValueError, accp.loads, "1e99999999999999999999")


def test_hooks_work_as_in_json():
    text = "{a:1.10,b:{c:2},b:3}"
    assert accp.loads(text, parse_float=str, parse_int=float) == {"a": "1.10", "b": 3.0}
    assert accp.loads(text, object_hook=sorted) == ["a", "b"]
    assert accp.loads(text, object_pairs_hook=tuple) == (("a", 1.1), ("b", (("c", 2),)), ("b", 3))


def test_dataclasses_and_enums_are_written():
    class Colour(enum.Enum):
        RED = (255, 0)

    class Level(enum.IntEnum):
        HIGH = 3

    class Side(str, enum.Enum):
        LEFT = "left"

    @dataclasses.dataclass(slots=True)
    class Lamp:
        colour: Colour
        levels: dict

    assert accp.dumps(Lamp(Colour.RED, {Side.LEFT: Level.HIGH})) == "{colour:[255,0],levels:{left:3}}"
    refusal(TypeError, accp.dumps, Lamp)


@pytest.mark.parametrize(
    ("base", "value"), [(str, "text"), (int, 7), (int, 10**30), (int, 10**700), (float, 1.5), (Decimal, "1.50")]
)
def test_a_subclass_is_written_by_its_value_however_it_prints(base, value):
    lies = {name: lambda *_: "0" for name in ("__str__", "__repr__", "__format__")}
    lies |= {"__float__": lambda _: 0.0, "__index__": lambda _: 0, "__int__": lambda _: 0}
    assert accp.dumps(type("Liar", (base,), lies)(value)) == accp.dumps(base(value))


def test_subclasses_of_containers_are_written():
    ordered = collections.OrderedDict(a=1, b=collections.namedtuple("Point", "x y")(1, 2))
    ordered.move_to_end("a")
    assert accp.dumps(ordered, sort_keys=False) == "{b:[1,2],a:1}"


def test_default_is_asked_once_for_each_object_however_large_the_value():
    asked = []

    def default(day):
        asked.append(day)
        return accp.loads(accp.dumps(day.isoformat()))

    days = [datetime.date.fromordinal(number) for number in range(1, 20_000)]
    assert accp.loads(accp.dumps(days, default=default, compact=True)) == [day.isoformat() for day in days]
    assert asked == days


def test_an_exception_in_a_hook_reaches_the_caller():
    def hook(_):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        accp.dumps([object()], default=hook)
    with pytest.raises(KeyError, match="mine"):
        accp.loads("[1.5]", parse_float=hook)


@pytest.mark.parametrize(
    ("value", "kind", "code"),
    [
        (float("nan"), ValueError, "E1903"),
        (float("-inf"), ValueError, "E1903"),
        (Decimal("NaN"), ValueError, "E1903"),
        (Decimal("Infinity"), ValueError, "E1903"),
        ({1: "one"}, TypeError, "E1903"),
        ({None: "none"}, TypeError, "E1903"),
        ({1, 2}, TypeError, "E1903"),
        (b"bytes", TypeError, "E1903"),
        ("\ud800", ValueError, "E1001"),
        ({"\udc00": 1}, ValueError, "E1001"),
        (accp.Reference("$tepid.x"), ValueError, "E1903"),
    ],
)
def test_what_cannot_be_written_is_refused_with_its_path(value, kind, code):
    error = refusal(kind, accp.dumps, {"a/b": [0, value]})
    assert (error.code, error.path) == (code, "/a~1b/1")
    assert str(error).startswith(code) and str(error).endswith(" at /a~1b/1")


def test_two_keys_with_one_text_are_refused():
    class Distinct(str):
        __eq__ = object.__eq__
        __hash__ = object.__hash__

    twice = {"a": 1, Distinct("a"): 2}
    for mapping in (twice, collections.OrderedDict(twice)):
        assert "stands twice" in str(refusal(ValueError, accp.dumps, mapping))


def test_a_cycle_is_told_from_depth():
    loop = {"items": []}
    loop["items"] += [loop, loop]
    assert "contains itself" in str(refusal(accp.InvalidValueError, accp.dumps, loop))
    refusal(accp.InvalidValueError, accp.dumps, object(), default=lambda same: same)
    refusal(accp.LimitError, accp.dumps, object(), default=lambda _: object())

    deep = 0
    for _ in range(128):
        deep = [deep]
    assert accp.loads(accp.dumps(deep)) == deep
    refusal(accp.LimitError, accp.dumps, [deep])
    refusal(accp.LimitError, accp.loads, "[" * 1_000_000)


def test_hooks_that_call_back_without_end_do_not_overflow_the_stack():
    deep = object()
    for _ in range(120):
        deep = [deep]

    def write(_):
        return accp.dumps(deep, default=write)

    def read(_):
        return accp.loads("[" * 120 + "1" + "]" * 120, parse_int=read)

    refusal(accp.LimitError, write, None)
    refusal(accp.LimitError, read, None)
    assert accp.dumps([1]) == "[1]"


def test_a_small_graph_that_stands_for_an_enormous_value_is_refused():
    value = "x" * 100_000
    for _ in range(100):
        value = [value, value]
    refusal(accp.LimitError, accp.dumps, value)


def test_containers_may_change_under_the_writer():
    def emptying(container):
        return lambda _: (container.clear(), gc.collect(), "gone")[-1]

    mapping = {"a": object(), "b": [1], "c": 2}
    assert "changed its size" in str(refusal(ValueError, accp.dumps, mapping, default=emptying(mapping)))
    items = [object(), [1], 2]
    assert accp.dumps(items, default=emptying(items)) == "[gone]"

    def renaming(_):
        key = next(iter(mapping))
        mapping[key + "x"] = mapping.pop(key)
        return 0

    mapping = {"a": object(), "b": object()}
    assert len(accp.loads(accp.dumps(mapping, default=renaming))) <= 2


def test_an_error_in_text_has_its_place():
    text = "[{é,b}\n1,2\nü,x,3]"
    error = refusal(accp.ParseError, accp.loads, text)
    assert (error.code, error.line, text[: error.offset].count("\n")) == ("E1001", 3, 2)
    assert error.column == error.offset - text.rindex("\n")
    assert refusal(accp.ParseError, accp.loads, text.encode()).offset == error.offset + 2
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


@pytest.mark.parametrize("text", ["", b"\xff", "\ud800", '"\\ud800"', "[1", "1,2", None, 5])
def test_what_is_no_value_is_refused(text):
    refusal(accp.AccpError, accp.loads, text)


def test_text_never_becomes_a_reference():
    text = accp.dumps(["$warm.x", accp.Reference("$warm.x")])
    assert text == '["$warm.x",$warm.x]'
    assert [type(item) for item in accp.loads(text)] == [str, accp.Reference]


def test_keys_that_differ_in_one_byte_stay_apart():
    keys = ["a" * at + "b" + "a" * (size - at - 1) for size in range(1, 40) for at in range(size)]
    keys += [letter * size for letter in "a\0" for size in range(40)]
    mapping = dict.fromkeys(keys, 0)
    assert accp.loads(accp.dumps([mapping, mapping])) == [mapping, mapping]
