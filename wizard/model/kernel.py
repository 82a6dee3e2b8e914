"""What counts as trouble in the kernel: for live steps, imported logs, bundles and tests alike."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from wizard.model.findings import Finding, FindingKind

_BUG = (
    r"\b(?:BUG: |kernel BUG at|WARNING: (?:CPU|at |possible|suspicious|inconsistent|\S+:\d+ at )|Oops\b"
    r"|Kernel panic|Unable to handle kernel|UBSAN: |detected (?:expedited )?stalls?\b|blocked for more than)"
    r"|general protection fault(?::|,)"
)
_DISTRESS = r"WARNING: |Out of memory|oom-kill|I/O error|[Cc]ritical temperature|Hardware Error"
# Tests provoke faults in their own processes on purpose, and do not mind a slow clock.
_SPOILS_A_MEASUREMENT = r"segfault|unhandled signal|unhandled .{0,60}fault|traps: |throttl"
_HARMLESS = r"\bIN=\S* OUT=|^\W*cut here\W*$"  # a firewall's lines, and the rule above a warning
_WARNING_LEVEL = 4
_BUG_TAINTS = {4: "a machine check", 5: "a bad page", 7: "an oops", 9: "a warning", 14: "a soft lockup"}
_MODULE_TAINTS = {0: "a proprietary module", 12: "an out-of-tree module", 13: "an unsigned module"}

_KERNEL_MESSAGE = FindingKind(
    "kernel-message",
    'The kernel logged "{message}"',
    "look into that before using this result",
    "A warning or worse, or during a measurement a crashed process or throttling. Firewall lines and the "
    "diaries of programs such as systemd do not count",
    effect="disturbed",
)
_KERNEL_MESSAGES = _KERNEL_MESSAGE.worded(
    'The kernel logged "{message}" and {more} more', _KERNEL_MESSAGE.cure
)


def kernel_fault(messages: Iterable[str]) -> str | None:
    """The first message that shows a kernel bug. Tests provoke OOM kills and segfaults on purpose."""
    return next((message.strip() for message in messages if re.search(_BUG, message)), None)


def is_trouble(message: str, *, measuring: bool, level: int | None = None) -> bool:
    """A console does not show a message's `level`, so there its words alone decide."""
    if re.search(_HARMLESS, message):
        return False
    if level is not None and level <= _WARNING_LEVEL:
        return True
    if measuring and re.search(_SPOILS_A_MEASUREMENT, message):
        return True
    return bool(re.search(_BUG, message) or re.search(_DISTRESS, message))


def kernel_finding(troubles: Sequence[str]) -> Finding:
    if len(troubles) > 1:
        return _KERNEL_MESSAGES(message=troubles[0][:160], more=len(troubles) - 1)
    return _KERNEL_MESSAGE(message=troubles[0][:160])


def taint_causes(flags: int, *, bugs_only: bool = False) -> list[str]:
    bits = [bit for bit in range(flags.bit_length()) if flags >> bit & 1]
    if bugs_only:
        return [_BUG_TAINTS[bit] for bit in bits if bit in _BUG_TAINTS]
    return [_BUG_TAINTS.get(bit) or _MODULE_TAINTS.get(bit, f"flag {bit}") for bit in bits]
