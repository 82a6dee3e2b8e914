"""Charts of bars. A name stands above its bars and a value beside them, so neither is ever cut."""

from __future__ import annotations

import math

from wizard.report.blocks import Bars, Gains
from wizard.report.scales import Scale
from wizard.report.style import Style
from wizard.report.svg import FAINT, INK, LINE, MARGIN, PAPER, WIDTH, Sheet, colour, text_width

_THICKNESS, _PITCH = 11, 14
_BETTER, _WORSE = "#0072b2", "#d55e00"
_LEAST_SPAN = 1.5  # a factor, so that small changes look small


def draw_bars(sheet: Sheet, plot: Bars, style: Style) -> None:
    cells = [cell for column in plot.series.values() for cell in column if cell]
    top = max(most for _, _, most in cells)
    # A logarithmic axis starts below the smallest bar, which would otherwise have no length.
    scale = Scale(min(cells)[0] / 2, top, True) if plot.is_wide else Scale(0, top, False)
    values = [value for value, _, _ in cells]
    figures = {**dict(zip(values, style.figures(values))), **plot.texts}
    room = WIDTH - 2 * MARGIN - 6 - max(map(text_width, figures.values()))
    for row, name in enumerate(plot.rows):
        sheet.y += 4
        sheet.paragraph(name)
        for index, column in enumerate(plot.series.values()):
            if not (cell := column[row]):
                continue
            end, least, most = (MARGIN + room * max(0, scale.place(value)) for value in cell)
            size = {"width": max(1, end - MARGIN), "height": _THICKNESS}
            sheet.shape("rect", x=MARGIN, y=sheet.y + 1, **size, fill=colour(index), class_="series")
            if least < most:
                _whisker(sheet, least, most, sheet.y + 1 + _THICKNESS / 2)
            sheet.text(max(end, most) + 5, sheet.y + _THICKNESS, figures[cell[0]], FAINT)
            sheet.y += _PITCH
    sheet.y += 4
    if plot.has_spread:
        sheet.paragraph(style.say("Whiskers span the least and the greatest sample."), FAINT)
    if plot.is_wide:
        sheet.paragraph(style.say("The axis is logarithmic."), FAINT)


def _whisker(sheet: Sheet, left: float, right: float, y: float) -> None:
    ends = [(left, y - 3), (left, y + 3), (left, y), (right, y), (right, y - 3), (right, y + 3)]
    sheet.path(ends, INK, class_="whisker")


def draw_gains(sheet: Sheet, plot: Gains, style: Style) -> None:
    """Worse goes left and better goes right. Each bar's words are on the free side of the middle."""
    middle = WIDTH / 2
    widest = max(math.log(_LEAST_SPAN), *(abs(math.log(row.gain)) for row in plot.rows))
    sheet.y += LINE + 2
    sheet.text(middle - 8, sheet.y - 3, f"← {style.say('worse')}", FAINT, text_anchor="end")
    sheet.text(middle + 8, sheet.y - 3, f"{style.say('better')} →", FAINT)
    for row in plot.rows:
        sheet.y += 3
        sheet.paragraph(row.name, centred=True)
        length = max(1, (middle - MARGIN) * abs(math.log(row.gain)) / widest)
        is_better = row.gain >= 1
        stroke = _BETTER if is_better else _WORSE
        place = {"x": middle if is_better else middle - length, "y": sheet.y + 1, "width": length}
        fill = stroke if row.is_significant else PAPER
        sheet.shape("rect", **place, height=_THICKNESS, fill=fill, stroke=stroke, class_="series")
        sheet.line(middle, sheet.y - 1, middle, sheet.y + _PITCH, INK)
        x, anchor = (middle - 6, "end") if is_better else (middle + 6, "start")
        sheet.text(x, sheet.y + _THICKNESS, row.text, FAINT, text_anchor=anchor)
        sheet.y += _PITCH
    sheet.y += 4
    sheet.paragraph(style.say("Only a filled bar is a change beyond noise. The axis is logarithmic."), FAINT)
    if any("~" in row.text for row in plot.rows):
        from wizard.report.ratios import sign_note  # the statistics are slow to load

        sheet.paragraph(sign_note(style), FAINT)
