"""What to ask about a command, and the step that times it."""

from __future__ import annotations

import os
import shlex
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wizard.api import (
    Argv,
    CommandLine,
    Done,
    Duration,
    FilePath,
    Integer,
    Leeway,
    Need,
    Question,
    Setup,
    Step,
    Suggestion,
    always,
    slowness,
)

_GUESSED_SECONDS = 0.2  # of one execution; after a first run, the time that it took is used


def _check_folder(folder: str, setup: Setup) -> str | None:
    if setup.host.is_live and setup.host.kind(folder) != "folder":
        return f"{folder!r} is not a folder; give the one that the command runs in"
    return None


def _suggest_folder(setup: Setup) -> Suggestion[str]:
    if setup.local and os.path.isdir("."):
        return Suggestion(os.path.realpath("."), "where benchwiz was started")
    return Suggestion("/", "any machine has it")


ARGV = Question(
    "argv",
    "Command",
    "The program and its arguments. No shell runs it; for pipes or redirection use sh -c '...'.",
    CommandLine(),
    always([], "only you know what to measure"),
)
SAMPLES = Question(
    "samples",
    "Samples",
    "How often it is timed. The count is fixed beforehand, since stopping at a low spread flatters a result.",
    Integer(1, 10_000),
    always(10, "enough for a comparison to tell a change from noise"),
    shorter=[Leeway(4, "precision", "only a larger change can be told from noise")],
    longer=[Leeway(1000, "precision", "a smaller change can be told from noise")],
)
WARMUP = Question(
    "warmup",
    "Warm-up runs",
    "Runs before the samples, which are not counted. They fill the caches.",
    Integer(0, 10_000),
    always(1, "brings the program and its files into memory"),
)
PREPARE = Question(
    "prepare",
    "Prepare with",
    "A command that runs before each execution, and is not timed, such as make clean.",
    CommandLine(),
    always([], "nothing"),
)
FOLDER = Question(
    "folder", "Folder", "Where both commands run.", FilePath("a folder"), _suggest_folder, _check_folder
)
TIMEOUT = Question(
    "timeout",
    "Time limit",
    "For one execution. A step is ended once it has taken this long for each that it has.",
    Duration(),
    always(3600, "nothing is known of the command"),
)
QUESTIONS: tuple[Question[Any], ...] = (ARGV, SAMPLES, WARMUP, PREPARE, FOLDER, TIMEOUT)


def needs(setup: Setup) -> Iterator[Need]:
    if not setup[ARGV]:
        yield Need(
            "a command", "to measure", False, cure="type: benchwiz run -- COMMAND, or set command.argv"
        )
    for program in (command[0] for command in (setup[ARGV], setup[PREPARE]) if command):
        path = os.path.join(setup[FOLDER], program) if "/" in program else program
        found = bool(setup.which(path)) if setup.host.lists_programs else None
        cure = "install it, or give the path of a file that you may execute"
        if " " in program:
            cure = "no shell runs the command, so leave out the quotes around it, or put sh -c before it"
        yield Need.of(f"the program {program}", "to run the command", found, cure=cure)
        if found and (flaw := _script_flaw(setup.host.data(setup.which(path) or path, 256))):
            yield Need(f"a script that can start ({program})", "to run the command", False, cure=flaw)


def _script_flaw(start: bytes) -> str | None:
    if start.startswith(b"#!"):
        return "save it with Unix line ends" if start.partition(b"\n")[0].endswith(b"\r") else None
    return "begin it with a line such as #!/bin/sh" if start and b"\0" not in start else None


def _has_compiler(setup: Setup) -> bool:
    return setup.compiler.found and setup.compiler.accepts()


def build(setup: Setup) -> Iterator[Step]:
    # A variant's flags are not for the timer, which must be the same on every side.
    if _has_compiler(setup):
        argv = [*setup.compiler.command, "-std=gnu99", "-O2", "timer.c", "-o", "timer"]
        yield Step(
            "compile",
            [*argv, *setup.board_link_flags],
            "Compile the timer",
            0.2 * slowness(setup.machine),
        )


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    command, prepare, count = setup[ARGV], setup[PREPARE], setup[WARMUP] + setup[SAMPLES]
    timer: Argv = [setup.build_dir / "timer"]
    if not _has_compiler(setup):
        timer = [sys.executable, "-I", "-S", setup.build_dir / "timer.py"]
    settings = [setup[WARMUP], setup[SAMPLES], setup.scratch / "errors", len(prepare)]
    yield Step(
        f"time-{zlib.crc32(shlex.join([*prepare, *command]).encode()):08x}",  # times are learnt by key
        [*timer, *map(str, settings), *prepare, *command],
        " ".join(shlex.join(command).split())[:60],
        seconds=count * _GUESSED_SECONDS,
        timeout=min(count * setup[TIMEOUT], 365 * 86400),
        cwd=Path(setup[FOLDER]),
        env={"LC_ALL": os.environ.get("LC_ALL")},  # as it would run by hand
    )
