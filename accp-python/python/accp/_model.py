"""The plain classes that the native module reads and makes. `accp.codec` exports them."""

from dataclasses import dataclass, field
from typing import Any


class Reference(str):
    """A reference to session state, such as `Reference("$warm.plan")`. A plain `str` is always text."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Reference({super().__repr__()})"


@dataclass(slots=True)
class Envelope:
    """A message's ids and times. A session that encodes the message fills in the first three for its frame."""

    msg_id: str | None = None
    sequence: int | None = None
    timestamp: int | None = None
    """Unix seconds."""
    correlation_id: str | None = None
    causation_id: str | None = None
    session_id: str | None = None
    time_to_live: int | None = None
    """Seconds."""
    skipped: int = field(default=0, compare=False)
    """How many of the sender's sequence numbers a session missed just before this one. It is never written."""


@dataclass(slots=True)
class AgentMessage:
    """What one agent says to another. The payload has full keys, whatever the frame has."""

    agent_id: str
    intent: str
    operation: str
    payload: dict[str, Any] = field(default_factory=dict)
    envelope: Envelope = field(default_factory=Envelope)
    schema_code: str | None = None


@dataclass(frozen=True, slots=True)
class AccpFrame:
    """An encoded message."""

    raw: str
    """Its text, without a line break at the end."""

    def __str__(self) -> str:
        return self.raw
