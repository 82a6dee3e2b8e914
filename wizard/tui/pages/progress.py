"""The lines of a run in progress. They change in few cells, since every changed cell is sent."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wizard.model.results import Result
from wizard.model.run import RunHeader
from wizard.report.terminal_text import pad
from wizard.report.text import metric_summary
from wizard.tui.lines import Line, Span, StyleName, crop, line, width_of, wrap
from wizard.tui.lists import checkbox
from wizard.tui.terminal.look import Look

STATE_STYLES: dict[str, StyleName] = {
    **dict.fromkeys(("ok", "pass", "complete"), "good"),
    **dict.fromkeys(("disturbed", "warn", "stopped", "interrupted"), "warn"),
    **dict.fromkeys(("failed", "timeout", "fail", "broken", "crash"), "bad"),
    **dict.fromkeys(("skipped", "skip", "pending"), "muted"),
    "running": "accent",
}
_MARKS: dict[StyleName, tuple[str, str]] = {"good": ("✓", "+"), "warn": ("!", "!"), "bad": ("✗", "X")}
_CELLS_PER_DECADE = 8
NO_OUTPUT = "No output yet. Many programs hold theirs until they end."


def step_name(step: Result, *, names_idle: bool = False) -> str:
    """With whatever sets it apart from the same step in another cell. Idle does, if others have loads."""
    unsaid = ("default",) if names_idle else ("default", "idle")
    cell = [str(value) for value in step.cell.values() if value not in unsaid]
    if step.repeat > 1:
        cell.append(f"#{step.repeat}")
    title = step.title or step.key
    name = title if step.suite in title.lower() else f"{step.suite}: {title}"
    return f"{name} ({', '.join(cell)})" if cell else name


def progress_bar(share: float, width: int, look: Look) -> list[Span]:
    done = max(0, min(width, int(share * width)))
    if look.serial:
        return line(f"[{'#' * done}{' ' * (width - done)}]")
    return line(Span("━" * done, "key"), Span("─" * (width - done), "muted"))


def step_state(step: Result) -> str:
    return "disturbed" if (step.status, step.trust) == ("ok", "disturbed") else step.status


def _shown_state(step: Result) -> str:
    return step.verdicts[0].verdict if len(step.verdicts) == 1 else step_state(step)


def step_mark(step: Result, look: Look) -> Span:
    style = STATE_STYLES.get(_shown_state(step), "")
    return Span(look.glyph(*_MARKS.get(style, ("-", "-"))), style)


def load_switch(number: int, name: str, *, is_on: bool) -> list[Span]:
    key = str(number)
    return [Span(key, "key", key), Span(f" {checkbox(is_on)} {name}", "warn" if is_on else "muted", key)]


class FinishedSteps:
    """The last steps that fit. Their lines are kept, so that a tick does not word them again."""

    def __init__(self, steps: Sequence[Result], header: RunHeader) -> None:
        self._steps, self._header = steps, header  # the steps grow
        self._lines: list[tuple[Result, Line]] = []
        self._drawn_for = (0, 0, 0)

    def lines(self, width: int, height: int, look: Look, *, names_idle: bool) -> list[Line]:
        if self._drawn_for != (len(self._steps), width, height):
            self._drawn_for = (len(self._steps), width, height)
            self._lines = [
                (step, spans)
                for step in self._steps[-height:]
                if step.role != "prepare" or step.status != "ok"
                for spans in _step_lines(
                    step,
                    step_name(step, names_idle=names_idle),
                    metric_summary(step, self._header),
                    width,
                    look,
                )
            ][-height:]
        return [spans for _, spans in self._lines]

    def step_at(self, y: int) -> Result | None:
        return self._lines[y][0] if 0 <= y < len(self._lines) else None


def _step_lines(step: Result, name: str, summary: str, width: int, look: Look) -> list[Line]:
    """A result too long to stand beside its step goes under it."""
    state, mark = _shown_state(step), step_mark(step, look)
    is_only_verdict = len(step.verdicts) == 1 and not step.metrics  # then the summary names the state
    if state in ("disturbed", "failed", "timeout", "skipped") and not is_only_verdict:
        summary = f"{state}: {summary}"
    name = crop(name, width - 2)
    beside = line(mark, " ", pad(name, min(40, width // 3)), "  ", summary)
    if width_of(beside) <= width:
        return [beside]
    return [line(mark, " ", name), line("    ", crop(summary, width - 4))]


class LatencyHistory:
    """The first metric of each window, as one bar a line. The scale is fixed, so old bars never move."""

    def __init__(self) -> None:
        self._windows: list[tuple[float, str]] = []  # value and load
        self._worst: dict[str, float] = {}
        self._unit = ""

    def add(self, step: Result) -> None:
        if step.window and step.metrics:
            metric = step.metrics[0]
            load = str(metric.labels.get("load") or step.labels.get("load", "idle"))
            self._windows.append((metric.value, load))
            self._worst[load] = max(metric.value, self._worst.get(load, 0))
            self._unit = metric.unit

    def lines(self, width: int, height: int, look: Look) -> list[Line]:
        head = self.head(width)
        return [*head, *self.bars(max(1, height - len(head)), look)]

    def head(self, width: int) -> list[Line]:
        if not self._windows:
            return wrap("Measuring the first window. Switch loads to see what they cost.", width, "muted")
        now, worst = self._figure(self._windows[-1][0]), self._figure(max(self._worst.values()))
        by_load = ", ".join(f"{load} {value:,.0f}" for load, value in self._worst.items())
        scale = "".join(f"{mark:<{_CELLS_PER_DECADE}}" for mark in ("1", "10", "100", "1k", "10k", "100k"))
        return [
            line("Now ", Span(f"{now:<12}", "strong"), "Worst ", Span(worst, "strong")),
            line(crop(f"Worst by load: {by_load}", width)),
            line(Span(f"{'load':<13}{self._unit:>7}  {scale}", "muted")),
        ]

    def bars(self, count: int, look: Look) -> list[Line]:
        return [self._bar(*window, look) for window in self._windows[-count:]]

    def _figure(self, value: float) -> str:
        return f"{value:,.0f} {self._unit}"

    def _bar(self, value: float, load: str, look: Look) -> Line:
        length = 1 + round(_CELLS_PER_DECADE * math.log10(max(1, value)))
        name = load if len(load) <= 13 else "+".join(kind[:3] for kind in load.split("+"))
        return line(f"{crop(name, 13):<13}{value:>7,.0f}  ", Span(look.glyph("■", "#") * length, "key"))
