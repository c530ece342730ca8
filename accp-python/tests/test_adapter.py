"""The adapter, alone and joined to another."""

import pytest

import accp
from accp import profiles
from accp.adapter import AccpAdapter
from accp.codec import AccpDecoder, AgentMessage
from accp.registry import AccpSchema, SchemaRegistry
from conftest import vectors


class Agent(AccpAdapter):
    def __init__(self, *arguments, tool=None, **options):
        super().__init__(*arguments, **options)
        self.tool, self.peer, self.sent, self.heard, self.errors = tool, None, [], [], []

    def on_message_out(self, frame):
        self.sent.append(AccpDecoder(self.registry).decode(frame))
        if self.peer:
            self.peer.receive(frame)

    def on_message_in(self, msg, raw):
        self.heard.append(msg)

    def on_tool_call(self, msg):
        if self.tool is None:
            return super().on_tool_call(msg)
        return profiles.tool_result(self.agent_id, "t", self.tool(msg.payload["arguments"]))

    def on_error(self, error, raw):
        self.errors.append(error.code)


def joined(left, right):
    left.peer, right.peer = right, left
    return left, right


def call(number, arguments=0):
    return f"@a>req:tool{{args:{arguments}|schema:TC|tool:t}}[mid:m{number},seq:{number},ts:0]\n"


def test_schemas_and_streams_pass_between_two_adapters():
    registry = SchemaRegistry()
    registry.register("incident", AccpSchema("IR", defaults={"severity": "low"}))
    left, right = joined(Agent("left", registry), Agent("right", registry))
    left.on_session_start()
    left.send(AgentMessage("left", "esc", "page", schema_code="IR"))
    left.send_stream("say", "één twee drie", max_bytes=4)
    left.send(AgentMessage("left", "ping", "alive"))
    assert right.heard[0].payload == {"severity": "low"}
    assert [msg.payload["data"] for msg in right.heard[1:]] == ["één twee drie"]
    assert [msg.intent for msg in left.heard] == ["pong"]


def test_more_calls_than_may_be_open_come_at_once_and_each_runs_once():
    ran = []
    agent = Agent("b", tool=lambda number: ran.append(number) or number)
    agent.receive("".join(call(number, number) for number in [*range(1, 301), 300]))
    assert ran == list(range(1, 301))
    assert [msg.payload["result"] for msg in agent.sent] == [*ran, 300]


def test_bytes_may_come_in_any_pieces():
    agent = Agent("b", tool=str.upper)
    for byte in call(1, '"é\nü"').encode().rstrip():
        agent.feed(bytes([byte]))
    agent.on_session_end()
    assert agent.sent[0].payload["result"] == "É\nÜ"


@pytest.mark.parametrize("case", vectors("streams"))
def test_vectors_of_streams(case):
    frames = []
    agent = Agent("b")
    # These frames have no envelope, so the session refuses those that can be read too.
    agent.on_error = lambda error, raw: frames.append(raw if "no envelope" in str(error) else None)
    agent.feed(case["stream"].encode())
    agent.on_session_end()
    decode = AccpDecoder().decode
    assert [raw and decode(raw) for raw in frames] == [raw and decode(raw) for raw in case["reports"]]


def test_a_tools_failure_goes_to_the_peer():
    def tool(argument):
        raise accp.ToolError("the disk is full") if argument else KeyError("secret")

    agent = Agent("b", tool=tool)
    with pytest.raises(KeyError, match="secret"):
        agent.receive(call(1, 0) + call(2, 1))
    agent.tool = lambda _: float("nan")
    with pytest.raises(accp.InvalidValueError):
        agent.receive(call(3))
    agent.tool = None
    agent.receive(call(4))
    assert [msg.payload["error_code"] for msg in agent.sent] == ["E4002", "E4002", "E4002", "E4001"]
    assert [msg.payload["message"] for msg in agent.sent[:2]] == ["the tool raised KeyError", "the disk is full"]


def test_a_bad_frame_is_answered_and_not_raised():
    agent = Agent("b")
    agent.receive("@a>shout:x{}[mid:m1,seq:1,ts:0]")
    agent.receive("@a>req:x{s:\ud800}[mid:m2,seq:2,ts:0]")
    agent.receive("@a>req:x{n:1e99999999999999999999}[mid:m3,seq:3,ts:0]")
    assert agent.errors == [msg.payload["error_code"] for msg in agent.sent] == ["E1002", "E1001", "E1903"]
    assert agent.heard == []


def test_a_policy_hooks_exception_reaches_the_caller_and_the_next_frame_is_read():
    agent = Agent("b", tool=abs)
    agent.add_policy_hook(lambda msg: 1 / msg.payload["arguments"] and msg)
    with pytest.raises(ZeroDivisionError):
        agent.receive(call(1, 0) + call(2, -5))
    assert agent.sent[0].payload["error_code"] == "E5001"
    assert agent.sent[1].payload["result"] == 5


def test_a_callback_may_use_the_adapter_and_its_session():
    class Echo(Agent):
        def on_message_in(self, msg, raw):
            self.send(profiles.chat("echo", f"{self.session.status().messages} so far"))

    left, _ = joined(Agent("left"), Echo("echo"))
    left.send(profiles.chat("left", "Hi"))
    assert left.heard[0].payload["content"] == "1 so far"


def test_a_closed_session_is_an_error():
    agent = Agent("b")
    agent.session.close()
    with pytest.raises(accp.AccpError, match="closed"):
        agent.send(profiles.chat("b", "Hi"))
    with pytest.raises(accp.AccpError, match="closed"):
        agent.receive(call(1))
