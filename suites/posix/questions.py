"""What to run of the Open POSIX suite, and what counts as a pass."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from wizard.api import (
    Choice,
    Choices,
    Duration,
    Flag,
    Leeway,
    NameList,
    Narrowing,
    Number,
    Question,
    Setup,
    Suggestion,
    Text,
    always,
    show_duration,
)

from .areas import AREAS, INTERFACES

_CONFORMANCE = [name for name in AREAS if name != "functional"]
_QUICK = ["definitions", "scheduling", "semaphores"]


def _with_time(areas: list[str], what: str) -> Suggestion[list[str]]:
    return Suggestion(areas, f"{what}: about {show_duration(sum(AREAS[name].seconds for name in areas))}")


def _quickest(count: int) -> list[str]:
    ranked = sorted(_CONFORMANCE, key=lambda name: AREAS[name].seconds)
    return [name for name in _CONFORMANCE if name in ranked[:count]]


def area_of(interface: str) -> str | None:
    path = INTERFACES + interface
    return next(
        (name for name, area in AREAS.items() if any(fnmatchcase(path, f) for f in area.folders)), None
    )


def _check_interfaces(names: list[str], setup: Setup) -> str | None:
    unknown = (name for name in names if not re.fullmatch(r"[\w*?]+", name, re.ASCII) or not area_of(name))
    return next(
        (f"the suite has no tests of {name!r}; write it as sem_open or pthread_mutex_*" for name in unknown),
        None,
    )


ONLY_INTERFACES: Question[list[str]] = Question(
    "interfaces",
    "Only these interfaces",
    "Functions to test in place of whole areas, such as sem_open or pthread_mutex_*.",
    Narrowing(Text("a function's name")),
    always([], "each one in the chosen areas"),
    _check_interfaces,
)

CHOSEN_AREAS: Question[list[str]] = Question(
    "areas",
    "Areas",
    "Only the chosen areas are built and run. A pass rate is comparable only over the same areas and source.",
    Choices({name: f"{area.summary}; {show_duration(area.seconds)}" for name, area in AREAS.items()}),
    lambda setup: _with_time(_CONFORMANCE, "all conformance tests"),
    when=lambda setup: not setup[ONLY_INTERFACES],
    offers=lambda setup: {
        "quick": _with_time(_QUICK, "the areas that sleep least"),
        "all": _with_time(list(AREAS), "the functional tests too"),
    },
    shorter=[
        Leeway(
            _quickest(1),
            "coverage",
            "the other areas are not tested, and the pass rate is of these alone",
            via=[_quickest(count) for count in range(len(_CONFORMANCE) - 1, 1, -1)],
        )
    ],
    longer=[Leeway(list(AREAS), "coverage", "the functional tests run too")],
)

SKIP: Question[list[str]] = Question(
    "skip",
    "Tests to skip",
    "Names such as sigaction/16-1 or mmap/*, or a file with one a line. They count in no pass rate.",
    NameList(),
    always([], "nothing is skipped"),
)

SYSTEM_TESTS: Question[bool] = Question(
    "system_tests",
    "Clock and root tests",
    "Yes runs the suite with your privileges, with the tests that set the clock or take real-time "
    "priority; it needs --allow posix. No leaves out the clock tests, and root runs the rest as nobody.",
    Flag(),
    lambda setup: (
        Suggestion(True, "you gave --allow posix")
        if "posix" in setup.allowed
        else Suggestion(False, "they change the clock and the system")
    ),
)


def is_privileged(setup: Setup) -> bool:
    return bool(setup[SYSTEM_TESTS] and setup.machine.is_root)


TIMEOUT: Question[int] = Question(
    "timeout",
    "Time limit per test",
    "A test that runs longer is ended, with the verdict timeout.",
    Duration(1, 86400),
    always(240, "the suite's own limit; one timer test sleeps for 150 s"),
)

PASS_MARK: Question[float] = Question(
    "pass_mark",
    "Pass mark, in %",
    "A lower pass rate gives exit status 1. The suite itself has no mark; 0 turns this off.",
    Number(0, 100),
    always(97.0, "the mark that distributions' test reports use"),
)


def _suggest_rate(setup: Setup) -> Suggestion[str]:
    if setup.source.kind == "upstream" and is_privileged(setup):
        return Suggestion("all", "as the suite's own runner counts")
    return Suggestion("sound", "wrong tests, and those that lack root, say nothing of this system")


JUDGED_RATE: Question[str] = Question(
    "judged_rate",
    "Rate held to the mark",
    "Every rate is shown. The suite's own runner counts unsupported and untested tests as failures.",
    Choice(
        {
            "all": "passes over all tests run",
            "applicable": "without the unsupported and the untested",
            "sound": "also without those that fail on any healthy system",
        }
    ),
    _suggest_rate,
)

QUESTIONS = (ONLY_INTERFACES, CHOSEN_AREAS, SKIP, SYSTEM_TESTS, TIMEOUT, PASS_MARK, JUDGED_RATE)
