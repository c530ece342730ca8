"""Schemas, and the protocol's tables: short keys, intents and error codes."""

import enum
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from accp import _native

__all__ = ["ABBREV_TO_FULL", "FULL_TO_ABBREV", "VALID_INTENTS", "AccpSchema", "ErrorCode", "SchemaRegistry"]

ABBREV_TO_FULL: Mapping[str, str] = MappingProxyType(dict(_native.abbreviations()))
FULL_TO_ABBREV: Mapping[str, str] = MappingProxyType({full: short for short, full in ABBREV_TO_FULL.items()})
VALID_INTENTS: frozenset[str] = frozenset(_native.intents())

_CODES = {name: code for name, code, _ in _native.error_codes()}
_RETRYABLE = frozenset(code for _, code, is_retryable in _native.error_codes() if is_retryable)


class ErrorCode(str, enum.Enum):
    """The protocol's error codes. Each equals its spelling, such as `"E1001"`."""

    PARSE_ERROR = _CODES["PARSE_ERROR"]
    INVALID_INTENT = _CODES["INVALID_INTENT"]
    LIMIT_EXCEEDED = _CODES["LIMIT_EXCEEDED"]
    UNKNOWN_SCHEMA = _CODES["UNKNOWN_SCHEMA"]
    TYPE_MISMATCH = _CODES["TYPE_MISMATCH"]
    REGISTRY_MISMATCH = _CODES["REGISTRY_MISMATCH"]
    REF_NOT_FOUND = _CODES["REF_NOT_FOUND"]
    REF_EXPIRED = _CODES["REF_EXPIRED"]
    TIMEOUT = _CODES["TIMEOUT"]
    DUPLICATE = _CODES["DUPLICATE"]
    TOOL_NOT_FOUND = _CODES["TOOL_NOT_FOUND"]
    TOOL_EXEC_FAILED = _CODES["TOOL_EXEC_FAILED"]
    POLICY_DENIED = _CODES["POLICY_DENIED"]
    INTERNAL_ERROR = _CODES["INTERNAL_ERROR"]

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later."""
        return self.value in _RETRYABLE

    def __str__(self) -> str:
        return str(self.value)


@dataclass
class AccpSchema:
    """A kind of message. Only its code, defaults and short keys affect frames and the registry's hash."""

    code: str
    version: int = 1
    profile: str = "generic"
    fields: list[str] = field(default_factory=list)
    defaults: dict[str, Any] = field(default_factory=dict)
    """The values that stay off the wire, and that a reader puts back."""
    abbreviations: dict[str, str] = field(default_factory=dict)
    """The short form of each field that has one of its own."""


class SchemaRegistry:
    """The built-in schemas, those in the schema files or folders at `paths`, and those that are registered."""

    def __init__(self, *paths: str | os.PathLike[str]) -> None:
        self._native = _native.Registry()
        # By code: the name, version and profile of each registered schema, which the native registry does not keep.
        self._labels: dict[str, tuple[str, int, str]] = {}
        for path in paths:
            self.load(path)

    def load(self, path: str | os.PathLike[str]) -> None:
        """Add the schemas of a TOML file, or of each one in a folder. After an error none has been added."""
        self._native.load(path)

    def register(self, name: str, schema: AccpSchema) -> None:
        """Add a schema. A code may be added again only with the same defaults and short keys."""
        # A field with a default or a short form is one, whether `fields` lists it or not.
        unlisted = [key for key in {**schema.defaults, **schema.abbreviations} if key not in schema.fields]
        defaults = {key: _spell_default(value) for key, value in schema.defaults.items()}
        fields = [(key, schema.abbreviations.get(key), defaults.get(key)) for key in [*schema.fields, *unlisted]]
        self._native.register(schema.code, fields)
        self._labels.setdefault(schema.code, (name, schema.version, schema.profile))

    def schemas(self) -> dict[str, AccpSchema]:
        """A copy of every schema, by its code."""
        return {schema.code: schema for _, schema in self._named()}

    def get(self, code_or_name: str) -> AccpSchema | None:
        """A copy of the schema with this code or name."""
        return next((schema for name, schema in self._named() if code_or_name in (schema.code, name)), None)

    def version(self) -> int:
        """The version of the built-in tables."""
        return _native.REGISTRY_VERSION

    def hash(self) -> str:
        """Six hex digits, which are the same for peers whose schemas agree."""
        return self._native.hash()

    def _named(self) -> list[tuple[str, AccpSchema]]:
        named = []
        for name, code, version, profile, fields in self._native.definitions():
            name, version, profile = self._labels.get(code, (name, version, profile))
            defaults = {key: _read_default(text) for key, _, text in fields if text is not None}
            abbreviations = {key: short for key, short, _ in fields if short is not None}
            names = [key for key, _, _ in fields]
            named.append((name, AccpSchema(code, version, profile, names, defaults, abbreviations)))
        return named


# A default is spelled as it stands inside a container: alone, a text that starts with `@` would get quotes.
def _spell_default(value: object) -> str:
    return _native.dumps([value])[1:-1]


def _read_default(text: str) -> Any:
    return _native.loads(f"[{text}]")[0]
