"""One suite's results as blocks: its tables, plots and verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from wizard.axes.labels import MARK, meaning_of
from wizard.catalog import record_of
from wizard.model.results import VERDICTS, Metric, Table, Verdict
from wizard.model.run import Run
from wizard.model.sweep import swept
from wizard.report import plots
from wizard.report.blocks import Block, Curves, Folded, Paragraph
from wizard.report.grouping import grouped
from wizard.report.legend import Legend
from wizard.report.own_tables import OwnTables
from wizard.report.pivot import metric_tables, names_across
from wizard.report.style import Style, varying_keys
from wizard.values import replace

_SHORT_LIST = 12


def suite_blocks(
    run: Run, suite: str, style: Style, *, with_ratios: bool = False, legend: Legend | None = None
) -> Iterator[Block]:
    """`with_ratios` sets boots, variants or loads against each other, in place of the plain table."""
    style = style.of(record_of(run.header, suite))
    legend = legend or Legend()
    metrics = [metric for metric in run.metrics if metric.suite == suite]
    tables = [table for table in run.tables if table.suite == suite]
    # The name of a lone log tells nothing. Beside a suite's own tables, only what is charted counts.
    if len({metric.labels.get("log") for metric in metrics if metric.better or not tables}) == 1:
        metrics = [replace(m, labels={k: v for k, v in m.labels.items() if k != "log"}) for m in metrics]
    run = replace(run, metrics=metrics)
    own = OwnTables(tables, metrics, style)
    families = plots.curve_families(metrics)
    long_curves = [family for family in families if plots.is_long(family)]
    plotted = {id(metric) for family in long_curves for metric in family}
    flat = [metric for metric in metrics if id(metric) not in plotted]
    scores = [metric for metric in flat if not metric.detail]
    extras = [metric for metric in flat if metric.detail and not own.has(metric)]

    of_the_sweep: list[Block] = []
    tabled: set[int] = set()
    if swept(run.header.answers):
        from wizard.report.sweeps import sweep_blocks  # the statistics are slow to load

        of_the_sweep, tabled = sweep_blocks(run, suite, style, legend)
    untabled = [metric for metric in scores if id(metric) not in tabled]
    compared: list[Block] = []
    if with_ratios and (by := _side_label(run, untabled, own)):
        from wizard.report.run_sides import side_blocks  # the statistics are slow to load

        compared = side_blocks(replace(run, metrics=untabled), by, style, legend)
        own = own.beside_ratios(by) if compared else own
    if compared or own.tables:
        yield from [*compared, *own.main_blocks()]
    elif untabled or not scores:
        yield from metric_tables(untabled or ([] if long_curves or style.details else extras), style)
    yield from of_the_sweep
    if style.document and not (style.details or scores or own.tables or of_the_sweep):
        for family in long_curves:  # or the section would have no figure to quote
            yield from _curve_tables([metric for metric in family if not metric.detail] or family, style)

    draws_all = style.document or style.charts
    if draws_all and not compared and not any(isinstance(block, Curves) for block in of_the_sweep):
        barred = [metric for metric in _sound(scores) if not metric.axis or not families]
        yield from islice(plots.bars(barred, style), _plot_limit(style))
    chosen = families if draws_all else long_curves
    drawn = (plot for family in chosen for plot in plots.curves(family, run.header.machine, style))
    yield from islice(drawn, _plot_limit(style))
    yield from islice(plots.histograms(_sound(metrics), style), _plot_limit(style))
    if style.details:
        style = replace(style, is_direction_said=False)  # that was said of the scores alone
        more = [*own.detail_tables(), *metric_tables(extras, style)]
        more += (table for family in long_curves for table in _curve_tables(family, style))
        is_folded = more and (own.tables or scores) and style.document
        yield from [Folded(style.say("More figures"), more)] if is_folded else more
    verdicts = [verdict for verdict in run.verdicts if verdict.suite == suite]
    yield from _verdict_blocks(verdicts, style, imported=run.header.imported and not run.header.builds)


def _side_label(run: Run, scores: Sequence[Metric], own: OwnTables) -> str | None:
    """A suite's own tables already set its loads side by side."""
    sweep = swept(run.header.answers)
    varying = varying_keys([metric.labels for metric in scores])
    keys = [key for key in varying if meaning_of(key).leads or key in sweep]
    if own.tables:
        keys = [key for key in keys if key != "load"]
    return min(keys, key=lambda key: meaning_of(key).column, default=None)


def _sound(metrics: Sequence[Metric]) -> list[Metric]:
    """Without the samples that were set apart from a figure that has others."""

    def figure(metric: Metric) -> object:
        return metric.name, frozenset(pair for pair in metric.labels.items() if pair[0] != MARK)

    unmarked = {figure(metric) for metric in metrics if MARK not in metric.labels}
    return [metric for metric in metrics if MARK not in metric.labels or figure(metric) not in unmarked]


def _plot_limit(style: Style) -> int:
    return 12 if style.details or style.document else 1


def _curve_tables(family: Sequence[Metric], style: Style) -> Iterator[Table]:
    axis = family[0].axis or ""
    for part in grouped(family, lambda metric: metric.labels.get("log")).values():
        yield names_across(sorted(part, key=lambda metric: float(metric.labels[axis])), style, down=axis)


def verdict_counts(verdicts: Iterable[Verdict], style: Style) -> str:
    counts = Counter(verdict.verdict for verdict in verdicts)
    return style.join(f"{counts[word]} {style.stored(word)}" for word in VERDICTS if counts[word])


def _verdict_blocks(verdicts: Sequence[Verdict], style: Style, *, imported: bool) -> Iterator[Block]:
    keys = varying_keys([verdict.labels for verdict in verdicts])
    for case, group in grouped(verdicts, lambda verdict: style.labels(verdict.labels, keys)).items():
        total = style.counted("1 test", "{count} tests", len(group))
        if imported and len(group) > 1 and not any(test.verdict in ("pass", "skip") for test in group):
            total = style.say("The log lists {count} tests, and none that passed", count=len(group))
        title = style.say(
            "{topic}: {text}", topic=style.join([case, total]), text=verdict_counts(group, style)
        )
        hidden = ("pass",) if style.details and not style.document else ("pass", "skip")
        listed = sorted(
            (v for v in group if v.verdict not in hidden), key=lambda v: VERDICTS.index(v.verdict)
        )
        if not listed:
            yield Paragraph(title)
            continue
        shown = listed if style.details else listed[:_SHORT_LIST]
        # A report lists them all, so those that went alike share a row.
        alike = grouped(shown, lambda test: (test.verdict, test.note, style.document or id(test))).values()
        rows = [
            [
                style.enumerated(test.name for test in same),
                style.stored(same[0].verdict),
                style.stored(same[0].note or ""),
            ]
            for same in alike
        ]
        columns = 3 if any(verdict.note for verdict in shown) else 2
        header = [style.say("test"), style.say("verdict"), style.say("note")][:columns]
        yield Table(
            title, header, [row[:columns] for row in rows], more_note(len(listed) - len(shown), style)
        )


def more_note(count: int, style: Style) -> list[str]:
    return [style.say("And {count} more; --details lists them all.", count=count)] if count > 0 else []
