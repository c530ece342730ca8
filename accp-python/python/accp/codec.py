"""Messages to frames and back: `AccpEncoder` and `AccpDecoder`."""

from accp import _native, profiles
from accp._model import AccpFrame, AgentMessage, Envelope, Reference
from accp._policy import PolicyHook, PolicyHooks
from accp.registry import ErrorCode, SchemaRegistry
from accp.session import AccpSession

__all__ = [
    "AccpDecoder",
    "AccpEncoder",
    "AccpFrame",
    "AgentMessage",
    "Envelope",
    "PolicyHook",
    "Reference",
    "build_error_frame",
    "build_stream_frame",
]


class AccpEncoder:
    """Writes messages with the schemas of `registry`."""

    def __init__(self, registry: SchemaRegistry | None = None) -> None:
        self.registry = registry or SchemaRegistry()

    def encode(
        self, msg: AgentMessage, session: AccpSession | None = None, *, compact: bool = False, pin: bool = False
    ) -> AccpFrame:
        """The frame of `msg`, which is not changed.

        A session gives the frame a new envelope and records it, for good in its context if `pin` is set.
        Without one, the frame has the message's own envelope, if any.
        """
        if session is None:
            return AccpFrame(self.registry._native.encode(msg, compact))
        return session._encode(self.registry, msg, compact, pin)


class AccpDecoder:
    """Reads frames with the schemas of `registry`."""

    def __init__(self, registry: SchemaRegistry | None = None) -> None:
        self.registry = registry or SchemaRegistry()
        self._hooks = PolicyHooks()

    def add_policy_hook(self, hook: PolicyHook) -> None:
        """Show each message to `hook`, before any of its references is fetched.

        The hook returns the message that goes on, or raises, and its exception reaches the caller of `decode`.
        It may see a message more than once, as when stored values bring in further references.
        """
        self._hooks.append(hook)

    def decode(
        self, raw: str | bytes | AccpFrame, session: AccpSession | None = None, *, pin: bool = False
    ) -> AgentMessage:
        """The message in a frame, with full keys and its schema's defaults.

        A session checks the envelope, resolves the references and records the message. Without one, each
        reference stays a `Reference`.
        """
        text = raw.raw if isinstance(raw, AccpFrame) else raw
        if session is None:
            return self._hooks(self.registry._native.decode(text))
        return session._native.decode(self.registry._native, text, self._hooks or None, pin)


def build_error_frame(
    agent_id: str,
    error_code: ErrorCode | str,
    message: str,
    source_msg_id: str | None,
    session: AccpSession,
    encoder: AccpEncoder,
    *,
    backoff_ms: int | None = None,
) -> AccpFrame:
    """An error frame that answers `source_msg_id`, with `_` for each space. `profiles.error` keeps the spaces."""
    return encoder.encode(_native.failure(agent_id, error_code, message, source_msg_id, backoff_ms, True), session)


def build_stream_frame(
    agent_id: str,
    operation: str,
    chunk_index: int,
    total_chunks: int | None,
    data: object,
    is_final: bool,
    correlation_id: str,
    session: AccpSession,
    encoder: AccpEncoder,
) -> AccpFrame:
    """The frame of `profiles.stream_chunk`."""
    chunk = profiles.stream_chunk(agent_id, operation, chunk_index, total_chunks, data, is_final, correlation_id)
    return encoder.encode(chunk, session)
