"""A run's steps and its tests, as lists to filter, each leading to its raw log."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial

from wizard.analysis.redoing import named_steps, step_ids
from wizard.model.results import Result
from wizard.model.run import Redo, Run
from wizard.report.text import metric_summary
from wizard.store.logs import read_log
from wizard.text import show_duration
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, line, wrap
from wizard.tui.lists import ListPage, Row
from wizard.tui.page import App
from wizard.tui.pages.progress import STATE_STYLES, step_name, step_state
from wizard.tui.pages.run_jobs import RunJobs
from wizard.tui.prompts import Confirm, Entry
from wizard.tui.reader import Reader, verbatim
from wizard.tui.ways import Ways

_LOG_END_LINES = 10_000  # of a longer log, this many are shown from each end
_WORST_FIRST = ("crash", "fail", "broken", "timeout", "warn", "skip", "pass")


class _FilteredPage(ListPage):
    """Filters by words when Enter is pressed, not on every letter, which would flood a slow line."""

    empty = "Nothing matches. Press / to change the filter."
    most_label_width = 36

    def __init__(self, app: App, title: str, rows: Sequence[Row]) -> None:
        super().__init__(app)
        self.title, self._all = title, rows
        self._counts = Counter(row.value for row in rows)
        self._words = ""
        self._state: str | None = None

    def make_rows(self) -> Sequence[Row]:
        words = self._words.casefold().split()
        return [
            row
            for row in self._all
            if self._state in (None, row.value)
            and all(word in f"{row.label} {row.value} {row.remark}".casefold() for word in words)
        ]

    def head(self, width: int) -> Sequence[Line]:
        spans = []
        for state, count in [(None, len(self._all)), *self._counts.items()]:
            text = f"{count:,} {state or 'in all'}"
            spans.append(Span(f"[{text}]", "strong") if state == self._state else Span(f" {text} "))
        return [spans, line(Span(f"Filter: {self._words}", "warn")) if self._words else line()]

    def keys(self) -> Sequence[Key]:
        return [
            Key("enter space right l", "log", self.act, "Open its log"),
            Key("/", "filter", self._ask_words, "Keep the rows that hold all of some words"),
            Key("v", "by outcome", self._next_state, "Keep one outcome after another"),
            *super().keys(),
        ]

    def _ask_words(self) -> None:
        def accept(text: str) -> None:
            self._words, self.cursor = text.strip(), 0
            self.reload()

        self.app.ask(Entry("Filter", self._words, accept, "Words to look for; none shows everything."))

    def _next_state(self) -> None:
        states = [None, *self._counts]
        self._state, self.cursor = states[(states.index(self._state) + 1) % len(states)], 0
        self.reload()


class StepsPage(_FilteredPage):
    def __init__(self, app: App, ways: Ways, run: Run) -> None:
        self._ways, self._run = ways, run
        self._has_loads = any(step.cell.get("load", "idle") != "idle" for step in run.steps)
        rows = [self._row(app, step, step_state(step), step.id) for step in run.steps]
        rows += (self._row(app, step, "superseded", "") for step in run.superseded)
        super().__init__(app, f"Steps of {run.name}", rows)

    def _row(self, app: App, step: Result, state: str, key: str) -> Row:
        summary, log = (
            step.reason or metric_summary(step, self._run.header),
            partial(open_log, app, self._run, step),
        )
        style = STATE_STYLES.get(state, "muted")
        return Row(
            step_name(step, names_idle=self._has_loads),
            state,
            summary,
            _facts(step),
            "",
            style,
            act=log,
            key=key,
        )

    def keys(self) -> Sequence[Key]:
        log, *others = super().keys()
        if self._run.header.imported:
            return [log, *others]
        redo_all = partial(RunJobs(self.app, self._ways, self.reload).redo, self._run.path)
        return [
            log,
            Key("r", "redo it", self._ask_to_redo, "Measure this step again"),
            Key("R", "redo bad", redo_all, "Measure the failed or disturbed steps again"),
            *others,
        ]

    def _ask_to_redo(self) -> None:
        if not self.row.key:
            self.app.say("Choose a step that counts; a superseded attempt is only kept to be read.", "warn")
            return
        redo = Redo(step_ids(named_steps(self._run, self.row.key)))
        start = Key("y", "measure again", partial(self._ways.resume, self._run.path, redo=redo), "")
        self.app.ask(Confirm(f"Measure {self.row.label} again? The run will say that it was.", start))


class VerdictsPage(_FilteredPage):
    def __init__(self, app: App, run: Run) -> None:
        steps = {step.id: step for step in run.steps}
        rows = []
        for test in sorted(run.verdicts, key=lambda test: _WORST_FIRST.index(test.verdict)):
            about = ", ".join([test.suite, *(f"{name} {value}" for name, value in test.labels.items())])
            log = partial(open_log, app, run, steps.get(test.step or ""))
            style = STATE_STYLES.get(test.verdict, "")
            rows.append(Row(test.name, test.verdict, test.note or "", about, "", style, act=log))
        super().__init__(app, f"Tests of {run.name}", rows)


def _facts(step: Result) -> str:
    parts = [
        f"took {show_duration(step.seconds)}" if step.seconds and step.seconds >= 1 else "",
        f"trust: {step.trust}" if step.role == "measure" and step.status == "ok" else "",
        *dict.fromkeys(finding.code for finding in step.findings),
    ]
    return "; ".join(filter(None, parts))


def open_log(app: App, run: Run, step: Result | None) -> None:
    if not step or not step.log:
        app.say((step and step.reason) or "It has no log.", "warn")
        return
    texts = read_log(run.path / step.log).splitlines() or ["(no output)"]
    if len(texts) > 2 * _LOG_END_LINES:
        texts[_LOG_END_LINES:-_LOG_END_LINES] = [f"[...] The whole log is {run.path / step.log}"]

    def write(width: int) -> Sequence[Line]:
        remarks = [step.reason or "", *(finding.message for finding in step.findings)]
        return [
            *(spans for remark in remarks for spans in wrap(remark, width, "warn")),
            *verbatim((Span(f"kernel: {message}", "warn") for message in step.kernel_messages), width),
            *verbatim([Span(f"$ {step.command}", "muted")] if step.command else [], width),
            *verbatim(texts, width),
        ]

    app.open(Reader(app, f"Log of {step_name(step)}", write))
