"""Importing logs: a path, then the logs that were found there, to drop, name and label."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from wizard.importer.draft import ImportDraft, paths_meant
from wizard.importer.harvest import Found
from wizard.interview.machine_questions import QUESTIONS
from wizard.text import counted
from wizard.tui.keys import MAJOR, Key
from wizard.tui.lines import Line, line, wrap
from wizard.tui.lists import ListPage, Row, checkbox
from wizard.tui.page import App
from wizard.tui.pages.text_entry import ask_text
from wizard.tui.prompts import Confirm
from wizard.tui.ways import Ways


def ask_what_to_import(app: App, ways: Ways) -> None:
    def read(typed: str) -> None:
        paths = paths_meant(typed)
        app.work(
            "Reading", lambda _: ImportDraft(paths), lambda draft: app.open(ImportPage(app, ways, draft))
        )

    hint = "A log, a console capture, a Markdown report, a CSV or an export; a folder; or logs/*.txt"
    ask_text(app, "Import", "", read, hint, is_path=True)


class _DraftPage(ListPage):
    def __init__(self, app: App, draft: ImportDraft) -> None:
        super().__init__(app)
        self._draft = draft

    def _ask(self, title: str, text: str, use: Callable[[str], None], hint: str) -> None:
        def use_and_show(typed: str) -> None:
            use(typed)
            self.reload()

        ask_text(self.app, title, text, use_and_show, hint)


class ImportPage(_DraftPage):
    title = "Import"
    empty = ""
    most_label_width = 20

    def __init__(self, app: App, ways: Ways, draft: ImportDraft) -> None:
        super().__init__(app, draft)
        self._ways = ways
        self._last_system = ""
        self._as_read = self._choices()

    def closed(self) -> None:
        self._draft.close()

    def _choices(self) -> str:
        return repr((self._draft.choices, self._draft.label, self._draft.repeats))

    def _leave(self) -> None:
        if self._choices() == self._as_read:
            self.app.back()
        else:
            leave = Key("y", "go back", self.app.back, "")
            self.app.ask(Confirm("Nothing is imported yet. Go back, and lose what you changed?", leave))

    def head(self, width: int) -> Sequence[Line]:
        draft = self._draft
        label = draft.label or draft.default_label
        what = f"{label}, as one run for each system" if draft.choices.split else f"One run, {label}"
        if draft.logs:
            what += f": {len(draft.logs) - len(draft.choices.drop)} of {counted(len(draft.logs), 'log')}"
        if draft.repeats:
            what += ", pooled as repeats"
        most = 2 if draft.logs else 12
        return [
            *wrap(f"{what}.", width, "strong", 1),
            *wrap(" ".join(draft.remarks), width, "warn", most),
            line(),
        ]

    def make_rows(self) -> Sequence[Row]:
        draft, rows = self._draft, []
        for log in draft.logs:
            system = draft.system_of(log) or log.labels.get("section", "")
            given = "  ".join(filter(None, [draft.tags_of(log), system and f"system {system}"]))
            mark = checkbox(draft.is_kept(log))
            name = f"{log.number} {log.suite}"
            rows.append(
                Row(name, draft.name_of(log), given, draft.describe(log), mark, remark_style="accent")
            )
        return rows

    def keys(self) -> Sequence[Key]:
        draft = self._draft
        hint = "Commands take it in place of the run's id."
        ask_label = partial(self._ask, "Label", draft.label or draft.default_label, draft.set_label, hint)
        store = Key("enter", "import", self._store, "Store the ticked logs as a run, and show its results")
        label = Key("e", "label", ask_label, "Give the run a label")
        if not draft.logs:
            return [store, label, *super().keys()]
        log = draft.logs[self.cursor]
        facts = _FactsPage(self.app, draft)
        return [
            store,
            Key(
                "space x", "drop", partial(self._change, draft.toggle, log), "Leave this log out, or take it"
            ),
            Key("n", "name", partial(self._ask_name, log), "Name this log"),
            Key("t", "tag", partial(self._ask_tags, log), "Give this log labels, such as threads=1"),
            Key("y", "system", partial(self._ask_system, log), "Say that this log is of another system"),
            Key("m", "machine", partial(self.app.open, facts), "Give the board, its kernel and other facts"),
            label,
            Key(
                "s",
                "split",
                partial(self._change, draft.toggle_split),
                "One run for each system, or one in all",
            ),
            Key("r", "repeats", self._toggle_repeats, "Pool each tool's logs as repeats, or keep them apart"),
            Key("escape backspace left", "back", self._leave, "Go back without importing", MAJOR),
            *super().keys(),
        ]

    def _change(self, change: Callable[..., None], *arguments: object) -> None:
        change(*arguments)
        self.reload()

    def _toggle_repeats(self) -> None:
        self._draft.repeats = not self._draft.repeats

    def _ask_name(self, log: Found) -> None:
        use = partial(self._draft.set_name, log)
        self._ask("Name", self._draft.name_of(log), use, "It heads this log's figures.")

    def _ask_tags(self, log: Found) -> None:
        hint = (
            "What the log does not say itself, such as threads=1. Figures meet others with the same labels."
        )
        self._ask("Labels", self._draft.tags_of(log), partial(self._draft.set_tags, log), hint)

    def _ask_system(self, log: Found) -> None:
        def use(text: str) -> None:
            self._draft.set_system(log, text)
            self._last_system = self._draft.system_of(log)

        hint = "Each system becomes a run. Logs with no system stay together."
        self._ask("System", self._draft.system_of(log) or self._last_system, use, hint)

    def _store(self) -> None:
        def show(stored: tuple[list[Path], list[str]]) -> None:
            paths, remarks = stored
            self.app.back()
            if len(paths) == 1 and not remarks:
                self._ways.open_run(paths[0])
            else:
                self._ways.open_runs()
                self.app.say(
                    ". ".join(remarks) or f"Made {counted(len(paths), 'run')}, which lead this list."
                )

        self.app.work("Importing", lambda _: self._draft.store(), show)


class _FactsPage(_DraftPage):
    title = "The machine of these logs"

    def make_rows(self) -> Sequence[Row]:
        machine, given, rows = self._draft.machine, self._draft.choices.machine, []
        for question in QUESTIONS:
            value = given.get(question.key) or getattr(machine, question.key, None)
            shown = question.kind.show(value) if value else ""
            origin = "as you gave it" if question.key in given else machine.origins.get(question.key, "")
            use = partial(self._draft.set_fact, question.key)
            ask = partial(self._ask, question.title, shown, use, f"Takes {question.kind.hint}.")
            rows.append(
                Row(question.title, shown or "unknown", origin, style="strong" if value else "muted", act=ask)
            )
        return rows

    def keys(self) -> Sequence[Key]:
        return [Key("enter space e right", "change", self.act, "Give this fact"), *super().keys()]
