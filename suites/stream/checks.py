"""Findings that need the machine, or several results."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from wizard.api import ARRAY_TOO_SMALL, Finding, FindingKind, Result, Setup

from .questions import LEAST_ELEMENTS, cache_to_outgrow
from .rows import KERNELS

_LEAST_SPEEDUP = 1.1

_SMALL_ARRAYS = ARRAY_TOO_SMALL.worded(
    "Arrays of {elements:,} elements may partly measure the cache",
    "STREAM's rules ask for at least {least:,}",
)
_ARRAYS_IN_CACHE = ARRAY_TOO_SMALL.worded(
    _SMALL_ARRAYS.text,
    "STREAM's rules ask for {least:,} (4 x {cache})",
    "An array is under four times all last-level caches",
)
_NO_SCALING = FindingKind(
    "no-scaling",
    "STREAM Triad on {threads} threads is {speedup:.2f}x one thread{place}",
    "either one core saturates the memory or the threads share a core",
    "With no load, several threads give under 1.1 times the rate of one",
)
_TWIN_TABLES = _NO_SCALING.worded(
    "Two STREAM tables with no thread count agree within 2%",
    "if one was meant to use all CPUs it probably ran one thread, since nproc obeys an exported "
    "OMP_NUM_THREADS",
)


def _small_arrays(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    cache = cache_to_outgrow(setup.machine)
    sizes = {
        (int(result.facts["array_size"]), int(result.facts.get("element_bytes", 8)))
        for result in results
        if result.metrics and "array_size" in result.facts
    }
    for elements, element_bytes in sorted(sizes):
        for_cache = math.ceil(4 * cache[0] / element_bytes) if cache else 0
        if cache and for_cache > max(elements, LEAST_ELEMENTS):
            yield _ARRAYS_IN_CACHE(elements=elements, least=for_cache, cache=cache[1])
        elif elements < LEAST_ELEMENTS:
            yield _SMALL_ARRAYS(elements=elements, least=LEAST_ELEMENTS)


def _no_scaling(results: Sequence[Result]) -> Iterator[Finding]:
    best: dict[str, dict[int, float]] = defaultdict(dict)
    for result in results:
        if result.cell.get("load", "idle") != "idle":  # more threads must share their cores with the load
            continue
        where = ", ".join(f"{key} {value}" for key, value in sorted(result.cell.items()) if key != "log")
        for metric in result.metrics:
            threads = metric.labels.get("threads")
            if metric.name == "triad" and isinstance(threads, int) and not metric.not_comparable:
                best[where][threads] = max(metric.value, best[where].get(threads, 0))
    for where, rates in best.items():
        alone = rates.pop(1, None)
        if alone and rates and max(rates.values()) < _LEAST_SPEEDUP * alone:
            most = max(rates)
            place = f" ({where})" if len(best) > 1 else ""
            yield _NO_SCALING(threads=most, speedup=rates[most] / alone, place=place)


def _twin_tables(results: Sequence[Result]) -> Iterator[Finding]:
    """Pasted tables lose their thread count, but two that agree this well had the same one."""
    tables = [
        [metric.value for metric in result.metrics]
        for result in results
        if len(result.metrics) == len(KERNELS) and "threads" not in result.metrics[0].labels
    ]
    if len(tables) == 2 and all(math.isclose(*pair, rel_tol=0.02) for pair in zip(*tables)):
        yield _TWIN_TABLES()


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    yield from _small_arrays(setup, results)
    yield from _no_scaling(results)
    yield from _twin_tables(results)
