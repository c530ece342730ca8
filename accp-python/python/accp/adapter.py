"""Puts ACCP into a harness: subclass `AccpAdapter`, and pass the peer's frames to `receive`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from accp import _native
from accp._model import AccpFrame, AgentMessage
from accp._policy import PolicyHook, PolicyHooks
from accp.errors import AccpError, ToolError, ToolNotFoundError
from accp.registry import SchemaRegistry
from accp.session import AccpSession

__all__ = ["AccpAdapter"]

_Result = TypeVar("_Result")


class AccpAdapter:
    """One end of a link to one peer. It answers handshakes and pings, joins streams, and reports bad frames.

    The callbacks run inside its calls with no lock held, so they may use the adapter and its session. An exception
    in one reaches the caller, once the rest of the call's work is done.

    The adapter uses the schemas that `registry` has now, or else the session's. Frames with a schema that you
    added pass only after a handshake, unless `assumes_same_registry` is set.
    """

    def __init__(
        self,
        agent_id: str,
        registry: SchemaRegistry | None = None,
        session: AccpSession | None = None,
        *,
        assumes_same_registry: bool = False,
    ) -> None:
        self.agent_id = agent_id
        self.session = session or AccpSession(schemas=registry or ())
        self.registry = registry or self.session.registry
        # Their names are mangled, so that they cannot meet a subclass's.
        self.__native = _native.Adapter(agent_id, self.session._native, self.registry._native, assumes_same_registry)
        self.__hooks = PolicyHooks()
        self.__sending = threading.Lock()

    def on_message_out(self, frame: AccpFrame) -> None:
        """Send one frame to the peer. On a stream of bytes, write a line break after it."""
        raise NotImplementedError("a subclass of AccpAdapter must define on_message_out")

    def on_message_in(self, msg: AgentMessage, raw: str) -> None:
        """Take a message: any but a handshake, a ping or a tool call. A stream comes once, with all of its `data`."""
        raise NotImplementedError("a subclass of AccpAdapter must define on_message_in")

    def on_tool_call(self, msg: AgentMessage) -> AgentMessage | None:
        """Run a tool and return its `profiles.tool_result`, which is sent as the call's answer.

        Raise `ToolError` or `ToolNotFoundError` to tell the peer. Of any other exception it learns only the type.
        """
        raise ToolNotFoundError(msg.payload["tool_name"])

    def on_error(self, error: AccpError, raw: str) -> None:
        """Learn that the frame `raw` was refused, or that a stream was given up. The peer has been told."""

    def add_policy_hook(self, hook: PolicyHook) -> None:
        """As `AccpDecoder.add_policy_hook`, for handshakes and pings too. If the hook raises, the peer gets E5001."""
        self.__hooks.append(hook)

    def on_session_start(self) -> None:
        """Send `sync:registry`. Messages may follow at once."""
        self.__call(self.__native.start)

    def on_session_end(self) -> None:
        """Read a last frame that lacks its line break, and report unfinished streams. The session stays open."""
        try:
            self.feed(b"\n")
        finally:
            self.__call(self.__native.end)

    def send(self, msg: AgentMessage) -> str:
        """Stamp, record and send a message. Returns its id, which a reply has as its `causation_id`."""
        return self.__call(self.__native.send, msg)

    def send_stream(self, operation: str, text: str, max_bytes: int = 4096) -> str:
        """Send a text in chunks, and return the stream's id."""
        return self.__call(self.__native.send_stream, operation, text, max_bytes)

    def receive(self, raw: str | bytes | AccpFrame) -> None:
        """Act on one whole frame from the peer, or on several. A bad one goes to `on_error`, and is not raised."""
        text = raw.raw if isinstance(raw, AccpFrame) else raw
        # A surrogate becomes bytes that are not UTF-8, so the frame is refused as any bad one is.
        data = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
        self.feed(b"".join([data, b"\n"]))

    def feed(self, data: bytes) -> None:
        """As `receive`, for a stream of bytes that comes in pieces of any size."""
        data = b"".join([data])
        with self.__turn() as turn:
            at = self.__native.receive(turn.events, data, 0, self.__hooks or None)
            while at < len(data):
                self.__act(turn)
                at = self.__native.receive(turn.events, data, at, self.__hooks or None)

    def __call(self, call: Callable[..., _Result], *arguments: object) -> _Result:
        with self.__turn() as turn:
            return call(turn.events, *arguments)

    @contextmanager
    def __turn(self) -> Iterator["_Turn"]:
        turn = _Turn()
        with turn.noting_exceptions():
            yield turn
        self.__act(turn)
        if turn.exceptions:
            raise turn.exceptions[0]

    def __act(self, turn: "_Turn") -> None:
        self.__flush(turn)
        while turn.events:
            with turn.noting_exceptions():
                match turn.events.pop(0):
                    case ("message", msg, raw):
                        self.on_message_in(msg, raw)
                    case ("call", msg, call):
                        self.__run_tool(turn, msg, call)
                    case ("error", error, raw):
                        self.on_error(error, raw)
                    case ("raised", exception):
                        raise exception
            self.__flush(turn)

    def __run_tool(self, turn: "_Turn", msg: AgentMessage, call: int) -> None:
        try:
            self.__native.answer(turn.events, call, self.on_tool_call(msg))
        except ToolNotFoundError:
            self.__native.fail(turn.events, call, None)
        except ToolError as error:
            self.__native.fail(turn.events, call, str(error).encode("utf-8", "backslashreplace").decode())
        except BaseException as exception:
            self.__native.fail(turn.events, call, f"the tool raised {type(exception).__name__}")
            raise

    def __flush(self, turn: "_Turn") -> None:
        # Frames must leave in order, so one caller at a time sends them, and also those that others add meanwhile.
        # Nobody waits for it: two adapters that are joined directly would wait for each other.
        while self.__native.has_frames() and self.__sending.acquire(blocking=False):
            try:
                while (raw := self.__native.next_frame()) is not None:
                    with turn.noting_exceptions():
                        self.on_message_out(AccpFrame(raw))
            finally:
                self.__sending.release()


class _Turn:
    """What one call of an adapter has yet to act on, and the exceptions that it has met."""

    def __init__(self) -> None:
        self.events: list[tuple[Any, ...]] = []
        self.exceptions: list[Exception] = []

    @contextmanager
    def noting_exceptions(self) -> Iterator[None]:
        try:
            yield
        except Exception as exception:
            self.exceptions.append(exception)
