"""Sessions: envelopes, named values in tiers, checkpoints, and the context to give a model."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TextIO

from accp import _native
from accp._audit import AuditEntry, KeyOrders
from accp._model import AccpFrame, AgentMessage, Reference
from accp._sdk_json import arguments_json
from accp.registry import SchemaRegistry

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = [
    "HOT_CHECKPOINT_TRIGGER",
    "AccpSession",
    "AuditEntry",
    "ContextMessage",
    "SessionStatus",
    "recall_tool",
    "set_tokenizer_profile",
]

Tier = Literal["hot", "warm", "cold"]
Tokenizer = Literal["claude", "gpt", "gemini", "generic"]
Path = str | os.PathLike[str]

HOT_CHECKPOINT_TRIGGER: int = _native.CHECKPOINT_TOKENS
"""The default of `checkpoint_tokens`."""


def set_tokenizer_profile(name: Tokenizer) -> None:
    """Choose whose tokens are estimated from now on, in each session that has no `tokenizer` of its own."""
    _native.set_tokenizer(name)


def recall_tool() -> dict[str, Any]:
    """The `name`, `description` and `input_schema` of the tool whose calls `AccpSession.recall` answers."""
    return {
        "name": _native.RECALL_NAME,
        "description": _native.RECALL_DESCRIPTION,
        "input_schema": json.loads(_native.RECALL_INPUT_SCHEMA),
    }


@dataclass(frozen=True, slots=True)
class ContextMessage:
    """One entry of the context, for a chat API."""

    role: str
    """`system`, `user`, `assistant` or `tool`."""
    content: str
    """A chat message's words, a call's arguments as JSON, a tool's result, or else `text`."""
    call_id: str | None
    """Ties a result to its call."""
    tool_name: str | None
    is_error: bool
    text: str
    """The entry as it stands in `AccpSession.context`."""


@dataclass(frozen=True, slots=True)
class SessionStatus:
    """How much a session holds."""

    messages: int
    checkpointed_messages: int
    checkpoints: int
    hot_tokens: int


