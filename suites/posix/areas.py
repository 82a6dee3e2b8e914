"""The suite's folders, grouped by subject."""

from __future__ import annotations

from typing import NamedTuple

INTERFACES = "conformance/interfaces/"
_DATES = "time asctime ctime difftime gmtime localtime mktime strftime"


class Area(NamedTuple):
    summary: str
    folders: list[str]  # wildcards
    tests: int  # in version 1.5.2
    seconds: float  # a guess; it is sleep, and wrong tests that hang, so any machine takes as long


def _interfaces(names: str) -> list[str]:
    return [INTERFACES + name for name in names.split()]


AREAS = {
    "aio": Area("asynchronous I/O", _interfaces("aio_* lio_listio"), 100, 30),
    "clocks": Area("clocks, sleeps and dates", _interfaces(f"clock* nanosleep {_DATES}"), 100, 150),
    "definitions": Area("what the headers must declare", ["conformance/definitions"], 260, 5),
    "memory": Area("mmap, mlock and shared memory", _interfaces("m*lock* m*map shm_*"), 130, 20),
    "mqueues": Area("message queues", _interfaces("mq_*"), 150, 80),
    "processes": Area(
        "fork and wait", [*_interfaces("fork fsync getpid"), "conformance/behavior/WIF*"], 25, 270
    ),
    "scheduling": Area("scheduling policies", _interfaces("sched_*"), 105, 10),
    "semaphores": Area("semaphores", _interfaces("sem_*"), 75, 30),
    "signals": Area("signals", _interfaces("sig* kill* raise"), 690, 900),
    "threads": Area("threads, mutexes and conditions", _interfaces("pthread_*"), 450, 900),
    "timers": Area("interval timers", [*_interfaces("timer_*"), "conformance/behavior/timers"], 70, 500),
    "functional": Area(
        "longer scenarios that use several interfaces",
        [
            f"functional/{name}"
            for name in ("mqueues", "semaphores", "timers", "threads/condvar", "threads/schedule")
        ],
        15,
        120,
    ),
}
