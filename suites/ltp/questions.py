"""What to run of LTP, and how."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from wizard.api import (
    GIB,
    Choice,
    Duration,
    Integer,
    Leeway,
    ListOf,
    NameList,
    Pattern,
    Question,
    Setup,
    Suggestion,
    Text,
    always,
    did_you_mean,
    show_duration,
    slowness,
)

from .kirk_choice import find_kirk
from .scenarios import RUNLTP_SET, SCENARIOS, SMALL_SAFE_SET, about, seconds_for
from .tree import Case, find_tree, given_tree, read_cases, scenario_names

KIRK_START_SECONDS = 0.4
_MOST_KIRK_SECONDS = 1200
_SAFE = [name for name in SCENARIOS if about(name).safe]


def _present(setup: Setup, wanted: Sequence[str]) -> list[str]:
    tree = given_tree(setup)
    return [name for name in wanted if not tree or (tree / "runtest" / name).is_file()]


def _time(setup: Setup, names: Sequence[str]) -> str:
    seconds = seconds_for(names, setup.machine)
    return f"{seconds / 3600:.1f} hours" if seconds > 5400 else f"{math.ceil(seconds / 60)} min"


def _suggest_scenarios(setup: Setup) -> Suggestion[list[str]]:
    usable = [name for name in SMALL_SAFE_SET if setup.machine.is_root or name != "fs_perms_simple"]
    if names := _present(setup, usable):
        more = f"syscalls would take about {_time(setup, ['syscalls'])}"
        return Suggestion(names, f"safe, and about {_time(setup, names)}; {more}")
    tree = given_tree(setup)
    return Suggestion(scenario_names(tree)[:1] if tree else [], "this tree has none of the safe scenarios")


def _offer_scenarios(setup: Setup) -> dict[str, Suggestion[list[str]]]:
    sets = {
        "safe": (_SAFE, "all that need no consent"),
        "syscalls": (["syscalls"], "every system call; needs --allow ltp"),
        "runltp": (RUNLTP_SET, "runltp's default set; needs --allow ltp"),
    }
    present = {title: (_present(setup, names), why) for title, (names, why) in sets.items()}
    return {
        title: Suggestion(names, f"about {_time(setup, names)}: {why}")
        for title, (names, why) in present.items()
        if names
    }


def _has_all_safe_ones(setup: Setup) -> bool:
    return bool(setup.machine.is_root) and _present(setup, _SAFE) == _SAFE


def _check_scenarios(names: list[str], setup: Setup) -> str | None:
    tree = given_tree(setup)
    known = scenario_names(tree) if tree else None
    for name in names:
        if not re.fullmatch(r"\w[\w.+-]*", name):
            return f"{name!r} is not the name of a file in runtest/; put commas between names"
        if known is not None and name not in known:
            return f"{tree}/runtest has no scenario {name!r}{did_you_mean(name, known)}"
    return None


SCENARIO_FILES: Question[list[str]] = Question(
    "scenarios",
    "Scenarios",
    "Files of LTP's runtest folder, each a list of tests. Those not known to be safe can crash or "
    "reconfigure the machine, and run only with --allow ltp.",
    ListOf(Text("a scenario's name", {name: scenario.summary for name, scenario in SCENARIOS.items()})),
    _suggest_scenarios,
    _check_scenarios,
    offers=_offer_scenarios,
    longer=[Leeway(_SAFE, "coverage", "all scenarios that need no consent run", when=_has_all_safe_ones)],
)


def _check_pattern(pattern: str, setup: Setup) -> str | None:
    try:
        wanted = re.compile(pattern)
    except re.error as error:
        return f"{pattern!r} is not a regular expression ({error}); write it as ^open or mmap|mlock"
    tree = given_tree(setup)
    if pattern and tree and not any(wanted.search(c.tag) for c in read_cases(tree, setup[SCENARIO_FILES])):
        return f"no test in {', '.join(setup[SCENARIO_FILES])} matches {pattern!r}"
    return None


PATTERN: Question[str] = Question(
    "pattern",
    "Only tests matching",
    "A regular expression, searched in each test's name: ^open takes open01 and openat02.",
    Pattern("a regular expression"),
    always("", "every test in those scenarios"),
    _check_pattern,
)

SKIP: Question[list[str]] = Question(
    "skip",
    "Tests to skip",
    "Tests that are not run, such as one that takes this board down. Give names, or a file with one a line.",
    NameList(),
    always([], "nothing is skipped"),
)

KNOWN_FAILURES: Question[list[str]] = Question(
    "known_failures",
    "Known failures",
    "These run and are reported, but only other failures set the exit status. Give names, or a file with "
    "one a line, such as the ltp-failures.txt of an earlier run.",
    NameList(),
    always([], "every failure counts"),
)


def chosen_cases(setup: Setup) -> list[Case] | None:
    """None until there is a tree to read."""
    tree = find_tree(setup)
    wanted = re.compile(setup[PATTERN])
    return [c for c in read_cases(tree, setup[SCENARIO_FILES]) if wanted.search(c.tag)] if tree else None


def _suggest_workers(setup: Setup) -> Suggestion[int]:
    by_memory = max(1, (setup.machine.available_bytes or GIB) // (GIB // 4))
    count = min(len(setup.cpus), by_memory, 16)
    if count == 1:
        return Suggestion(1, "one CPU" if len(setup.cpus) == 1 else "too little memory for more")
    return Suggestion(count, "one a CPU, with 256 MiB each, and at most 16")


WORKERS: Question[int] = Question(
    "workers",
    "Tests at once",
    "Only tests that LTP's metadata shows to need no root, device, mount or steady timing run together. "
    "The rest, and every rerun, run alone.",
    Integer(1, 256),
    _suggest_workers,
)

RERUNS: Question[int] = Question(
    "reruns",
    "Reruns of a failure",
    "A test that fails, breaks, warns or hangs is run again alone this many times, to tell consistent "
    "failures from flaky ones. A test that took the machine down is not.",
    Integer(0, 20),
    always(2, "two more failures make it consistent"),
)

TIMEOUT: Question[int] = Question(
    "timeout",
    "Time limit per test",
    "A test that runs longer is ended, with the verdict timeout. LTP's own shorter limits are scaled to it.",
    Duration(1, 86400),
    lambda setup: (
        Suggestion(3600, "the longest tests take most of an hour on a small board")
        if slowness(setup.machine) > 3
        else Suggestion(1200, "well above the longest tests on a machine like this")
    ),
)


def _suggest_runner(setup: Setup) -> Suggestion[str]:
    tree = given_tree(setup)
    if tree and (problem := find_kirk(setup, tree).problem):
        return Suggestion("direct", problem)
    cases = chosen_cases(setup) if tree else None
    count = sum(about(name).tests for name in setup[SCENARIO_FILES]) if cases is None else len(cases)
    cost = count * KIRK_START_SECONDS * slowness(setup.machine)
    if cost > _MOST_KIRK_SECONDS:
        return Suggestion("direct", f"starting kirk for each test would add {show_duration(cost)}")
    return Suggestion("kirk", "LTP's own runner")


RUNNER: Question[str] = Question(
    "runner",
    "Started by",
    "Each test is a step of its own, so that a crash loses nothing. Both ways give the same verdicts.",
    Choice({"kirk": "LTP's own runner, started once a test", "direct": "the scenario's command line itself"}),
    _suggest_runner,
)

QUESTIONS = (SCENARIO_FILES, PATTERN, SKIP, KNOWN_FAILURES, WORKERS, RERUNS, TIMEOUT, RUNNER)
