"""What differs between the setups of a comparison's sides."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence

from wizard.analysis.compare_sides import Side
from wizard.analysis.results import as_measured
from wizard.axes.labels import meaning_of, meanings
from wizard.axes.variant_questions import VARIANTS
from wizard.catalog import SUITES
from wizard.common.run import BUDGET, LABEL, SCRATCH
from wizard.model.codec import from_json
from wizard.model.kinds import Flag
from wizard.model.machine import Machine
from wizard.model.run import BuildRecord, Run, SuiteRecord
from wizard.model.setup import Variant
from wizard.model.step import Labels
from wizard.model.sweep import FOLLOWERS, PREFIX, swept
from wizard.text import show_cpus, show_size
from wizard.values import frozen

# Answers that name a run or choose its suites, and so explain no difference between figures.
_IDLE_ANSWERS = (LABEL.key, BUDGET.key, SUITES.key, SCRATCH.key, "format")
# These get a row although a side does not know them. The other such topics are only named.
_WEIGHTY = ("board", "processor", "architecture", "CPUs", "kernel", "version", "threads", "copies")
_NONE = "none"
_RAN = ""  # the topic that says that a side has the suite at all
Setup = dict[tuple["str | None", str], str]  # by suite and topic


@frozen
class Difference:
    suite: str | None
    topic: str
    values: Sequence[str | None]  # one per side; None where unknown
    part: str | None = None  # of the recorded system; None for the setup
    likely: bool | None = None  # whether that part's fact is known to bear on figures like these


@frozen
class Unknowns:
    """What could differ between the sides without showing as a difference."""

    machines: Sequence[str] = ()  # the sides of whose machine nothing is known
    topics: Sequence[str] = ()  # known of some sides only
    processors: Sequence[str] = ()  # the other sides whose board and processor are not known
    systems: Sequence[str] = ()  # the runs or sides whose system was not recorded
    system_parts: Sequence[str] = ()  # not read, or not in full, on some side that has a record


def machine_facts(machine: Machine) -> dict[str, str]:
    """The facts that bear on a figure, in words. Unknown ones are left out."""
    caches = [
        f"L{cache.level}{'' if cache.type == 'unified' else cache.type[0]} {show_size(cache.size_bytes)}"
        + (f" x{cache.instances}" if cache.instances > 1 else "")
        for cache in machine.caches
        if cache.size_bytes
    ]
    known = machine.kernel is not None
    facts = {
        "board": machine.board,
        "processor": machine.cpu_model,
        "architecture": machine.arch,
        "CPUs": machine.logical_cpus,
        "clock": machine.max_mhz and f"{machine.max_mhz:.0f} MHz",
        "caches": ", ".join(caches),
        "memory": machine.memory_bytes and show_size(machine.memory_bytes),
        "distribution": machine.distribution,
        "kernel": machine.kernel,
        "PREEMPT_RT": None if machine.preempt_rt is None else Flag().show(machine.preempt_rt),
        "C library": machine.libc,
        "governor": ", ".join(machine.governors),
        "isolated CPUs": show_cpus(machine.isolated_cpus) or (known and "none"),
        "file system": machine.filesystem,
        "disk": machine.disk,
    }
    return {topic: str(value) for topic, value in facts.items() if value}


def setup_of(side: Side) -> Setup:
    found: dict[tuple[str | None, str], dict[str, None]] = {}
    for run in side.runs:
        for suite, topic, value in _setup_facts(run, side.selection):
            if value is not None:
                found.setdefault((suite, topic), {})[str(value)] = None
    for (suite, key), value in side.conditions.items():
        if key not in ("log", "section"):
            found[suite, key] = {value: None}
    return {key: _some_of(list(values)) for key, values in found.items()}


def _some_of(values: Sequence[str]) -> str:
    return ", ".join(values[:4]) + (", ..." if len(values) > 4 else "")


def _setup_facts(run: Run, selection: Labels) -> Iterator[tuple[str | None, str, object]]:
    named = [boot for boot in run.boots if boot.name and selection.get("boot", boot.name) == boot.name]
    for header in [as_measured(run.header, [boot]) for boot in named] or [run.header]:
        for topic, shown in machine_facts(header.machine).items():
            yield None, topic, shown
    yield None, "host", run.header.machine.hostname
    steps = [
        s for s in run.steps if all(s.labels.get(key, value) == value for key, value in selection.items())
    ]
    for suite in dict.fromkeys(step.suite for step in steps):
        yield suite, _RAN, "yes"
    for record in run.header.suites:
        if record.digest:
            yield record.name, "definition", f"sha256 {record.digest[:12]}"
    told = {(step.suite, name) for step in steps for name in step.facts}
    for build in run.header.builds:
        made_for = {"variant": build.variant, **build.point}
        if all(selection.get(key, label) == label for key, label in made_for.items()):
            yield build.suite, "source", build.source.get("kind")
            if (build.suite, "version") not in told:
                yield build.suite, "version", build.source.get("version")
            if build.variant is None and (digest := build.source.get("sha256")):
                yield build.suite, "program", f"sha256 {digest[:12]}"
            yield build.suite, "compiler", build.compiler
            yield build.suite, "flags", build.cflags
            if build.compiler:
                yield build.suite, "linker flags", build.ldflags or "none"
                yield build.suite, "patches", ", ".join(patch["name"] for patch in build.patches) or "none"
            yield from ((build.suite, topic, fact) for topic, fact in _variant_facts(run, build).items())
    idle = {*_IDLE_ANSWERS, *(key for meaning in meanings().values() for key in meaning.chosen_by)}
    for key, value in _answers_at(run, selection).items():
        suite, _, name = key.rpartition(".")
        if key not in idle and name not in ("source", "patches") and (suite, name) not in told:
            shown = ", ".join(map(str, value)) or "none" if isinstance(value, (list, tuple)) else str(value)
            if name in ("argv", "prepare") and value and isinstance(value, (list, tuple)):
                shown = shlex.join(map(str, value))
            is_setting = suite in ("load", "tuning", "machine") or key.startswith(PREFIX)
            yield (None, key, shown) if is_setting else (suite or None, name, shown)
    for step in steps:
        for name, fact in step.facts.items():
            if name not in selection:
                yield step.suite, name, fact


def _answers_at(run: Run, selection: Labels) -> dict[str, object]:
    """An answer that differs between a sweep's points has no one value."""
    answers = run.header.answers
    sweep = swept(answers)
    varying = {FOLLOWERS, *sweep, *answers.get(FOLLOWERS, ())}
    fixed = {key: value for key, value in answers.items() if key not in varying}
    return {
        key: value for key, value in fixed.items() if key.removeprefix(PREFIX) not in sweep.keys() & selection
    }


