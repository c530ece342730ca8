"""Rust, C, C++ and Go agree on made-up schemas and values. .ci/checks/55-languages.sh runs this.

Each reads a value in its canonical, a loose and the compact spelling, and must write the canonical one. So each
reads what the others write. Each must refuse the same faulty values, and name their path.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import drivers
from definitions import File

VALUES_OF_EACH = 100
HEADERS = [("@a>sync:op", ""), ("@edge-7>req:a/b", "[mid:m1,seq:2,ts:3,cid:c,ttl:4]"), ('@"a b">done:op', "")]


@dataclass
class Case:
    message: int
    frame: str
    # The frame that must be written, or else the path that the refusal must name.
    written: str | None = None
    path: str = ""

    def is_met_by(self, line):
        if self.written:
            return line == self.written
        return line.startswith("!") and "E1903" in line and self.is_named_by(line)

    def is_named_by(self, line):
        # Each language has its own way to show an awkward name.
        if not re.fullmatch(r"[\w.\[\]]*", self.path, re.ASCII):
            return True
        # Rust and C have little room in an error, and mark where they cut a long path.
        cut = re.search(r"`([^`]*…[^`]*)`", line)
        return cut[1].strip("…") in self.path if cut else self.path in line


def compacted(frames, schema_file, program):
    def convert(text, *command):
        arguments = [program, *command, "--schemas", schema_file]
        return subprocess.run(arguments, input=text, stdout=subprocess.PIPE, check=True).stdout

    as_json = convert("".join(frame + "\n" for frame in frames).encode(), "decode")
    compact = "\n" + convert(as_json, "encode", "--compact", "--refs", "--no-envelope").decode().removesuffix("\n")
    return ["@" + frame for frame in compact.split("\n@")[1:]]


def make_cases(dice, file, schema_file, program):
    canonical, others = [], []
    for index, message in enumerate(file.messages):
        for _ in range(VALUES_OF_EACH):
            route, envelope = dice.choice(HEADERS)
            sample = message.sample(dice)
            frame = route + sample.canonical + envelope
            canonical.append(Case(index, frame, frame))
            others.append(Case(index, route + sample.loose + envelope, frame))
            if fault := message.fault(dice):
                others.append(Case(index, route + fault.text + envelope, path=fault.path))
    # JSON cannot tell a reference from text that looks like one, and the compact frames have no envelope.
    convertible = [case for case in canonical if '"$' not in case.frame and case.frame.endswith("}")]
    compact = compacted([case.frame for case in convertible], schema_file, program)
    tables = [
        Case(case.message, frame, case.frame)
        for case, frame in zip(convertible, compact, strict=True)
        if frame != case.frame
    ]
    return canonical + others + tables


def count_failures(language, driver, cases):
    given = "".join(f"{case.message} {case.frame}\0" for case in cases).encode()
    printed = subprocess.run([driver], input=given, stdout=subprocess.PIPE, check=True).stdout
    lines = printed.decode(errors="replace").removesuffix("\n").split("\n")
    failures = [(case, line) for case, line in zip(cases, lines, strict=True) if not case.is_met_by(line)]
    for case, line in sorted(failures, key=lambda failure: len(failure[0].frame))[:5]:
        print(f"{language} read {case.frame}\n  and gave {line}\n  and not  {case.written or 'E1903 in ' + case.path}")
    refusals = sum(case.written is None for case in cases)
    print(f"{language}: {len(failures)} wrong of {len(cases) - refusals} frames to write and {refusals} to refuse")
    return len(failures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the accp program")
    parser.add_argument("--library", type=Path, required=True, help="libaccp.a")
    parser.add_argument("--core", type=Path, required=True, help="accp_core's rlib, with derive and alloc")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--messages", type=int, default=40, help="how many schemas to make up")
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave it")
    parser.add_argument("--only", action="append", choices=list(drivers.LANGUAGES))
    options = parser.parse_args()

    dice = random.Random(options.seed)
    file = File(dice, options.messages)
    with tempfile.TemporaryDirectory() as scratch:
        schema_file = Path(options.keep or scratch).resolve() / "sample.toml"
        schema_file.write_text(file.toml())
        cases = make_cases(dice, file, schema_file, options.program)
        failures = 0
        for language in options.only or drivers.LANGUAGES:
            failures += count_failures(language, drivers.build(language, schema_file, options.messages, options), cases)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
