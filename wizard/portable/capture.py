"""Makes results from a bundle's console output. A step that is not intact is named, never read."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from wizard.catalog import load_suite, problem_with, suite_record
from wizard.common.run import LABEL
from wizard.model.codec import from_json
from wizard.model.errors import BadInput
from wizard.model.findings import TRUNCATED, Finding, FindingKind
from wizard.model.formats import CAPTURE_FORMAT
from wizard.model.kernel import is_trouble, kernel_fault, kernel_finding
from wizard.model.machine import Machine
from wizard.model.results import Output, Result, StepStatus
from wizard.model.run import BuildRecord
from wizard.model.verdicts import some_names
from wizard.onboard.shell import exit_status
from wizard.portable.console import ConsoleReader, Execution
from wizard.portable.frames import Description, described_findings, described_step, unpack_header
from wizard.runner.judging import judge
from wizard.runner.variant_effects import with_variant_findings
from wizard.text import printable
from wizard.values import frozen, replace

_CURE = "import the board's own copy, results/capture.txt, alone or with this file"

_DAMAGED_HEADER = FindingKind(
    "damaged-header",
    "The capture lacks the bundle's header, so the board and answers are unknown",
    _CURE,
)
_CHANGED_SUITE = FindingKind(
    "changed-suite",
    "The suite {suite} here is not the one that the bundle was made from, and it has read the output",
    "put it back as it was, and import again",
)
_STOPPED = FindingKind("stopped", "run.sh was stopped, so only its finished steps have results")
_DAMAGED_STEP = FindingKind(
    "damaged-step",
    "Line noise damaged the output of {steps}, so it was not read",
    _CURE,
    severity="failure",
)
_MISSING_STEP = FindingKind(
    "missing-step",
    "The capture lacks the output of {steps}",
    _CURE,
    severity="failure",
)
_CUT_CAPTURE = replace(TRUNCATED, text="The capture ends during {steps}", cure=_CURE, severity="failure")


@frozen
class Capture:
    """What one bundle gave on one system. Further runs of it there count as further repeats."""

    label: str
    machine: Machine
    answers: Mapping[str, Any]
    builds: Sequence[BuildRecord]
    findings: Sequence[Finding]
    results: Sequence[Result]
    texts: Mapping[str, str]  # by result id


class CaptureReader(ConsoleReader):
    """Feed it every line of every file: an intact frame in one replaces its damaged twin in another."""

    def finish(self) -> list[Capture]:
        alike: dict[str, list[Execution]] = {}
        for name, execution in self.executions.items():
            # A run whose name is all that there is of it is line noise in another run's name.
            if execution.frames or len(execution.started) + len(execution.damaged) > 1:
                alike.setdefault(execution.frames.get(0, name), []).append(execution)
        try:
            return [_capture(executions) for executions in alike.values()]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, zlib.error) as error:
            raise BadInput(f"this version of benchwiz cannot read the bundle's frames ({error!r})") from None


def _capture(executions: Sequence[Execution]) -> Capture:
    packed, *facts = executions[0].frames.get(0, "").split("\n")
    header = unpack_header(packed) if packed else {}
    if header.get("format", CAPTURE_FORMAT) > CAPTURE_FORMAT:
        raise BadInput(f"the bundle has format {header['format']}, which needs a newer benchwiz")
    findings = [from_json(Finding, finding) for finding in header.get("findings", ())]
    if not header:
        findings.append(_DAMAGED_HEADER())
    changed = (
        name for name, digest in header.get("digests", {}).items() if suite_record(name).digest != digest
    )
    findings += (_CHANGED_SUITE(suite=name) for name in changed if not problem_with(name))
    results, texts, repeats = [], {}, 0
    losses: dict[FindingKind, list[str]] = {}
    for number, execution in enumerate(executions, 1):
        read = list(_results(execution, header.get("steps", ()), losses))
        for step in header.get("skipped", ()):
            read.append((replace(described_step(step)[1], status="skipped", reason=step["reason"]), ""))
        for result, text in read:
            name = result.id.replace("/", f".run{number}/", 1) if number > 1 else result.id
            results.append(_renamed(result, name, result.repeat + repeats))
            texts[name] = text
        repeats += max((result.repeat for result, _ in read), default=0)
    findings += (kind(steps=some_names(steps)) for kind, steps in losses.items())
    if any(execution.ending == "stopped" for execution in executions):
        findings.append(_STOPPED())
    answers = header.get("answers") or {
        "suites": list(dict.fromkeys(r.suite for r in results if r.suite != "bundle"))
    }
    machine = _with_board_facts(from_json(Machine, header.get("machine", {})), facts)
    builds = [from_json(BuildRecord, build) for build in header.get("builds", ())]
    return Capture(LABEL.stored_in(answers) or "", machine, answers, builds, findings, results, texts)


def _renamed(result: Result, name: str, repeat: int) -> Result:
    verdicts = [replace(verdict, step=name) for verdict in result.verdicts]
    findings = [replace(finding, step=name) for finding in result.findings]
    return replace(result, id=name, repeat=repeat, verdicts=verdicts, findings=findings)


def _with_board_facts(machine: Machine, facts: Sequence[str]) -> Machine:
    """What the board said while it ran is newer than the facts that the bundle was made from."""
    if len(facts) < 5:
        return machine
    arch, kernel, hostname, cpus, memory = map(printable, facts[:5])
    told: dict[str, Any] = {
        "arch": arch,
        "kernel": kernel,
        "hostname": hostname,
        "logical_cpus": max(int(cpus), 0),
        "memory_bytes": max(int(memory), 0),
    }
    told = {name: value for name, value in told.items() if value}
    return replace(machine, **told, origins={**machine.origins, **dict.fromkeys(told, "run.sh on the board")})


def _results(
    execution: Execution, planned: Sequence[Description], losses: dict[FindingKind, list[str]]
) -> Iterator[tuple[Result, str]]:
    """Adds the steps whose output is lost to `losses`, by how."""

    def lost(result: Result, kind: FindingKind, reason: str) -> Result:
        losses.setdefault(kind, []).append(f"{result.suite} {result.key}")
        return replace(result, reason=reason)

    seen = {*execution.started, *execution.damaged, *execution.frames}
    total = len(planned) or execution.total or max(execution.frames, default=0)
    last = max((number for number in seen if number <= total), default=0)
    for number in range(1, total + 1):
        description = planned[number - 1] if planned else {}
        messages = list(dict.fromkeys(map(printable, execution.kernel_messages.get(number, ()))))
        if number in execution.frames:
            yield _read_step(execution.frames[number], description.get("title"), messages)
            continue
        result = described_step(description or {"id": f"bundle/step-{number}", "cell": {}})[1]
        result = replace(result, status="failed", kernel_messages=messages)
        if number in execution.damaged:
            result = lost(result, _DAMAGED_STEP, "its output was damaged in the capture")
        elif execution.ending == "stopped" and number >= last:
            result = replace(result, status="interrupted", reason="the run was stopped")
        elif execution.ending or number < last:
            result = lost(result, _MISSING_STEP, "its output is missing from the capture")
        elif number == last and (fault := kernel_fault(messages)):
            result = replace(result, crashed=True, reason=f"the board went down under it: {fault}")
        elif number == last + (last in execution.frames or last in execution.damaged):
            result = lost(result, _CUT_CAPTURE, "the capture ends during it")
        else:
            result = replace(result, status="interrupted", reason="the capture ends before it")
        yield result, ""


def _read_step(frame: str, title: str | None, messages: Sequence[str]) -> tuple[Result, str]:
    head, ending, raw = frame.split("\n", 2)
    description = json.loads(head)
    step, result = described_step(description)
    how, code, seconds, *words = ending.split(" ")
    problem = " ".join(words)
    status: int | None = exit_status(int(code))
    word, _, reason = printable(problem).partition(" ")
    verdict: StepStatus = "skipped" if word == "skipped" else "failed" if word else "ok"
    if how == "timeout":
        verdict, reason = "timeout", "it ran out of time; if it is only slow, set BENCHWIZ_TIMEOUT_SCALE"
    elif how == "stopped":
        verdict, reason = "interrupted", "the run was stopped"
    status = status if verdict == "ok" else None
    result = replace(
        result,
        status=verdict,
        reason=reason or None,
        title=title or result.title,
        seconds=float(seconds),
        exit_status=status,
        kernel_messages=messages,
    )
    text = printable(re.sub("\r+\n?", "\n", raw))
    output = Output(text, step.key, step.labels, status, "timeout" if how == "timeout" else "exit", messages)
    if absent := problem_with(result.suite):
        result = replace(result, status="failed", reason=f"its output cannot be read here: {absent}")
    result = judge(result, step, output, None if problem or absent else load_suite(result.suite).parse)
    if result.metrics:
        result = with_variant_findings(result, described_findings(description))
    if troubles := [text for text in messages if is_trouble(text, measuring=result.role == "measure")]:
        finding = replace(kernel_finding(troubles), suite=result.suite)
        result = replace(result, findings=[*result.findings, finding], trust="disturbed")
    return result, text
