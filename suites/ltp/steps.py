"""The build, then a step for each test, then rounds of reruns."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wizard.api import (
    Done,
    Need,
    Result,
    Setup,
    Step,
    counted,
    exec_need,
    make_jobs,
    name_matcher,
    plain_flags_need,
    slowness,
    some_names,
)

from .kirk_choice import find_kirk
from .parse import RERUN
from .questions import (
    KIRK_START_SECONDS,
    PATTERN,
    RERUNS,
    RUNNER,
    SCENARIO_FILES,
    SKIP,
    TIMEOUT,
    WORKERS,
    chosen_cases,
)
from .scenarios import SCENARIOS, about, seconds_for
from .tree import INSTALL_FOLDER, PROGRAMS, Case, find_tree, given_tree, independent_tags

MISSING_SCENARIO = "scenario:"
_WORTH_A_RERUN = ("fail", "broken", "warn", "timeout")


def needs(setup: Setup) -> Iterator[Need]:
    if risky := [name for name in setup[SCENARIO_FILES] if not about(name).safe]:
        yield setup.consent_need("ltp", f"{some_names(risky, 4)} can crash or reconfigure this machine")
        if not setup.machine.is_root:
            yield Need("root", "most LTP tests skip without it", False, cure="run as root", optional=True)
    yield exec_need(setup, setup.scratch.parent, "some LTP tests start programs there", optional=True)
    tree = given_tree(setup)
    if setup.source.is_built:
        yield setup.build_need("make", "to build LTP")
        yield plain_flags_need(setup)
    if tree and setup[RUNNER] == "kirk" and (problem := find_kirk(setup, tree).problem):
        why = f"{problem}, so tests are started directly"
        yield Need("kirk", why, False, cure="pip install --upgrade kirk", optional=True)


def build(setup: Setup) -> Iterator[Step]:
    jobs = make_jobs(setup.machine)
    slow = slowness(setup.machine)
    settings = [
        f"--prefix={setup.build_dir / INSTALL_FOLDER}",
        f"CC={shlex.join(setup.compiler.command)}",
        f"CFLAGS={shlex.join(setup.cflags())}",
        f"LDFLAGS={shlex.join(setup.ldflags)}",
    ]
    # A git checkout has no configure script yet.
    autotools = ["sh", "-c", "test -f configure || make autotools"]
    yield Step("configure", ["sh", "configure", *settings], "Configure LTP", 30 * slow, before=[autotools])
    yield Step("compile", ["make", f"-j{jobs}"], "Compile LTP", 900 * slow / jobs, timeout=86400)
    yield Step("install", ["make", "install"], "Install LTP in the cache", 40 * slow)


def later_seconds(setup: Setup) -> float:
    return 0 if find_tree(setup) else seconds_for(setup[SCENARIO_FILES], setup.machine)


def later_parts(setup: Setup) -> Iterator[tuple[str, float]]:
    for name in setup[SCENARIO_FILES]:
        count = (
            "some tests"
            if setup[PATTERN] or name not in SCENARIOS
            else f"about {counted(about(name).tests, 'test')}"
        )
        yield f"Run {name}, {count}", seconds_for([name], setup.machine)


def outline(setup: Setup) -> Iterator[str]:
    if setup.source.is_built:
        yield (
            "Configure: with only that compiler and those flags, to install in the cache. It needs make, and "
            "leaves out tests whose libraries are missing. All of LTP is built, once, whatever is run."
        )
    cases, scenarios = chosen_cases(setup), ", ".join(setup[SCENARIO_FILES])
    matching = f" that match {setup[PATTERN]}" if setup[PATTERN] else ""
    yield f"Tests: {'all' if cases is None else f'the {len(cases):,}'} of {scenarios}{matching}"
    if setup.machine.is_root is not None:
        yield "Run as: root" if setup.machine.is_root else "Run as: you; tests that need root are skipped"


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    tree, cases = find_tree(setup), chosen_cases(setup)
    if tree is None or cases is None:
        return
    for name in setup[SCENARIO_FILES]:
        if not (tree / "runtest" / name).is_file():
            yield Step(
                MISSING_SCENARIO + name, ["true"], role="test", skip=f"this LTP has no scenario {name}"
            )
    kirk = find_kirk(setup, tree).program if setup[RUNNER] == "kirk" else None
    together = independent_tags(tree) if setup[WORKERS] > 1 else frozenset()
    is_skipped = name_matcher(setup[SKIP])
    env = _environment(setup, tree)

    def attempt(case: Case, key: str, title: str, workers: int = 1) -> Step:
        scenario = about(case.scenario)
        command = _in_scratch(case)
        step = Step(
            key,
            ["sh", "-c", command],
            title,
            seconds_for([case.scenario], setup.machine) / scenario.tests,
            setup[TIMEOUT],
            labels={"workers": workers} if workers > 1 else {},
            cwd=tree / PROGRAMS,
            env=env,
            # Tests that give up root must still reach their temporary files.
            before=[["chmod", "1777", setup.scratch]] if setup.machine.is_root else (),
            ok_statuses=None,
            role="test",
            parallel=workers,
            skip="on the skip list" if is_skipped(case.name) else None,
        )
        # kirk can run only the scenario's own line.
        return _through_kirk(step, kirk, case, setup) if kirk and command == case.command else step

    for case in sorted(cases, key=lambda case: case.tag not in together):
        yield attempt(case, case.name, case.name, setup[WORKERS] if case.tag in together else 1)
    if not all(case.name in done for case in cases):
        return
    again = [case for case in cases if _verdict(done[case.name]) in _WORTH_A_RERUN]
    for number in range(1, setup[RERUNS] + 1):
        keys = [f"{case.name}{RERUN}{number}" for case in again]
        for case, key in zip(again, keys):
            yield attempt(case, key, f"{case.name}, rerun {number}")
        # One round at a time: a rerun that takes the machine down, or that the user skips, is the last.
        again = [
            c for c, key in zip(again, keys) if key in done and _verdict(done[key]) not in ("crash", None)
        ]


def _in_scratch(case: Case) -> str:
    """One scenario names a file under /tmp, and would test the locks of that file system."""
    if case.scenario == "fcntl-locktests":
        return case.command.replace(" /tmp/", ' "$TMPDIR"/')
    return case.command


def _verdict(result: Result) -> str | None:
    return result.verdicts[0].verdict if result.verdicts else None


def _environment(setup: Setup, tree: Path) -> dict[str, str | None]:
    return {
        "LTPROOT": str(tree),
        "PATH": os.pathsep.join(
            [os.environ.get("PATH", os.defpath), "/usr/sbin", "/sbin", str(tree / PROGRAMS)]
        ),
        "TMPDIR": str(setup.scratch),
        "LTP_COLORIZE_OUTPUT": "0",
        # kirk's rule: a test's own five minutes end just before our limit, so that it can tidy up.
        "LTP_TIMEOUT_MUL": f"{max(1.0, 0.9 * setup[TIMEOUT] / 300):g}",
    }


def _through_kirk(step: Step, kirk: str, case: Case, setup: Setup) -> Step:
    report = f"kirk-{hashlib.sha256(step.key.encode()).hexdigest()[:16]}.json"
    start = KIRK_START_SECONDS * slowness(setup.machine)
    backstop = setup[TIMEOUT] + 60 + round(10 * start)
    # Long options only: the short ones changed meaning between versions. --verbose streams the test's
    # output, so that it is there after a crash. With a shared --tmp-dir, kirks delete each other's files.
    options = ["--no-colors", "--verbose", "--tmp-dir=", f"--json-report={setup.scratch / report}"]
    options += [f"--exec-timeout={setup[TIMEOUT]}", f"--suite-timeout={backstop}"]
    options += [f"--run-pattern=^{re.escape(case.tag)}$", "--run-suite", case.scenario]
    return replace(
        step,
        argv=[kirk, *options],
        seconds=step.seconds + start,
        timeout=backstop,
        labels={**step.labels, "runner": "kirk"},
        collect=[report],
    )
