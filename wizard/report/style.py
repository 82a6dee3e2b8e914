"""How much is said, in which language, and how figures and labels are written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from wizard.axes.labels import MARK, meaning_of
from wizard.model.conventions import Conventions
from wizard.model.findings import Finding
from wizard.model.results import Metric
from wizard.model.run import SuiteRecord
from wizard.model.step import Label, Labels
from wizard.report import figures
from wizard.report.grouping import grouped
from wizard.report.wording import Wording
from wizard.text import show_size
from wizard.values import field, frozen, replace

_MILLION = 1e6


@frozen
class Style(Wording):
    details: bool = False
    document: bool = False  # a written report
    language: str = "en"
    plain_ratios: bool = False  # value over baseline, in place of "2.00x better"
    conventions: Conventions = field(default=Conventions())  # of the suite that is being written about
    charts: bool = False  # a terminal that draws bars
    width: int | None = None  # of a terminal
    is_direction_said: bool = False  # above the tables, so that their captions need not

    def of(self, suite: SuiteRecord) -> Style:
        return replace(self, conventions=suite.conventions)

    def name(self, figure: str) -> str:
        """A terminal's details add the key that `--only` takes."""
        name = self.figure_name(figure)
        return f"{name} [{figure}]" if name != figure and self.details and not self.document else name

    def heading(self, suite: SuiteRecord) -> str:
        """For a terminal, so with the key that commands take."""
        title = self.suite_title(suite)
        return title if title.lower() == suite.name else f"{title} ({suite.name})"

    def finding(self, finding: Finding, *, with_advice: bool = True) -> str:
        """Advice is for whoever ran it, so a report goes without."""
        from wizard.report.finding_text import said

        translator = None if self.language == "en" else self._translator()
        return said(finding, self, translator, with_advice=with_advice)

    def unit_phrase(self, unit: str, better: str | None) -> str:
        if not better or self.is_direction_said:
            return self.stored(unit)
        direction = self.say("higher is better") if better == "higher" else self.say("lower is better")
        return self.join([self.stored(unit), direction])

    def label(self, key: str, value: Label) -> str:
        if own := self.own_label(key, label_value(key, value)):
            return own
        if key == "threads" and isinstance(value, int):
            return self.counted("1 thread", "{count} threads", value)
        if key == "copies" and isinstance(value, int):
            return self.counted("1 copy", "{count} copies", value)
        if key in ("threads", "copies") and value == "all":
            return self.say("all CPUs")
        if key == "load":
            return " + ".join(map(self._load, str(value).split("+")))
        if key == "network" and value in ("loopback", "peer"):
            return self.say("loopback") if value == "loopback" else self.say("to a peer")
        if key == "cpu":
            return self.say("CPU {number}", number=value)
        if key == MARK:
            return self.say("set apart ({why})", why=self.stored(str(value)))
        if key == "size" and not isinstance(value, str):
            return label_value(key, value)
        return meaning_of(key).wording.format(name=self.stored(key), value=label_value(key, value))

    def _load(self, kind: str) -> str:
        names = {
            "idle": self.say("idle"),
            "cpu": self.say("CPU load"),
            "io": self.say("I/O load"),
            "memory": self.say("memory load"),
            "network": self.say("network load"),
        }
        return names.get(kind, kind)

    def caption(self, key: str, value: Label) -> str:
        """A caption has no neighbouring columns to show what kind of thing a label names."""
        wording = self.conventions.captions.get(f"{key}={value}") or meaning_of(key).caption
        return (
            self.stored(wording).replace("{value}", str(value))
            if wording
            else self.labels({key: value}, [key])
        )

    def labels(self, labels: Labels, keys: Iterable[str]) -> str:
        # The generator follows from the load, and would double the length of every name.
        shown = (key for key in keys if key in labels and key != "generator")
        return self.join(dict.fromkeys(self.label(key, labels[key]) for key in shown))

    def figures(self, values: Sequence[float]) -> list[str]:
        """Bare figures of one unit, which cannot be changed for them."""
        if values and min(map(abs, values)) >= _MILLION and max(map(abs, values)) < _MILLION**2:
            return [f"{text}M" for text in self.figures([value / _MILLION for value in values])]
        return [figures.rounded(value) for value in values]

    def cells(self, metrics: Sequence[Metric]) -> list[str]:
        """Each value with its spread."""
        return [f"{'>=' if m.at_least else ''}{self._value(m)}{_spread(m)}" for m in metrics]

    def _value(self, metric: Metric) -> str:
        if self.conventions.worst_case:
            return figures.latency_text(metric.value)
        return figures.rounded(metric.value, figures.digits_of(metric))

    def rescaled(self, metrics: Sequence[Metric]) -> list[Metric]:
        """In the units that read best: one for each unit if that will do, or else for each name."""
        if self.conventions.worst_case or not metrics:  # a limit on latency is given in the tool's unit
            return list(metrics)
        steps: dict[tuple[str, str], int] = {}
        for unit, same in grouped(metrics, lambda metric: metric.unit).items():
            shared = figures.steps_for([metric.value for metric in same], unit)
            fits = not any(
                figures.is_too_long(m.value, m.unit) for m in (self._stepped(m, shared) for m in same)
            )
            for name, own in grouped(same, lambda metric: metric.name.casefold()).items():
                steps[name, unit] = shared if fits else figures.steps_for([m.value for m in own], unit)
        return [self._stepped(metric, steps[metric.name.casefold(), metric.unit]) for metric in metrics]

    def _stepped(self, metric: Metric, steps: int) -> Metric:
        if not steps:
            return metric
        value, *samples = (
            figures.stepped(each, metric.unit, steps) for each in (metric.value, *metric.samples)
        )
        unit = figures.unit_after(metric.unit, steps) or self._multiple(self.stored(metric.unit), steps)
        return replace(metric, value=value, samples=samples, unit=unit)

    def _multiple(self, unit: str, thousands: int) -> str:
        multiples = (
            self.say("thousand {unit}", unit=unit),
            self.say("million {unit}", unit=unit),
            self.say("billion {unit}", unit=unit),
        )
        return multiples[thousands - 1].strip()


def label_value(key: str, value: Label) -> str:
    if isinstance(value, str):
        return value
    return show_size(value) if key == "size" else f"{value:.15g}"


def some_names(names: Sequence[str], most: int, style: Style, between: str = "") -> str:
    if len(names) > most:
        shown = some_names(names[: most - 1], most, style, between)
        return style.say("{names} and {count} more", names=shown, count=len(names) - most + 1)
    return between.join(names) if between else style.enumerated(names)


def some_listed(names: Sequence[str], most: int, style: Style) -> str:
    """For a sentence."""
    return some_names(names, most, style) if len(names) > most else style.listed(names)


def show_figure(value: float) -> str:
    return Style().figures([value])[0]


def varying_keys(labelled: Sequence[Labels]) -> list[str]:
    """The labels that tell these apart."""
    keys = dict.fromkeys(key for labels in labelled for key in labels)
    return [key for key in keys if any(labels.get(key) != labelled[0].get(key) for labels in labelled)]


def _spread(metric: Metric) -> str:
    percent = figures.spread_percent(metric)
    return "" if percent is None else f" ±{percent:.{0 if percent >= 9.95 else 1}f}%"
