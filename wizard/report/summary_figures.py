"""One run's results of one suite, in a sentence or two: headline figures, best points, pass counts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.catalog import record_of
from wizard.model.conventions import Conventions
from wizard.model.results import FAILURES, Metric, Verdict
from wizard.model.run import Run
from wizard.model.sweep import swept
from wizard.report.grouping import grouped
from wizard.report.heads import short_logs
from wizard.report.results import verdict_counts
from wizard.report.style import Style, label_value, some_names, varying_keys
from wizard.report.subjects import with_case

_MOST_NAMES = 3
_MOST_CASES = 2  # more are given as a range
_MOST_TESTS = 6


def suite_sentences(run: Run, suite: str, style: Style) -> Iterator[str]:
    style = style.of(record_of(run.header, suite))
    families = headline_figures([m for m in run.metrics if m.suite == suite], style.conventions)
    best = list(_best_points(run, suite, [family[0].name for family in families], style))
    yield from best or (_figure_sentence(family, families, style) for family in families)
    verdicts = [verdict for verdict in run.verdicts if verdict.suite == suite]
    if verdicts and (not families or any(verdict.verdict in FAILURES for verdict in verdicts)):
        yield from _test_sentences(run, verdicts, style)


def headline_figures(metrics: Sequence[Metric], conventions: Conventions) -> list[list[Metric]]:
    """The few figures that stand for a suite, each in all its cases. A curve has only its last point."""
    scores = [metric for metric in metrics if metric.better and not metric.detail]
    sound = [metric for metric in scores if not metric.not_comparable] or scores
    by_name = grouped(sound, lambda metric: metric.name)
    names = [name for name in (conventions.worst_case, *conventions.headline) if name and name in by_name]
    names = names or [name for name, family in by_name.items() if not family[0].axis] or list(by_name)
    return [_last_points(by_name[name]) for name in names[:_MOST_NAMES]]


def _last_points(family: Sequence[Metric]) -> list[Metric]:
    family = [metric for metric in family if metric.unit == family[0].unit]
    axis = family[0].axis or ""
    places = [place for metric in family if not isinstance(place := metric.labels.get(axis, ""), str)]
    return [metric for metric in family if not places or metric.labels.get(axis) == max(places)]


def amount(metric: Metric, style: Style, among: Sequence[Metric] = ()) -> str:
    """In the unit that suits those it stands `among` too."""
    scaled = style.rescaled([metric, *among])[0]
    figure = style.cells([scaled])[0].partition(" ±")[0]
    if scaled.unit in ("%", "x"):
        return f"{figure}{scaled.unit}"
    return figure if scaled.unit in ("", "index") else f"{figure} {style.stored(scaled.unit)}"


def case_keys(family: Sequence[Metric]) -> list[str]:
    return varying_keys([metric.labels for metric in family])


def _figure_sentence(family: Sequence[Metric], beside: Sequence[Sequence[Metric]], style: Style) -> str:
    first, keys = family[0], case_keys(family)
    name = with_case(style.figure_name(first.name), style.labels(first.labels, [first.axis or ""]), style)

    logs = short_logs([metric.labels for metric in family])
    # Zero has no unit that suits it, so it takes its neighbours'.
    among = family if any(metric.value for metric in family) else [m for each in beside for m in each]

    def told(metric: Metric) -> str:
        return with_case(amount(metric, style, among), style.labels(logs(metric.labels), keys), style)

    if len(family) <= _MOST_CASES:
        return style.say("{figure} is {values}.", figure=name, values=style.listed(map(told, family)))
    least, *_, most = sorted(family, key=lambda metric: metric.value)
    return style.say(
        "{figure} ranges from {least} to {most}.", figure=name, least=told(least), most=told(most)
    )


def _best_points(run: Run, suite: str, names: Sequence[str], style: Style) -> Iterator[str]:
    if not swept(run.header.answers):
        return
    from wizard.analysis.sweeps import swept_figures  # the statistics are slow to load

    figures = [figure for figure in swept_figures(run, suite) if figure.best]
    keys = varying_keys([figure.labels for figure in figures])
    for figure in ([each for each in figures if each.first.name in names] or figures)[:_MOST_NAMES]:
        best = figure.best or ()
        fields = {
            "figure": with_case(
                style.figure_name(figure.first.name), style.labels(figure.labels, keys), style
            ),
            "point": style.join(f"{key} = {label_value('', value)}" for key, value in zip(figure.keys, best)),
            "value": amount(figure.points[best], style),
        }
        if figure.having("untested"):
            yield style.say(
                "{figure} measured best at {point} ({value}), but the samples are too few to tell.", **fields
            )
        elif alike := len(figure.having("alike")):
            yield style.counted(
                "{figure} measured best at {point} ({value}), but {count} other point is within noise.",
                "{figure} measured best at {point} ({value}), but {count} other points are within noise.",
                alike,
                **fields,
            )
        else:
            yield style.say("{figure} is best at {point} ({value}), beyond noise.", **fields)


def _test_sentences(run: Run, verdicts: Sequence[Verdict], style: Style) -> Iterator[str]:
    counts = verdict_counts(verdicts, style)
    if run.header.imported and not any(verdict.verdict == "pass" for verdict in verdicts):
        yield style.say("The log lists only tests that did not pass: {counts}.", counts=counts)
    else:
        yield style.counted(
            "{count} test: {counts}.", "{count} tests: {counts}.", len(verdicts), counts=counts
        )
    if failed := list(dict.fromkeys(verdict.name for verdict in verdicts if verdict.verdict in FAILURES)):
        yield style.say("Not passed: {tests}.", tests=some_names(failed, _MOST_TESTS, style))
