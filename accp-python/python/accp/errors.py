"""The exceptions. Each is an `AccpError`, and most are also the built-in one that `json` would raise."""


class AccpError(Exception):
    """Any error of this package. What is not known of its place is `None`."""

    code: str = "E9999"
    """The protocol's code, which equals a member of `accp.registry.ErrorCode`."""
    offset: int | None = None
    """The index into the `str` or the bytes that were being read."""
    line: int | None = None
    """The line of that text, from 1."""
    column: int | None = None
    """The character within the line, from 1."""
    path: str | None = None
    """A JSON Pointer into the value that was being written."""


class ParseError(AccpError, ValueError):
    """Text that is not ACCP, or that UTF-8 cannot hold."""

    code = "E1001"


class LimitError(AccpError, ValueError):
    """A value that is too deep or too large."""

    code = "E1901"


class SchemaError(AccpError, ValueError):
    """A schema that is unknown, has a mistake, or differs from the peer's."""

    code = "E1902"


class InvalidValueError(AccpError, ValueError):
    """A value or a call that is not allowed, such as NaN, a cycle, or the use of a closed session."""

    code = "E1903"


class WrongTypeError(AccpError, TypeError):
    """An object that ACCP has no type for, or a key that is not text."""

    code = "E1903"


class UnresolvedReferenceError(AccpError, LookupError):
    """A reference whose value is missing or has expired."""

    code = "E2001"


class RefusedError(AccpError):
    """A sound frame that a session refuses: it has expired, is a repeat, or a policy denies it."""

    code = "E5001"


class ToolError(AccpError):
    """Raise this in `on_tool_call` to tell the peer, in your words, that the tool has failed."""

    code = "E4002"


class ToolNotFoundError(ToolError):
    """Raise this in `on_tool_call` to tell the peer that there is no such tool."""

    code = "E4001"


class StorageError(AccpError, OSError):
    """A session's store or a schema file that cannot be used."""
