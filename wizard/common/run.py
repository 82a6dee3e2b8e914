"""The questions that every run has."""

from __future__ import annotations

from wizard.model.kinds import Duration, FilePath, Integer, Number, Text
from wizard.model.question import CommonQuestion, Suggestion, always
from wizard.model.setup import SCRATCH_KEY, Setup
from wizard.text import show_size


class _TimeOrNone(Duration):
    hint = "a time such as 10m or 1h30m, or none"

    def parse(self, raw: object) -> int:
        return 0 if str(raw).strip().lower() in ("none", "") else super().parse(raw)

    def show(self, value: int) -> str:
        return super().show(value) if value else "none"


def _suggest_scratch(setup: Setup) -> Suggestion[str]:
    machine = setup.machine
    room = f"{show_size(machine.free_bytes)} free on {machine.filesystem}" if machine.free_bytes else ""
    return Suggestion(machine.scratch_dir or "/var/tmp", room or "the usual place for large temporary files")


def _writable(folder: str, setup: Setup) -> str | None:
    if setup.host.is_live and not (
        setup.host.kind(folder) == "folder" and setup.host.may(folder, write=True)
    ):
        return f"{folder!r} is not a folder that you can write in; make it, or choose another"
    return None


LABEL = CommonQuestion(
    "label",
    "Label",
    "A name for this run, such as rt-kernel. Commands take it in place of the id, and it heads "
    "the run's column in comparisons.",
    Text(),
    always("", "the run goes by its id"),
    lambda label, _: (
        '"last" always means the newest run; choose another' if label.lower() == "last" else None
    ),
)
REPEAT = CommonQuestion(
    "repeat",
    "Repeats",
    "How often everything is measured. Every sample is kept, and the median is shown. A comparison "
    "needs at least 4 a side to call a difference significant.",
    Integer(1, 1000),
    always(1, "the quickest; use 5 for figures that you will compare"),
)
BUDGET = CommonQuestion(
    "budget",
    "Time budget",
    "Fits the whole run into this time, builds included, by shortening or lengthening the answers that are "
    "auto. The review shows what that gave up.",
    _TimeOrNone(0),
    always(0, "the run takes as long as its answers need"),
)
SCRATCH = CommonQuestion(
    SCRATCH_KEY,
    "Scratch folder",
    "Steps work in a private folder inside this one, which is removed afterwards. File benchmarks "
    "measure its file system.",
    FilePath("a folder"),
    _suggest_scratch,
    _writable,
)
TIMEOUT_SCALE = CommonQuestion(
    "timeout_scale",
    "Timeout scale",
    "Multiplies every step's time limit. Raise it under an emulator, or if healthy steps time out.",
    Number(0.001, 1000),
    always(1.0, "limits already allow twenty times the estimate"),
)
