"""A comparison's ratios in words, with their marks and what the marks mean."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from wizard.analysis.compare_cells import Cell
from wizard.axes.labels import meaning_of
from wizard.report.grouping import grouped
from wizard.report.style import Style, varying_keys

if TYPE_CHECKING:
    from wizard.analysis.compare import Mean, Row

_WORTH_SETTLING = 1.03  # a smaller factor gets no advice on repeats
_MOST_ADVISED = 3


def _number(ratio: float) -> str:
    size = abs(ratio)
    if size < 0.1:
        return f"{ratio:.2g}"
    return f"{ratio:.{0 if size >= 99.95 else 1 if size >= 9.995 else 2}f}"


def _percent(change: float) -> str:
    """What is within noise is neither better nor worse, so its sign is that of the figure itself."""
    shown = f"{change:+.{0 if abs(change) >= 0.0095 else 1}%}"
    return shown if float(shown[:-1]) else "0%"


def factor_text(ratio: float, word: str, style: Style) -> str:
    """Never under 1, so that a larger number is always a larger change."""
    shown = f"{_number(max(ratio, 1 / ratio))}x"
    return shown if shown == "1.00x" else f"{shown} {style.stored(word)}".rstrip()


def marks_of(cell: Cell) -> str:
    marks = "!" if cell.not_comparable else "~" if cell.within_noise else ""
    return f"{marks}*" if cell.disturbed else marks


def ratio_text(cell: Cell | None, style: Style) -> str:
    if cell is None or cell.base is None:
        return "- !" if cell and cell.not_comparable else "-"
    if style.plain_ratios:
        shown = "-" if cell.ratio is None else f"{_number(cell.ratio)}x"
    elif cell.not_comparable:
        shown = "-"
    elif cell.metric.value == cell.base.value == 0:
        shown = style.say("both 0")
    elif cell.within_noise:
        base = cell.base.value
        shown = _percent((cell.metric.value - base) / abs(base)) if cell.ratio is not None else "-"
    elif cell.metric.value == cell.base.value:
        shown = "1.00x"
    else:
        shown = _change(cell, rises=cell.metric.value > cell.base.value, style=style)
    return f"{shown} {marks_of(cell)}".rstrip()


def _change(cell: Cell, *, rises: bool, style: Style) -> str:
    word = "above" if rises else "below"
    if cell.metric.better:
        word = "worse" if cell.loss > 0 else "better"
    # A change to, from or across zero has a direction, but no factor.
    shown = factor_text(cell.ratio, word, style) if cell.ratio and cell.ratio > 0 else style.stored(word)
    is_untested = word in ("better", "worse") and not cell.significant and shown != "1.00x"
    return f"{shown}?" if is_untested else shown or "-"


def interval_text(cell: Cell | None, style: Style) -> str:
    """In the terms of the ratio beside it, so that it always holds that number."""
    if cell is None or cell.interval is None or not cell.ratio or not cell.interval[0]:
        return ""
    low, high = cell.interval
    if cell.within_noise and not style.plain_ratios:
        sign = -1 if cell.metric.value < 0 else 1
        least, most = sorted(sign * (end - 1) for end in cell.interval)
        return style.say("{least} to {most}", least=_percent(least), most=_percent(most))
    if cell.ratio < 1 and not style.plain_ratios:
        low, high = 1 / high, 1 / low
    return f"{_number(low)}-{_number(high)}"


def _are_alike(rows: Sequence[Row]) -> bool:
    """Whether a mean of these says anything: one kind of figure, from one system under one load."""
    if len({row.unit for row in rows}) > 1 or any(row.is_worst_case for row in rows):
        return False
    if any(meaning_of(key).pairing == "each" or meaning_of(key).leads for key in _varying(rows)):
        return False
    cells = [cell for row in rows for cell in row.cells if cell]
    return all(cell.metric.pool == "median" and not cell.not_comparable for cell in cells)


def _varying(rows: Sequence[Row]) -> list[str]:
    return varying_keys([row.labels for row in rows])


def mean_texts(mean: Mean | None, rows: Sequence[Row], sides: Sequence[int], style: Style) -> list[str]:
    if mean is None or style.plain_ratios or not _are_alike(rows):
        return [""] * len(sides)
    return [_mean_text(mean, rows, side, style) for side in sides]


def _mean_text(mean: Mean, rows: Sequence[Row], side: int, style: Style) -> str:
    gain = mean.gains[side]
    cells = [cell for row in rows if (cell := row.cells[side]) and cell.metric.better]
    rated = [cell for cell in cells if cell.gain]
    if gain is None or len(rated) < 2 or len(rated) != mean.counts[side]:
        return ""
    # A change that has no factor would be missing from the mean.
    if any(cell.loss and not (cell.gain or cell.within_noise) for cell in cells):
        return ""
    disturbed = "*" if any(cell.disturbed for cell in rated) else ""
    # The mean has no test of its own, so it claims no more than its rows do.
    leading = [cell for cell in rated if (cell.loss < 0) == (gain > 1) and not cell.within_noise]
    if not leading and any(cell.within_noise for cell in rated):
        way, *other_ways = {cell.metric.better for cell in rated}
        change = "-" if other_ways else _percent((gain if way == "higher" else 1 / gain) - 1)
        return f"{change} ~{disturbed}"
    shown = factor_text(gain, "better" if gain > 1 else "worse", style)
    if shown != "1.00x" and not any(cell.significant for cell in leading):
        shown += "?"
    return f"{shown} {disturbed}".rstrip()


def compared_cells(rows: Iterable[Row]) -> list[Cell]:
    shared = (row for row in rows if row.is_shared)
    return [cell for row in shared for index, cell in enumerate(row.cells) if cell and index != row.baseline]


def legend(rows: Sequence[Row], style: Style) -> list[str]:
    return ratio_notes(compared_cells(rows), style)


def ratio_notes(cells: Sequence[Cell], style: Style) -> list[str]:
    """How to read these ratios and their marks."""
    return [*_readings(cells, style), *mark_notes(cells, style)]


def _readings(cells: Sequence[Cell], style: Style) -> Iterator[str]:
    if style.plain_ratios:
        yield from [style.say("A ratio is the value over the baseline's.")] if cells else []
        return
    ways = {cell.metric.better for cell in cells if cell.gain and not cell.within_noise}
    if len(ways) > 1:
        yield style.say("2x better means twice the baseline's rate, or half its time.")
    elif "higher" in ways:
        yield style.say("Here, 2x better means twice the baseline's figure.")
    elif ways:
        yield style.say("Here, 2x better means half the baseline's figure.")
    if any(cell.significant for cell in cells):
        yield style.say("With no mark, a change is significant: Mann-Whitney, two-sided, p < 0.05.")
    if any("?" in ratio_text(cell, style) for cell in cells):
        yield style.say("A ? means too few runs to tell it from noise; that takes four on each side.")


def sign_note(style: Style) -> str:
    return style.say("With a ~, the figure is that much above (+) or below (-) the baseline's.")


def mark_notes(cells: Sequence[Cell], style: Style) -> Iterator[str]:
    if any(cell.within_noise for cell in cells):
        yield style.say("A ~ means no significant difference.")
        yield from [] if style.plain_ratios else [sign_note(style)]
    if any(cell.disturbed for cell in cells):
        yield style.say("A * means that a measurement behind it was disturbed.")
    reasons = grouped((cell for cell in cells if cell.not_comparable), lambda cell: cell.not_comparable or "")
    for reason, flawed in reasons.items():
        why = style.stored(reason.rstrip("."))
        if len(reasons) == 1:
            yield style.say("A ! means not comparable: {reason}.", reason=why)
        else:
            names = style.join(dict.fromkeys(style.name(cell.metric.name) for cell in flawed))
            yield style.say("A ! at {figures} means not comparable: {reason}.", figures=names, reason=why)


def repeats_advice(rows: Sequence[Row], styles: Mapping[str, Style], style: Style) -> Iterator[str]:
    """For the largest differences that are within noise. `styles` has each suite's."""
    doubtful = [
        (factor, row, cell)
        for row in rows
        for cell in compared_cells([row])
        if cell.within_noise and cell.gain and (factor := max(cell.gain, 1 / cell.gain)) >= _WORTH_SETTLING
    ]
    parts = []
    for _, row, cell in sorted(doubtful, key=lambda each: -each[0])[:_MOST_ADVISED]:
        if more := cell.more_repeats:
            keys = varying_keys([other.labels for other in rows if other.suite == row.suite])
            own = styles[row.suite]
            figure = f"{row.suite} {own.join([own.name(row.name), own.labels(row.labels, keys)])}"
            parts.append(style.say("{count} for {figure}", count=more, figure=figure))
    if parts:
        yield style.say(
            "More repeats on each side would settle a ~ that is real: about {parts}.",
            parts="; ".join(dict.fromkeys(parts)),
        )
