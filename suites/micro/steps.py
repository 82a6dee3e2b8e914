"""micro's questions, its build and one step for each part."""

from __future__ import annotations

from collections.abc import Iterator

from wizard.api import (
    KIB,
    MIB,
    Choices,
    Compilation,
    Done,
    Integer,
    Leeway,
    ListOf,
    Question,
    Setup,
    Size,
    Step,
    Suggestion,
    always,
    compile_steps,
    fastest_cpu,
    show_size,
    slowness,
)

from .parts import PARTS, Part, missing_call, thread_flags

_MOST_COUNTS = 32
_COMPILE_SECONDS = 0.08  # of one part, on a PC
_START_SECONDS = 0.005
_ROUNDS = 3  # the least that a sweep makes
_ROUGH_SECONDS_PER_OPERATION = 2e-6

CHOSEN = Question(
    "parts",
    "Parts",
    "Each part is a program of its own. One whose calls the system lacks is skipped.",
    Choices({part.name: part.summary for part in PARTS.values()}),
    always(list(PARTS), "all of them take a few seconds together"),
)
MILLISECONDS = Question(
    "milliseconds",
    "Time per test (ms)",
    "Each sweep is repeated for this long, and the best time for each count is kept.",
    Integer(5, 600_000),
    always(500, "several rounds of each sweep"),
    shorter=[Leeway(50, "precision", "the best of fewer rounds scatters more")],
    longer=[Leeway(5000, "precision", "more rounds to take the best of")],
)
FILE_BLOCK = Question(
    "file_block",
    "File block",
    "The bytes in each read and write. They go to the file cache; nothing is synced.",
    Size(1, 16 * MIB),
    always(4 * KIB, "one page"),
    when=lambda setup: "file" in setup[CHOSEN],
)
ALLOC_BLOCK = Question(
    "alloc_block",
    "Allocation size",
    "The bytes asked of malloc each time. The first byte of each block is written.",
    Size(1, MIB),
    always(256, "a small object"),
    when=lambda setup: "alloc" in setup[CHOSEN],
)
THREADS = Question(
    "threads",
    "Yielding threads",
    "How many threads yield to each other, all on one CPU, behind a start barrier.",
    Integer(2, 1000),
    always(50, "a long run queue"),
    when=lambda setup: "switch" in setup[CHOSEN],
)


def _validate_counts(counts: list[int], setup: Setup) -> str | None:
    if counts and not 3 <= len(counts) <= _MOST_COUNTS:
        return f"give 3 to {_MOST_COUNTS} counts to fit a line to, or none to have them chosen"
    held, room = max(counts, default=0) * setup[ALLOC_BLOCK], setup.machine.available_bytes
    if room and held > room and "alloc" in setup[CHOSEN]:
        return f"the alloc part would hold {show_size(held)}, and {show_size(room)} is available; count less"
    return None


COUNTS = Question(
    "counts",
    "Counts",
    "How many operations to time at each point of a sweep. With none, each test picks six counts that suit "
    "its speed. With your own, the time at each count is reported too.",
    ListOf(Integer(1, 100_000_000), allow_empty=True),
    always([], "each test fits its counts to its speed on this machine"),
    validate=_validate_counts,
    offers=lambda setup: {"fixed": Suggestion([10, 50, 100, 500, 1000], "the same counts on every system")},
)
QUESTIONS = (CHOSEN, MILLISECONDS, FILE_BLOCK, ALLOC_BLOCK, THREADS, COUNTS)
_SIZES = {"file": FILE_BLOCK, "alloc": ALLOC_BLOCK, "switch": THREADS}


def build(setup: Setup) -> Iterator[Step]:
    start = [*setup.compiler.command, "-std=gnu99", *setup.cflags()]
    flags = [*thread_flags(setup), *setup.ldflags]
    files = [
        Compilation(f"micro-{name}", [*start, f"{name}.c", "-o", f"micro-{name}", *flags], _COMPILE_SECONDS)
        for name in PARTS
        if name in setup[CHOSEN] and not missing_call(setup, PARTS[name])
    ]
    return compile_steps(setup, files)


def _seconds(setup: Setup, part: Part) -> tuple[float, float]:
    """In all, and the work among them: counts of the user's own may take longer than the time given."""
    slow = slowness(setup.machine)
    weight = {"switch": setup[THREADS], "thread": 10, "sleep": 0}.get(part.name, 0.5)
    counted = _ROUNDS * sum(setup[COUNTS]) * weight * _ROUGH_SECONDS_PER_OPERATION * slow
    timed, start = setup[MILLISECONDS] / 1000 * 1.03, _START_SECONDS * slow
    seconds = start + part.sweeps * max(timed, counted)
    return seconds, seconds if counted > timed else start


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    for part in (PARTS[name] for name in setup[CHOSEN]):
        size = setup[_SIZES[part.name]] if part.name in _SIZES else 1
        missing = missing_call(setup, part)
        seconds, work = _seconds(setup, part)
        yield Step(
            part.name,
            [setup.build_dir / f"micro-{part.name}", *map(str, [setup[MILLISECONDS], size, *setup[COUNTS]])],
            part.summary.capitalize(),
            seconds=seconds,
            cpus=[fastest_cpu(setup)],
            role="measure" if part.sweeps else "test",
            skip=missing and f"the C library has no {missing}",
            work_share=work / seconds,
        )
