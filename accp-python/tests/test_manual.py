"""The manual's tool loops, with the providers' own SDKs, against our mock on loopback.

The mock refuses what the providers refuse, and fails if a recall is answered wrongly.
"""

import importlib
import json
import os
import subprocess
import urllib.request

import pytest

import accp
from conftest import skip
from manual import run_examples

PARAMETERS = {"type": "object", "properties": {"step": {"type": "integer"}, "page": {"type": "integer"}}}
READ = {"name": "read", "parameters": PARAMETERS}
REQUESTS = {
    "anthropic_loop": {
        "model": "claude-opus-5-5",
        "max_tokens": 1024,
        "cache_control": {"type": "ephemeral"},
        "tools": [{"name": "read", "input_schema": PARAMETERS}],
    },
    "openai_chat_loop": {"model": "gpt-5", "tools": [{"type": "function", "function": READ}]},
    "openai_responses_loop": {"model": "gpt-5", "store": False, "tools": [{"type": "function", **READ}]},
}


@pytest.fixture(scope="module")
def url():
    if "ACCP_MOCK" not in os.environ:
        skip("ACCP_MOCK does not name the program mock-provider")
    with subprocess.Popen([os.environ["ACCP_MOCK"]], stdout=subprocess.PIPE, text=True) as mock:
        yield mock.stdout.readline().strip()
        mock.kill()


def read(name, arguments):
    assert name == "read"
    step = arguments["step"]
    lines = [f"Line {line} of step {step}, page {arguments['page']}, says little." for line in range(12)]
    return "\n".join([*lines[:6], f"The password of step {step} is word{step * 7}.", *lines[6:]])


@pytest.mark.parametrize("loop", REQUESTS)
def test_a_tool_loop_runs_to_its_end(loop, url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    if loop == "anthropic_loop":
        client = importlib.import_module("anthropic").Anthropic(base_url=url, api_key=loop, max_retries=0)
    else:
        client = importlib.import_module("openai").OpenAI(base_url=f"{url}/v1", api_key=loop, max_retries=0)
    history = "input" if loop == "openai_responses_loop" else "messages"
    request = {**REQUESTS[loop], history: [{"role": "user", "content": "Work through the steps."}]}

    assert run_examples()[loop](client, request, read) == "All 150 steps are done."

    with urllib.request.urlopen(urllib.request.Request(f"{url}/account", headers={"x-api-key": loop})) as response:
        account = json.load(response)
    assert (account["errors"], account["recalls"]) == ([], 6)
    report = accp.fold(request).report
    assert report.checkpoints > 0 and report.tokens_after < report.tokens_before / 2
