"""STREAM's questions, and the run rule that sizes its arrays."""

from __future__ import annotations

from wizard.api import (
    MIB,
    Flag,
    Integer,
    Leeway,
    Machine,
    Question,
    Setup,
    Suggestion,
    ThreadCount,
    Threads,
    always,
    show_size,
)

BYTES_PER_ELEMENT = 24  # a double in each of three arrays
LEAST_ELEMENTS = 1_000_000
_BLIND_ELEMENTS = 4_000_000
_MOST_32_BIT_BYTES = 2047 * MIB


def cache_to_outgrow(machine: Machine) -> tuple[int, str] | None:
    """The bytes of cache that each array must exceed four times, and a phrase for them."""
    if machine.sizing_cache_bytes:
        size = machine.sizing_cache_bytes
        return size, machine.origins.get("sizing_cache_bytes") or f"{show_size(size)} of cache"
    if machine.last_level_total_bytes:
        return machine.last_level_total_bytes, f"{show_size(machine.last_level_total_bytes)} of cache"
    return None


def _room(machine: Machine) -> int | None:
    limits = [machine.available_bytes or machine.memory_bytes, machine.bits == 32 and _MOST_32_BIT_BYTES]
    return min(filter(None, limits), default=None)


def _sized(elements: int, why: str) -> Suggestion[int]:
    needed = show_size(elements * BYTES_PER_ELEMENT)
    return Suggestion(elements, f"{elements:,} elements: {why}; needs {needed}")


def _suggest_size(setup: Setup) -> Suggestion[int]:
    cache = cache_to_outgrow(setup.machine)
    if cache is None:
        wanted = _sized(_BLIND_ELEMENTS, "a safe default, as the caches are unknown")
    elif cache[0] // 2 < LEAST_ELEMENTS:
        wanted = _sized(LEAST_ELEMENTS, f"STREAM's least, over 4 x {cache[1]}")
    else:
        wanted = _sized(-(-cache[0] // 2), f"4 x {cache[1]}")
    room = _room(setup.machine)
    most = room * 3 // 4 // BYTES_PER_ELEMENT if room else wanted.value
    if wanted.value <= most:
        return wanted
    # Two digits, so that the size holds still while free memory moves.
    step = 10 ** max(len(str(most)) - 2, 0)
    return _sized(max(most // step * step, 1000), "all that fits in memory, which is under the rule")


def _validate_size(elements: int, setup: Setup) -> str | None:
    room = _room(setup.machine)
    if room and elements * BYTES_PER_ELEMENT > room:
        return (
            f"{elements:,} elements need {show_size(elements * BYTES_PER_ELEMENT)}, and {show_size(room)} "
            f"is available; use at most {room // BYTES_PER_ELEMENT:,}, or auto"
        )
    return None


def _offer_sizes(setup: Setup) -> dict[str, Suggestion[int]]:
    offers = {
        "stock": _sized(10_000_000, "stream.c's own default"),
        "double": _sized(2 * _suggest_size(setup).value, "twice the suggestion, to see that the rates hold"),
    }
    return {name: offer for name, offer in offers.items() if not _validate_size(offer.value, setup)}


def _suggest_threads(setup: Setup) -> Suggestion[list[ThreadCount]]:
    if not setup.machine.logical_cpus:
        return Suggestion([1, "all"], "one core's bandwidth, then that of all the CPUs found at run time")
    if setup.all_threads == 1:
        return Suggestion([1], "there is one CPU to measure on")
    if setup.all_threads < len(setup.cpus):
        return Suggestion([1, "all"], f"one core's bandwidth, then the {setup.all_threads} of the CPU quota")
    return Suggestion([1, "all"], f"one core's bandwidth, then that of all {len(setup.cpus)} CPUs")


def _offer_threads(setup: Setup) -> dict[str, Suggestion[list[ThreadCount]]]:
    doubling = [1 << power for power in range((setup.all_threads - 1).bit_length())]
    sweep: list[ThreadCount] = [*doubling, "all"]
    return {"sweep": Suggestion(sweep, "shows where the memory saturates")} if len(sweep) > 2 else {}


ARRAY_SIZE = Question(
    "array_size",
    "Array size",
    "Elements in each of the three arrays, 8 bytes apiece. STREAM's run rules want each array to be at "
    "least four times the sum of all last-level caches, and at least 1,000,000 elements. Smaller arrays "
    "measure the cache instead of the memory.",
    Integer(1000),
    _suggest_size,
    validate=_validate_size,
    offers=_offer_sizes,
)
THREADS = Question(
    "threads",
    "Threads",
    "Thread counts to measure, such as 1, 4, all. Each thread is pinned to a CPU of its own, the fastest "
    "type of core first. OMP_NUM_THREADS in your environment has no effect.",
    Threads(),
    _suggest_threads,
    offers=_offer_threads,
)
ITERATIONS = Question(
    "iterations",
    "Iterations",
    "How often each kernel runs (NTIMES). The first pass is a warm-up and the best of the rest counts. "
    "Values grow 15-fold a pass, so beyond 250 they could not be validated.",
    Integer(2, 250),
    always(10, "STREAM's own default"),
    shorter=[Leeway(5, "precision", "the best of fewer passes may read a little low")],
    # Built with floats, the values could not be validated past 32.
    longer=[Leeway(30, "precision", "more passes to take the best of")],
)
LIBC_COPY = Question(
    "libc_copy",
    "Copy may use memcpy",
    "From -O2 on, GCC and clang turn stream.c's Copy loop into a call of memcpy, which may bypass the cache "
    "and score far from the other kernels. Say no to keep it a loop with any flags.",
    Flag(),
    always(True, "as in stream.c built by hand with the same flags"),
)
