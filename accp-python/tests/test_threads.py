"""Objects that threads share, and calls that let other threads run."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import accp
from accp import profiles
from accp.codec import AccpDecoder
from accp.registry import AccpSchema, SchemaRegistry
from accp.session import AccpSession
from test_adapter import Agent, joined


def in_threads(work, count):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(work, range(count), timeout=300))


def test_sessions_with_hooks_are_shared():
    registry = SchemaRegistry()
    sender = AccpSession(schemas=registry)
    receiver = AccpSession(count_tokens=lambda text: time.sleep(0) or len(text) // 4)
    decoder = AccpDecoder(registry)
    decoder.add_policy_hook(lambda _: time.sleep(0))

    def work(number):
        registry.register("any", AccpSchema(f"S{number % 20}"))
        message = decoder.decode(sender.encode(profiles.chat("a", f"n{number}")), receiver)
        assert message.payload["content"] == f"n{number}" and receiver.context()
        return message.envelope.sequence

    assert sorted(in_threads(work, 100)) == list(range(1, 101))


def test_joined_adapters_send_from_many_threads_in_order():
    agents = joined(Agent("left", tool=abs), Agent("right", tool=abs))
    in_threads(lambda number: agents[number % 2].send(profiles.tool_call("x", "t", -number)), 200)
    assert sorted(msg.payload["result"] for agent in agents for msg in agent.heard) == list(range(200))
    for agent in agents:
        assert [msg.envelope.sequence for msg in agent.sent if msg.agent_id == "x"] == list(range(1, 101))


LONG = "word, " * 200_000


@pytest.mark.parametrize(
    "call",
    [
        lambda: accp.dumps(LONG),
        lambda: accp.loads(f'"{LONG}"'),
        lambda: accp.fold({"model": "gpt-5", "messages": [{"role": "user", "content": LONG}]}),
        lambda: AccpSession().encode(profiles.chat("a", LONG)),
    ],
)
def test_a_long_call_lets_another_thread_run(call):
    call()
    may_run, has_run = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    other.start()
    interval = sys.getswitchinterval()
    # Python then never takes the GIL away by itself, so only the call can give it up.
    sys.setswitchinterval(1000)
    try:
        may_run.set()
        assert any(call() and has_run.is_set() for _ in range(500))
    finally:
        sys.setswitchinterval(interval)
        other.join()
