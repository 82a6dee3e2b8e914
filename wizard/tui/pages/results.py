"""A run's tables and plots, under a line that says how far they can be trusted."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.analysis.partners import Partner, partner_of, runs_around
from wizard.analysis.redoing import redo_choices
from wizard.analysis.results import load_run
from wizard.catalog import record_of
from wizard.model.findings import Finding
from wizard.model.run import Run
from wizard.report.results import trust_line
from wizard.report.style import Style
from wizard.report.text import result_lines
from wizard.store.header import is_run
from wizard.store.runs import summarise
from wizard.text import counted
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, line, wrap
from wizard.tui.page import App
from wizard.tui.pages import sharing
from wizard.tui.pages.progress import step_state
from wizard.tui.pages.run_jobs import RunJobs
from wizard.tui.pages.steps import StepsPage, VerdictsPage
from wizard.tui.prompts import Confirm
from wizard.tui.reader import Reader, ReportReader
from wizard.tui.ways import Ways


class ResultsPage(ReportReader):
    def __init__(self, app: App, ways: Ways, run: Run) -> None:
        super().__init__(app, "Results", lambda *args, **options: result_lines(self._run, *args, **options))
        self._ways, self._run = ways, run
        self._jobs = RunJobs(app, ways, self.shown)
        self._warnings = self._count_warnings()
        self._can_redo = not run.header.imported and bool(redo_choices(run))
        self._summary = summarise(run.path)

    def shown(self) -> None:
        """The past runs, opened above it, may have changed this run or deleted it."""
        if not is_run(self._run.path):
            self._ways.leave_deleted_run()
            return
        self._summary = summarise(self._run.path)
        header = self._run.header
        if (header.label, header.note) != (self._summary.label, self._summary.note):
            self._run = load_run(self._run.path)
            self._warnings = self._count_warnings()
            self.rewrite()

    def heading(self, width: int) -> Line:
        mark = "  (the baseline)" if self._summary.is_baseline else ""
        return line(Span("Results", "strong"), Span(f" of run {self._summary.name}{mark}", "muted"))

    def head(self, width: int) -> Sequence[Line]:
        run = self._run
        if self._warnings:
            return wrap(self._warnings, width, "warn" if run.status == "complete" else "bad", 2)
        return wrap(trust_line(run, Style()), width, "good" if self._is_clean() else "muted", 1)

    def keys(self) -> Sequence[Key]:
        """In the order of their worth, since a narrow key bar drops the last."""
        run, app, ways, jobs = self._run, self.app, self._ways, self._jobs
        care = jobs.keys(run.path)
        if run.header.imported:
            care = [key for key in care if key.name not in ("R", "+")]
        own = [
            self._compare_key(),
            Key("w", "report", self._report, "Report on it, with the run it repeats or the baseline"),
        ]
        if run.findings:
            own.append(Key("f", "findings", self._open_findings, "Every finding, in full"))
        tests = (
            [Key("t", "tests", self._open_tests, "Filter the tests, read their logs")] if run.verdicts else []
        )
        if any(test.verdict not in ("pass", "skip") for test in run.verdicts):
            own += tests
        if not run.header.imported:
            rerun = partial(ways.open_new_run, run)
            own.append(Key("r", "rerun", rerun, "Review the same answers and run again"))
        own.append(jobs.menu_key(run.path, self.keys))
        own += (key for key in care if key.name == "R" and self._can_redo)
        own += tests
        own += [
            Key(
                "l",
                "logs",
                lambda: app.open(StepsPage(app, ways, run)),
                "Every step, with its trust and raw log",
            ),
            Key("p", "past runs", ways.open_runs, "Browse and compare past runs"),
            Key("d", "details", self.toggle_details, "Show or hide every figure and every plot"),
            Key("s", "split", self._split, "Split it by variant, load or threads, with ratios"),
            Key("W", "", partial(sharing.ask_report, app, [run]), "Write a report of this run alone"),
            Key("n", "", ways.open_new_run, "Set up a new run"),
            Key("i", "", ways.open_import, "Make a run from logs, a report or an export"),
        ]
        common = super().keys()
        more = [key for key in common if key.name == "space"]
        out = [key for key in common if key.name == ("escape" if app.can_go_back else "q")]
        return [*more, *out, *own, *care, *common]

    def _compare_key(self) -> Key:
        if self._run.status in ("stopped", "interrupted"):
            return Key("c", "resume", self._resume, "Resume the run: only what is left is done")
        label = "compare" if self._summary.sequence > 1 else ""
        return Key("c", label, self._compare, "Against the run it repeats, the baseline or the last")

    def _find_partner(self) -> Partner | None:
        return partner_of(self._summary, runs_around(self._summary), baseline_first=False)

    def _compare(self) -> None:
        if partner := self._find_partner():
            self._jobs.compare([partner.run, self._summary])
        else:
            self._split()

    def _report(self) -> None:
        partner = self._find_partner()
        if partner and partner.is_meant:
            self._jobs.report([partner.run, self._summary])
        else:
            sharing.ask_report(self.app, [self._run])

    def _split(self) -> None:
        sharing.compare(self.app, [self._run])

    def _is_clean(self) -> bool:
        return all(step.trust == "clean" for step in self._run.steps if step.role == "measure")

    def _count_warnings(self) -> str:
        run = self._run
        parts = []
        if failed := sum(step.failed for step in run.steps):
            parts.append(f"{counted(failed, 'step')} failed")
        if disturbed := sum(step_state(step) == "disturbed" and step.role == "measure" for step in run.steps):
            parts.append(f"{counted(disturbed, 'step')} disturbed")
        if codes := ", ".join(dict.fromkeys(finding.code for finding in run.findings)):
            parts.append(f"{counted(len(run.findings), 'finding')}: {codes}")
        return f"! {'; '.join(parts)}" if parts else ""

    def _open_tests(self) -> None:
        self.app.open(VerdictsPage(self.app, self._run))

    def _open_findings(self) -> None:
        def write(width: int) -> Sequence[Line]:
            lines: list[Line] = []
            for finding in sorted(self._run.findings, key=lambda finding: not finding.fails):
                where = Span(f"  {finding.step or finding.suite or ''}", "muted")
                lines.append(line(Span(finding.code, "bad" if finding.fails else "warn"), where))
                lines += [line("  ", *spans) for spans in wrap(self._said(finding), width - 2)]
            return [*lines, line(), *wrap(trust_line(self._run, Style()), width)]

        self.app.open(Reader(self.app, "Findings", write))

    def _said(self, finding: Finding) -> str:
        style = Style().of(record_of(self._run.header, finding.suite)) if finding.suite else Style()
        return style.finding(finding)

    def _resume(self) -> None:
        resume = partial(self._ways.resume, self._run.path)
        crashed = [step for step in self._run.steps if step.crashed]
        if not crashed:
            resume()
            return
        question = f"The machine went down during {crashed[-1].suite} {crashed[-1].key}. Resume?"
        without = Key("y", "yes, without that step", resume, "")
        retry = Key("r", "yes, and retry it", partial(resume, retry=True), "")
        self.app.ask(Confirm(question, without, retry))
