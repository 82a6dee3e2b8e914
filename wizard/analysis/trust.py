"""Whether the repeats of a measurement agree."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from wizard.model.results import Finding, Metric

_LEAST_SAMPLES = 3
_STABLE_BELOW = 0.025
_WIDE_ABOVE = 0.05


def spread(samples: Sequence[float]) -> float | None:
    """The sample standard deviation over the mean; None for a single sample or a mean of zero."""
    if len(samples) < 2 or not (mean := math.fsum(samples) / len(samples)):
        return None
    return math.hypot(*(sample - mean for sample in samples)) / math.sqrt(len(samples) - 1) / abs(mean)


def spread_findings(metrics: Iterable[Metric]) -> list[Finding]:
    """One finding for each suite with a wide spread, which names its widest."""
    wide: dict[str, list[Metric]] = {}
    for metric in _scores(metrics):
        if len(metric.samples) >= _LEAST_SAMPLES and _spread_of(metric) > _WIDE_ABOVE:
            wide.setdefault(metric.suite, []).append(metric)
    return [_unstable(suite, found) for suite, found in wide.items()]


def is_stable(metrics: Iterable[Metric]) -> bool:
    """Whether more repeats would add nothing."""
    return all(
        len(metric.samples) >= _LEAST_SAMPLES and _spread_of(metric) < _STABLE_BELOW
        for metric in _scores(metrics)
    )


def _spread_of(metric: Metric) -> float:
    return spread(metric.samples) or 0


def _scores(metrics: Iterable[Metric]) -> list[Metric]:
    """Those whose repeats ought to agree. A hunt for the worst latency is not among them."""
    metrics = list(metrics)
    hunts = {metric.suite for metric in metrics if metric.pool == "max" and metric.histogram}
    return [
        metric
        for metric in metrics
        if metric.better
        and metric.pool == "median"
        and metric.suite not in hunts
        and not (metric.detail or metric.not_comparable)
    ]


def _unstable(suite: str, wide: Sequence[Metric]) -> Finding:
    worst = max(wide, key=_spread_of)
    labels = ", ".join(f"{name} {value}" for name, value in worst.labels.items())
    others = f", and {len(wide) - 1} more by over {_WIDE_ABOVE:.0%}" if len(wide) > 1 else ""
    message = (
        f"{worst.name}{labels and f' ({labels})'} varied by {_spread_of(worst):.1%} over "
        f"{len(worst.samples)} repeats{others}; add repeats, pin the CPUs or set the performance governor."
    )
    return Finding("unstable", message, suite=suite)
