"""memlat: load latency from L1 to memory."""

from pathlib import Path

from wizard.api import Conventions, Source, Suite

from .reading import MARKS, check, parse, tables
from .steps import MAX_SIZE, MILLISECONDS, POINTS, STRIDE, build, measure

_NOTES = """\
One pinned thread follows a cycle of pointers, one to a cache line, in random order, so that every load waits
for the one before and no prefetcher helps. `latency` is the time of one load at each `size`: the best sample
of three passes over the whole curve. Each size gets a fixed time, so a slow board takes little longer than
a PC.

A level is a stretch where latency rises by under 30% a doubling, at least 1.8 times as slow as the level
before. Its size is the largest working set that is nearer to it than to the next level. That gives
`l1_latency`, `l1_bytes`, `l2_latency` and so on, `memory_latency` and `last_level_total_bytes`. Where
firmware reports no caches, the machine screen offers this measurement and sizes the other suites from it.

Limits:

- One CPU sees one instance of each cache. Where clusters or sockets each have a last-level cache of their
  own, multiply `last_level_total_bytes` by their number.
- Huge pages are requested. Where the kernel gives none, the larger sizes include TLB misses.
- A level under twice the size of the one before it is not told apart.
"""

SUITE = Suite(
    name="memlat",
    summary="Memory latency curve, and the cache sizes it implies",
    sources=(
        Source(
            "builtin", "benchwiz's pointer-chasing program", "1", "MIT", path=Path(__file__).with_name("src")
        ),
    ),
    questions=(MAX_SIZE, STRIDE, POINTS, MILLISECONDS),
    build=build,
    measure=measure,
    parse=parse,
    check=check,
    tables=tables,
    marks=MARKS,
    notes=_NOTES,
    measures_facts=("last_level_total_bytes",),
    conventions=Conventions(
        headline=["l1_latency", "l2_latency", "memory_latency"],
        title="Memory latency",
        measures="How long one read takes as the data outgrows each cache, and the cache sizes that this "
        "shows.",
        names={
            "latency": "Read latency",
            "memory_latency": "Main memory latency",
            "l{count}_latency": "L{count} cache latency",
            "l{count}_bytes": "L{count} cache size",
            "last_level_total_bytes": "Last-level cache size",
        },
    ),
)
