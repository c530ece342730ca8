"""Usage: sdk_types.py FOLDER

Checks each request in FOLDER's chat.jsonl, responses.jsonl and anthropic.jsonl against its SDK's request type.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from anthropic.types.beta.message_create_params import MessageCreateParamsNonStreaming
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import BaseModel, TypeAdapter

TYPES = {
    "chat": CompletionCreateParamsNonStreaming,
    "responses": ResponseCreateParamsNonStreaming,
    "anthropic": MessageCreateParamsNonStreaming,
}


def walked(value):
    """Lists are checked only as they are read."""
    if isinstance(value, BaseModel):
        # A request may hold the SDK's response objects, which would keep an unknown key.
        return {key: walked(getattr(value, key)) for key in value.model_fields_set - set(value.model_extra)}
    if isinstance(value, dict):
        return {key: walked(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [walked(item) for item in value]
    return value


for name, request_type in TYPES.items():
    adapter = TypeAdapter(request_type)
    requests = [json.loads(line) for line in Path(sys.argv[1], f"{name}.jsonl").read_bytes().splitlines()]
    assert requests
    for number, request in enumerate(requests, 1):
        # A key that the type lacks is dropped without a word.
        assert walked(adapter.validate_python(request)) == request, f"{name}.jsonl:{number} has an unknown key"
    print(f"{name}: {len(requests)} folded requests have the SDK's type")
