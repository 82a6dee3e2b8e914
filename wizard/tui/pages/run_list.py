"""Past runs as a list, newest first; and the one from which a run is picked to be repeated."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.model.run import RunSummary
from wizard.store.runs import list_runs
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, line
from wizard.tui.lists import ListPage, Row
from wizard.tui.page import App
from wizard.tui.pages.progress import STATE_STYLES
from wizard.tui.pages.run_jobs import RunJobs
from wizard.tui.pages.text_entry import ask_text
from wizard.tui.ways import Ways


class RunList(ListPage):
    most_label_width = 24
    when_none = "Nothing has been run yet."

    def __init__(self, app: App, ways: Ways) -> None:
        super().__init__(app)
        self._ways, self._jobs = ways, RunJobs(app, ways, self.shown)
        self._all: list[RunSummary] = []
        self._runs: list[RunSummary] = []  # those that the filter keeps
        self._words = ""

    def listed(self) -> list[RunSummary]:
        return list_runs()

    def mark(self, run: RunSummary) -> str:
        return ""

    def shown(self) -> None:
        """The runs may have changed. The cursor stays on its run, unless there is a new one."""
        current = self._runs[self.cursor].id if self._runs else None
        known = {run.id for run in self._all}
        self._all = self.listed()
        if any(run.id not in known for run in self._all[:1]):
            self._words, self.cursor, current = "", 0, None
        self._filter()
        self.cursor = next((at for at, run in enumerate(self._runs) if run.id == current), self.cursor)
        self.reload()

    def head(self, width: int) -> Sequence[Line]:
        if not self._words:
            return ()
        return [line(Span(f"Filter: {self._words} ({len(self._runs)} of {len(self._all)})", "warn"))]

    def make_rows(self) -> Sequence[Row]:
        return [
            Row(
                run.name,
                run.status,
                _remark(run),
                _help(run),
                self.mark(run),
                STATE_STYLES.get(run.status, ""),
            )
            for run in self._runs
        ]

    def filter_key(self) -> Key:
        def use(text: str) -> None:
            self._words, self.cursor = text.strip(), 0
            self._filter()
            self.reload()

        hint = "Words of a label, note, suite, status or date; none shows every run."
        return Key(
            "/", "filter", lambda: ask_text(self.app, "Filter", self._words, use, hint), "Keep some runs"
        )

    def _filter(self) -> None:
        self._runs = [run for run in self._all if run.matches(self._words)]
        self.empty = "Nothing matches. Press / to change the filter." if self._all else self.when_none


def _remark(run: RunSummary) -> str:
    parts = [
        "damaged" if run.damage or run.notes_damage else "",
        run.created[:16].replace("T", " "),
        "BASELINE" if run.is_baseline else "",
        f'"{run.note}"' if run.note else "",
        ", ".join(run.suites),
    ]
    return "  ".join(filter(None, parts))


def _help(run: RunSummary) -> str:
    if run.damage:
        return f"Its run.json is damaged: {run.damage}."
    return f"Its notes.json is damaged: {run.notes_damage}." if run.notes_damage else ""


class RepeatPage(RunList):
    title = "Repeat which run?"
    when_none = "No run has answers to repeat yet."

    def listed(self) -> list[RunSummary]:
        return [run for run in list_runs() if run.suites and not run.imported]

    def keys(self) -> Sequence[Key]:
        own = [self.filter_key()] if self._all else []
        if self._runs:
            path = self._runs[self.cursor].path
            repeat = Key(
                "enter right r", "repeat", lambda: self._jobs.rerun(path), "Review its answers, and run"
            )
            own.insert(0, repeat)
        return [*own, *super().keys()]
