"""The lines above a live run: where it is, how long it has to go, and what needs the user's eye."""

from __future__ import annotations

import time

from wizard.analysis.live import LiveRun
from wizard.loads.load import all_loads
from wizard.model.results import VERDICTS
from wizard.text import show_duration
from wizard.tui.lines import Line, Span, crop, line, wrap
from wizard.tui.pages.progress import STATE_STYLES, load_switch, progress_bar, step_name
from wizard.tui.terminal.look import Look

_CLOCK_WIDTH = 44


def place_lines(live: LiveRun, width: int, *, is_stopping: bool) -> tuple[Line, list[Line]]:
    """The step's line, and the runner's activity where that has no room in it."""
    running, total, activity = live.running, live.step_count, live.activity or ""
    needs_own_lines = bool(running) or len(activity) > width - len("Step 1,000 of 1,000  ")
    doing = "" if needs_own_lines else activity
    if running:
        doing = step_name(running[0], names_idle=live.has_loads)
    if len(running) > 1:
        doing += f" and {len(running) - 1} more"
    place = f"Step {min(live.finished_count + 1, total):,} of {total:,}  "
    files = f", {count}" if (count := live.files_built) else ""
    doing = crop(doing, width - len(place) - len(files)) + files
    doing = "stopping and tidying up" if is_stopping else doing
    own_lines = wrap(activity, width, "warn", 3) if needs_own_lines else []
    return line(Span(place, "strong"), crop(doing, width - len(place))), own_lines


def clock_lines(live: LiveRun, width: int, look: Look, *, is_still: bool) -> list[Line]:
    elapsed, left = live.elapsed_seconds, live.remaining_seconds
    bar = progress_bar(elapsed / (elapsed + max(1, left)), max(0, width - _CLOCK_WIDTH), look)
    if is_still:
        now, end = (time.strftime("%H:%M", time.localtime(time.time() + ahead)) for ahead in (0, left))
        return [
            line(*bar, f"  ends about {end} ({show_duration(left)} from {now})"),
            line(
                Span("The screen is frozen", "accent"), " so as not to disturb the run. Any key updates it."
            ),
        ]
    # An estimate is not good to the second, and a figure that stands costs no bytes.
    coarse = 5 if left > 30 else 1
    ahead = f"about {show_duration(round(left / coarse) * coarse)} left" if left >= 1 else "nearly done"
    if live.is_overdue:
        ahead = f"over {show_duration(left)} left" if left >= 1 else "past its estimate"
    return [line(*bar, f"  {show_duration(elapsed):>7} elapsed, {ahead}")]


def loads_line(live: LiveRun) -> Line:
    spans = line(Span("Loads", "muted"))
    for number, kind in enumerate(all_loads(), 1):
        spans += line("  ", *load_switch(number, kind, is_on=kind in live.loads_on))
    return spans


def verdict_lines(live: LiveRun) -> list[Line]:
    if not (counts := live.verdict_counts):
        return []
    words = [Span(f"  {counts[word]:,} {word}", STATE_STYLES[word]) for word in VERDICTS if counts[word]]
    return [line(Span(f"Tests of {', '.join(live.tested_suites)}:", "muted"), *words)]
