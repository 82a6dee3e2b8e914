"""What can be done to a past run, with the same keys on every page that shows one."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from wizard.analysis.redoing import more_repeats, redo_choices
from wizard.analysis.results import load_run
from wizard.model.run import Redo, Run, RunSummary
from wizard.model.verdicts import some_names
from wizard.store.runs import summarise
from wizard.text import counted
from wizard.tui.keys import MINOR, Key
from wizard.tui.lists import Row
from wizard.tui.page import App
from wizard.tui.pages import sharing
from wizard.tui.pages.choosing import Menu
from wizard.tui.pages.text_entry import ask_text
from wizard.tui.prompts import Confirm
from wizard.tui.ways import Ways

_IN_THE_MENU = {
    "e": "Label",
    "a": "Note",
    "B": "Baseline",
    "r": "Rerun",
    "R": "Redo steps",
    "+": "Add repeats",
    "h": "History",
    "X": "Export",
    "D": "Delete",
    "i": "Import",
    "f": "Findings",
    "l": "Steps and logs",
    "s": "Split",
    "p": "Past runs",
}


class RunJobs:
    """Each job imports what it needs, since the results page follows every run."""

    def __init__(self, app: App, ways: Ways, changed: Callable[[], None]) -> None:
        """`changed` is called once a run has another label, note or mark, or is gone."""
        self._app, self._ways, self._changed = app, ways, changed

    def keys(self, path: Path, to_delete: Sequence[Path] = ()) -> list[Key]:
        delete = partial(self._ask_to_delete, to_delete or [path])
        return [
            Key("e", "label", partial(self._ask_label, path), "Change its label"),
            Key("a", "note", partial(self._ask_note, path), "Write a note, which reports show too"),
            Key(
                "B", "baseline", partial(self._toggle_baseline, path), "Mark it as the baseline, or unmark it"
            ),
            Key("R", "redo", partial(self.redo, path), "Measure its failed or disturbed steps again"),
            Key("+", "repeats", partial(self._ask_repeats, path), "Add repeats to it"),
            Key(
                "h",
                "history",
                partial(self._ask_for_history, path),
                "Figures over all runs of a label",
                MINOR,
            ),
            Key(
                "X", "export", partial(self._ask_to_export, path), "Write it as one file, to take away", MINOR
            ),
            Key("D delete", "delete", delete, "Delete it, or the picked runs"),
        ]

    def menu_key(self, path: Path, page_keys: Callable[[], Sequence[Key]]) -> Key:
        """For the keys that a narrow key bar has no room for."""

        def open_menu() -> None:
            by_name = {key.name: key for key in page_keys() if key.name != "f" or key.label}  # f pages a list
            keys = [by_name[name] for name in _IN_THE_MENU if name in by_name]
            self._app.open(_JobMenu(self._app, f"Run {summarise(path).name}", keys))

        return Key("m", "menu", open_menu, "Label, note, baseline, redo, delete and more")

    def compare(self, runs: Sequence[RunSummary]) -> None:
        self._with([run.path for run in runs], partial(sharing.compare, self._app))

    def report(self, runs: Sequence[RunSummary]) -> None:
        self._with([run.path for run in runs], partial(sharing.ask_report, self._app))

    def rerun(self, path: Path) -> None:
        self._with([path], lambda runs: self._ways.open_new_run(runs[0]))

    def redo(self, path: Path) -> None:
        from wizard.interview.repeating import require_answers

        def ask(runs: list[Run]) -> None:
            require_answers(runs[0].header)
            choices = redo_choices(runs[0])
            if not choices:
                self._app.say("No step failed or was disturbed. The list of steps can redo any one.")
                return
            keys = [
                Key(
                    "y" if number == 0 else kind[0],
                    f"redo {len(steps)} {kind}",
                    self._starter(path, Redo(steps)),
                    "",
                )
                for number, (kind, steps) in enumerate(choices.items())
            ]
            self._app.ask(Confirm("Measure these steps again? The run will say that they were.", *keys))

        self._with([path], ask)

    def _starter(self, path: Path, redo: Redo) -> Callable[[], None]:
        return partial(self._ways.resume, path, redo=redo)

    def _with(self, paths: Sequence[Path], then: Callable[[list[Run]], None]) -> None:
        self._app.work("Reading", lambda _: [load_run(path) for path in paths], then)

    def _ask_label(self, path: Path) -> None:
        from wizard.store.marking import set_label

        def use(text: str) -> None:
            remarks = set_label(path, text)
            self._changed()
            self._app.say(" ".join(remarks), "warn")

        ask_text(self._app, "Label", summarise(path).label, use, "The measurements stay as they are.")

    def _ask_note(self, path: Path) -> None:
        from wizard.store.marking import set_note

        def use(text: str) -> None:
            set_note(path, text)
            self._changed()

        ask_text(self._app, "Note", summarise(path).note, use, "One line. Comparisons and reports show it.")

    def _toggle_baseline(self, path: Path) -> None:
        from wizard.store.marking import toggle_baseline

        said = toggle_baseline(summarise(path))
        self._changed()
        self._app.say(said)

    def _ask_repeats(self, path: Path) -> None:
        def use(text: str) -> None:
            self._ways.resume(path, redo=Redo(repeats=more_repeats(text)))

        hint = "Enter starts them. A comparison needs 4 a side to call a difference significant."
        ask_text(self._app, "Repeats to add", "", use, hint)

    def _ask_for_history(self, path: Path) -> None:
        from wizard.tui.pages.history import ask_for_history

        ask_for_history(self._app, summarise(path).label)

    def _ask_to_export(self, path: Path) -> None:
        from wizard.portable.run_archive import plan_packing, write_archive

        def use(text: str) -> None:
            file = Path(os.path.expanduser(text.strip()))
            self._app.work(
                "Packing",
                lambda _: write_archive(plan_packing(path), file),
                lambda _: self._app.say(f"Wrote {file.absolute()}"),
            )

        name = summarise(path).id
        hint = f"Over a serial line alone, use: benchwiz export {name} --console"
        ask_text(self._app, "File", f"{name}.tar.xz", use, hint, is_path=True)

    def _ask_to_delete(self, paths: Sequence[Path]) -> None:
        from wizard.store.deleting import delete_run, describe_deletion, require_deletable

        runs = [summarise(path) for path in paths]
        for run in runs:
            require_deletable(run)

        def deleted(said: list[str]) -> None:
            self._changed()
            self._app.say(" ".join(said))

        def delete() -> None:
            self._app.work(
                "Deleting", lambda _: [describe_deletion(run, delete_run(run)) for run in runs], deleted
            )

        names = some_names([run.name for run in runs], 4)
        question = f"Delete {counted(len(runs), 'run')} with all logs, for good: {names}?"
        self._app.ask(Confirm(question, Key("y", "delete", delete, "")))


class _JobMenu(Menu):
    """Each row shows its key, which works here and on the page below."""

    def __init__(self, app: App, title: str, keys: Sequence[Key]) -> None:
        def do(key: Key) -> None:
            app.back()
            key.action()

        self._own = [Key(key.names, "", partial(do, key), key.help) for key in keys]
        rows = [
            Row(_IN_THE_MENU[key.name], key.name, key.help, style="key", act=key.action) for key in self._own
        ]
        super().__init__(app, title, rows)

    def keys(self) -> Sequence[Key]:
        return [*self._own, *super().keys()]
