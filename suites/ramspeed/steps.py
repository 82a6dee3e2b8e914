"""What to ask, build and run for ramlat and rambw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.api import (
    ARRAY_TOO_SMALL,
    GIB,
    KIB,
    MIB,
    Choices,
    Done,
    Finding,
    Integer,
    Leeway,
    Question,
    Result,
    Setup,
    Size,
    Step,
    Suggestion,
    Threads,
    always,
    counted,
    fastest_cpu,
    native_flags,
    show_size,
    slowness,
)

from .parse import BANDWIDTH_SAMPLES

DEFAULT_CFLAGS = "-O3 -fomit-frame-pointer"
_LEAST_SUGGESTED = 64 * MIB
_WARM_UP_SECONDS = 0.5
# rambw counts a thread's bytes in a long. In this time 32 bits wrap only above 17,000 MB/s.
_LONGEST_32_BIT_MILLISECONDS = 250
_LONGEST_CHAIN = 1 << 20  # loads, after which ramlat starts again


def _power_of_two_below(size: int) -> int:
    return 1 << max(size, 1).bit_length() - 1


def _largest_area(setup: Setup) -> int:
    return GIB if setup.machine.bits == 32 else 2 * GIB


def _suggest_area(setup: Setup) -> Suggestion[int]:
    cache, available = setup.machine.sizing_cache_bytes or 0, setup.machine.available_bytes
    wanted = max(_LEAST_SUGGESTED, _power_of_two_below(8 * cache - 1))
    most = max(MIB, min(_largest_area(setup), _power_of_two_below(available // 2) if available else wanted))
    if wanted > most:
        return Suggestion(most, f"the most that fits; leaving the caches would take {show_size(wanted)}")
    return Suggestion(
        wanted, f"at least 4x {show_size(cache)} of cache" if cache else "cache sizes are unknown"
    )


def _validate_area(area: int, setup: Setup) -> str | None:
    if area & (area - 1):
        return f"ramlat needs a power of two, such as {show_size(_power_of_two_below(area))}"
    most = min(_largest_area(setup), setup.machine.available_bytes or area)
    return f"only {show_size(most)} can be had here; use less" if area > most else None


def _validate_milliseconds(milliseconds: int, setup: Setup) -> str | None:
    if (
        setup.machine.bits == 32
        and "rambw" in setup[PROGRAMS]
        and milliseconds > _LONGEST_32_BIT_MILLISECONDS
    ):
        return f"rambw's count of bytes can wrap on 32 bits; use at most {_LONGEST_32_BIT_MILLISECONDS}"
    return None


PROGRAMS = Question(
    "programs",
    "Programs",
    "Which of the two to run.",
    Choices({"ramlat": "latency by size", "rambw": "read bandwidth"}),
    always(["ramlat", "rambw"], "latency and bandwidth"),
)
AREA = Question(
    "area",
    "Memory area",
    "The largest size walked. To show RAM it must be several times the last-level cache.",
    Size(64 * KIB, 2 * GIB),
    _suggest_area,
    validate=_validate_area,
)
MILLISECONDS = Question(
    "milliseconds",
    "Milliseconds a figure",
    "Time for each cell of ramlat's table and each sample of rambw.",
    Integer(10, 2000),
    always(100, "the programs' own default"),
    validate=_validate_milliseconds,
    shorter=[Leeway(20, "precision", "the figures scatter more")],
    longer=[Leeway(_LONGEST_32_BIT_MILLISECONDS, "precision", "the figures scatter less")],
)
THREADS = Question(
    "threads",
    "Threads of rambw",
    "Thread counts to run. The area is shared out among them.",
    Threads(),
    always([1, "all"], "one core, then the whole machine"),
    when=lambda setup: "rambw" in setup[PROGRAMS],
)


def build(setup: Setup) -> Iterator[Step]:
    flags = [*setup.cflags(DEFAULT_CFLAGS), *native_flags(setup), "-pthread"]
    if "-pg" in flags:  # gcc refuses the two together
        flags = [flag for flag in flags if flag != "-fomit-frame-pointer"]
    for program in setup[PROGRAMS]:
        argv = [*setup.compiler.command, *flags, f"{program}.c", "-o", program, *setup.ldflags]
        yield Step(f"compile-{program}", argv, f"Compile {program}", seconds=slowness(setup.machine))


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    area, milliseconds = setup[AREA], setup[MILLISECONDS]
    fill_seconds = area / GIB * slowness(setup.machine)
    if "ramlat" in setup[PROGRAMS]:
        rows = (area // (4 * KIB)).bit_length()
        yield Step(
            f"ramlat-{area // KIB}k",  # the parser learns from it where the table must end
            [setup.build_dir / "ramlat", "-s", "-n", str(milliseconds), str(area // KIB)],
            f"Latency up to {show_size(area)}",
            seconds=_WARM_UP_SECONDS + rows * 8 * milliseconds / 1000 + 8 * fill_seconds,
            cpus=[fastest_cpu(setup)],
            pty=True,
        )
    for threads in setup.thread_counts(setup[THREADS]) if "rambw" in setup[PROGRAMS] else ():
        total = threads * max(4 * KIB, _power_of_two_below(area // threads))
        figures = (threads, milliseconds, BANDWIDTH_SAMPLES, total // KIB)
        yield Step(
            f"rambw-threads-{threads}",
            [setup.build_dir / "rambw", "-s", "-t", *map(str, figures)],
            f"Read bandwidth on {counted(threads, 'thread')}",
            seconds=_WARM_UP_SECONDS + (BANDWIDTH_SAMPLES + 1) * milliseconds / 1000 + fill_seconds,
            labels={"threads": threads},
            cpus=[fastest_cpu(setup)] if threads == 1 else [],
        )


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    area, cache = setup.get(AREA), setup.machine.last_level_total_bytes
    if not area or not cache or not any(result.metrics for result in results):
        return
    if area < 4 * cache:
        yield ARRAY_TOO_SMALL(
            tool="ramspeed", size=show_size(area), cache=show_size(cache), advice="raise ramspeed.area"
        )
    chain = _LONGEST_CHAIN * (setup.machine.line_bytes or 64)
    if "ramlat" in setup[PROGRAMS] and chain < min(area, 4 * cache):
        yield ARRAY_TOO_SMALL(
            tool="ramlat",
            size=f"longest chain of {show_size(chain)}",
            cache=show_size(cache),
            advice="use memlat for the latency of RAM",
        )
