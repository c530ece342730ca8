"""Usage: list_flags.py PROGRAM

Prints the program's commands, arguments, flags and their named values, one a line, from its help.
"""

import re
import subprocess
import sys
from collections.abc import Iterator

# An entry of the help is its name, then two spaces or a line break, then its description.
ENTRY = re.compile(r"^ {2,6}(\S.*?)(?: {2,}(.*))?$((?:\n {7,}.*)*)", re.MULTILINE)
VALUES = re.compile(r"\[possible values: ([^]]*)\]")


def sections(program: str, command: list[str]) -> Iterator[tuple[str, str]]:
    """The heading and the text of each section of a command's help."""
    text = subprocess.check_output([program, *command, "-h"], text=True)
    parts = re.split(r"^(\w[\w ]*):$", text, flags=re.MULTILINE)
    return zip(parts[1::2], parts[2::2], strict=True)


def lines(program: str, command: list[str]) -> Iterator[str]:
    prefix = " ".join(["accp", *command])
    yield prefix
    for heading, text in sections(program, command):
        for place, (name, *description) in enumerate(ENTRY.findall(text), 1):
            if heading == "Commands":
                if name != "help":
                    yield from lines(program, [*command, name])
                continue
            entry = f"{prefix} argument {place} {name}" if heading == "Arguments" else f"{prefix} {name}"
            yield entry
            for values in VALUES.findall(" ".join(description)):
                yield from (f"{entry} = {value}" for value in values.split(", "))


if __name__ == "__main__":
    print("\n".join(lines(sys.argv[1], [])))
