"""Any command: its times and its peak memory."""

from __future__ import annotations

from pathlib import Path

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .steps import QUESTIONS, build, measure, needs

_NOTES = """\
`benchwiz run -- COMMAND` is this suite; [Measuring a command](../command.md) has the method.
"""

SUITE = Suite(
    name="command",
    summary="Any command: wall, user and system time, peak memory",
    sources=(
        Source("builtin", "benchwiz's timing program", "1", "MIT", path=Path(__file__).with_name("src")),
    ),
    questions=QUESTIONS,
    measure=measure,
    parse=parse,
    build=build,
    needs=needs,
    marks=MARKS,
    notes=_NOTES,
    conventions=Conventions(
        rough=("user", "system"),
        title="Command",
        measures="How long a command takes from start to exit, the CPU time that it uses, and its peak "
        "memory.",
        names={
            "wall": "Elapsed time",
            "user": "User CPU time",
            "system": "System CPU time",
            "peak_memory": "Peak memory",
        },
    ),
)
