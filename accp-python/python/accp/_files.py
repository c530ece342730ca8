"""`dump` and `load`, which are `dumps` and `loads` on an open file."""

from collections.abc import Callable
from typing import Any, Protocol

from accp._native import dumps, loads


class Readable(Protocol):
    def read(self) -> str | bytes: ...


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def dump(
    obj: object,
    fp: Writable,
    *,
    compact: bool = False,
    sort_keys: bool = True,
    default: Callable[[Any], object] | None = None,
) -> None:
    """Write `obj` to a text file, as `dumps` spells it. After an error nothing has been written."""
    fp.write(dumps(obj, compact=compact, sort_keys=sort_keys, default=default))


def load(
    fp: Readable,
    *,
    object_hook: Callable[[dict[str, Any]], object] | None = None,
    object_pairs_hook: Callable[[list[tuple[str, Any]]], object] | None = None,
    parse_float: Callable[[str], object] | None = None,
    parse_int: Callable[[str], object] | None = None,
) -> Any:
    """Read the one value in a text or binary file, as `loads` does."""
    return loads(
        fp.read(),
        object_hook=object_hook,
        object_pairs_hook=object_pairs_hook,
        parse_float=parse_float,
        parse_int=parse_int,
    )
