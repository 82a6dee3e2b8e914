"""How much to fuzz, and which calls."""

from __future__ import annotations

import os
import re

from wizard.api import (
    MIB,
    Choice,
    Duration,
    Flag,
    Integer,
    Leeway,
    ListOf,
    Narrowing,
    Question,
    Setup,
    Suggestion,
    Text,
    always,
)

# Drawn once, so that the review shows the seed that runs.
_FRESH_SEED = 1 + int.from_bytes(os.urandom(3), "big")
_USUAL_CALLS = 1_000_000

CALLS: Question[int] = Question(
    "calls",
    "System calls",
    "trinity stops after this many calls, or at the time limit if that comes first.",
    Integer(1, 1 << 40),
    always(_USUAL_CALLS, "about a thousand of each system call"),
    longer=[Leeway(10**10, "coverage", "rarer faults are found")],
)

DURATION: Question[int] = Question(
    "duration",
    "Time limit",
    "trinity has none of its own, so benchwiz interrupts it. It can take a minute to start.",
    Duration(),
    always(600, "a first look; kernel developers run it for hours"),
    # It would cut short a count of calls that the user gave.
    shorter=[
        Leeway(90, "coverage", "fewer calls are tried", when=lambda setup: setup[CALLS] == _USUAL_CALLS)
    ],
    longer=[Leeway(7 * 86400, "coverage", "there is time for more calls")],
)


def _suggest_children(setup: Setup) -> Suggestion[int]:
    by_memory = max(1, (setup.machine.available_bytes or 256 * MIB) // (128 * MIB))
    if by_memory < 4 * len(setup.cpus):
        return Suggestion(by_memory, "one for each 128 MiB of free memory")
    return Suggestion(4 * len(setup.cpus), "four a CPU, as trinity itself chooses")


CHILDREN: Question[int] = Question(
    "children", "Processes", "How many processes make calls at once.", Integer(1, 32768), _suggest_children
)

SEED: Question[int] = Question(
    "seed",
    "Random seed",
    "It is recorded with the result. The same seed makes a fault likely to return, but timing also matters.",
    Integer(1, (1 << 31) - 1),
    always(_FRESH_SEED, "a new one each run"),
)

GROUP: Question[str] = Question(
    "group",
    "Group of calls",
    "Narrows the fuzzing to one part of the kernel.",
    Choice({"all": "every system call", "vm": "memory management", "vfs": "files"}),
    always("all", "the widest coverage"),
)


def _check_calls(names: list[str], setup: Setup) -> str | None:
    odd = (name for name in names if not re.fullmatch(r"\w+", name, re.ASCII))
    return next((f"{name!r} is not the name of a system call; trinity -L lists them" for name in odd), None)


ONLY: Question[list[str]] = Question(
    "only",
    "Only these calls",
    "Names of system calls, such as mmap, madvise.",
    Narrowing(Text("a system call")),
    always([], "the whole group"),
    _check_calls,
)

EXCLUDE: Question[list[str]] = Question(
    "exclude",
    "Calls to leave out",
    "Names of system calls, such as one with a bug that you know already.",
    ListOf(Text("a system call"), allow_empty=True),
    always([], "none is left out"),
    _check_calls,
)

SOCKETS: Question[bool] = Question(
    "sockets",
    "Open sockets first",
    "Gives the fuzzer sockets of every protocol, which makes the kernel load their modules. Calls such as "
    "socket() are fuzzed either way.",
    Flag(),
    always(False, "Debian's trinity often crashes while it opens them"),
)

QUESTIONS = (CALLS, DURATION, CHILDREN, SEED, GROUP, ONLY, EXCLUDE, SOCKETS)
