"""How long a run will take: getting its sources, building them, and its steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from wizard.boots.questions import BOOT_SETTLE, REBOOT_SECONDS, boots_of
from wizard.common.diagnostics import COUNTERS, is_counted
from wizard.common.run import REPEAT
from wizard.model.recipes import slowness
from wizard.model.step import Step
from wizard.plan.builds import Build
from wizard.plan.cells import Cell
from wizard.plan.experience import Expected, Experience
from wizard.plan.request import Request
from wizard.plan.source_time import download_time, unpacking_time
from wizard.text import show_duration

# "later" is for steps that can be listed only once their suite is built.
Part = Literal["download", "unpack", "build", "send", "reboot", "steps", "later"]
_NARROW = 1.7  # a range whose ends are closer than this factor is not worth saying
_NARROW_SECONDS = 10
# Packed with xz, each beside the others.
_PROGRAM_BYTES, _STATIC_PROGRAM_BYTES, _HELPER_BYTES, _STATIC_LIBC_BYTES = 2500, 24_000, 8000, 250_000
_LINE_SHARE = 0.68
_PERF_SECONDS = 0.04  # to start and end perf stat, on a PC


def experience_of(request: Request) -> dict[str, Experience]:
    """By suite."""
    return {suite.name: Experience(suite.name, request.machine, request.host) for suite in request.suites}


class Estimate:
    def __init__(
        self,
        request: Request,
        builds: Sequence[Build],
        rounds: Iterable[tuple[Cell, Sequence[Step]]],
        *,
        sends_first: bool = True,
    ) -> None:
        """The first program that is sent over a cable brings along what all share."""
        experience = experience_of(request)
        self._parts: dict[tuple[str, Part], list[Expected]] = defaultdict(list)
        for build in builds:
            name, source = build.suite.name, build.setup.source
            # Another machine's sources are not got here, and a bundle's are before it runs.
            if not build.cached and request.host.is_live:
                self._parts[name, "download"] = [download_time(source, request.machine, experience[name])]
                self._parts[name, "unpack"].append(unpacking_time(source, request.machine))
            if rate := request.host.bytes_per_second:
                self._parts[name, "send"].append(
                    _sending_time(build, rate, is_first=sends_first and build is builds[0])
                )
        for cell, steps in rounds:
            name = cell.suite.name
            expected = (cell.expected(step, experience[name]) for step in steps)
            self._parts[name, "build" if cell.is_build else "steps"].append(Expected.total(expected))
            self._parts[name, "later"].append(Expected.guessed(cell.later_seconds))
            if cell.setup[COUNTERS]:
                self._parts[name, "steps"].append(_counting_time(cell, steps))
        if boots := boots_of(request.setup()):
            count = len(boots) * request[REPEAT]
            settling = Expected.within(count * request[BOOT_SETTLE], 1)
            self._parts["", "reboot"] = [Expected.guessed(count * REBOOT_SECONDS), settling]
        self.total = self.of()

    def of(self, suite: str | None = None, part: Part | None = None) -> Expected:
        """Of one suite, one part, or both."""
        return Expected.total(
            expected
            for (its_suite, its_part), each in self._parts.items()
            if suite in (None, its_suite) and part in (None, its_part)
            for expected in each
        )

    def document(self) -> dict[str, object]:
        """The fields of JSON output."""
        return {
            "estimate_seconds": round(self.total.seconds, 1),
            "estimate_least_seconds": round(self.total.least, 1),
            "estimate_most_seconds": round(self.total.most, 1),
            "estimate_parts": {part: round(self.of(part=part).seconds, 1) for part in get_args(Part)},
        }

    def __str__(self) -> str:
        total = self.total
        seconds, least, most = total.seconds, total.least, total.most
        about = f"about {show_duration(seconds)}"
        if most < least * _NARROW or most - least < _NARROW_SECONDS:
            return about
        return f"{about} ({_roughly(least)} to {_roughly(most)})"


def _counting_time(cell: Cell, steps: Sequence[Step]) -> Expected:
    counted = sum(is_counted(step, cell.setup) for step in steps)
    return Expected.guessed(counted * _PERF_SECONDS * slowness(cell.setup.machine))


def _sending_time(build: Build, bytes_per_second: float, *, is_first: bool) -> Expected:
    """Sizes are known only once it is built, and the board may hold all of it already."""
    is_large = "-static" in build.setup.ldflags and "musl" not in " ".join(build.setup.compiler.command)
    programs = len(build.record.commands)
    size = programs * (_STATIC_PROGRAM_BYTES if is_large else _PROGRAM_BYTES)
    if is_first:
        size += _STATIC_LIBC_BYTES if is_large else _HELPER_BYTES
    if build.cached and build.setup.host.cache_folders()[:1] and _is_there(build):
        size = 0
    seconds = size / (bytes_per_second * _LINE_SHARE)
    return Expected(seconds, 0 if build.cached else seconds / 2, seconds * 2)


def _is_there(build: Build) -> bool:
    host = build.setup.host
    return host.has(f"{host.cache_folders()[0]}/builds/{build.setup.build_dir.name}")


def _roughly(seconds: float) -> str:
    if 180 <= seconds < 3570:
        return f"{round(seconds / 60)}m"
    return show_duration(seconds if seconds < 30 else round(seconds, -1))
