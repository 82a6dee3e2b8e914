"""The raw results file, in the form that lmbench's own getsummary reads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wizard.api import Output, Result, Setup, Step

from .calls import Calls, placement
from .groups import GROUPS, SUBSET_GROUPS
from .questions import DETAIL, DISK_DESCRIPTION, DISKS, ENOUGH, FASTMEM, LINE_SIZE, MHZ, REMOTE, SLOWFS
from .sweeps import heading_of


def settings_step(calls: Calls) -> Step:
    """Prints the file's header on the machine that is measured, without its users, mounts or addresses."""
    setup = calls.setup
    settings = {
        "LMBENCH_VER": setup.source.version or "",
        **{f"BENCHMARK_{name.upper()}": SUBSET_GROUPS[name] <= calls.groups for name in ("hardware", "os")},
        "GROUPS": " ".join(group for group in GROUPS if group in calls.groups),
        "DETAIL": setup[DETAIL],
        "ENOUGH": setup[ENOUGH],
        "FASTMEM": setup[FASTMEM] or not calls.full,
        "LINE_SIZE": setup[LINE_SIZE],
        "LOOP_O": 0,
        "MB": calls.mb,
        "MHZ": f"{setup[MHZ]} MHz, {1000 / setup[MHZ]:.4f} nanosec clock" if setup[MHZ] else 0,
        "SLOWFS": setup[SLOWFS],
        "SYNC_MAX": calls.copies,
        "LMBENCH_SCHED": placement(setup).strip(),
        "TIMING_O": 0,
        "DISKS": " ".join(setup[DISKS]),
        "DISK_DESC": setup[DISK_DESCRIPTION],
        "REMOTE": " ".join(setup[REMOTE]),
    }
    header = "".join(f"[{name}: {_show(value)}]\n" for name, value in settings.items())
    command = ["sh", "-c", 'echo "[lmbench3.0 results for $(uname -a)]"; cat settings']
    return replace(
        calls.step("settings", "Settings", [command], 0.05), files={"settings": header}, role="prepare"
    )


def _show(value: object) -> object:
    return ("YES" if value else "NO") if isinstance(value, bool) else value


def exports(setup: Setup, steps: Sequence[tuple[Result, Output]]) -> Iterator[tuple[str, str]]:
    # getsummary would take the last row of an unfinished sweep for the largest.
    finished = [(result.key, output.lines) for result, output in steps if result.status == "ok"]
    if len(finished) < 2 or finished[0][0] != "settings":
        return
    lines: list[str] = []
    for key, printed in finished:
        heading = heading_of(key)
        # getsummary also stops reading a sweep at the first line that is no row.
        notes = [line for line in printed if line.startswith("[ Networking")]
        rows = [line for line in printed if line not in notes]
        lines += [*notes[:1], *([heading] if heading else []), *(rows[-1:] if key == "http" else rows), ""]
    yield "lmbench.0", "\n".join(lines) + "\n"
