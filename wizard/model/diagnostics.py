"""What a step keeps in `Result.diagnostics`, under the keys "counters" and "timeline".

Under "loads" it keeps, for each load that was on, the lists "tool" (name and version) and "commands".
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from wizard.values import field, frozen


@frozen
class Counters:
    """Of one type of core. A step has a list of them."""

    core: str | None = None  # perf's name for the type, where the CPU has several
    counts: Mapping[str, int] = field(default_factory=dict)  # by perf's event; only those that counted
    instructions_per_cycle: float | None = None
    cache_miss_percent: float | None = None
    branch_miss_percent: float | None = None
    counted_percent: float = 100  # of the step's CPU time, for the event that was counted least
    user_only: bool = False  # the kernel's work is left out


@frozen
class Reading:
    """Pressure is the share of the time since the last reading in which some task had to wait."""

    seconds: float  # since the step began
    mhz: float | None = None  # of the fastest of the step's CPUs
    celsius: float | None = None
    cpu_pressure: float | None = None  # these three are in percent
    memory_pressure: float | None = None
    io_pressure: float | None = None


@frozen
class Timeline:
    readings: Sequence[Reading]
    cost_seconds: float  # all the CPU time that the runner used while the step ran
