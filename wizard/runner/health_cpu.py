"""Who used the CPUs between two moments: we, other programs, or the hypervisor."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wizard.host.host import Host
from wizard.host.tables import TICK, Process, descendants
from wizard.model.findings import Finding, FindingKind
from wizard.text import printable
from wizard.values import replace

# The counters move in hundredths of a second, so less than this could be rounding.
LEAST_SECONDS = 0.1
_BUSY_SHARE = 0.05  # of one CPU
_BUSY_SHARE_EACH = 0.01  # of every measured CPU, where that is more
_ELSEWHERE_WEIGHT = 0.1  # of work confined to other CPUs, which shares only caches and memory
_UNSEEN_SHARE = 0.2  # system-wide counters are sampled at each tick, and so are rougher
_STEAL_SHARE = 0.05
_VIEWER_START_SECONDS = 5
_VIEWER_SHARE = 0.1

_BUSY_MACHINE = FindingKind(
    "busy-machine",
    "During the measurement {work}",
    "stop them or set tuning.wait_idle, and run it again",
    "Other programs used at least 0.1 s, 5% of one CPU, and 1% of all measured CPUs. The largest are named",
    effect="disturbed",
)
_OWN_WORK = FindingKind(
    "own-work",
    "During the measurement benchwiz's own screen or commands used {share:.0%} of a measured CPU",
    "press z to keep the screen still, or use --detach",
    "They used at least 0.1 s and 5% of the step. Where the step had several CPUs it is a note",
    effect="disturbed",
)
_OWN_WORK_NEARBY = replace(_OWN_WORK, severity="note", effect="none")
_STEAL_TIME = FindingKind(
    "steal-time",
    "The hypervisor held a measured CPU back for {share:.0%} of the time",
    "use a quieter host or dedicated CPUs",
    "At least 0.1 s and 5% of the step",
    effect="disturbed",
)


class CpuUse(NamedTuple):
    moment: float
    processes: Mapping[int, Process]
    user_seconds: Mapping[int, float]  # by CPU
    stolen_seconds: Mapping[int, float]


def read_cpu_use(host: Host) -> CpuUse:
    rows = [line.split() for line in host.text("proc/stat").splitlines()]
    cpus = {int(row[0][3:]): row for row in rows if len(row) > 8 and row[0][3:].isdecimal()}
    return CpuUse(
        host.now(),
        host.processes(),
        {cpu: (int(row[1]) + int(row[2])) * TICK for cpu, row in cpus.items()},
        {cpu: int(row[8]) * TICK for cpu, row in cpus.items()},
    )


def other_work(host: Host, before: CpuUse, after: CpuUse, cpus: Sequence[int]) -> str | None:
    """A clause on what other programs used, if that was enough to matter."""
    wall = after.moment - before.moment
    used: Counter[str] = Counter()
    weighted = 0.0
    for name, seconds, weight in _other_uses(host, before, after, cpus):
        used[name] += seconds  # type: ignore[assignment]
        weighted += seconds * weight
    if weighted < max(LEAST_SECONDS, wall * _BUSY_SHARE, wall * _BUSY_SHARE_EACH * len(cpus)):
        return None
    total = sum(used.values())
    names = ", ".join(printable(name) for name, seconds in used.most_common(3) if seconds >= total / 10)
    share = total / wall
    if names:
        return f"other programs ({names}) used {share:.0%} of a CPU"
    return f"other programs used {share:.0%} of a CPU"


def _other_uses(
    host: Host, before: CpuUse, after: CpuUse, cpus: Sequence[int]
) -> Iterator[tuple[str, float, float]]:
    """Each user's name, its seconds, and how much they count."""
    wall = after.moment - before.moment
    ours = _ours(host, after)
    # A child's whole life is added to its parent when it ends, also the part from before the step.
    counted_before = _seconds_of_the_departed(before, after)
    seen = 0.0
    for pid, now in after.processes.items():
        earlier = _earlier(before, pid, now)
        own = now.seconds - earlier.seconds
        reaped = max(0, now.reaped_seconds - earlier.reaped_seconds - counted_before.get(pid, 0))
        seen += own + reaped
        # Kernel threads mostly do the step's own I/O and networking.
        if own + reaped <= 0 or pid in ours or now.in_kernel:
            continue
        if _is_viewer(host, pid):  # up to here it is a finding of its own
            own = max(0, own - _VIEWER_START_SECONDS - wall * _VIEWER_SHARE)
        weight = _ELSEWHERE_WEIGHT if _is_confined_elsewhere(host, pid, cpus) else 1
        yield now.name, own, weight
        yield f"short-lived commands of {now.name} with pid {pid}", reaped, weight
    # In a container, or with hidepid, other people's processes and the kernel's are out of sight.
    if not any(process.in_kernel for process in after.processes.values()):
        unseen = sum(_growth(before.user_seconds, after.user_seconds, cpus)) - seen
        if unseen > max(2 * LEAST_SECONDS, wall * _UNSEEN_SHARE):
            yield "not visible from here", unseen, 1


