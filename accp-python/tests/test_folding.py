"""`fold` and `recall` on an SDK's arguments. test_manual.py has the whole loops."""

import copy
import json
from pathlib import Path

import pytest

import accp

BETA = "thinking-binding-controls-2026-08-01"
PICTURE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "aGVsbG8="}}


class Omit:
    """The SDKs' marker for an argument that is not given."""

    def __bool__(self):
        return False


def request(turns=1, **more):
    messages = [{"role": "user", "content": "Read them all."}]
    for turn in range(turns):
        call = {"type": "tool_use", "id": f"c{turn}", "name": "read", "input": {"page": turn}}
        text = "\n".join(f"Line {line} of page {turn} has the word w{turn}x{line}y." for line in range(60))
        messages.append({"role": "assistant", "content": [call]})
        messages.append(
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": f"c{turn}", "content": text}]}
        )
    tools = [{"name": "read", "input_schema": {"type": "object"}}]
    return {"model": "claude-opus-5-5", "max_tokens": 100, "tools": tools, "messages": messages, **more}


def test_old_turns_leave_and_come_back():
    whole = request(40)
    before = copy.deepcopy(whole)
    folded = accp.fold(whole, keep_turns=2, budget=5000)
    assert whole == before
    assert folded.report.tokens_after <= 5000 < folded.report.tokens_before
    assert "w3x30y" not in json.dumps(folded)
    assert folded["tools"][-1] == accp.recall_tool("anthropic") and folded.recall_name == accp.RECALL_NAME
    assert "Line 30 of page 3 has" in accp.recall(whole, {"query": "w3x30y"})
    assert accp.recall(whole, '{"query": "w3x30y"}') == accp.recall(whole, {"query": "w3x30y"})
    assert accp.recall(whole, '{"query": ').startswith("Nothing was fetched")


def test_a_picture_comes_back_as_a_block(tmp_path):
    (tmp_path / "picture").write_bytes(b"hello")
    whole = request(1)
    by_path = {**PICTURE, "source": {**PICTURE["source"], "data": Path(tmp_path, "picture")}}
    whole["messages"][2]["content"][0]["content"] = [{"type": "text", "text": "A screenshot"}, by_path]
    reference = next(word for word in accp.recall(whole, {"query": "screenshot"}).split() if word.startswith("$cold."))
    assert PICTURE in accp.recall(whole, {"reference": reference.rstrip(":")})


@pytest.mark.parametrize(
    ("given", "headers"),
    [
        ({}, {"anthropic-beta": BETA}),
        ({"extra_headers": {"Anthropic-Beta": "a, b", "x": "y"}}, {"Anthropic-Beta": f"a,b,{BETA}", "x": "y"}),
        ({"extra_headers": {"anthropic-beta": BETA}}, {"anthropic-beta": BETA}),
        ({"betas": ["a"], "extra_headers": None}, {"anthropic-beta": f"a,{BETA}"}),
        ({"betas": Omit()}, {"anthropic-beta": BETA}),
    ],
)
def test_headers_are_joined_to_the_callers(given, headers):
    assert accp.fold(request(**given))["extra_headers"] == headers


def test_what_folding_does_not_change_is_the_callers_own():
    options = {"timeout": object(), "system": Omit(), "output_format": dict, "metadata": {"n": 10**30, "s": "\ud800"}}
    folded = accp.fold(request(**options, extra_body={"thinking": {"type": "adaptive"}, "mine": 1}))
    assert all(folded[key] is value for key, value in options.items())
    assert "thinking" not in folded and folded["extra_body"]["mine"] == 1
    assert "block_binding" in folded["extra_body"]["thinking"]


def test_a_bad_request_names_its_cause():
    with pytest.raises(accp.WrongTypeError) as caught:
        accp.fold(request(messages=[{"role": "user", "content": iter([])}]))
    assert caught.value.path == "/messages/0/content"
    loop = request()
    loop["messages"].append(loop)
    for bad, options, cause in [
        (loop, {}, "contains itself"),
        (request(temperature=float("nan")), {}, "/temperature"),
        ({"model": "m"}, {}, "neither"),
        ("{}", {}, "must be a dict"),
        (request(), {"keep_turns": 0}, "at least one turn"),
        (request(), {"format": "gemini"}, "format"),
    ]:
        with pytest.raises(accp.AccpError, match=cause):
            accp.fold(bad, **options)
