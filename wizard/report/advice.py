"""What a report's author should know before posting it. None of it goes into the report."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.model.run import Run
from wizard.report.grouping import grouped
from wizard.report.results import worst_first
from wizard.report.style import Style
from wizard.report.subjects import all_suites_of, record_in


def advice_lines(runs: Sequence[Run]) -> list[str]:
    """The tools' rules on publishing, and the worst finding of each kind with its cure."""
    records = (record_in(runs, suite) for suite in all_suites_of(runs))
    lines = [f"{record.name}: {record.publishing}" for record in records if record.publishing]
    findings = (finding for run in runs for finding in run.findings if finding.severity != "note")
    for first, *others in map(worst_first, grouped(findings, lambda finding: finding.code).values()):
        line = Style().finding(first)
        if first.suite:
            line = f"{first.suite}: {Style().of(record_in(runs, first.suite)).finding(first)}"
        lines.append(f"{line} And {len(others)} more of this kind." if others else line)
    return lines
