"""Programs for ACCP's proof of concept run with `poc` changed to `accp`, and print what its README shows."""

import re
from unittest.mock import Mock

import pytest

from accp import profiles
from accp.codec import AccpDecoder
from accp.session import set_tokenizer_profile
from conftest import shared

STAMP = r"\[mid:[0-9a-f]{16},seq:%d,ts:\d{10}%s\]"


@pytest.fixture(scope="module")
def examples():
    """The README's code by its number, read in place: it is not ours to copy."""
    readme = shared("python-reference.txt").read_text()
    usage = readme[readme.index("Quick-Start Usage") : readme.index("Built-in Schemas")]
    _, *parts = re.split(r"^(\d+)\. .*\n", usage, flags=re.MULTILINE)
    # A paragraph of prose starts with a capital, and none of code does.
    code = [re.sub(r"^[A-Z].*$", "", part, flags=re.MULTILINE) for part in parts[1::2]]
    numbered = dict(zip(map(int, parts[::2]), code, strict=True))
    assert list(numbered) == list(range(1, 14))
    return {number: text.replace("from poc", "from accp") for number, text in numbered.items()}


@pytest.fixture
def run(examples, capsys):
    def run(number, **names):
        exec(examples[number], names)
        return names, capsys.readouterr().out.splitlines()

    yield run
    set_tokenizer_profile("claude")


def is_frame(line, start, sequence=1, more=""):
    return re.fullmatch(re.escape(start) + STAMP % (sequence, more), line)


def test_1_encoding(run):
    _, [line] = run(1)
    assert is_frame(line, "@planner>req:schedule{pri:high|when:sprint_14|who:@dev_team}")


def test_2_decoding(run):
    assert run(2)[1] == ["research", "done", "q3_sales", "['rev:-12%QoQ', 'churn:+3.2%']", "abc123"]


def test_3_profiles(run):
    _, [line] = run(3)
    assert is_frame(
        line, "@planner>req:task{assignee:@dev|deadline:sprint_14|pri:high|schema:TA|task:Implement auth module}"
    )
    assert AccpDecoder().decode(line).payload["deps"] == []


def test_4_typed_values(run):
    first, _ = run(1)
    names, _ = run(4, AgentMessage=first["AgentMessage"])
    # The last is plain text, so it is quoted.
    payload = '{active:true|count:42|meta:{k:1}|note:~|ref:"$warm.x"|score:3.14|tags:[a,b]}'
    assert first["encoder"].encode(names["msg"]).raw == "@agent>req:op" + payload


def test_5_error_frames(run):
    _, [line] = run(5)
    start = "@agent>fail:error{code:E4002|msg:web_search_timed_out|retry:true|schema:ER}"
    assert is_frame(line, start, more=",cid:abc123,aid:abc123")


def test_6_streams(run):
    payloads = ["d:Hello|idx:0", 'd:" world"|idx:1', "d:!|idx:2|is_final:true"]
    for sequence, (line, payload) in enumerate(zip(run(6)[1], payloads, strict=True), 1):
        assert is_frame(line, f"@streamer>stream:infer{{{payload}|schema:ST|tot:3}}", sequence, ",cid:stream_001")


def test_7_policy_hooks(run):
    decoder, session = run(7)[0]["decoder"], run(8)[0]["session"]
    session.set("secret", 1, "cold")
    assert decoder.decode("@a>req:op{x:1}[mid:m1,seq:1,ts:0]", session).payload == {"x": 1}
    with pytest.raises(PermissionError, match=r"\$cold\.secret"):
        decoder.decode("@a>req:op{x:$cold.secret}[mid:m2,seq:2,ts:0]", session)


def test_8_the_audit_log(run, capsys):
    assert run(8)[1] == []
    names, [frame] = run(1)
    names["session"].dump_audit()
    head, *rest = capsys.readouterr().out.splitlines()
    assert re.fullmatch(r"\[\d\d:\d\d:\d\d\] ENCODE msg=[0-9a-f]{16} planner>req:schedule", head)
    assert rest == [f"           frame   : {frame}", f"           expanded: {names['msg'].payload}"]


def test_9_tokenizer_profiles(run):
    session = run(8)[0]["session"]
    run(9)
    session.encode(profiles.chat("a", "word " * 50))
    assert session.hot_token_count() == pytest.approx(len(session.context()) / 4, abs=2)


def test_10_the_adapter(run):
    framework = Mock(**{"execute_tool.return_value": 7})
    names, _ = run(10, my_framework=framework, profiles=profiles)
    names["adapter"].receive("@a>req:tool{args:{q:1}|schema:TC|tool:find}[mid:m1,seq:1,ts:0]")
    names["adapter"].receive("@a>done:chat{content:Hi}[mid:m2,seq:2,ts:0]")

    handshake, chat, result = (call.args[0] for call in framework.send.call_args_list)
    assert is_frame(handshake, "@my_agent>sync:registry{hash:a6ff64|version:2}")
    assert is_frame(chat, "@my_agent>done:chat{content:Hello|schema:CH}", 2)
    assert is_frame(result, "@my_agent>done:tool{res:7|schema:TC|tool:find}", 3, ",cid:m1,aid:m1")
    framework.execute_tool.assert_called_once_with("find", {"q": 1})
    assert framework.route.call_args.args[0].payload == {"content": "Hi"}


def test_11_checkpoints(run):
    names, lines = run(11)
    assert lines == ["ckpt_1", "0"]
    session = names["session"]
    session.encode(profiles.chat("a", "Hello"))
    assert (session.checkpoint(), session.hot_token_count()) == ("ckpt_1", 0)
    assert session.expand("ckpt_1")[0].payload["content"] == "Hello"


def test_12_schemas(run):
    decoded = AccpDecoder(run(12)[0]["reg"]).decode("@a>esc:page{schema:IR}")
    assert decoded.payload == {"severity": "medium", "status": "open"}


def test_13_the_hash(run):
    assert run(13)[1] == ["2", "a6ff64"]
