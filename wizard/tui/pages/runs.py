"""Past runs: open one, pick some to compare or report, and look after them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.analysis.partners import Partner, partner_of
from wizard.model.run import RunSummary
from wizard.tui.keys import Key
from wizard.tui.lines import Line, wrap
from wizard.tui.lists import checkbox
from wizard.tui.page import App
from wizard.tui.pages.run_list import RunList
from wizard.tui.ways import Ways


class RunsPage(RunList):
    title = "Past runs"

    def __init__(self, app: App, ways: Ways) -> None:
        super().__init__(app, ways)
        self._picked_ids: list[str] = []
        self._partners: dict[str, Partner | None] = {}  # by id, since every drawing asks

    def mark(self, run: RunSummary) -> str:
        is_first = self._picked_ids[:1] == [run.id] and len(self._picked_ids) > 1
        return "[B]" if is_first else checkbox(run.id in self._picked_ids)

    def listed(self) -> list[RunSummary]:
        runs = super().listed()
        self._partners = {}
        there = {run.id for run in runs}
        self._picked_ids = [run_id for run_id in self._picked_ids if run_id in there]
        return runs

    def note(self, width: int, height: int) -> Sequence[Line]:
        own = super().note(width, height)
        return [*own, *wrap(self._what_c_does(), width, "muted", 1)] if len(own) < height else own

    def keys(self) -> Sequence[Key]:
        ways, jobs = self._ways, self._jobs
        new = Key("n", "" if self._all else "new", ways.open_new_run, "Set up a new run")
        bring = Key("i", "import", ways.open_import, "Make a run from logs, a report or an export")
        if not self._runs:
            return [*([self.filter_key()] if self._all else []), new, bring, *super().keys()]
        run, chosen, partner = self._runs[self.cursor], self._chosen(), self._partner()
        compared = [partner.run, *chosen] if partner else chosen
        reported = compared if partner and partner.is_meant else chosen
        return [
            Key("enter right", "open", partial(ways.open_run, run.path), "Show its results, or watch it"),
            Key("space x", "pick", partial(self._toggle, run), "Pick it to compare, report or delete"),
            Key(
                "c",
                "compare",
                partial(jobs.compare, compared),
                "Compare the picked runs, or this and another",
            ),
            Key("w", "report", partial(jobs.report, reported), "Report on the picked runs, or on this one"),
            Key("r", "rerun", partial(jobs.rerun, run.path), "Review its answers and run it again"),
            jobs.menu_key(run.path, self.keys),
            bring,
            self.filter_key(),
            *jobs.keys(run.path, to_delete=[each.path for each in chosen]),
            Key(
                "W", "", partial(jobs.report, chosen), "Report on it without the run that it is compared with"
            ),
            new,
            *super().keys(),
        ]

    def _chosen(self) -> list[RunSummary]:
        by_id = {run.id: run for run in self._all} if self._picked_ids else {}
        return [by_id[run_id] for run_id in self._picked_ids] or self._runs[self.cursor : self.cursor + 1]

    def _partner(self) -> Partner | None:
        chosen = self._chosen()
        if len(chosen) != 1:
            return None
        if chosen[0].id not in self._partners:
            self._partners[chosen[0].id] = partner_of(chosen[0], self._all, baseline_first=True)
        return self._partners[chosen[0].id]

    def _what_c_does(self) -> str:
        chosen = self._chosen()
        if len(chosen) > 1:
            return "The first run that you picked, [B], is what the others are compared with."
        if partner := self._partner():
            return f"c compares {chosen[0].name} with {partner.run.name}."
        return ""

    def _toggle(self, run: RunSummary) -> None:
        if run.id in self._picked_ids:
            self._picked_ids.remove(run.id)
        else:
            self._picked_ids.append(run.id)
        self.reload()
