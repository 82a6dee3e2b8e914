"""Judges a step from counters read before and after it. Nothing is sampled in between."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wizard.host.host import Host
from wizard.model.findings import Finding, FindingKind
from wizard.model.results import Trust
from wizard.runner.health_cpu import LEAST_SECONDS, CpuUse, cpu_findings, read_cpu_use
from wizard.runner.health_kernel import KernelLog, taint_findings
from wizard.runner.health_throttling import Throttles, read_throttles, throttling_findings
from wizard.text import MIB, show_size

_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")

_SHORTAGE_CURE = "use a smaller size or memory load, or close other programs"
_SWAPPED = FindingKind(
    "swapped",
    "{size} went to or from swap during the step",
    _SHORTAGE_CURE,
    "Anything was written to swap or zswap, or 1 MiB was read back",
    effect="disturbed",
)
_OOM_KILL = FindingKind(
    "oom-kill",
    "The kernel killed {victims} for lack of memory",
    _SHORTAGE_CURE,
    effect="disturbed",
)


class Snapshot(NamedTuple):
    log: KernelLog
    taint: int | None
    memory: Mapping[str, int]
    throttles: Throttles
    cpu: CpuUse


class Assessment(NamedTuple):
    trust: Trust
    findings: Sequence[Finding]
    kernel_messages: Sequence[str]


class Health:
    def __init__(self, host: Host) -> None:
        self._host = host

    def before(self) -> Snapshot:
        host = self._host
        return Snapshot(
            KernelLog(host), self._taint(), self._memory(), read_throttles(host), read_cpu_use(host)
        )

    def after(
        self, snapshot: Snapshot, *, measuring: bool, cpus: Sequence[int], loaded: bool = False
    ) -> Assessment:
        """A step that measures nothing can be disturbed only by trouble in the kernel."""
        findings: list[Finding] = []
        known = snapshot.taint is not None
        if measuring:
            cpu = read_cpu_use(self._host)
            seconds = cpu.moment - snapshot.cpu.moment
            findings += cpu_findings(self._host, snapshot.cpu, cpu, cpus)
            findings += throttling_findings(
                snapshot.throttles, read_throttles(self._host), cpus, seconds, loaded=loaded
            )
            findings += _memory_findings(snapshot.memory, self._memory())
            known = bool(any(cpu.user_seconds.values()) and snapshot.memory) and seconds >= LEAST_SECONDS
        messages, logged = snapshot.log.close(measuring=measuring)
        findings += [*logged, *taint_findings(snapshot.taint, self._taint())]
        disturbed = any(finding.severity != "note" for finding in findings)
        return Assessment("disturbed" if disturbed else "clean" if known else "unknown", findings, messages)

    def _taint(self) -> int | None:
        return self._host.number("proc/sys/kernel/tainted")

    def _memory(self) -> Mapping[str, int]:
        return self._host.counters("proc/vmstat")


def _memory_findings(before: Mapping[str, int], after: Mapping[str, int]) -> Iterator[Finding]:
    def growth(*names: str) -> int:
        return sum(after[name] - before[name] for name in names if name in before and name in after)

    written, read = growth("pswpout", "zswpout") * _PAGE_BYTES, growth("pswpin", "zswpin") * _PAGE_BYTES
    # A daemon that wakes up reads back a few pages, which is no sign of a shortage.
    if written > 0 or read >= MIB:
        yield _SWAPPED(size=show_size(written + read))
    if (kills := growth("oom_kill")) > 0:
        victims = "a process" if kills == 1 else f"{kills} processes"
        yield _OOM_KILL(victims=victims)
