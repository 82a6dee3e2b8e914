"""Whether a load that lived through a step also worked, from counters read before and after it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from wizard.host.host import Host
from wizard.host.tables import TICK, descendants
from wizard.model.findings import Finding, FindingKind
from wizard.runner.site import Child
from wizard.text import KIB

_LEAST_SECONDS = 0.5  # a worker may wait a good part of a shorter step for its turn
_LEAST_SHARE = 0.1
_MOST_IDLE_SHARE = 0.3
# Under what a fair scheduler gives among thirty busy tasks, and over what nice 19 gets beside one.
_LEAST_QUEUE_SHARE = 0.03
_LONG_WAIT_SECONDS = 0.03  # a load that naps also waits longer than it runs, but only a moment each time
_LEAST_QUIET_SECONDS = 2  # at the lowest rate, iperf3 sends one block a second
_LEAST_BYTES = 16 * KIB  # more than a generator's own messages

_SUSPENDED = FindingKind(
    "load-stalled",
    "The {load} load was suspended during the step, so the result is not one under it",
    "find what stopped it, and run it again",
    effect="excluded",
)
_STARVED = _SUSPENDED.worded(
    "The {load} load got only {share:.0%} of the CPU time that it wants, so the result is not one under it",
    'give it CPUs of its own with pin and load.where = "others", or raise load.cpu_workers',
    "The CPU or memory load got under 10% in a step of half a second or more",
)
_LEFT_IDLE = _SUSPENDED.worded(
    "The {load} load left its CPUs idle for {share:.0%} of the step, so the result is not one under it",
    "look for a CPU limit, or for what stopped its workers",
    "A load that should fill its CPUs left them idle for 30% of a step of half a second or more",
)
_KEPT_WAITING = _STARVED.worded(
    _STARVED.text,
    'give it CPUs of its own with pin and load.where = "others", and look for a priority or limit on it',
    "The I/O or network load waited for a CPU for half of a step of half a second or more, and got under 3%",
)
_NO_TRAFFIC = _SUSPENDED.worded(
    "The {load} load moved no data during the step, so the result is not one under it",
    "look for what holds up its workers or its peer",
    "The I/O or network load neither read, wrote nor waited for a disk in a step of two seconds or more",
)


class Turns(NamedTuple):
    """The scheduler's account of a thread."""

    ran_seconds: float
    waited_seconds: float
    number: int

    def since(self, earlier: Turns) -> Turns:
        return Turns(
            self.ran_seconds - earlier.ran_seconds,
            self.waited_seconds - earlier.waited_seconds,
            self.number - earlier.number,
        )


class Effort(NamedTuple):
    moment: float
    cpu_seconds: float
    idle_seconds: float  # of its CPUs, on average
    suspended: bool  # now, or at some time since the last reading
    turns: Mapping[str, Turns] = {}  # by thread; empty where the kernel keeps no such account
    moved_bytes: int | None = None  # read and written; None likewise
    blocked: bool = False  # a worker waits for a disk


def read_effort(host: Host, generators: Sequence[Child], cpus: Sequence[int]) -> Effort:
    processes = host.processes()
    pids = [pid for child in generators for pid in (child.pid, *descendants(child.pid, processes))]
    family = [processes[pid] for pid in pids if pid in processes]
    interrupted = [child for child in generators if child.was_suspended()]
    return Effort(
        host.now(),
        sum(process.seconds + process.reaped_seconds for process in family),
        _idle_seconds(host, cpus),
        bool(interrupted) or any(process.suspended for process in family),
        _turns(host, pids),
        _moved_bytes(host, pids),
        any(process.blocked for process in family),
    )


def _turns(host: Host, pids: Iterable[int]) -> dict[str, Turns]:
    turns = {}
    for pid in pids:
        for thread in host.names(f"proc/{pid}/task"):
            counts = [int(word) for word in host.text(f"proc/{pid}/task/{thread}/schedstat").split()]
            if len(counts) == 3:
                turns[thread] = Turns(counts[0] / 1e9, counts[1] / 1e9, counts[2])
    return turns


def _moved_bytes(host: Host, pids: Iterable[int]) -> int | None:
    accounts = [host.counters(f"proc/{pid}/io") for pid in pids]
    if not accounts or not all(accounts):
        return None
    return sum(account["rchar:"] + account["wchar:"] for account in accounts)


def _idle_seconds(host: Host, cpus: Sequence[int]) -> float:
    names = {f"cpu{cpu}" for cpu in cpus}
    rows = (line.split() for line in host.text("proc/stat").splitlines())
    return sum(int(row[4]) for row in rows if len(row) > 4 and row[0] in names) * TICK / len(cpus)


def lapse(
    load: str, before: Effort, after: Effort, wanted_cpus: float, cpus: int, byte_rate: float | None = None
) -> Finding | None:
    """`byte_rate` is the limit that the user set on its traffic, if any."""
    if before.suspended or after.suspended:
        return _SUSPENDED(load=load)
    wall = after.moment - before.moment
    if wall < _LEAST_SECONDS:
        return None
    if not wanted_cpus:
        return _lapse_in_traffic(load, before, after, byte_rate)
    share = max(0, after.cpu_seconds - before.cpu_seconds) / (wall * wanted_cpus)
    if share < _LEAST_SHARE:
        return _STARVED(load=load, share=share)
    idle = (after.idle_seconds - before.idle_seconds) / wall
    # A container may number its CPUs otherwise than /proc/stat does, so the load's own share must agree.
    if wanted_cpus >= cpus and min(idle, 1 - share) > _MOST_IDLE_SHARE:
        return _LEFT_IDLE(load=load, share=min(idle, 1 - share))
    return None


def _lapse_in_traffic(load: str, before: Effort, after: Effort, byte_rate: float | None) -> Finding | None:
    """For a load that mostly waits, little CPU time shows nothing."""
    if before.moved_bytes is None or after.moved_bytes is None:
        return _lapse_in_queue(load, before, after)
    wall, moved = after.moment - before.moment, after.moved_bytes - before.moved_bytes
    if byte_rate and moved >= byte_rate * wall / 2:
        return None
    # One sync of an SD card can outlast a step, and freeing a large file is work too.
    is_busy = before.blocked or after.blocked or after.cpu_seconds - before.cpu_seconds > _LEAST_SHARE * wall
    if moved < _LEAST_BYTES and wall >= _LEAST_QUIET_SECONDS and not is_busy:
        return _NO_TRAFFIC(load=load)
    return _lapse_in_queue(load, before, after)


def _lapse_in_queue(load: str, before: Effort, after: Effort) -> Finding | None:
    """Judged by its busiest thread, since a helper that only syncs hardly runs on any machine."""
    threads = before.turns.keys() & after.turns.keys()
    busiest = max((after.turns[thread].since(before.turns[thread]) for thread in threads), default=None)
    if busiest is None or busiest.waited_seconds < (after.moment - before.moment) / 2:
        return None
    share = busiest.ran_seconds / (busiest.ran_seconds + busiest.waited_seconds)
    if share < _LEAST_QUEUE_SHARE and busiest.waited_seconds > _LONG_WAIT_SECONDS * busiest.number:
        return _KEPT_WAITING(load=load, share=share)
    return None
