"""The form that writes a report."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from wizard.model.run import Run
from wizard.report.advice import advice_lines
from wizard.report.options import SECTIONS, TableOptions
from wizard.report.wording import LANGUAGES
from wizard.report.writing import FORMATS, USUAL_FORMATS, default_stem, write_report
from wizard.text import counted
from wizard.tui.keys import Key
from wizard.tui.lines import Line, wrap
from wizard.tui.lists import ListPage, Row, checkbox
from wizard.tui.page import App
from wizard.tui.prompts import Confirm, Entry
from wizard.tui.reader import Reader
from wizard.values import replace

_SECTION_REMARKS = {
    "summary": "the answer, and one chart",
    "systems": "the machines, and what differs",
    "results": "each suite's tables and charts",
    "findings": "what disturbed or failed",
    "method": "tools, commands, and how to repeat it",
}


class _Choices:
    """They last for the sitting."""

    def __init__(self) -> None:
        self.language = next(iter(LANGUAGES))
        self.formats = set(USUAL_FORMATS)
        self.sections: set[str] = set(SECTIONS)
        self.extras: set[str] = set()
        self.texts: dict[tuple[Path, ...], dict[str, str]] = {}  # by the runs that they were written for


_CHOICES: WeakKeyDictionary[App, _Choices] = WeakKeyDictionary()


class ReportForm(ListPage):
    def __init__(self, app: App, runs: Sequence[Run], table: TableOptions) -> None:
        super().__init__(app)
        self.title = f"Report of {', '.join(run.name for run in runs)}"
        self._runs, self._table = runs, table
        self._choices = _CHOICES.setdefault(app, _Choices())
        self._texts = self._choices.texts.setdefault(tuple(run.path for run in runs), {})

    def make_rows(self) -> Sequence[Row]:
        choices, row = self._choices, partial(Row, style="strong")
        files = ", ".join(map(str, self._paths())) or "none"
        languages = f"One of {', '.join(LANGUAGES.values())}."
        return [
            self._text_row("Title", "from the labels", "The report's heading."),
            self._text_row("Note", "none", "Your own words, which follow the summary."),
            row("Language", LANGUAGES[choices.language], help=languages, act=self._next_language),
            row("File", files, help=f"In {self._stem().absolute().parent}", act=self._ask_path),
            _box("Anonymous", "no host names, addresses or user names", choices.extras),
            _box("Details", "every figure, not only the main ones", choices.extras),
            Row("Formats", is_heading=True),
            *(_box(extension, what, choices.formats) for extension, what in FORMATS.items()),
            Row("Sections", is_heading=True),
            *(_box(name, _SECTION_REMARKS[name], choices.sections) for name in SECTIONS),
        ]

    def act(self) -> None:
        super().act()
        self.reload()

    def keys(self) -> Sequence[Key]:
        return [
            Key("enter", "write", self._check, "Write the files"),
            Key("space e right", "change", self.act, "Change this row"),
            *super().keys(),
        ]

    def _stem(self) -> Path:
        return Path(self._texts.get("File") or default_stem(self._runs, self._choices.language))

    def _paths(self) -> list[Path]:
        return [Path(f"{self._stem()}{ending}") for ending in FORMATS if ending in self._choices.formats]

    def _text_row(self, name: str, otherwise: str, about: str) -> Row:
        def accept(text: str) -> None:
            self._texts[name] = text.strip()
            self.reload()

        text = self._texts.get(name, "")
        ask = partial(self._ask, name, text, accept, about)
        return Row(name, text or otherwise, help=about, style="strong" if text else "muted", act=ask)

    def _ask(self, name: str, text: str, accept: Callable[[str], str | None], hint: str) -> None:
        self.app.ask(Entry(name, text, accept, hint))

    def _next_language(self) -> None:
        languages = [*LANGUAGES, *LANGUAGES]
        self._choices.language = languages[languages.index(self._choices.language) + 1]

    def _ask_path(self) -> None:
        def accept(text: str) -> str | None:
            name = os.path.expanduser(text.strip())
            if name.endswith("/") or os.path.isdir(name):
                return "That is a folder; add a name for the files."
            stem, ending = os.path.splitext(name)
            if ending.lower() in FORMATS:
                name, self._choices.formats = stem, {ending.lower()}
            # The usual name is not kept, so that it still follows the language.
            self._texts["File"] = "" if name == default_stem(self._runs, self._choices.language) else name
            self.reload()
            return None

        self._ask("File", str(self._stem()), accept, "With an ending such as .md, only that is written.")

    def _check(self) -> None:
        if not self._choices.formats or not self._choices.sections:
            self.app.say("Tick at least one format and one section.", "warn")
        elif taken := [str(path) for path in self._paths() if os.path.lexists(path)]:
            self.app.ask(Confirm(f"Replace {' and '.join(taken)}?", Key("y", "replace", self._write, "")))
        else:
            self._write()

    def _write(self) -> None:
        choices, paths = self._choices, self._paths()

        def write(_: object) -> int:
            charts = []
            for path in paths:
                charts += write_report(
                    self._runs,
                    path,
                    language=choices.language,
                    anonymous="Anonymous" in choices.extras,
                    title=self._texts.get("Title", ""),
                    note=self._texts.get("Note", ""),
                    sections=list(choices.sections),
                    **vars(replace(self._table, details="Details" in choices.extras)),
                )
            return len(charts)

        self.app.work("Writing the report", write, partial(self._show_written, paths))

    def _show_written(self, paths: Sequence[Path], charts: int) -> None:
        names = [*(path.name for path in paths), *([counted(charts, "chart")] if charts else [])]
        told = f"Wrote {', '.join(names)} in {paths[0].absolute().parent}"
        advice = advice_lines(self._runs) if self._choices.formats & set(USUAL_FORMATS) else []

        def lines(width: int) -> Sequence[Line]:
            items = (line for item in advice for line in ((), *wrap(item, width)))
            return [*wrap(told, width, "good"), (), *wrap("Before you publish:", width, "strong"), *items]

        self.app.back()
        if advice:
            self.app.open(Reader(self.app, "Report written", lines))
        else:
            self.app.say(told)


def _box(name: str, remark: str, ticked: set[str]) -> Row:
    toggle = partial(ticked.symmetric_difference_update, {name})
    return Row(name, remark=remark, mark=checkbox(name in ticked), act=toggle)
