"""Ways from one part of the screens to another.

Each imports its pages when it is taken: watching a run then loads neither the questions nor the
report writers, and pages can lead to each other in a circle.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wizard.interview.interview import Interview
    from wizard.model.run import Run
    from wizard.tui.app import WizardApp


def open_questions(
    app: WizardApp, interview: Interview, out: Path | None = None, *, review: bool = False
) -> None:
    from wizard.tui.flow import Flow

    Flow(app, interview, out).begin(at_review=review)


def new_interview(like: Run | None = None, *, offline: bool = False) -> Interview:
    from wizard.interview.interview import Interview
    from wizard.probe.machine import detect

    given = {**like.header.given, "suites": like.header.answers["suites"]} if like else {}
    return Interview(detect(), given, offline=offline)


def open_new_run(app: WizardApp, like: Run | None = None) -> None:
    """From the machine page; or, to repeat a run, from the review of the answers that it was given."""
    app.work(
        "Looking at the machine",
        lambda _: new_interview(like, offline=app.offline),
        lambda interview: open_questions(app, interview, review=bool(like)),
    )


def start(app: WizardApp, interview: Interview, out: Path | None, started: Callable[[Path], None]) -> None:
    def launch(progress: Callable[[str], None]) -> Path:
        from wizard.runner.launch import start_run

        return start_run(interview, out, progress)

    app.work("Starting", launch, started)


def resume(app: WizardApp, path: Path, *, retry: bool = False) -> None:
    from wizard.runner.launch import resume_plan, resume_run
    from wizard.tui.pages.consent import ask_consent

    def go(allowed: list[str]) -> None:
        app.work(
            "Resuming",
            lambda progress: resume_run(path, progress, allowed=allowed, offline=app.offline, retry=retry),
            partial(watch_alone, app),
        )

    app.work(
        "Checking needs",
        lambda _: resume_plan(path, offline=app.offline),
        lambda plan: ask_consent(app, plan.missing, go),
    )


def watch_alone(app: WizardApp, path: Path) -> None:
    """Lets go of the pages that led here, and of their memory."""
    app.close_pages()
    watch(app, path)


def watch(app: WizardApp, path: Path, ended: Callable[[Path], None] | None = None) -> None:
    """By default the run's results take its place when it ends."""
    from wizard.tui.pages.live import LivePage

    def show_results(path: Path) -> None:
        from wizard.analysis.results import load_run
        from wizard.tui.pages.results import ResultsPage

        run = load_run(path)
        app.replace(ResultsPage(app, run))
        app.status = run.exit_status
        app.farewell = f"{run.name}: {run.status}. Its results: benchwiz show {run.header.id}"

    app.open(LivePage(app, path, ended or show_results))


def open_run(app: WizardApp, path: Path) -> None:
    from wizard.analysis.results import load_run
    from wizard.tui.pages.results import ResultsPage

    def show(run: Run) -> None:
        if run.status == "running":
            watch(app, path)
        else:
            app.open(ResultsPage(app, run))

    app.work("Reading the run", lambda _: load_run(path), show)


def open_runs(app: WizardApp) -> None:
    from wizard.tui.pages.runs import RunsPage

    if not app.return_to(RunsPage):
        app.open(RunsPage(app))
