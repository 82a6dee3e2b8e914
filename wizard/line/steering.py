"""Watching a run in line mode, with a letter and Enter for each command."""

from __future__ import annotations

import contextlib
from pathlib import Path

from wizard.analysis.live import SWITCH_WARNING
from wizard.line.console import Console
from wizard.line.progress import Progress
from wizard.loads.load import all_loads
from wizard.runner.control import send

_TOGGLES = {str(number): kind for number, kind in enumerate(all_loads(), 1)}
_HELP = (
    "Enter: progress. With Enter: l log, k skip this step, s stop the run, d detach, z freeze the progress; "
    f"switch a load: {', '.join(f'{key} {kind}' for key, kind in _TOGGLES.items())}."
)


def steer(console: Console, run: Path) -> None:
    """Returns once the run has ended, or the user leaves it going."""
    with contextlib.closing(Progress(run, console.say)) as progress:
        if progress.live.status == "running":
            console.wrap(_HELP)
        progress.begin()
        asked = None  # the load that a y would switch
        while progress.live.status == "running":
            try:
                if (line := console.take_line()) is None:
                    if progress.wait(*([] if console.closed else [console.fileno()])):
                        console.receive()
                elif line.lower() in ("d", "detach"):
                    console.say("The run goes on. Come back with: benchwiz attach")
                    return
                elif not line and not console.is_terminal:
                    console.closed = True  # left-over presses of Enter, as from `yes`, must not keep us awake
                elif asked and line.lower() in ("y", "yes"):
                    send(run, f"toggle {asked}")
                    asked = None
                elif asked and line.lower() in ("", "n", "no"):
                    console.say("Not switched.")
                    asked = None
                elif (kind := _TOGGLES.get(line, line.lower())) in all_loads():
                    asked = None if _switch(console, progress, run, kind) else kind
                else:
                    asked = None
                    _obey(console, progress, run, line.lower())
            except KeyboardInterrupt:
                _obey(console, progress, run, "stop")


def _switch(console: Console, progress: Progress, run: Path, kind: str) -> bool:
    """Asks instead, where that would spoil a step and someone is there to answer."""
    if progress.live.is_switch_costly:
        console.wrap(SWITCH_WARNING)
        if console.is_terminal:
            console.say(f"Switch the {kind} load now? [y/N]")
            return False
    send(run, f"toggle {kind}")
    return True


def _obey(console: Console, progress: Progress, run: Path, command: str) -> None:
    if not command:
        progress.tell_time()
    elif command in ("l", "log"):
        console.lines(f"  | {line[:75]}" for line in progress.live.log_tail(15) or ["(nothing yet)"])
    elif command in ("k", "skip"):
        send(run, "skip")
    elif command in ("s", "stop"):
        console.say("Stopping ...")
        send(run, "stop")
    elif command in ("z", "still"):
        progress.still = not progress.is_still
        progress.tell_time()
        console.say("Nothing is printed while a step measures." if progress.still else "Progress is on.")
    else:
        console.wrap(_HELP)
