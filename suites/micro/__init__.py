"""micro: the cost of an operating system's basic operations."""

from pathlib import Path

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .steps import QUESTIONS, build, measure

_NOTES = """\
Each part is one file of C99 and POSIX with one shared header, so it can be built for a teaching kernel or an
RTOS: `cc -std=c99 -O2 getpid.c`. It runs without arguments, and `benchwiz import` reads its bare output.
A part is skipped if one of its calls does not link, or answers `ENOSYS`. All run on one CPU.

| Part | Results | One operation |
|---|---|---|
| `file` | `file_open` | `open` and `close` |
| | `file_read`, `file_write` | `lseek` and one block, through the file cache |
| `alloc` | `alloc_all_free` | `malloc` and `free`, where all blocks are held before any is freed |
| | `alloc_free` | `malloc`, then `free` at once |
| `thread` | `thread_create` | `pthread_create` and `pthread_join` |
| `switch` | `yield_threads` | one `sched_yield` among 50 threads that start behind a barrier |
| `yield` | `yield` | `sched_yield` with no other thread |
| `getpid` | `getpid` | `getpid`; glibc before 2.25 answers it from a cache |
| `sleep` | `sleep_late`, `sleep_late_max` | median and worst overshoot of 0.1, 1 and 10 ms |
| `fault` | `illegal_access`, `stack_overflow` | verdicts: the child is stopped and the parent lives |

Each operation is timed at several counts, and its cost is the slope of a Theil-Sen line through the best
time for each. Fixed costs, such as reading the clock or releasing the barrier, thus drop out. With
`counts` of your own, each time is also reported, as `NAME_total`.
"""

SUITE = Suite(
    name="micro",
    summary="OS basics: files, malloc, threads, yield, sleep, faults",
    sources=(
        Source("builtin", "benchwiz's test programs, in C", "1", "MIT", path=Path(__file__).with_name("src")),
    ),
    questions=QUESTIONS,
    build=build,
    measure=measure,
    parse=parse,
    marks=MARKS,
    notes=_NOTES,
    judges_tests=True,
    conventions=Conventions(
        headline=["getpid", "thread_create", "file_open"],
        title="OS basics",
        measures="What one basic operation of the system costs on one CPU, how late a sleep ends, and "
        "whether a faulty program is contained.",
        names={
            "file_open": "Opening and closing a file",
            "file_read": "Reading a cached block",
            "file_write": "Writing a cached block",
            "alloc_all_free": "malloc all, then free all",
            "alloc_free": "malloc, then free at once",
            "thread_create": "Creating and joining a thread",
            "yield_threads": "Yielding among threads",
            "yield": "Yielding with one thread",
            "getpid": "getpid system call",
            "sleep_late": "Sleep overshoot, median",
            "sleep_late_max": "Sleep overshoot, worst",
            "{figure}_total": "{figure}, sum",
        },
        labels={"asked_us": "{value} us sleep", "yielders": "{value} threads", "count": "{value} operations"},
    ),
)
