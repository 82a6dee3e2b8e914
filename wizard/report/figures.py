"""How many digits a figure gets, and in which multiple of its unit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal

from wizard.model.results import Metric
from wizard.units import convert, is_time

MOST_DIGITS = 4
_DIGITS_WITH_SPREAD = 3
_WIDE_SPREAD = 0.5  # percent; from here on a fourth digit is noise
_LADDERS = (
    ("ns", "us", "ms", "s"),
    ("B/s", "kB/s", "MB/s", "GB/s", "TB/s"),
    ("KiB/s", "MiB/s", "GiB/s", "TiB/s"),
    ("B", "KiB", "MiB", "GiB", "TiB"),
    ("kB", "MB", "GB", "TB"),
)
_MOST_THOUSANDS = 3  # a unit with no ladder is counted in thousands, millions or billions
_LONG = 1e4
_TOO_LONG = 1e5  # under it the tool's own unit stays, which its users know
_TOO_LONG_TO_COUNT = 1e6  # "thousand MIPS" reads worse than six digits do
_SMALL = 0.1


def spread_percent(metric: Metric) -> float | None:
    """Half the range of its samples."""
    if len(metric.samples) < 2 or metric.pool != "median" or not metric.value:
        return None
    return 50 * (max(metric.samples) - min(metric.samples)) / abs(metric.value)


def digits_of(metric: Metric) -> int:
    return _DIGITS_WITH_SPREAD if (spread_percent(metric) or 0) >= _WIDE_SPREAD else MOST_DIGITS


def _given_decimals(value: float) -> int:
    """A zero past these would claim what the tool never printed."""
    return max(0, -int(Decimal(repr(value)).normalize().as_tuple().exponent))


def rounded(value: float, digits: int = MOST_DIGITS) -> str:
    """A whole number is a count or a single reading, and stays exact."""
    if isinstance(value, int):
        return str(value)
    if not value:
        return "0"
    if not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    most_decimals = _given_decimals(value)
    value = float(f"{value:.{digits}g}")
    decimals = digits - 1 - math.floor(math.log10(abs(value)))
    return f"{value:.{max(0, min(decimals, most_decimals))}f}"


def latency_text(value: float) -> str:
    """No whole unit is rounded away, or a percentile could read higher than the worst case."""
    if isinstance(value, int) or abs(value) >= 10:
        return f"{value:.{1 if value % 1 else 0}f}"
    return rounded(value, _DIGITS_WITH_SPREAD)


def _ladder(unit: str) -> Sequence[str]:
    return next((ladder for ladder in _LADDERS if unit in ladder), ())


def unit_after(unit: str, steps: int) -> str | None:
    """None for a unit that has no named multiples."""
    ladder = _ladder(unit)
    return ladder[ladder.index(unit) + steps] if ladder else None


def stepped(value: float, unit: str, steps: int) -> float:
    other = unit_after(unit, steps)
    return float(f"{convert(value, unit, other) if other else value / 1000**steps:.12g}")


def steps_for(values: Sequence[float], unit: str) -> int:
    """How many multiples up, or down, these read best together."""
    sizes = [abs(value) for value in values if value]
    if not sizes:
        return 0
    least, most = min(sizes), max(sizes)
    ladder = _ladder(unit)
    place = ladder.index(unit) if ladder else 0
    room_above = len(ladder) - 1 - place if ladder else _MOST_THOUSANDS
    steps = 0
    if is_too_long(most, unit):
        while steps < room_above and stepped(most, unit, steps) >= _LONG:
            if stepped(least, unit, steps + 1) < (_SMALL if ladder else 1):
                break
            steps += 1
    elif is_time(unit):
        while place + steps > 0 and stepped(most, unit, steps) < _SMALL:
            steps -= 1
    return steps


def is_too_long(value: float, unit: str) -> bool:
    if not _ladder(unit):
        return abs(value) >= _TOO_LONG_TO_COUNT
    return abs(value) >= (_LONG if unit in ("ns", "kB/s") else _TOO_LONG)
