"""A session's audit log as Python shows it: `AuditEntry`, and `KeyOrders` for the payloads in it."""

import time
from collections import deque
from dataclasses import dataclass
from typing import Any

# As many as a session in memory keeps entries.
_REMEMBERED_ORDERS = 1024
_INDENT = " " * len("[00:00:00] ")


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """One thing that a session did. A text that does not apply is empty."""

    time: int
    """Unix seconds."""
    action: str
    """`encode`, `decode`, `refusal` or `checkpoint`."""
    msg_id: str
    """The message's id, or the checkpoint's name."""
    route: str
    """`agent>intent:operation`"""
    frame: str
    """The frame as it was on the wire; of a refused one, the first 4 KiB."""
    payload: Any
    """The payload with full keys; for a checkpoint, its tier, messages and summary."""
    error: str
    """Why the frame was refused."""

    def __str__(self) -> str:
        clock = time.strftime("%H:%M:%S", time.localtime(self.time))
        lines = [f"[{clock}] {self.action.upper()} msg={self.msg_id} {self.route}".rstrip()]
        expanded = "" if self.payload is None else repr(self.payload)
        for label, text in [("error", self.error), ("frame", self.frame), ("expanded", expanded)]:
            if text:
                lines.append(f"{_INDENT}{label:8}: {text}")
        return "\n".join(map(_printable, lines))


def _printable(line: str) -> str:
    """A peer's text must not pose as another entry, nor steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)


class KeyOrders:
    """The order in which the newest payloads were given. Frames are sorted, but a log reads best as it was written."""

    def __init__(self) -> None:
        self._orders: deque[tuple[int, tuple[str, ...]]] = deque(maxlen=_REMEMBERED_ORDERS)

    def note(self, frame: str, payload: object) -> None:
        if type(payload) is dict:
            self._orders.append((hash(frame), tuple(payload)))

    def restore(self, entries: list[AuditEntry]) -> None:
        orders = dict(self._orders.copy())
        for entry in entries:
            if entry.action == "encode":
                for key in orders.get(hash(entry.frame), ()):
                    if key in entry.payload:
                        entry.payload[key] = entry.payload.pop(key)
