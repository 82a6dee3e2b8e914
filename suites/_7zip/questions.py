"""Threads and dictionary, sized together so that the benchmark fits in memory."""

from __future__ import annotations

from wizard.api import (
    GIB,
    KIB,
    MIB,
    Leeway,
    Question,
    Setup,
    Size,
    Suggestion,
    ThreadCount,
    Threads,
    show_size,
)

_SMALLEST = 256 * KIB
_FIRST_USUAL = 4 * MIB
_LAST_USUAL = 32 * MIB
_SHARE_OF_MEMORY = 0.75


def _memory(threads: int, dictionary: int) -> float:
    """What 7-Zip prints as RAM usage. Two threads share one encoder."""
    return max(1, threads // 2) * (13.6 * dictionary + 11 * MIB)


def dictionaries(largest: int) -> list[int]:
    """The rows that 7-Zip runs, and averages, on its way to the largest."""
    first = _FIRST_USUAL if largest >= _FIRST_USUAL else _SMALLEST
    return [1 << exponent for exponent in range(first.bit_length() - 1, largest.bit_length())]


def _suggest_threads(setup: Setup) -> Suggestion[list[ThreadCount]]:
    cpus, available = len(setup.cpus), setup.machine.available_bytes
    if cpus == 1:
        return Suggestion([1], "there is one CPU")
    fitting = 2 * int(_SHARE_OF_MEMORY * available / _memory(2, _FIRST_USUAL)) if available else cpus
    if max(2, fitting) >= cpus:
        return Suggestion([1, "all"], f"one core, then all {cpus}")
    return Suggestion([1, max(2, fitting)], f"all {cpus} CPUs would need more memory than is free")


def _suggest_dictionary(setup: Setup) -> Suggestion[int]:
    available, threads = setup.machine.available_bytes, max(setup.thread_counts(setup[THREADS]))
    if not available:
        return Suggestion(_FIRST_USUAL, "free memory is unknown, so the smallest usual size")
    size = _LAST_USUAL
    while size > _SMALLEST and _memory(threads, size) > _SHARE_OF_MEMORY * available:
        size //= 2
    why = "7-Zip's default" if size == _LAST_USUAL else "the largest that fits"
    return Suggestion(
        size, f"{why}; takes {show_size(_memory(threads, size))} of {show_size(available)} free"
    )


def _validate_dictionary(size: int, setup: Setup) -> str | None:
    if size & (size - 1):
        return "it must be a power of two, such as 4M or 32M"
    available, threads = setup.machine.available_bytes, max(setup.thread_counts(setup[THREADS]))
    if available and _memory(threads, size) > available:
        return (
            f"with {threads} threads it takes {show_size(_memory(threads, size))} and "
            f"{show_size(available)} is free; use a smaller dictionary or fewer threads"
        )
    return None


THREADS = Question(
    "threads", "Threads", "Thread counts to run. Each is one step.", Threads(), _suggest_threads
)
DICTIONARY = Question(
    "dictionary",
    "Largest dictionary",
    "Ratings are averaged over the sizes from 4 MiB up to this one, so compare only runs that share it.",
    Size(_SMALLEST, GIB),
    _suggest_dictionary,
    validate=_validate_dictionary,
    shorter=[
        Leeway(
            _FIRST_USUAL,
            "comparability",
            "the ratings average fewer sizes than others' do",
            via=[16 * MIB, 8 * MIB],
        )
    ],
)
