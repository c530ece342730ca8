"""Writes an SDK's arguments as the JSON that the SDK would send: `to_json`.

No SDK is imported. Their objects are known by their methods, and their "not given" markers by their names.
"""

import base64
import datetime
import enum
import json
import math
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from accp.errors import AccpError, InvalidValueError, LimitError, WrongTypeError


def is_given(value: object) -> bool:
    """Whether `value` is anything but an SDK's `omit` or `NOT_GIVEN`."""
    return type(value).__name__ not in ("Omit", "NotGiven")


def to_json(value: object) -> str:
    """`value` as minified JSON, in which a surrogate stands as its escape."""
    try:
        text = json.dumps(_plain(value, None), ensure_ascii=False, separators=(",", ":"))
    except RecursionError:
        raise LimitError("E1901: the request contains itself, or nests too deep") from None
    return text.encode("utf-8", "backslashreplace").decode()


def arguments_json(arguments: object) -> str:
    """A tool call's arguments as JSON. Some SDKs give them as a `dict`, and others as the model's own text."""
    if isinstance(arguments, str):
        return arguments.encode("utf-8", "backslashreplace").decode()
    return to_json(arguments)


# The step to a value, after the place of its container. It is spelled out only for an error.
_Place = tuple[Any, object] | None


def _plain(value: Any, place: _Place) -> object:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            raise _error(InvalidValueError, "NaN and the infinities cannot be written", place)
        return value
    if isinstance(value, Mapping):
        return _plain_mapping(value, place)
    if not isinstance(value, type) and hasattr(value, "model_dump"):
        excluded = getattr(value, "__api_exclude__", None)
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude=excluded)
    if isinstance(value, enum.Enum):
        return _plain(value.value, place)
    if isinstance(value, datetime.date):
        return value.isoformat()
    # An iterator is no collection. It would be used up here, and the next fold would find it empty.
    if isinstance(value, Collection) and not isinstance(value, bytes | bytearray | memoryview):
        return [_plain(item, (place, index)) for index, item in enumerate(value)]
    raise _error(WrongTypeError, f"a request cannot hold a `{type(value).__name__}`", place)


def _plain_mapping(mapping: Mapping[Any, Any], place: _Place) -> dict[str, object]:
    members: dict[str, object] = {}
    for key, member in mapping.items():
        if not isinstance(key, str):
            raise _error(WrongTypeError, f"a key must be a str, not `{type(key).__name__}`", place)
        if key == "data" and isinstance(member, os.PathLike) and mapping.get("type") == "base64":
            # Anthropic's SDK takes a path for the source of an image or a document.
            members[key] = base64.b64encode(Path(member).read_bytes()).decode()
        elif is_given(member):
            members[key] = _plain(member, (place, key))
    return members


def _error(kind: type[AccpError], words: str, place: _Place) -> AccpError:
    path = ""
    while place is not None:
        place, step = place
        path = "/" + str(step).replace("~", "~0").replace("/", "~1") + path
    error = kind(f"{kind.code}: {words} at {path}" if path else f"{kind.code}: {words}")
    error.path = path or None
    return error
