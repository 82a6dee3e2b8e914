"""trinity has no score: its verdict is about what became of the kernel."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wizard.api import (
    Fact,
    FindingKind,
    LogMarks,
    Metric,
    Outcome,
    Output,
    Parsed,
    Verdict,
    kernel_fault,
    taint_causes,
)

_RAN = re.compile(r"\bRan (\d+) syscalls\. Successes: (\d+)\s+Failures: (\d+)")
_PROGRESS = re.compile(r"\b(\d+) iterations\. \[F:\d+ S:\d+")
_REASON = re.compile(r"Bailing main loop because (.*?)\.*$", re.MULTILINE)
_SEED = re.compile(r"(?:user passed random seed|Initial random seed): (\d+)")
_VERSION = re.compile(r"\bTrinity v?(\d[\w.-]*)")
_TAINT = re.compile(r"^kernel taint (before|after): (\d+)$", re.MULTILINE)
_OWN_TAINT = re.compile(r"kernel became tainted! \((\d+)/(\d+)\)")
_STATUS = re.compile(r"^trinity's exit status: (\d+)$", re.MULTILINE)
_WANTED_ENDS = ("Completed maximum number", "ctrl-c")

MARKS = LogMarks(
    inside=r"\bRan \d+ syscalls\. |\d iterations\. \[F:\d|Bailing main loop because "
    r"|^\[(?:main|watchdog)\] |^\[child\d+:\d+\] ",
    first=r"^Trinity v?\d\S*\s",
)

_FUZZING_FAILED = FindingKind(
    "fuzzing-failed",
    "trinity: {why}",
    "trinity.seed = {seed} may repeat it",
    severity="failure",
)
_NO_CALLS = _FUZZING_FAILED.worded("trinity: {why}", "try another seed")


def parse(output: Output) -> Iterator[Parsed]:
    text = "".join(f"{line}\n" for line in output.lines)
    for name, pattern in (("seed", _SEED), ("version", _VERSION)):
        if found := pattern.search(text):
            yield Fact(name, found[1])
    ran = _RAN.search(text)
    calls = int(ran[1]) if ran else max(map(int, _PROGRESS.findall(text)), default=0)
    if ran:
        # Calls that returned an error, which trinity calls failures, are normal and are no result.
        yield Metric("calls", calls, "calls", None)
    if not output.key and not calls and not _REASON.search(text):
        return
    verdict, why = _judge(output, text, calls)
    seed = _SEED.search(text)
    seed_text = output.labels.get("seed") or (seed and seed[1])
    yield Verdict("trinity", verdict, f"{why}; seed {seed_text}" if seed_text else why)
    if output.key and verdict not in ("pass", "warn"):
        kind = _NO_CALLS if verdict == "broken" else _FUZZING_FAILED
        yield kind(why=why, seed=str(seed_text))


def _judge(output: Output, text: str, calls: int) -> tuple[Outcome, str]:
    if output.ended == "crash":
        return "crash", "the machine went down while it ran"
    if fault := kernel_fault(output.kernel_messages):
        return "fail", f"the kernel logged: {fault}"
    added = _added_taint(text)
    if bugs := taint_causes(added, bugs_only=True):
        return "fail", f"the kernel was tainted by {' and '.join(bugs)}"
    reason, status = _REASON.search(text), _STATUS.search(text)
    if output.ended == "timeout":
        return "timeout", "it could not be ended, so a call may be stuck in the kernel"
    if reason and reason[1].startswith(_WANTED_ENDS) and calls:
        bound = "until its time was up" if reason[1] == "ctrl-c" else "as asked"
        harmless = f"; taint flag {added:#x} was set, which marks no bug" if added else ""
        return "pass", f"the kernel survived {calls:,} calls, {bound}{harmless}"
    if calls:
        return "warn", f"it ended early, after {calls:,} calls" + (f": {reason[1]}" if reason else "")
    if status and status[1] in ("124", "137"):
        return "broken", "its time was up before it made a call"
    if status and int(status[1]) > 128:
        return "broken", f"it died of signal {int(status[1]) - 128} before it counted a call"
    refusal = re.search(r"No idea what syscall.*|Don't run as root.*", text)
    return "broken", f"it made no calls: {refusal[0] if refusal else 'see its log'}"


def _added_taint(text: str) -> int:
    taint = {when: int(value) for when, value in _TAINT.findall(text)}
    if len(taint) == 2:
        return taint["after"] & ~taint["before"]
    own = _OWN_TAINT.search(text)
    return int(own[1]) & ~int(own[2]) if own else 0
