"""How much is said, in which language, and how figures and labels are written."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal

from wizard.axes.labels import meaning_of
from wizard.model.conventions import Conventions
from wizard.model.results import Metric
from wizard.model.run import SuiteRecord
from wizard.model.step import Label, Labels
from wizard.report.wording import Wording
from wizard.text import show_size
from wizard.values import field, frozen, replace

_PRINTED_DIGITS = 10  # a figure with more was computed, not printed by a tool


@frozen
class Style(Wording):
    details: bool = False
    document: bool = False  # a written report: figures keep every digit that the tool printed
    language: str = "en"
    plain_ratios: bool = False  # value over baseline, in place of "2.00x better"
    conventions: Conventions = field(default=Conventions())  # of the suite that is being written about

    def of(self, suite: SuiteRecord) -> Style:
        return replace(self, conventions=suite.conventions)

    def _phrase(self, key: str, english: str) -> str:
        return english if self.say(key) == key else self.say(key)

    def unit_phrase(self, unit: str, better: str | None) -> str:
        return self.join([unit, self.say(f"{better} is better") if better else ""])

    def label(self, key: str, value: Label) -> str:
        if key in ("threads", "copies") and isinstance(value, int):
            one = {"threads": "1 thread", "copies": "1 copy"}[key]
            return self.say(one) if value == 1 else self.say("{count} " + key, count=value)
        if key == "load":
            return "+".join(self._phrase(f"{kind} load", kind) for kind in str(value).split("+"))
        if key == "size" and not isinstance(value, str):
            return label_value(key, value)
        return meaning_of(key).wording.format(name=key, value=label_value(key, value))

    def caption(self, key: str, value: Label) -> str:
        """A caption has no neighbouring columns to show what kind of thing a label names."""
        wording = self.conventions.captions.get(f"{key}={value}") or meaning_of(key).caption
        return (
            self.say(wording).replace("{value}", str(value)) if wording else self.labels({key: value}, [key])
        )

    def labels(self, labels: Labels, keys: Iterable[str]) -> str:
        # The generator follows from the load, and would double the length of every name.
        shown = (key for key in keys if key in labels and key != "generator")
        return self.join(dict.fromkeys(self.label(key, labels[key]) for key in shown))

    def figures(self, values: Sequence[float]) -> list[str]:
        """Figures of one unit. They share their decimals, so that 8610.0 lines up under 7253.9."""
        printed = [_decimals(value) for value in values]
        most = max((6 if count is None else count for count in printed), default=0)
        shown = []
        for value, count in zip(values, printed):
            decimals = 0 if isinstance(value, int) else min(most, _useful_decimals(value))
            if count is not None and (self.document or not round(value, decimals)):
                decimals = max(decimals, count)
            is_long = not self.document and 1e7 <= value < 1e11
            shown.append(
                f"{value / 1e6:.{2 if value < 1e9 else 0}f}M" if is_long else _fixed(value, decimals)
            )
        return shown

    def cells(self, metrics: Sequence[Metric]) -> list[str]:
        """Each value with its spread."""
        by_unit: dict[str, list[float]] = {}
        for metric in metrics:
            by_unit.setdefault(metric.unit, []).append(metric.value)
        figures = {unit: iter(self.figures(values)) for unit, values in by_unit.items()}
        return [f"{'>=' if m.at_least else ''}{next(figures[m.unit])}{_spread(m)}" for m in metrics]


def label_value(key: str, value: Label) -> str:
    if isinstance(value, str):
        return value
    return show_size(value) if key == "size" else f"{value:.15g}"


def show_figure(value: float) -> str:
    return Style().figures([value])[0]


def varying_keys(labelled: Sequence[Labels]) -> list[str]:
    """The labels that tell these apart."""
    keys = dict.fromkeys(key for labels in labelled for key in labels)
    return [key for key in keys if any(labels.get(key) != labelled[0].get(key) for labels in labelled)]


def _decimals(value: float) -> int | None:
    _, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
    if not isinstance(exponent, int) or (exponent < 0 and len(digits) > _PRINTED_DIGITS):
        return None
    return max(0, -exponent)


def _useful_decimals(value: float) -> int:
    size = abs(value)
    if not 0 < size < 1e5:
        return 0 if size else 1
    return max(1, 3 - math.floor(math.log10(size)))


def _fixed(value: float, decimals: int) -> str:
    if value and not 1e-6 <= abs(value) < 1e15:
        return f"{value:.4g}"
    return f"{value:.{decimals}f}"


def _spread(metric: Metric) -> str:
    if len(metric.samples) < 2 or metric.pool != "median" or not metric.value:
        return ""
    percent = 50 * (max(metric.samples) - min(metric.samples)) / abs(metric.value)
    return f" ±{percent:.{0 if percent >= 9.95 else 1}f}%"
