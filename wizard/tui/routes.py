"""Ways from one part of the screens to another.

Each imports its pages when it is taken: watching a run then loads neither the questions nor the
report writers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wizard.host.files import THIS_MACHINE
from wizard.host.host import Host
from wizard.model.run import Redo, Run
from wizard.tui.app import WizardApp
from wizard.tui.work import Progress

if TYPE_CHECKING:
    from wizard.interview.interview import Interview
    from wizard.model.machine import Machine
    from wizard.runner.standby import Standby


def new_interview(like: Run | None = None, *, offline: bool = False, host: Host = THIS_MACHINE) -> Interview:
    from wizard.interview.interview import Interview
    from wizard.interview.repeating import answers_to_review, fitted_keys
    from wizard.probe.machine import detect

    given = answers_to_review(like.header, host) if like else {}
    host.forget()
    interview = Interview(detect(host), given, offline=offline, host=host, interactive=True)
    if like:
        interview.fitted_before = fitted_keys(like.header)
    return interview


class Routes:
    def __init__(self, app: WizardApp, *, offline: bool = False, host: Host = THIS_MACHINE) -> None:
        self._app, self._offline, self._host = app, offline, host
        self._standby: Standby | None = None
        self._repeating: tuple[Interview, Run] | None = None

    def _repeated_by(self, interview: Interview) -> Run | None:
        """The run that these answers were taken from, to be run again."""
        if not self._repeating or self._repeating[0] is not interview:
            return None
        run = self._repeating[1]
        is_alike = not set(run.header.answers["suites"]).isdisjoint(
            interview.suites
        )  # the goal may have changed
        return run if is_alike else None

    def measure_clock(self, interview: Interview) -> None:
        """Once a boot. It takes a compiler, so it waits until the first page is up."""
        from wizard.probe.machine import detect

        def take(machine: Machine) -> None:
            interview.take_machine(machine)
            self._app.page.shown()

        machine = interview.detected
        can_measure = machine.compilers and self._host.is_local
        if can_measure and not machine.measured_mhz and not self._app.is_run_going:
            self._app.work("Measuring the clock", lambda _: detect(measure=True), take, is_brief=True)

    def keep_runner_ready(self, suites: Sequence[str]) -> None:
        from wizard.runner.standby import Standby

        self._standby = Standby(suites)

    def open_questions(self, interview: Interview, *, review: bool = False) -> None:
        from wizard.tui.flow import Flow

        Flow(self._app, self, interview).begin(at_review=review)

    def open_new_run(self, like: Run | None = None) -> None:
        """From the machine page; or, to repeat a run, from the review of the answers that it was given."""

        def begin(interview: Interview) -> None:
            self._repeating = (interview, like) if like else None
            self.open_questions(interview, review=bool(like))

        self._app.work(
            "Looking at the machine",
            lambda _: new_interview(like, offline=self._offline, host=self._host),
            begin,
        )

    def start(self, interview: Interview, started: Callable[[Path], None]) -> None:
        def launch(progress: Progress) -> Path:
            from wizard.runner.launch import start_run

            like = self._repeated_by(interview)
            return start_run(interview, progress, self._standby, rerun_of=like.header.id if like else None)

        self._app.work("Starting", launch, started)

    def resume(self, path: Path, *, retry: bool = False, redo: Redo | None = None) -> None:
        from wizard.plan.plan import make_plan
        from wizard.runner.launch import resume_run
        from wizard.runner.resuming import resume_request
        from wizard.tui.pages.consent import ask_consent

        def go(allowed: list[str]) -> None:
            def launch(progress: Progress) -> Path:
                return resume_run(
                    path,
                    progress,
                    allowed=allowed,
                    offline=self._offline,
                    retry=retry,
                    host=self._host,
                    redo=redo,
                )

            self._app.work("Starting" if redo else "Resuming", launch, self.watch_alone)

        self._app.work(
            "Checking needs",
            lambda _: make_plan(resume_request(path, offline=self._offline, host=self._host, redo=redo)),
            lambda plan: ask_consent(self._app, plan.missing, go),
        )

    def watch_alone(self, path: Path) -> None:
        """Lets go of the pages that led here, and of their memory."""
        self._app.close_pages()
        self.watch(path)

    def watch(self, path: Path, ended: Callable[[Path], None] | None = None) -> None:
        """By default the run's results take its place when it ends."""
        from wizard.tui.pages.live import LivePage

        self._app.is_run_going = False  # the page now tells
        self._app.open(LivePage(self._app, path, ended or self._show_results))

    def open_run(self, path: Path) -> None:
        from wizard.analysis.results import load_run
        from wizard.tui.pages.results import ResultsPage

        def show(run: Run) -> None:
            if run.status == "running":
                self.watch(path)
            else:
                self._app.open(ResultsPage(self._app, self, run))

        self._app.work("Reading the run", lambda _: load_run(path), show)

    def open_runs(self) -> None:
        from wizard.tui.pages.runs import RunsPage

        if self._app.return_to(RunsPage):
            self._app.page.shown()
        else:
            self._app.open(RunsPage(self._app, self))

    def leave_deleted_run(self) -> None:
        """From its results, which are on top."""
        from wizard.tui.pages.runs import RunsPage

        self._app.farewell = ""
        if self._app.can_go_back:
            self._app.back()
        else:
            self._app.replace(RunsPage(self._app, self))

    def pick_run_to_repeat(self) -> None:
        from wizard.tui.pages.run_list import RepeatPage

        self._app.open(RepeatPage(self._app, self))

    def open_import(self) -> None:
        from wizard.tui.pages.importing import ask_what_to_import

        ask_what_to_import(self._app, self)

    def _show_results(self, path: Path) -> None:
        from wizard.analysis.results import load_run
        from wizard.tui.pages.results import ResultsPage

        run = load_run(path)
        self._app.replace(ResultsPage(self._app, self, run))
        self._app.status = run.exit_status
        self._app.farewell = f"{run.name}: {run.status}. Its results: benchwiz show {run.header.id}"
