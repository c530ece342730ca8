"""The Agent Context Compression Protocol: shorter prompts and messages, without loss.

`dumps` and `loads` write and read values, as in `json`. `fold` shortens a request to a model's API, and
`recall` gives the model back what left it. Agents that exchange frames use the modules `codec`,
`registry`, `session`, `profiles` and `adapter`.
"""

from accp import adapter, codec, profiles, registry, session
from accp._files import dump, load
from accp._model import Reference
from accp._native import PRIMER, RECALL_NAME, dumps, loads
from accp._native import VERSION as __version__
from accp.errors import (
    AccpError,
    InvalidValueError,
    LimitError,
    ParseError,
    RefusedError,
    SchemaError,
    StorageError,
    ToolError,
    ToolNotFoundError,
    UnresolvedReferenceError,
    WrongTypeError,
)
from accp.folding import Folded, FoldOptions, FoldReport, fold, recall, recall_tool

__all__ = [
    "PRIMER",
    "RECALL_NAME",
    "AccpError",
    "FoldOptions",
    "FoldReport",
    "Folded",
    "InvalidValueError",
    "LimitError",
    "ParseError",
    "Reference",
    "RefusedError",
    "SchemaError",
    "StorageError",
    "ToolError",
    "ToolNotFoundError",
    "UnresolvedReferenceError",
    "WrongTypeError",
    "__version__",
    "adapter",
    "codec",
    "dump",
    "dumps",
    "fold",
    "load",
    "loads",
    "profiles",
    "recall",
    "recall_tool",
    "registry",
    "session",
]
