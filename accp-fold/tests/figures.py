"""Usage: figures.py SHARED PROGRAM [all]

Holds folding to its figures by the judge in SHARED, and `accp replay` to the judge's.
With `all`, prints the tables of docs/fold.md instead.
"""

import json
import runpy
import subprocess
import sys
from pathlib import Path

SHARED, PROGRAM = Path(sys.argv[1]), sys.argv[2]
JUDGE = SHARED / "judge" / "judge"
FOLDER = SHARED / "conversations"
FIGURES = ("bill", "worst", "complete", "edits")
FAULTS = ("refused", "no_recall", "lost_words", "cut_recent")

sys.path.insert(0, str(JUDGE.parent))
judge = runpy.run_path(str(JUDGE))
files = [[json.loads(line) for line in file.read_bytes().splitlines()] for file in sorted(FOLDER.glob("*.jsonl"))]


def run(*command, text=None):
    return json.loads(subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout)


def judged(*options, flags=()):
    command = [PROGRAM, "fold", "--user-results", *flags]
    figures = run(sys.executable, "-B", JUDGE, "--json", *options, FOLDER, "--", *command)["all"]
    print(*options, figures)
    assert not any(figures[fault] for fault in FAULTS)
    return figures


def as_recorded(conversation):
    """The whole conversation, written as the judge writes each of its requests."""
    history, last_reply = list(judge["turns"](conversation))[-1]
    request = judge["as_anthropic"](history + last_reply, judge["tools_of"](conversation))
    del request["messages"][-1]["content"][-1]["cache_control"]
    return json.dumps(request)


def replayed(conversations):
    requests = "\n".join(map(as_recorded, conversations))
    return run(PROGRAM, "replay", "--json", "--user-results", "-", text=requests)


def check():
    theirs = judged()
    assert theirs["bill"] <= 0.69 and theirs["worst"] <= 1.08
    assert theirs["complete"] >= 0.975 and theirs["edits"] >= 0.90
    ours = replayed(sum(files, []))
    print("replay:", {name: round(ours[name], 3) for name in FIGURES})
    assert all(abs(ours[name] - theirs[name]) <= 0.02 for name in FIGURES)


def print_by_length(conversations, lengths):
    each = [conversation["each_turn"] for conversation in replayed(conversations)["conversations"]]
    for length in lengths:
        starts = [turns[:length] for turns in each if len(turns) >= length]
        plain, folded = (sum(turn[cost] for turn in sum(starts, [])) for cost in ("plain_cost", "folded_cost"))
        sizes = [sum(turns[-1][size] for turns in starts) // len(starts) for size in ("plain_tokens", "folded_tokens")]
        print(f"{length} turns, {len(starts)} conversations: bill {folded / plain:.2f}, last prompt {sizes}")


def print_tables():
    for options in [], ["--format", "chat"], ["--join"], ["--system", "20000"]:
        judged(*options)
    judged("--read", "0.025", flags=["--read-price", "0.025"])
    print_by_length(sum(files, []), [20, 60])
    print_by_length(sum(map(judge["joined"], files), []), [300])


print_tables() if sys.argv[3:] == ["all"] else check()
