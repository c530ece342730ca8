"""Runs the official SDKs through the gateway: check.py ACCP MOCK VALKEY MANUAL [all | PATTERN]

Each client works through 150 turns in one of three settings:
  alone   one gateway
  pair    two gateways take turns, and share a Valkey
  killed  the same, while first a gateway and then Valkey are killed
Every client runs alone. Without `all`, only the Node clients, which are quicker, run in the other two.
The pattern `others` runs only the manual's recipes and the check of TLS.
"""

import concurrent.futures
import contextlib
import itertools
import json
import os
import pathlib
import re
import ssl
import subprocess
import sys

import task
from servers import Balancer, Gateway, Provider, Valkey, fetch

ACCP, MOCK, VALKEY, MANUAL, *SELECTION = sys.argv[1:]
HERE = pathlib.Path(__file__).parent
TASK = HERE / "task.json"
PROGRAMS = {"python": [sys.executable, HERE / "loop.py"], "node": ["node", HERE / "loop.mjs"]}
APIS = {"python": ["agents", "anthropic", "chat", "responses"], "node": ["anthropic", "chat", "responses"]}
RECALLS = 6
BILL_TOLERANCE = 0.03
LOST_ROUNDS = 1
STALE_THINKING = re.compile("bound to a different conversation|without its required")


def environment(url, key):
    return {
        "PATH": os.environ["PATH"],
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": key,
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_KEY": key,
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
    }


def output_of(command, variables=None):
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


def run_loop(provider, setting, language, api, mode):
    name = f"{setting}-{language}-{api}-{mode}"
    last_request = HERE / f"{name}.json"
    with contextlib.ExitStack() as stack:
        options = ["--upstream", provider.url]
        if setting != "alone":
            valkey = stack.enter_context(Valkey(VALKEY))
            options += ["--store", f"redis://127.0.0.1:{valkey.port}"]
        gateways = [stack.enter_context(Gateway(ACCP, options)) for _ in range(1 if setting == "alone" else 2)]

        def on_request(count, path, body):
            # A second account is billed for the client's own requests.
            fetch(provider.port, "POST", path, {"x-api-key": f"{name}-unfolded", "x-bill-only": "1"}, body)
            if count == task.STEPS + 1:
                last_request.write_bytes(body)
            if setting == "pair" and count == 60:
                # As when idle connections time out. It must not count as a failure.
                assert valkey.ask("CLIENT KILL TYPE normal").startswith(":2")
            if setting == "killed":
                # The gateway comes back empty. The one round after Valkey's end is lost.
                {20: gateways[0].kill, 30: gateways[0].start, 110: valkey.kill}.get(count, lambda: None)()

        balancer = stack.enter_context(Balancer(gateways, on_request))
        words = output_of([*PROGRAMS[language], api, mode, TASK], environment(balancer.url, name))
        assert (words, balancer.count) == (f"All {task.STEPS} steps are done.\n", task.STEPS + 1), (name, words)
        assert all(gateway.metric("fallbacks_total") + gateway.metric("not_folded_total") == 0 for gateway in gateways)
        assert all((gateway.metric("store_failures_total") > 0) == (setting == "killed") for gateway in gateways)
        if setting == "pair":
            stored = valkey.contents()
            assert len(stored) == RECALLS, stored
            assert not re.search(rf"{name}|word\d|Read all", str(stored)), "the store holds more than the model's part"

    account = provider.account(name)
    # A round that is lost may cost a refusal for stale thinking, which the client never sees.
    errors = [error for error in account["errors"] if setting != "killed" or not STALE_THINKING.search(error)]
    assert (errors, account["recalls"]) == ([], RECALLS), (name, account)
    bill = account["bill"] / provider.account(f"{name}-unfolded")["bill"]
    replay = json.loads(output_of([ACCP, "replay", "--json", last_request]))
    predicted = replay["bill"]
    print(
        f"{name:34} bill {bill:.3f}, predicted {predicted:.3f}, "
        f"{account['thinking_breaks']} breaks of thinking, {len(account['errors'])} retries",
        flush=True,
    )
    # Only a checkpoint or a lost round may cost thinking. The recalls can bring one checkpoint forward.
    assert account["thinking_breaks"] <= replay["checkpoints"] + 1 + (LOST_ROUNDS if setting == "killed" else 0), name
    assert abs(bill - predicted) <= BILL_TOLERANCE, name


def run_recipes(provider):
    """Each program in the manual, under `accp run`."""
    recipes = re.findall(r"```(python|js)\n(.*?)```", pathlib.Path(MANUAL).read_text(), re.DOTALL)
    assert len(recipes) == 5
    for language, code in recipes:
        program, path = (sys.executable, HERE / "recipe.py") if language == "python" else ("node", HERE / "recipe.mjs")
        path.write_text(code)
        printed = output_of([ACCP, "run", "--", program, path], environment(provider.url, "recipes"))
        assert printed == "Hello from the mock.\n", code
    print(f"the manual's {len(recipes)} recipes run")


def run_tls(provider):
    """An upstream with HTTPS is reached if its certificate is trusted, and only then."""
    for name in ("own", "other"):
        subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
        files = ["-keyout", HERE / f"{name}.key", "-out", HERE / f"{name}.pem"]
        not_an_authority = ["-addext", "basicConstraints=CA:FALSE"]
        output_of(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *not_an_authority, *files])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(HERE / "own.pem", HERE / "own.key")
    request = json.dumps({"model": "m", "input": "Hello"})
    with Balancer([provider], lambda *_: None, context) as front:
        for trusted, expected in (("own", "Hello from the mock."), ("other", "invalid peer certificate")):
            with Gateway(ACCP, ["--upstream", front.url], {"SSL_CERT_FILE": HERE / f"{trusted}.pem"}) as gateway:
                response = fetch(gateway.port, "POST", "/v1/responses", body=request)
                assert expected in response, response
    print("an upstream's certificate is checked")


def is_selected(setting, language, api, mode):
    if SELECTION:
        return SELECTION == ["all"] or re.search(SELECTION[0], f"{setting}-{language}-{api}-{mode}")
    return setting == "alone" or language == "node"


def main():
    TASK.write_text(json.dumps(task.make()))
    clients = [(language, api) for language in APIS for api in APIS[language]]
    cases = itertools.product(["alone", "pair", "killed"], clients, ["plain", "streamed"])
    loops = [(setting, *client, mode) for setting, client, mode in cases]
    with Provider(MOCK) as provider, concurrent.futures.ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(run_loop, provider, *loop) for loop in loops if is_selected(*loop)]
        if SELECTION in ([], ["all"], ["others"]):
            runs += [pool.submit(run_recipes, provider), pool.submit(run_tls, provider)]
        assert runs, "nothing was selected"
        for run in runs:
            run.result()


main()
