"""A build step for each area, then a step for each test."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wizard.api import Argv, Done, Need, Setup, Step, make_jobs, name_matcher, slowness

from .areas import AREAS, INTERFACES, Area
from .faults import PRIVILEGED, STAND_ALONE, TREE
from .known import known_by_name
from .parse import short_name
from .questions import CHOSEN_AREAS, ONLY_INTERFACES, SKIP, SYSTEM_TESTS, TIMEOUT, is_privileged

_SCRIPT = ["sh", "benchwiz/build.sh"]
_COMPILE_SECONDS = 0.06
_KNOWN_HANG_SECONDS = 20  # where such a test passes, it takes under five
_WRITES_IN_ITS_FOLDER = "fork/7-1"


def _areas(setup: Setup) -> dict[str, Area]:
    if setup[ONLY_INTERFACES]:
        return {name: Area("", [INTERFACES + name], 12, 8) for name in sorted(setup[ONLY_INTERFACES])}
    return {name: area for name, area in AREAS.items() if name in setup[CHOSEN_AREAS]}


def needs(setup: Setup) -> Iterator[Need]:
    yield setup.build_need("nm", "to tell POSIX tests that run from those that only compile", "binutils")
    if setup[SYSTEM_TESTS]:
        yield setup.consent_need("posix", "some POSIX tests set the clock and take real-time priority")


def build(setup: Setup) -> Iterator[Step]:
    jobs, slow = make_jobs(setup.machine), slowness(setup.machine)
    env = {
        "COMPILE": shlex.join([*setup.compiler.command, *setup.cflags()]),
        "LINK": shlex.join(setup.ldflags),
    }
    for name, area in _areas(setup).items():
        seconds = area.tests * _COMPILE_SECONDS * slow / jobs
        argv = [*_SCRIPT, "folders", str(jobs), *area.folders]
        yield Step(
            name,
            argv,
            f"Compile the tests of {name}",
            seconds,
            timeout=6 * 3600,
            env=env,
            compiles=area.tests,
        )
    yield Step("list", [*_SCRIPT, "list"], "List the tests", 0.2 * slow)


def _listed(setup: Setup, name: str) -> list[str]:
    path = setup.build_dir / "benchwiz" / name
    return path.read_text().split() if path.exists() else []


def later_seconds(setup: Setup) -> float:
    return 0 if _listed(setup, "tests") else sum(area.seconds for area in _areas(setup).values())


def later_parts(setup: Setup) -> Iterator[tuple[str, float]]:
    for name, area in _areas(setup).items():
        count = "" if setup[ONLY_INTERFACES] else f", about {area.tests} tests"
        yield f"Run {name}{count}", area.seconds


def outline(setup: Setup) -> Iterator[str]:
    yield f"Tests: all of {', '.join(_areas(setup))}"
    if is_privileged(setup):
        yield "Run as: root, with the tests that set the clock"
    elif setup.machine.is_root:
        yield "Run as: nobody, so tests that need root say untested; --allow posix runs them as root"
    elif setup.machine.is_root is not None:
        yield "Run as: you, so tests that need root say untested"


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    sources = _listed(setup, "tests")
    clock_setters = set() if setup[SYSTEM_TESTS] else set(_listed(setup, "clock-setters"))
    is_skipped = name_matcher(setup[SKIP])
    areas = _areas(setup).values()
    seconds = sum(area.seconds for area in areas) / sum(area.tests for area in areas)
    in_ltp = setup.build_dir / "testcases/open_posix_testsuite"
    top = in_ltp if in_ltp.is_dir() else setup.build_dir
    is_stand_alone = top != in_ltp
    facts = {
        TREE: STAND_ALONE if is_stand_alone else "ltp",
        PRIVILEGED: "yes" if is_privileged(setup) else "no",
    }
    for source in sources:
        name, argv = short_name(source), _command(top, source)
        reason = "on the skip list" if is_skipped(name) else None
        if source in clock_setters and argv[0] != "cat":
            reason = "it sets the clock; needs --allow posix"
        step = Step(
            name,
            argv,
            seconds=seconds,
            timeout=setup[TIMEOUT],
            # Tests name their helpers from the top folder. Relative paths also spare nobody from
            # needing a way through root's home.
            cwd=top,
            ok_statuses=None,
            role="test",
            # With it come private message queues. Tests leak theirs, until later ones can open none.
            private_network="mq" in name,
            shared_network_ok=True,
            unprivileged=not setup[SYSTEM_TESTS],
            skip=reason,
            facts=facts,
        )
        known = known_by_name().get(name)
        if is_stand_alone and known and "timeout" in known.endings:
            limit = min(setup[TIMEOUT], _KNOWN_HANG_SECONDS)
            step = replace(step, seconds=limit, timeout=limit)
        yield _in_scratch(step, top / source, setup) if name == _WRITES_IN_ITS_FOLDER else step


def _in_scratch(step: Step, source: Path, setup: Setup) -> Step:
    program = source.with_suffix(".test")
    if not program.exists():
        return step
    copy: Argv = ["cp", program, *sorted(source.parent.glob("*.txt")), setup.scratch]
    return replace(step, argv=[f"./{program.name}"], before=[copy], cwd=None)


def _command(top: Path, source: str) -> Argv:
    stem, _, suffix = source.rpartition(".")
    if suffix == "sh":
        return ["sh", source]
    # A helper of other tests is not a test itself. One that was not built shows why in its log.
    if "buildonly" in stem and (top / f"{stem}.test").exists():
        return ["echo", f"{stem}: link: SKIP"]
    return [f"./{stem}.test"] if (top / f"{stem}.test").exists() else ["cat", f"{stem}.unbuilt"]
