"""Builds the messages of the built-in schemas. A field that is `None` is left out, or takes its schema's default."""

import copy
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any

from accp import _native
from accp._model import AgentMessage, Envelope
from accp.registry import AccpSchema, ErrorCode, SchemaRegistry

__all__ = ["chat", "error", "report", "stream_chunk", "tool_call", "tool_result", "transaction", "workflow"]

_ROUTES = dict(_native.routes())


def chat(
    agent_id: str,
    content: str,
    turn: int | None = None,
    *,
    role: str | None = None,
    lang: str | None = None,
    reply_to: str | None = None,
    correlation_id: str | None = None,
) -> AgentMessage:
    """A turn of a conversation. The role is `assistant` unless you give one."""
    return _message(
        "chat", agent_id, correlation_id, role=role, content=content, turn=turn, lang=lang, reply_to=reply_to
    )


def tool_call(
    agent_id: str, tool_name: str, arguments: object = None, correlation_id: str | None = None
) -> AgentMessage:
    """A request to run a tool."""
    return _message("tool_call", agent_id, correlation_id, tool_name=tool_name, arguments=arguments, status=None)


def tool_result(
    agent_id: str,
    tool_name: str,
    result: object,
    correlation_id: str | None = None,
    *,
    status: str | None = None,
    error_code: ErrorCode | str | None = None,
) -> AgentMessage:
    """A tool's answer, which is written even if it is `None`. With an `error_code` it is a failure."""
    profile = "tool_result"
    if error_code is not None:
        profile = "tool_failure"
        status = status or _native.FAILED_STATUS
    message = _message(profile, agent_id, correlation_id, tool_name=tool_name, status=status, error_code=error_code)
    message.payload["result"] = result
    return message


def transaction(
    agent_id: str,
    transaction_id: str,
    amount: int | float | Decimal,
    *,
    account: str | None = None,
    currency: str | None = None,
    status: str | None = None,
    correlation_id: str | None = None,
) -> AgentMessage:
    """A payment. A `Decimal` amount keeps its digits, as in `142.50`."""
    return _message(
        "transaction",
        agent_id,
        correlation_id,
        transaction_id=transaction_id,
        amount=amount,
        currency=currency,
        account=account,
        status=status,
    )


def stream_chunk(
    agent_id: str,
    operation: str,
    chunk_index: int,
    total_chunks: int | None,
    data: object,
    is_final: bool = False,
    correlation_id: str | None = None,
) -> AgentMessage:
    """One piece of a stream, which is known by its sender and `correlation_id`. Indexes start at 0."""
    message = _message(
        "stream_chunk", agent_id, correlation_id, chunk_index=chunk_index, total_chunks=total_chunks, is_final=is_final
    )
    message.operation = operation
    message.payload["data"] = data
    return message


def workflow(
    agent_id: str,
    task: str,
    assignee: str,
    *,
    priority: str | None = None,
    deadline: str | None = None,
    deps: Sequence[object] | None = None,
    correlation_id: str | None = None,
) -> AgentMessage:
    """A task for `assignee`."""
    return _message(
        "workflow",
        agent_id,
        correlation_id,
        assignee=assignee,
        task=task,
        priority=priority,
        deadline=deadline,
        deps=deps,
    )


def report(
    agent_id: str,
    revenue: int | float | Decimal,
    *,
    period: str | None = None,
    growth_pct: int | float | Decimal | None = None,
    segments: object = None,
    correlation_id: str | None = None,
) -> AgentMessage:
    """A sales report."""
    return _message(
        "report", agent_id, correlation_id, period=period, revenue=revenue, growth_pct=growth_pct, segments=segments
    )


def error(
    agent_id: str,
    error_code: ErrorCode | str,
    message: str,
    source_msg_id: str | None = None,
    *,
    backoff_ms: int | None = None,
) -> AgentMessage:
    """An error frame's message, which answers `source_msg_id`. The code says whether it is `retryable`."""
    return _native.failure(agent_id, error_code, message, source_msg_id, backoff_ms, False)


@cache
def _builtin_schemas() -> dict[str, AccpSchema]:
    return SchemaRegistry().schemas()


def _message(profile: str, agent_id: str, correlation_id: str | None, **fields: Any) -> AgentMessage:
    intent, operation, code = _ROUTES[profile]
    defaults = _builtin_schemas()[code].defaults
    payload = {
        key: copy.copy(defaults[key]) if value is None else value
        for key, value in fields.items()
        if value is not None or key in defaults
    }
    return AgentMessage(agent_id, intent, operation, payload, Envelope(correlation_id=correlation_id), code)
