"""No value changes on its way through Python: the vectors, the corpus, and what Hypothesis makes up."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import accp
from accp.codec import AccpDecoder, AccpEncoder, AgentMessage, Envelope
from accp.registry import AccpSchema, SchemaRegistry
from accp.session import AccpSession
from conftest import shared, typed, vectors

ENCODER, DECODER = AccpEncoder(), AccpDecoder()


def exact(text):
    return json.loads(text, parse_float=Decimal)


def message_of(members):
    envelope = Envelope(**members.get("envelope") or {})
    return AgentMessage(**{**members, "envelope": envelope})


def as_decimals(message):
    """The message with each float as the number that its digits say."""
    message.payload = accp.loads(accp.dumps(message.payload), parse_float=Decimal)
    return message


@pytest.mark.parametrize("case", vectors("values"))
def test_vectors_of_values(case):
    assert accp.loads(case["canonical"], parse_float=Decimal) == exact(case["json"])
    assert accp.loads(case.get("compact", case["canonical"]), parse_float=Decimal) == exact(case["json"])
    # Python respells some numbers, as `1e5` to `1E+5`, so the texts are compared as they read.
    written = accp.dumps(exact(case["json"]))
    assert written == accp.dumps(accp.loads(case["canonical"], parse_float=Decimal))
    if not any(mark in case["json"] for mark in ("e+", "e-", "E", "-0", "1e")):
        assert written == case["canonical"]


@pytest.mark.parametrize("case", vectors("messages"))
def test_vectors_of_messages(case):
    message = message_of(exact(case["json"]))
    assert ENCODER.encode(message).raw == case["canonical"]
    for frame in (case["canonical"], case.get("compact", case["canonical"])):
        decoded = as_decimals(DECODER.decode(frame))
        assert message.payload.items() <= decoded.payload.items()
        assert decoded.envelope == message.envelope


@pytest.mark.parametrize("case", vectors("accepted"))
def test_vectors_that_are_accepted(case):
    assert as_decimals(DECODER.decode(case["frame"])) == message_of(exact(case["json"]))


@pytest.mark.parametrize("case", vectors("refused"))
def test_vectors_that_are_refused(case):
    with pytest.raises(accp.AccpError) as caught:
        DECODER.decode(case["frame"])
    assert caught.value.code == case["code"]


@pytest.mark.parametrize("case", vectors("hashes"))
def test_vectors_of_hashes(case):
    registry = SchemaRegistry()
    for code, fields in case["added"].items():
        defaults = {field["name"]: accp.loads(field["default"]) for field in fields if "default" in field}
        short = {field["name"]: field["abbrev"] for field in fields if "abbrev" in field}
        registry.register(code, AccpSchema(code, defaults=defaults, abbreviations=short))
    assert registry.hash() == case["hash"]


def test_the_corpus():
    lines = [line for path in shared("corpus").glob("*.jsonl") for line in path.read_bytes().splitlines()]
    assert len(lines) > 1000
    for line in lines:
        members = json.loads(line)
        message = message_of({**members, "envelope": None})
        for compact in (False, True):
            assert typed(accp.loads(accp.dumps(members, compact=compact))) == typed(members)
        decoded = DECODER.decode(ENCODER.encode(message, compact=True))
        assert message.payload.items() <= decoded.payload.items()
        assert accp.loads(accp.dumps(exact(line)), parse_float=Decimal) == exact(line)


SYNTAX = ["~", "null", "true", "007", "1e5", "$warm.x", "@a", "d", "data", "schema", *' \n\r\t"\\|,:{}[]\ufeff\u2028']
TEXTS = st.text() | st.lists(st.sampled_from(SYNTAX), max_size=3).map("".join)
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-(10**700), 10**700)
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXTS
)


def containers(inner):
    rows = st.dictionaries(st.sampled_from(["id", "a b", "x:y"]), inner)
    return st.lists(inner) | st.dictionaries(TEXTS, inner) | st.lists(rows, min_size=2)


VALUES = st.recursive(SCALARS | st.just(accp.Reference("$warm.x")), containers, max_leaves=20)


@given(VALUES, st.booleans(), st.booleans())
def test_any_value(value, compact, sort_keys):
    back = accp.loads(accp.dumps(value, compact=compact, sort_keys=sort_keys))
    assert typed(back) == typed(value)
    assert sort_keys or repr(back) == repr(value)


@given(st.decimals(allow_nan=False, allow_infinity=False))
def test_any_decimal(number):
    text = accp.dumps(number)
    assert accp.loads(text, parse_float=Decimal, parse_int=Decimal).as_tuple() == number.as_tuple()
    assert Decimal(accp.dumps(accp.loads(text))) == number


@given(st.dictionaries(TEXTS, st.recursive(SCALARS, containers, max_leaves=8)), TEXTS.filter(bool), st.booleans())
def test_any_message_through_two_sessions(payload, name, compact):
    message = AgentMessage(name, "req", name, payload, Envelope(correlation_id=name))
    back = AccpSession().decode(AccpSession().encode(message, compact=compact))
    assert (back.agent_id, back.operation, back.envelope.correlation_id) == (name, name, name)
    assert typed(back.payload) == typed(payload)


@given(st.lists(st.sampled_from([*SYNTAX, "a", "1.5", "[{a,b}"])).map("".join) | st.binary())
def test_any_text_is_refused_or_survives(text):
    try:
        value = accp.loads(text)
    except accp.AccpError:
        return
    assert accp.loads(accp.dumps(value)) == value
