"""What differs between setups and between systems, as blocks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from wizard.analysis.compare_setups import Difference
from wizard.model.results import Table
from wizard.report.blocks import Block, Folded, Paragraph
from wizard.report.grouping import grouped
from wizard.report.style import Style, some_listed, some_names
from wizard.values import replace

_MOST_LEADS = 6
_MOST_LEADS_IN_DOCUMENT = 15
_MOST_FOLDED = 300  # two distributions' kernels differ in thousands of options


def difference_blocks(
    differences: Sequence[Difference], names: Sequence[str], style: Style
) -> Iterator[Block]:
    """The setup in full, and the first of the system's differences."""
    setup = [difference for difference in differences if difference.part is None]
    leads = [difference for difference in differences if difference.part is not None]
    if setup:
        yield _table(setup, names, style)
    if not leads:
        return
    shown = leads[: _shown_count(leads, style)]
    rest = leads[len(shown) :]
    title = style.say("The systems differ in these, likeliest to matter first. They are leads, not causes.")
    yield replace(_table(shown, names, style), title=title)
    if not rest:
        return
    counts = Counter(difference.part or "" for difference in rest)
    parts = style.join(f"{style.stored(part)} {count}" for part, count in counts.most_common())
    more = style.say("And {count} more ({parts})", count=len(rest), parts=parts)
    if style.document and style.details:
        beyond = len(rest) - _MOST_FOLDED
        notes = [style.say("And {count} more, which the JSON lists.", count=beyond)] if beyond > 0 else []
        yield Folded(more, [replace(_table(rest[:_MOST_FOLDED], names, style), notes=notes)])
    else:
        yield Paragraph(more if style.document else f"{more}. --details lists them.")


def _shown_count(leads: Sequence[Difference], style: Style) -> int:
    if style.details and not style.document:
        return len(leads)
    return _MOST_LEADS_IN_DOCUMENT if style.document else _MOST_LEADS


def unrecorded_notes(sides: Sequence[str], parts: Sequence[str], style: Style) -> Iterator[str]:
    if sides:
        yield style.say(
            "No system was recorded for {sides}, so whether settings differ is unknown.",
            sides=some_listed(sides, 4, style),
        )
    if parts:
        yield style.say(
            "Not read in full on a side, so these may differ unseen: {parts}.",
            parts=style.join(map(style.stored, parts)),
        )


def topic_text(difference: Difference, style: Style) -> str:
    return style.say("command") if difference.topic == "argv" else style.stored(difference.topic)


def _table(differences: Sequence[Difference], names: Sequence[str], style: Style) -> Table:
    def topic(difference: Difference) -> str:
        suite = None if difference.topic == "argv" else difference.suite
        return " ".join(filter(None, [suite, topic_text(difference, style)]))

    def shown(value: str | None) -> str:
        return style.say("unknown") if value is None else style.word(value) or '""'

    if len(names) <= 3:
        rows = [[topic(each), *(shown(value) for value in each.values)] for each in differences]
        return Table("", ["", *names], rows, is_text=True)
    rows = []
    for difference in differences:
        by_value = grouped(zip(difference.values, names), lambda pair: pair[0])
        for number, (value, pairs) in enumerate(by_value.items()):
            having = some_names([name for _, name in pairs], 3, style)
            rows.append(["" if number else topic(difference), shown(value), having])
    return Table("", ["", style.say("value"), style.say("in")], rows, is_text=True)
