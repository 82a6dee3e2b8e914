"""Whether the machine runs at the clock that its figures will be quoted for."""

from __future__ import annotations

from wizard.model.findings import Finding, FindingKind
from wizard.model.machine import CORRECTED, Machine
from wizard.probe.clock import measured_cpu

_TOLERANCE = 0.05

_CLOCK_DISAGREES = FindingKind(
    "clock-disagrees",
    "The clock measures {measured:.0f} MHz, not the {stated:.0f} MHz that is {source}",
    "look at the governor, the cooling and the firmware before you quote figures for that clock",
    "They are over 5% apart. An x86 CPU may boost above what it advertises",
)


def clock_findings(machine: Machine) -> list[Finding]:
    is_given = machine.origins.get("max_mhz") == CORRECTED
    measured, stated = machine.measured_mhz, machine.max_mhz
    # The core that was measured need not have the machine's top clock.
    if not is_given and (cluster := machine.cluster_of(measured_cpu(machine))):
        stated = cluster.max_mhz or stated
    if not measured or not stated or abs(measured / stated - 1) <= _TOLERANCE:
        return []
    if measured > stated and not is_given and machine.arch in ("x86_64", "i686"):
        return []
    return [_CLOCK_DISAGREES(measured=measured, stated=stated, source="given" if is_given else "advertised")]
