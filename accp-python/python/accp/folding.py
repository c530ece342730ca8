"""Folding on the keyword arguments of a provider's SDK: `fold` before each request, `recall` for its tool."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from accp import _native
from accp._sdk_json import arguments_json, is_given, to_json
from accp.errors import WrongTypeError

if TYPE_CHECKING:
    from typing_extensions import Unpack

Format = Literal["chat", "responses", "anthropic"]

# What an SDK takes beside the body, and never sends in it.
_NOT_OF_THE_BODY = frozenset({"extra_headers", "extra_query", "extra_body", "timeout", "betas"})


class FoldOptions(TypedDict, total=False):
    """The keywords of `fold` and `recall`. Use the same ones throughout a conversation, or its cache is lost."""

    format: Format | None
    """The request's format. By default it is found from the request."""
    keep_turns: int
    """How many of the newest turns never leave."""
    read_price: float | None
    """The price of a token read from the cache, where a plain one costs 1. By default, the model's."""
    write_price: float | None
    """The price of a token written to the cache. By default, the model's."""
    budget: int | None
    """The most tokens that the whole prompt may have, by estimate."""
    user_results: bool
    """In a conversation with no tools, take the user's long messages after the first for results."""
    exact_tools: Sequence[str]
    """Tools whose results are never made shorter while they are in the prompt."""
    keep_tools: Sequence[str]
    """Tools whose turns never leave."""
    recall_name: str
    """The recall tool's name."""


@dataclass(frozen=True, slots=True)
class FoldReport:
    """What folding did to one request. Tokens are estimates, of the whole prompt."""

    tokens_before: int
    tokens_after: int
    turns: int
    """The replies of the model in the request."""
    folded_turns: int
    """How many of them have left the prompt."""
    checkpoints: int
    """While this stays the same, each request starts with the one before."""
    turns_without_reasoning: int
    """The turns that are still in the prompt, but whose thinking a checkpoint has cost the model."""
    is_over_budget: bool
    """Whether what cannot leave is more than the budget."""


class Folded(dict[str, Any]):
    """The keyword arguments to give the SDK."""

    report: FoldReport
    recall_name: str | None
    """The recall tool's name, if the request lists it."""


def fold(request: Mapping[str, Any], /, **options: "Unpack[FoldOptions]") -> Folded:
    """Make a request shorter, and leave out nothing that `recall` cannot give back.

    `request` is what you would pass to the SDK's `create`, and is not changed. Keep your history whole, and
    fold all of it for each request. A header that the result needs is added to its `extra_headers`.
    """
    sent = _body(request)
    text, headers, recall_name, report = _native.FoldOptions(**options).fold(sent)
    folded = Folded(request)
    folded.report = FoldReport(**report)
    folded.recall_name = recall_name
    if text is not None:
        before = json.loads(sent)
        _put(folded, {key: value for key, value in json.loads(text).items() if before.get(key) != value})
    for name, value in headers:
        _add_header(folded, name, value)
    return folded


def recall(request: Mapping[str, Any], arguments: object, /, **options: "Unpack[FoldOptions]") -> Any:
    """Answer a call of the recall tool from your own, unfolded `request`.

    `arguments` are the call's, as a `dict` or as JSON text. The result is the `content` or `output` of the tool's
    result: a `str`, or a list of the format's blocks where it has pictures. A bad call gets a text that says what
    to do instead.
    """
    return json.loads(_native.FoldOptions(**options).recall(_body(request), arguments_json(arguments)))


def recall_tool(format: Format, name: str = _native.RECALL_NAME) -> dict[str, Any]:
    """The recall tool's definition. `fold` adds it by itself, so this is for a framework that must know each tool."""
    definition: dict[str, Any] = json.loads(_native.recall_tool(format, name))
    return definition


def _body(request: Mapping[str, Any]) -> str:
    if not isinstance(request, Mapping):
        raise WrongTypeError(f"E1903: a request must be a dict, not `{type(request).__name__}`")
    body = {
        key: value
        for key, value in request.items()
        # `parse` takes a class that describes its answer.
        if key not in _NOT_OF_THE_BODY and not isinstance(value, type)
    }
    return to_json({**body, **(request.get("extra_body") or {})})


def _put(folded: Folded, changed: dict[str, Any]) -> None:
    """Puts each changed member where the SDK looks for it: `extra_body` comes before the keywords."""
    for key, value in changed.items():
        if key in (folded.get("extra_body") or {}):
            folded["extra_body"] = {**folded["extra_body"], key: value}
        else:
            folded[key] = value


def _add_header(folded: Folded, name: str, value: str) -> None:
    headers = dict(folded.get("extra_headers") or {})
    key = next((key for key in headers if key.lower() == name), name)
    if key in headers and is_given(headers[key]):
        values = [item.strip() for item in headers[key].split(",")]
    elif name == "anthropic-beta":
        # The SDK makes this header from `betas`, and ours would replace it.
        values = list(folded.get("betas") or ())
    else:
        values = []
    headers[key] = ",".join(dict.fromkeys([*filter(None, values), value]))
    folded["extra_headers"] = headers