def _variant_facts(run: Run, build: BuildRecord) -> dict[str, str]:
    """What a variant changes besides the compiler and its flags."""
    if build.variant is None:
        return {}
    declared = (from_json(Variant, record) for record in VARIANTS.stored_in(run.header.answers) or ())
    variant = next((each for each in declared if each.name == build.variant), Variant())
    return {
        "environment": " ".join(f"{name}={value}" for name, value in sorted(variant.env.items())) or "none",
        "preload": variant.preload or _NONE,
        "objects": ", ".join(variant.objects) or _NONE,
    }


def swapped_files(base: Setup, other: Setup, suite: str) -> list[str]:
    """The preloads and objects that only one of two sides has."""
    pairs = ([setup.get((suite, topic)) for setup in (base, other)] for topic in ("preload", "objects"))
    return [files for pair in pairs if pair[0] != pair[1] for files in pair if files and files != _NONE]


def _is_unknown_somewhere(setups: Sequence[Setup], suite: str | None, topic: str) -> bool:
    """A side that lacks the suite has nothing to know of it."""
    having = [setup for setup in setups if suite is None or (suite, _RAN) in setup]
    return len({(suite, topic) in setup for setup in having}) > 1


def differences(setups: Sequence[Setup]) -> list[Difference]:
    found: dict[tuple[str, tuple[str | None, ...]], Difference] = {}
    for suite, topic in dict.fromkeys(key for setup in setups for key in setup):
        values = tuple(setup.get((suite, topic)) for setup in setups)
        half_known = topic in _WEIGHTY and _is_unknown_somewhere(setups, suite, topic)
        if half_known or len(set(values) - {None}) > 1:
            # One compiler for five suites is one difference.
            found[topic, values] = Difference(None if (topic, values) in found else suite, topic, values)
    return list(found.values())


def unknowns(
    sides: Sequence[Side], setups: Sequence[Setup], by: str | None, records: Mapping[str, SuiteRecord]
) -> Unknowns:
    if by and meaning_of(by).role != "origin":  # the sides come from the same machines
        return Unknowns()
    machines, processors = [], []
    for side, setup in zip(sides, setups):
        is_named = (None, "processor") in setup or (None, "board") in setup
        if is_named or not any(run.header.imported for run in side.runs):
            continue
        if any(machine_facts(run.header.machine) for run in side.runs):
            processors.append(side.name)
        else:
            machines.append(side.name)
    # Of an unknown machine it goes without saying that its parts are unknown.
    parts = {topic for side in sides for run in side.runs for topic in machine_facts(run.header.machine)}
    wanted = {"compiler", "flags", *(() if machines else parts)}.difference(_WEIGHTY)
    wanted.update(fact for record in records.values() for fact, _ in record.conventions.rests_on.values())
    keys = dict.fromkeys(key for setup in setups for key in setup if key[1] in wanted)
    topics = (topic for suite, topic in keys if _is_unknown_somewhere(setups, suite, topic))
    return Unknowns(machines, list(dict.fromkeys(topics)), processors)
