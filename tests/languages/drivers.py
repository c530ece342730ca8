"""Generates each language's types and builds its driver, with that language's warnings as errors.

A driver reads cases that each end with NUL: a message's number, a space, and a frame. It decodes the frame into that
message's type and encodes the value again. It prints a line for each: the frame, or `!` and the error.
"""

import os
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror", "-pedantic"]


def run(folder, *command, **settings):
    return subprocess.run(command, cwd=folder, check=True, **settings)


def build_rust(folder, count, built):
    (folder / "messages.rs").write_text("[" + "".join(f"again!(M{index})," for index in range(count)) + "]")
    run(folder, "rustfmt", "--edition=2024", "--check", "sample.rs")
    libraries = ["--extern", f"accp_core={built.core}", "-L", built.core.parent]
    run(folder, "clippy-driver", "--edition=2024", "-Dwarnings", *libraries, "driver.rs")


def compile_against_libaccp(folder, count, built, *command):
    (folder / "messages.inc").write_text("".join(f"MESSAGE({index})\n" for index in range(count)))
    run(folder, *command, *STRICT, f"-I{ROOT}/include", built.library, "-lm", "-o", "driver")


def build_c(folder, count, built):
    compile_against_libaccp(folder, count, built, "cc", "-std=c99", "driver.c", "sample.accp.c")


def build_cpp(folder, count, built):
    compile_against_libaccp(folder, count, built, "c++", "-std=c++17", "driver.cpp")


def build_go(folder, count, built):
    (folder / "sample").mkdir(exist_ok=True)
    (folder / "sample.accp.go").replace(folder / "sample/sample.accp.go")
    (folder / "go.mod").write_text(f'module driver\ngo 1.24\nrequire accp v0.0.0\nreplace accp => "{ROOT}/go"\n')
    makers = "".join(f"func() any {{ return new(sample.M{index}) }},\n" for index in range(count))
    (folder / "messages.go").write_text(
        f'package main\nimport "driver/sample"\nvar makers = []func() any{{\n{makers}}}'
    )
    changes = subprocess.run(["gofmt", "-d", "sample"], cwd=folder, capture_output=True, text=True, check=False)
    assert not changes.stdout + changes.stderr, changes.stdout + changes.stderr
    environment = {**os.environ, "CGO_LDFLAGS": f"-L{built.library.parent}"}
    # Go does not link again for a changed library alone.
    (folder / "driver").unlink(missing_ok=True)
    run(folder, "go", "vet", "./...", env=environment)
    run(folder, "go", "build", "-buildvcs=false", "-o", "driver", env=environment)


LANGUAGES = {
    "rust": ("driver.rs", build_rust),
    "c": ("driver.c", build_c),
    "cpp": ("driver.cpp", build_cpp),
    "go": ("driver.go", build_go),
}


def build(language, schema_file, count, built):
    """Returns the driver, which is in a folder beside the schema file."""
    source, builder = LANGUAGES[language]
    folder = schema_file.parent / language
    generate = [built.program, "schema", "generate", "--lang", language, schema_file, "--out", folder]
    run(HERE, *generate, stdout=subprocess.DEVNULL)
    shutil.copy(HERE / "drivers" / source, folder)
    builder(folder, count, built)
    return folder / "driver"
