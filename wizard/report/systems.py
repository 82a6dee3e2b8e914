"""The systems of a report side by side: what differs, what they share, and what only one has recorded."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from wizard.analysis.compare_setups import Difference, machine_facts
from wizard.model.results import Table
from wizard.model.run import Run
from wizard.report.blocks import Block, Paragraph, Stressed
from wizard.report.grouping import grouped
from wizard.report.private import without_private_paths
from wizard.report.style import Style, some_listed
from wizard.report.subjects import named
from wizard.values import replace

if TYPE_CHECKING:
    from wizard.analysis.compare import Comparison

_MOST_NAMED = 4


def system_blocks(runs: Sequence[Run], comparison: Comparison | None, style: Style) -> Iterator[Block]:
    facts = {name: _facts(run) for name, run in named(runs)}
    known = {name: found for name, found in facts.items() if found}
    topics = list(dict.fromkeys(topic for found in known.values() for topic in found))
    differing = [topic for topic in topics if len({f[topic] for f in known.values() if topic in f}) > 1]
    between_runs = [Difference(None, topic, [f.get(topic) for f in known.values()]) for topic in differing]
    names = list(known)
    if comparison and not comparison.by:
        names = [side.name for side in comparison.sides]
        between_runs = [Difference(None, topic, [facts[n].get(topic) for n in names]) for topic in differing]
        told = {(each.topic, *each.values) for each in between_runs}  # a tool may print the kernel too
        others = (each for each in comparison.differences if (each.topic, *each.values) not in told)
        between_runs += (each for each in others if each.suite or each.topic not in topics)
    elif comparison:
        from wizard.report.comparison_tables import side_names

        if len(known) == len(runs):
            between_runs += (each for each in comparison.run_differences if each.topic not in topics)
        between_sides = [each for each in comparison.differences if each.topic not in differing]
        differing += (each.topic for each in between_sides if each.suite is None and _differs(each))
        yield from _difference_blocks(between_sides, side_names(comparison, style), style)
    yield from _difference_blocks(between_runs, names, style)

    alike = (topic for topic in topics if topic not in differing)
    for having, shared in grouped(alike, lambda t: tuple(n for n in known if t in known[n])).items():
        yield _shared_table(having, {topic: known[having[0]][topic] for topic in shared}, len(runs), style)
    if unknown := [name for name in facts if name not in known]:
        listed = some_listed(unknown, _MOST_NAMED, style)
        yield Paragraph(style.say("Nothing is recorded of the machine of {runs}.", runs=listed))
    if comparison:
        from wizard.report.differences import unrecorded_notes

        unrecorded = [name for name in comparison.unknowns.systems if name not in unknown]
        yield from map(Paragraph, unrecorded_notes(unrecorded, comparison.unknowns.system_parts, style))


def _facts(run: Run) -> dict[str, str]:
    facts = machine_facts(run.header.machine)
    if run.header.imported and not run.header.machine.isolated_cpus:
        facts.pop("isolated CPUs", None)  # a log that names none does not show that there were none
    kernels = {str(step.facts["kernel"]) for step in run.steps if step.facts.get("kernel")}
    if len(kernels) == 1:
        facts.setdefault("kernel", kernels.pop())
    return facts


def _differs(difference: Difference) -> bool:
    """One known value beside an unknown one is no difference."""
    return len(set(difference.values) - {None}) > 1


def _difference_blocks(
    differences: Sequence[Difference], names: Sequence[str], style: Style
) -> Iterator[Block]:
    differing = list(filter(_differs, differences))
    if not differing:
        return
    sides = [side for side in range(len(names)) if any(each.values[side] is not None for each in differing)]
    shown = []
    for each in differing:
        values = (each.values[side] for side in sides)
        shown.append(replace(each, values=[value and without_private_paths(value) for value in values]))
    from wizard.report.differences import difference_blocks

    for block in difference_blocks(shown, [names[side] for side in sides], style):
        if isinstance(block, Table):
            yield Stressed(replace(block, title=block.title or style.say("What differs")))
        else:
            yield block


def _shared_table(names: Sequence[str], facts: Mapping[str, str], total: int, style: Style) -> Table:
    head = some_listed(names, _MOST_NAMED, style)
    if len(names) < total:
        head = style.say("Recorded only for {runs}", runs=head)
    elif total > 1:
        head = style.say("The same in each")
    rows = [[style.stored(topic), style.word(value)] for topic, value in facts.items()]
    return Table("", ["", head], rows, is_text=True)
