"""Which programs a run measures, so that a resume can tell whether they are still the same."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from wizard.model.findings import NOT_COMPARABLE, Finding
from wizard.model.run import BuildRecord
from wizard.model.step import Step
from wizard.plan.plan import Plan
from wizard.sources.cache import file_digest
from wizard.text import KIB, MIB
from wizard.values import replace

_INTERPRETER = r"(?:[akz]|ba|da)?sh|(?:python|pypy|perl|ruby|lua|php|tclsh)[\d.]*|luajit|node|Rscript"
_LONGEST_SCRIPT = 4 * MIB

_CHANGED_BUILD = NOT_COMPARABLE.worded(
    "The {aspects} of {suite} changed before this run was resumed, so its figures come from two programs",
    "later ones are kept apart, so run it anew",
)


class _Word(NamedTuple):
    text: str
    folder: Path | None
    is_script: bool = False  # it is what an interpreter is given to run


def build_records(plan: Plan) -> list[BuildRecord]:
    """Each with the hashes of what its steps run or preload besides the build, such as a user's command."""
    named: dict[tuple[str, str | None], dict[_Word, None]] = {}
    for planned in plan.rounds:
        setup = planned.cell.setup
        for step, result in zip(planned.steps, planned.pending):
            if result.role == "measure" and not setup.host.is_on_a_cable:  # its paths are not of this machine
                words = named.setdefault(
                    (setup.suite, setup.variant.name if setup.source.is_built else None), {}
                )
                words.update(dict.fromkeys(_words(step)))
    records = []
    for record in (build.record for build in plan.builds):
        files = dict.fromkeys(_programs(named.get((record.suite, record.variant), ())))
        outside = (file for file in files if not (record.folder and file.is_relative_to(record.folder)))
        hashes = [{"location": str(file), "sha256": file_digest(file)} for file in outside]
        records.append(replace(record, source={**record.source, "programs": hashes}))
    return records


def _words(step: Step) -> Iterator[_Word]:
    """Any argument may be the real program, behind a timer or taskset."""
    for argv in (step.argv, *step.then, *(server.argv for server in step.servers)):
        awaits_script = False
        for word in map(str, argv):
            yield _Word(word, step.cwd, awaits_script)
            if not word.startswith("-"):
                awaits_script = bool(re.fullmatch(_INTERPRETER, os.path.basename(word)))
    for word in (step.env.get("LD_PRELOAD") or "").replace(":", " ").split():
        yield _Word(word, step.cwd)


def _programs(words: Iterable[_Word]) -> Iterator[Path]:
    for word in words:
        # With no folder of its own a step runs in a scratch folder, which is empty by now.
        beside = os.path.join(word.folder or os.devnull, word.text)
        on_path = None if "/" in word.text else shutil.which(word.text)
        yield from (Path(path) for path in (beside, on_path) if path and _is_program(path, word.is_script))


def _is_program(path: str, is_script: bool) -> bool:
    """A data file may be huge, or be what the step writes."""
    # Files of /proc have no size, and reading one can block.
    if not os.path.isfile(path) or not os.path.getsize(path):
        return False
    try:
        with open(path, "rb") as stream:
            start = stream.read(KIB)
    except OSError:  # a program may be executable and not readable
        return False
    if start.startswith((b"\x7fELF", b"#!")):
        return True
    is_short_text = b"\0" not in start and os.path.getsize(path) <= _LONGEST_SCRIPT
    return is_short_text and (is_script or os.access(path, os.X_OK))


def changed_builds(
    before: Iterable[BuildRecord], now: Iterable[BuildRecord]
) -> tuple[dict[str, str], list[Finding]]:
    """For each suite that has another program than it began with, a digest of the new one; and findings."""
    changes: dict[str, list[object]] = {}
    findings = []
    for old, new in zip(before, now):
        if aspects := changed_aspects(old, new):
            changes.setdefault(old.suite, []).append(aspects)
            findings.append(_CHANGED_BUILD(aspects=" and ".join(aspects), suite=old.suite))
    digests = {
        suite: hashlib.sha256(json.dumps(each).encode()).hexdigest() for suite, each in changes.items()
    }
    return digests, findings


def changed_aspects(old: BuildRecord, new: BuildRecord) -> dict[str, object]:
    """Each with what it is now."""
    pairs: dict[str, tuple[object, object]] = {
        "source": (old.source.get("sha256"), new.source.get("sha256")),
        "patches": ([p["sha256"] for p in old.patches], [p["sha256"] for p in new.patches]),
        f"compiler (now {new.compiler})": (old.compiler, new.compiler),
    }
    if all(then == now for then, now in pairs.values()):
        # A build's folder is named by all that goes into it, linked objects too.
        pairs["build"] = (Path(old.folder or "").name, Path(new.folder or "").name)
        hashes = {each["location"]: each["sha256"] for each in old.source.get("programs", ())}
        for each in new.source.get("programs", ()):
            then = hashes.get(each["location"], each["sha256"])
            pairs[f"program {each['location']}"] = (then, each["sha256"])
    return {aspect: now for aspect, (then, now) in pairs.items() if then != now}
