"""Signs that something held the CPUs back. Each platform shows it in a different place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from wizard.host.host import CPU_FOLDER, Host
from wizard.model.findings import Finding, FindingKind
from wizard.runner import health_pi

_SLOW_SHARE = 0.02
_LEAST_SLOW_TICKS = 5
_LEAST_HELD_SECONDS = 0.05
_CPU_COOLERS = re.compile("cpufreq|Processor|powerclamp|idle")
_COOL_IT = "cool the board better, or set tuning.cool_to"

_THROTTLED = FindingKind(
    "throttled", "The CPU throttled itself because of heat", _COOL_IT, effect="disturbed"
)
_LOW_VOLTAGE = _THROTTLED.worded(
    "The firmware slowed the CPU because the voltage was too low", "use a stronger supply and cable"
)
_FIRMWARE_HEAT = _THROTTLED.worded("The firmware slowed the CPU because of heat", _COOL_IT)
_COOLER_ACTIVE = _THROTTLED.worded("The kernel slowed the CPU to cool it ({name})", _COOL_IT)
_PAST_TRIP = _THROTTLED.worded("The zone {zone}, where the kernel slows the CPU", _COOL_IT)
_QUOTA = _THROTTLED.worded(
    "A cgroup's CPU quota held the run back for {seconds:.2f} s", "raise it, or use fewer threads"
)
_QUOTA_SHARED = FindingKind(
    "quota-shared",
    "The load and the benchmark share a cgroup's CPU quota, and waiting for it is part of these figures",
    when="The quota held back a step that ran under a load",
    severity="note",
)
_LIMIT_FELL = _THROTTLED.worded("The top clock fell from {before} to {after} MHz", _COOL_IT)
_SLOW_CLOCK = _THROTTLED.worded("The clock ran below {top} MHz for {share:.0%} of the time", _COOL_IT)


class _Policy(NamedTuple):
    cpus: frozenset[int]
    governor: str
    limit_khz: int | None
    ticks_by_khz: Mapping[str, int]


class Throttles(NamedTuple):
    policies: Mapping[str, _Policy]
    events: Mapping[int, int]  # x86's counts of thermal events, by CPU
    coolers: Mapping[str, tuple[int, int]]  # state, and changes of state so far
    past_trip: str | None
    pi_flags: int | None
    pi_low_voltage: bool
    quota_seconds: float


def read_throttles(host: Host) -> Throttles:
    events: dict[int, int] = {}
    for path in host.glob(f"{CPU_FOLDER}/cpu[0-9]*/thermal_throttle/*_throttle_count"):
        cpu = int(path.parts[-3][3:])
        events[cpu] = events.get(cpu, 0) + (host.number(path) or 0)
    coolers = {
        path.name: (host.number(path / "cur_state") or 0, host.number(path / "stats/total_trans") or 0)
        for path in host.glob("sys/class/thermal/cooling_device*")
        if _CPU_COOLERS.search(host.text(path / "type"))
    }
    return Throttles(
        {str(folder): _read_policy(host, folder) for folder in host.cpufreq_policies()},
        events,
        coolers,
        next(_zones_past_trip(host), None),
        health_pi.read_flags(host),
        health_pi.has_voltage_alarm(host),
        _quota_seconds(host),
    )


def _read_policy(host: Host, folder: PurePath) -> _Policy:
    return _Policy(
        frozenset(map(int, re.findall(r"\d+", host.text(folder / "affected_cpus")))),
        host.text(folder / "scaling_governor"),
        host.number(folder / "scaling_max_freq"),
        host.counters(folder / "stats/time_in_state"),
    )


def _zones_past_trip(host: Host) -> Iterator[str]:
    for path in host.glob("sys/class/thermal/thermal_zone*/trip_point_*_type"):
        zone = path.parent
        if host.text(path) == "passive" and re.search(
            "(?i)cpu|soc|core|pkg|cluster", host.text(zone / "type")
        ):
            trip = host.number(zone / path.name.replace("_type", "_temp")) or 0
            now = host.number(zone / "temp") or 0
            # Some boards have a first passive trip that cools nothing and only starts closer polling.
            point = path.name.split("_")[2]
            if 0 < trip <= now and any(
                host.text(bound) == point for bound in host.glob(f"{zone}/cdev*_trip_point")
            ):
                yield f"{host.text(zone / 'type')} reached {now / 1000:.0f} C"


def _quota_seconds(host: Host) -> float:
    """How long this process's cgroup, or one above it, has been held to its CPU quota."""
    groups = (host.counters(f"{folder}/cpu.stat") for folder in host.cgroup_folders("cpu"))
    return sum(
        group.get("throttled_usec", 0) / 1e6 + group.get("throttled_time", 0) / 1e9 for group in groups
    )


def throttling_findings(
    before: Throttles, after: Throttles, cpus: Sequence[int], seconds: float, *, loaded: bool = False
) -> Iterator[Finding]:
    """At most one: the signs have one cause, and come with the most telling first."""
    held = after.quota_seconds - before.quota_seconds
    if sign := next(_signs(before, after, cpus), None):
        yield sign
    elif held > max(_LEAST_HELD_SECONDS, seconds * _SLOW_SHARE):
        yield _QUOTA_SHARED() if loaded else _QUOTA(seconds=held)


def _signs(before: Throttles, after: Throttles, cpus: Sequence[int]) -> Iterator[Finding]:
    pi_flags = health_pi.flags_raised(before.pi_flags, after.pi_flags)
    if pi_flags & health_pi.UNDERVOLTAGE or before.pi_low_voltage or after.pi_low_voltage:
        yield _LOW_VOLTAGE()
    if pi_flags:
        yield _FIRMWARE_HEAT()
    for name, old in before.policies.items():
        new = after.policies.get(name)
        if new and (not cpus or not old.cpus or old.cpus.intersection(cpus)):
            yield from _slow_clock(old, new)
    if any(
        after.events.get(cpu, 0) > count for cpu, count in before.events.items() if not cpus or cpu in cpus
    ):
        yield _THROTTLED()
    for name, (state, changes) in after.coolers.items():
        if state > 0 or before.coolers.get(name, (state, changes)) != (state, changes):
            yield _COOLER_ACTIVE(name=name)
    if after.past_trip:
        yield _PAST_TRIP(zone=after.past_trip)


def _slow_clock(old: _Policy, new: _Policy) -> Iterator[Finding]:
    if not old.limit_khz or not new.limit_khz:
        return
    if new.limit_khz < old.limit_khz:
        yield _LIMIT_FELL(before=old.limit_khz // 1000, after=new.limit_khz // 1000)
    # Other governors lower the clock whenever a CPU is idle, which is no throttling.
    if old.governor == new.governor == "performance":
        spent = {
            int(khz): ticks - old.ticks_by_khz.get(khz, ticks)
            for khz, ticks in new.ticks_by_khz.items()
            if khz.isdecimal()
        }
        top = max((khz for khz in spent if khz <= old.limit_khz), default=0)
        slow = sum(ticks for khz, ticks in spent.items() if khz < top)
        if slow >= max(_LEAST_SLOW_TICKS, sum(spent.values()) * _SLOW_SHARE):
            share = slow / max(slow, sum(spent.values()))
            yield _SLOW_CLOCK(top=top // 1000, share=share)