class AccpSession:
    """A conversation's messages, values, checkpoints and audit log. Each call takes effect whole or not at all.

    With a `path` the session is durable: the store there is opened or created, and each call is on disk when it
    returns. `lock_wait` is how many seconds to wait for a store that is in use, and `sidecar` publishes its
    checkpoints beside it.

    `schemas` is a registry, or the paths of schema files. `session_id` goes into each frame that has none.
    A setting that is `None` has the protocol's default. `summariser(text, max_tokens)` writes the
    summaries, or returns `None` for the built-in one, and `count_tokens(text)` replaces the estimate.

    `deny_cold_references` keeps cold state from peers and from the recall tool. Without `deny_system_role`, any
    peer can write your model's system prompt.
    """

    def __init__(
        self,
        path: Path | None = None,
        *,
        schemas: SchemaRegistry | Path | Iterable[Path] = (),
        session_id: str | None = None,
        tokenizer: Tokenizer | None = None,
        checkpoint_tokens: int | None = None,
        summary_tokens: int | None = None,
        rollup_tokens: int | None = None,
        keep_turns: int | None = None,
        user_tokens: int | None = None,
        pin_tokens: int | None = None,
        summariser: Callable[[str, int], str | None] | None = None,
        count_tokens: Callable[[str], int] | None = None,
        deny_cold_references: bool = False,
        deny_system_role: bool = False,
        sidecar: bool = True,
        lock_wait: float = 0,
    ) -> None:
        if isinstance(schemas, str | os.PathLike):
            schemas = [schemas]
        self.registry = schemas if isinstance(schemas, SchemaRegistry) else SchemaRegistry(*schemas)
        self._key_orders = KeyOrders()
        self._native = _native.Session(
            path,
            {
                "session_id": session_id,
                "tokenizer": tokenizer,
                "checkpoint_tokens": checkpoint_tokens,
                "summary_tokens": summary_tokens,
                "rollup_tokens": rollup_tokens,
                "keep_turns": keep_turns,
                "user_tokens": user_tokens,
                "pin_tokens": pin_tokens,
                "summariser": summariser,
                "count_tokens": count_tokens,
                "deny_cold_references": deny_cold_references,
                "deny_system_role": deny_system_role,
                "sidecar": sidecar,
                "lock_wait": lock_wait,
            },
        )

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the store. Any later call but `close` is an error."""
        self._native.close()

    def encode(self, msg: AgentMessage, *, compact: bool = False, pin: bool = False) -> AccpFrame:
        """As `AccpEncoder.encode`, with the session's own schemas."""
        return self._encode(self.registry, msg, compact, pin)

    def decode(self, raw: str | bytes | AccpFrame, *, pin: bool = False) -> AgentMessage:
        """As `AccpDecoder.decode`, with the session's own schemas and no hooks."""
        return self._native.decode(self.registry._native, raw.raw if isinstance(raw, AccpFrame) else raw, None, pin)

    def context(self) -> str:
        """What to give a model: the pinned messages, then summaries, then hot state."""
        return self._native.context()

    def context_messages(self) -> list[ContextMessage]:
        """The context, as messages for a chat API."""
        return [ContextMessage(*entry) for entry in self._native.context_messages()]

    def recall(self, arguments: object, max_bytes: int = 16384) -> str:
        """Answer a call of `recall_tool`, whose arguments are a `dict` or JSON text.

        A bad call gets a text that tells the model what to do instead.
        """
        return self._native.recall(arguments_json(arguments), max_bytes)

    def checkpoint(self) -> str:
        """Move all that can go of hot state to a checkpoint, and return its name, such as `ckpt_1`.

        If nothing can move, none is made. The name is then the newest one's, or the one that the first will have.
        """
        return self._native.checkpoint()

    def expand(self, name: str) -> list[AgentMessage]:
        """The original messages under a checkpoint or a roll-up."""
        return self._native.expand(name)

    def message(self, number: int) -> AgentMessage:
        """The message with this number, from 1 to `status().messages`."""
        return self._native.message(number)

    def pins(self) -> list[int]:
        """The numbers of the messages that are pinned now."""
        return self._native.pins()

    def unpin(self, number: int) -> bool:
        """Take a pinned message out of the context, and tell whether it was there. It stays in the history."""
        return self._native.unpin(number)

    def status(self) -> SessionStatus:
        """How much the session holds."""
        return SessionStatus(**self._native.status())

    def hot_token_count(self) -> int:
        """The tokens of hot state."""
        return self.status().hot_tokens

    def set(self, name: str, value: object, tier: Tier = "warm", ttl: int | None = None) -> Reference:
        """Store a value, for `ttl` seconds if given, and return its reference. A hot one is in the context."""
        self._native.set(name, value, tier, ttl)
        return Reference(f"${tier}.{name}")

    def get(self, reference: str) -> Any:
        """The value under a reference such as `$warm.plan`, with the references inside it resolved."""
        return self._native.get(reference)

    def demote(self, reference: str, tier: Tier) -> None:
        """Move a value down to `tier`. References to it stay good."""
        self._native.demote(reference, tier)

    def remove(self, name: str) -> bool:
        """Remove the value under `name`, and tell whether there was one."""
        return self._native.remove(name)

    def audit_log(self) -> list[AuditEntry]:
        """Each encode, decode, refusal and checkpoint. A session in memory keeps the newest 1,024."""
        entries = [AuditEntry(*entry) for entry in self._native.audit_log()]
        self._key_orders.restore(entries)
        return entries

    def dump_audit(self, file: TextIO | None = None) -> None:
        """Print the audit log."""
        for entry in self.audit_log():
            print(entry, file=file)

    def _encode(self, registry: SchemaRegistry, msg: AgentMessage, compact: bool, pin: bool) -> AccpFrame:
        raw = self._native.encode(registry._native, msg, compact, pin)
        self._key_orders.note(raw, msg.payload)
        return AccpFrame(raw)