def _viewers_seconds(host: Host, before: CpuUse, after: CpuUse, cpus: Sequence[int]) -> float:
    """What benchwiz's commands used, of those that may run on the measured CPUs and are not the step's."""
    grown = {pid: now.seconds - _earlier(before, pid, now).seconds for pid, now in after.processes.items()}
    ours = _ours(host, after)
    return sum(
        seconds
        for pid, seconds in grown.items()
        if seconds > 0
        and pid not in ours
        and _is_viewer(host, pid)
        and not _is_confined_elsewhere(host, pid, cpus)
    )


def _ours(host: Host, use: CpuUse) -> set[int]:
    return {pid for root in host.our_pids() for pid in (root, *descendants(root, use.processes))}


def _earlier(before: CpuUse, pid: int, now: Process) -> Process:
    earlier = before.processes.get(pid)
    if earlier is None or earlier.started != now.started:
        return replace(now, seconds=0, reaped_seconds=0)
    return earlier


def _seconds_of_the_departed(before: CpuUse, after: CpuUse) -> dict[int, float]:
    """What ended processes had used by the start, by their nearest ancestor that still lives."""
    departed = {
        pid: process
        for pid, process in before.processes.items()
        if pid not in after.processes or after.processes[pid].started != process.started
    }
    totals: dict[int, float] = {}
    for process in departed.values():
        heirs = [process.parent]
        while heirs[-1] in departed and len(heirs) <= len(departed):
            heirs.append(departed[heirs[-1]].parent)
        # One that outlived its parent went to init instead.
        for heir in {heirs[-1], 1} if len(heirs) > 1 else heirs:
            totals[heir] = totals.get(heir, 0) + process.seconds + process.reaped_seconds
    return totals


def _is_viewer(host: Host, pid: int) -> bool:
    words = host.text(f"proc/{pid}/cmdline").split("\0")[:4]
    return ("-m", "wizard") in zip(words, words[1:]) or any(
        os.path.basename(word) in ("benchwiz", "benchwiz.pyz") for word in words[:3]
    )


def _is_confined_elsewhere(host: Host, pid: int, cpus: Sequence[int]) -> bool:
    mask = host.text(f"proc/{pid}/status").partition("Cpus_allowed:")[2].split()[:1]
    return bool(mask and cpus) and not any(int(mask[0].replace(",", ""), 16) >> cpu & 1 for cpu in cpus)


def _growth(before: Mapping[int, float], after: Mapping[int, float], cpus: Sequence[int]) -> list[float]:
    return [after[cpu] - before[cpu] for cpu in cpus or after if cpu in before and cpu in after]


def cpu_findings(host: Host, before: CpuUse, after: CpuUse, cpus: Sequence[int]) -> Iterator[Finding]:
    if work := other_work(host, before, after, cpus):
        yield _BUSY_MACHINE(work=work)
    wall = after.moment - before.moment
    if not work and wall >= LEAST_SECONDS:
        own = _viewers_seconds(host, before, after, cpus)
        if own >= max(LEAST_SECONDS, wall * _BUSY_SHARE):
            kind = _OWN_WORK if len(cpus) == 1 else _OWN_WORK_NEARBY
            yield kind(share=own / wall)
    stolen = max(_growth(before.stolen_seconds, after.stolen_seconds, cpus), default=0)
    if stolen >= max(LEAST_SECONDS, wall * _STEAL_SHARE):
        yield _STEAL_TIME(share=min(1, stolen / wall))
