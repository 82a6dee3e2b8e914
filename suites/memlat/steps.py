"""memlat's questions, its build and its one step."""

from __future__ import annotations

from collections.abc import Iterator

from wizard.api import (
    GIB,
    KIB,
    MIB,
    Done,
    Integer,
    Leeway,
    Question,
    Setup,
    Size,
    Step,
    Suggestion,
    always,
    fastest_cpu,
    memory_slowness,
    show_size,
    slowness,
)

_SMALLEST = 4 * KIB
_LEAST_SUGGESTED = 32 * MIB
_SETUP_SECONDS_PER_BYTE = 2.5e-9  # to fault in one byte and link it three times, on a PC


def _room(setup: Setup) -> int:
    machine = setup.machine
    return min(
        machine.available_bytes or machine.memory_bytes or 64 * GIB, GIB if machine.bits == 32 else 64 * GIB
    )


def _suggest_size(setup: Setup) -> Suggestion[int]:
    cache = setup.machine.sizing_cache_bytes or setup.machine.last_level_total_bytes
    # One CPU reaches one instance of a cache, however many there are.
    instance = max((known.size_bytes or 0 for known in setup.machine.caches), default=0)
    if cache and instance and cache == setup.machine.last_level_total_bytes:
        cache, name = instance, f"the {show_size(instance)} cache"
    else:
        name = setup.machine.origins.get("sizing_cache_bytes", "the caches")
    wanted = 1 << (max(4 * (cache or 0), _LEAST_SUGGESTED) - 1).bit_length()
    fits = 1 << max(_room(setup) // 2, 64 * KIB).bit_length() - 1
    if fits < wanted:
        return Suggestion(fits, f"{show_size(fits)}: the most that fits in half of the available memory")
    why = f"at least 4 x {name}" if cache else "a safe default, as the caches are unknown"
    return Suggestion(wanted, f"{show_size(wanted)}: {why}")


def _validate_size(size: int, setup: Setup) -> str | None:
    if size > _room(setup):
        return f"{show_size(size)} is more than the {show_size(_room(setup))} available; give less, or auto"
    return None


def _suggest_line(setup: Setup) -> Suggestion[int]:
    line = setup.machine.line_bytes
    if line and 16 <= line <= 1024:
        return Suggestion(line, "the detected cache line")
    return Suggestion(64, "the usual cache line")


MAX_SIZE = Question(
    "max_size",
    "Largest working set",
    "The curve runs from 4 KiB to this size. It must be well past the last cache to show the memory.",
    Size(64 * KIB, 64 * GIB),
    _suggest_size,
    validate=_validate_size,
)
STRIDE = Question(
    "stride",
    "Bytes between pointers",
    "One pointer is kept in each block of this size. Below the cache line, neighbours share a miss and the "
    "latency reads low.",
    Size(16, 1024),
    _suggest_line,
)
POINTS = Question(
    "points",
    "Sizes per doubling",
    "More sizes place the edge of each cache more finely, and take longer.",
    Integer(1, 8),
    always(2, "finds sizes such as 48 KiB and 1.5 MiB too"),
    shorter=[Leeway(1, "coverage", "the edges of the caches are placed more coarsely")],
)
MILLISECONDS = Question(
    "milliseconds",
    "Time per size (ms)",
    "Spread over three passes of the whole curve. The best half-millisecond sample counts.",
    Integer(3, 60_000),
    always(90, "enough samples for some to be undisturbed"),
    shorter=[Leeway(15, "precision", "fewer samples are undisturbed")],
    longer=[Leeway(900, "precision", "more samples are undisturbed")],
)


def build(setup: Setup) -> Iterator[Step]:
    argv = [*setup.compiler.command, "-std=gnu99", *setup.cflags(), "chase.c", "-o", "memlat", *setup.ldflags]
    yield Step("compile", argv, "Compile memlat", seconds=0.09 * slowness(setup.machine), compiles=1)


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    largest = setup[MAX_SIZE]
    sizes = ((largest // _SMALLEST).bit_length() - 1) * setup[POINTS] + 1
    linking = largest * _SETUP_SECONDS_PER_BYTE * memory_slowness(setup.machine)
    seconds = sizes * (setup[MILLISECONDS] + 2) / 1000 + linking
    yield Step(
        "curve",
        [
            setup.build_dir / "memlat",
            *(str(setup[answer]) for answer in (MAX_SIZE, STRIDE, POINTS, MILLISECONDS)),
        ],
        f"Memory latency, 4 KiB to {show_size(largest)}",
        seconds=seconds,
        cpus=[fastest_cpu(setup)],
        work_share=linking / seconds,
    )
