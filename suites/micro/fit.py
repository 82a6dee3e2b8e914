"""A straight line through a sweep's times."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations

from wizard.api import frozen

_MOST_STRAY = 0.15  # of the longest time
_MOST_FIXED = 0.5


@frozen
class Line:
    slope: float
    flaw: str | None  # why the times are not linear in the count


def fit_line(times: Mapping[int, float]) -> Line:
    """Theil-Sen, so that one disturbed point does not tilt it. Needs two counts."""
    import statistics  # slow to load, and a plan has no use for it

    slope = statistics.median((times[b] - times[a]) / (b - a) for a, b in combinations(times, 2))
    fixed = statistics.median(time - slope * count for count, time in times.items())
    longest = max(times.values())
    strays = {count: abs(time - fixed - slope * count) for count, time in times.items()}
    worst = max(strays, key=strays.__getitem__)
    if slope <= 0 or fixed > _MOST_FIXED * longest:
        return Line(slope, "more operations took hardly more time")
    if strays[worst] > _MOST_STRAY * longest:
        return Line(slope, f"a batch of {worst:,} operations was out of proportion to the other batches")
    return Line(slope, None)
