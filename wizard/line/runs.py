"""Past runs by line prompts: pick some by number, then a job by number."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path

from wizard.analysis.partners import partner_of, runs_around
from wizard.analysis.redoing import more_repeats, named_steps, redo_choices, step_ids
from wizard.analysis.results import load_run
from wizard.host.files import THIS_MACHINE
from wizard.host.host import Host
from wizard.interview.repeating import require_answers, require_repeatable
from wizard.line import sharing
from wizard.line.consent import ask_consents
from wizard.line.console import WIDTH, Console, Quit
from wizard.line.steering import steer
from wizard.model.errors import BadInput
from wizard.model.run import Redo, RunSummary
from wizard.model.verdicts import some_names
from wizard.plan.plan import make_plan
from wizard.report.options import TableOptions
from wizard.report.text import result_lines
from wizard.runner.launch import resume_run
from wizard.runner.resuming import resume_request
from wizard.store.deleting import delete_run, describe_deletion, require_deletable
from wizard.store.marking import set_label, set_note, toggle_baseline
from wizard.store.runs import find_run, list_runs, read_header, summarise

_MOST_LISTED = 15
_MEASURING = _REPEAT, _REDO, _ADD = "run it again", "redo failed, disturbed or named steps", "add repeats"


def browse(
    console: Console, *, host: Host = THIS_MACHINE, offline: bool = False, allowed: Iterable[str] = ()
) -> Path | None:
    """Gives the run whose answers the user wants to repeat, or None when they go back."""
    jobs, words = _Jobs(console, host, offline, frozenset(allowed)), ""
    while True:
        _list(console, words)
        typed = console.ask("Numbers of runs, /words to filter, i to import, Enter goes back >")
        if typed.lower() == "q":
            raise Quit
        if typed.lower() in ("", "b"):
            return None
        try:
            if typed.startswith("/"):
                words = typed[1:]
            elif typed.lower() == "i":
                jobs.import_logs()
            elif run := jobs.offer([summarise(find_run(name)) for name in typed.replace(",", " ").split()]):
                return run
        except (BadInput, OSError) as error:
            if console.closed:
                raise
            console.wrap(f"! {error}")


def _list(console: Console, words: str) -> None:
    console.say("\n== Past runs ==")
    runs = [run for run in list_runs() if run.matches(words)]
    for run in runs[:_MOST_LISTED]:
        parts = [run.label, "BASELINE" if run.is_baseline else "", run.status, run.created[:10]]
        parts += [" ".join(run.suites), f'"{run.note}"' if run.note else ""]
        console.wrap(f"{run.sequence:>3} {', '.join(filter(None, parts))}", hang=" " * 6)
    if len(runs) > _MOST_LISTED:
        console.say(f"    and {len(runs) - _MOST_LISTED:,} older ones")
    if not runs:
        console.say("No run matches; / alone shows all." if words else "Nothing has been run yet.")


class _Jobs:
    def __init__(self, console: Console, host: Host, offline: bool, allowed: frozenset[str]) -> None:
        self._console, self._host, self._offline, self._allowed = console, host, offline, allowed

    def offer(self, runs: Sequence[RunSummary]) -> Path | None:
        if not runs:
            return None
        jobs = self._jobs_for_one(runs[0]) if len(runs) == 1 else self._jobs_for_several(runs)
        self._console.wrap(f"Run {some_names([run.name for run in runs])}:")
        name = self._choose(list(jobs), _MEASURING if read_header(runs[0].path).imported else ())
        if name:
            jobs[name]()
        return runs[0].path if name == _REPEAT else None

    def import_logs(self) -> None:
        from wizard.line.importing import import_logs  # it loads every suite

        for path in import_logs(self._console):
            self._show(path)

    def _jobs_for_several(self, runs: Sequence[RunSummary]) -> dict[str, Callable[[], object]]:
        return {
            "compare them with the first": lambda: self._compare(runs),
            "write their report": lambda: self._report(runs),
            "delete them": lambda: self._delete(runs),
        }

    def _jobs_for_one(self, run: RunSummary) -> dict[str, Callable[[], object]]:
        """Each keeps its number whatever the run is, so that keys can be typed ahead."""
        console, path = self._console, run.path
        partner = partner_of(run, runs_around(run), baseline_first=True)
        compared = [partner.run, run] if partner else [run]
        reported = compared if partner and partner.is_meant else [run]
        compare = f"compare it with run {partner.run.name}" if partner else "compare its variants or loads"
        mark = "unmark it as the baseline" if run.is_baseline else "mark it as the baseline"
        return {
            "show its results": lambda: self._show(path),
            compare: lambda: self._compare(compared),
            f"write a report of {' and '.join(each.name for each in reported)}": lambda: self._report(
                reported
            ),
            _REPEAT: lambda: require_repeatable(read_header(path), self._host),
            _REDO: lambda: self._redo(path),
            _ADD: lambda: self._add_repeats(path),
            "label it": lambda: self._label(run),
            "write its note": lambda: self._note(run),
            mark: lambda: console.wrap(toggle_baseline(run)),
            "delete it": lambda: self._delete([run]),
            "show the history of its label": lambda: sharing.history(console, run),
            "export it as one file": lambda: sharing.export(console, run),
        }

    def _choose(self, names: Sequence[str], hidden: Container[str] = ()) -> str | None:
        numbered = {str(number): name for number, name in enumerate(names, 1) if name not in hidden}
        self._console.lines(f"{number:>3} {name}" for number, name in numbered.items())
        typed = self._console.ask("Number (Enter for none):")
        if typed and typed not in numbered:
            raise BadInput(f"{typed!r} is none of those numbers")
        return numbered.get(typed)

    def _show(self, path: Path) -> None:
        self._console.lines(["", *result_lines(load_run(path), WIDTH)])

    def _compare(self, chosen: Sequence[RunSummary]) -> None:
        sharing.compare(self._console, [load_run(run.path) for run in chosen])

    def _report(self, chosen: Sequence[RunSummary]) -> None:
        sharing.report(self._console, [load_run(run.path) for run in chosen], TableOptions())

    def _label(self, run: RunSummary) -> None:
        if typed := self._console.ask(f"Label, or - for none [{run.label}]:"):
            for remark in set_label(run.path, "" if typed == "-" else typed):
                self._console.wrap(remark)

    def _note(self, run: RunSummary) -> None:
        if typed := self._console.ask(f"Note, or - for none [{run.note}]:"):
            set_note(run.path, "" if typed == "-" else typed)

    def _delete(self, runs: Sequence[RunSummary]) -> None:
        runs = list({run.id: run for run in runs}.values())
        for run in runs:
            require_deletable(run)
        if self._console.agrees(
            f"Delete {some_names([run.name for run in runs])} with all logs, for good?", usually=False
        ):
            for run in runs:
                self._console.wrap(describe_deletion(run, delete_run(run)))

    def _redo(self, path: Path) -> None:
        run = load_run(path)
        require_answers(run.header)
        choices = {
            f"{len(steps)} {kind}: {some_names(steps, 2)}": steps for kind, steps in redo_choices(run).items()
        }
        name = self._choose([*choices, "a step by its name"])
        if name in choices:
            self._measure(path, Redo(choices[name]))
        elif name and (typed := self._console.ask("Its key or id:")):
            self._measure(path, Redo(step_ids(named_steps(run, typed))))

    def _add_repeats(self, path: Path) -> None:
        if typed := self._console.ask("Repeats to add (Enter for none):"):
            self._measure(path, Redo(repeats=more_repeats(typed)))

    def _measure(self, path: Path, redo: Redo) -> None:
        console, host, offline = self._console, self._host, self._offline
        plan = make_plan(resume_request(path, allowed=self._allowed, offline=offline, host=host, redo=redo))
        allowed = {*self._allowed, *ask_consents(console, plan)}
        resume_run(path, console.say, allowed=allowed, offline=offline, host=host, redo=redo)
        steer(console, path)
        self._show(path)
