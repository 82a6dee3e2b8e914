"""A suite describes steps and parses text. It starts no process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wizard.model.conventions import Conventions
from wizard.model.findings import Finding
from wizard.model.need import Need
from wizard.model.question import Question
from wizard.model.results import Done, Metric, Output, Parsed, Result, Table, Verdict
from wizard.model.setup import Setup
from wizard.model.source import Source
from wizard.model.step import Step
from wizard.values import field, frozen


def nothing(*_: object) -> tuple[()]:
    return ()


@frozen
class LogMarks:
    """How `import` knows this tool's output: regular expressions, searched in one line at a time."""

    inside: str  # lines that only this tool prints; every result line that can stand alone should match
    first: str | None = None  # a line at the top of a log, so that two logs in a row stay apart


@frozen
class Patch:
    """A unified diff, applied with one leading folder stripped."""

    file: Path
    reason: str
    when: Callable[[Setup], bool] | None = None


@frozen
class Suite:
    name: str
    summary: str  # at most 60 characters
    sources: Sequence[Source]  # "auto" takes the first that this machine can get
    questions: Sequence[Question[Any]]  # the engine adds source and patches
    # The steps now wanted in one cell. The runner executes the keys it lacks and asks again. It is also
    # asked before the build, with nothing done, for the plan and the estimate.
    measure: Callable[[Setup, Done], Iterable[Step]]
    # Pure, and needs no answers. Damaged text gives what is certain and a finding, never an exception.
    # A finding with the code "truncated" makes a live step fail. Figures of a step that did not finish
    # are dropped, unless the finding "cut-short" says that they hold for the part that ran.
    parse: Callable[[Output], Iterable[Parsed]]
    build: Callable[[Setup], Iterable[Step]] = nothing  # not asked for an installed program
    patches: Sequence[Patch] = ()
    overlay: Path | None = None  # our own files, copied to benchwiz/ in the build folder
    needs: Callable[[Setup], Iterable[Need]] = nothing  # the engine adds the compiler and the source
    later_seconds: Callable[[Setup], float] | None = None  # per cell, for steps of later rounds
    # Figures and verdicts that take several steps. Sees one cell of one repeat, or one imported log.
    derive: Callable[[Sequence[Result]], Iterable[Metric | Verdict | Finding]] = nothing
    # Sees all of the suite's results, the derived ones too. For imports the machine is unknown and
    # there are no answers, so use Setup.get.
    check: Callable[[Setup, Sequence[Result]], Iterable[Finding | Metric]] = nothing
    # Tables in the tool's own layout, from pooled metrics. They replace the general table.
    tables: Callable[[Setup, Sequence[Metric], Sequence[Result]], Iterable[Table]] = nothing
    # Files for the run folder, as (name, text), from one cell's results and their output (none for tests).
    exports: Callable[[Setup, Sequence[tuple[Result, Output]]], Iterable[tuple[str, str]]] = nothing
    # The tool's own configuration file as answers by dotted key; None if the text is not one.
    read_config: Callable[[str], Mapping[str, object] | None] | None = None
    marks: LogMarks | None = None
    repeats: bool = True  # False for pass-or-fail tests
    version_bound: bool = False  # figures of different versions of the tool must not be compared
    default_cflags: str = "-O2"  # as given to Setup.cflags; recorded with the result
    publishing: str | None = None  # the tool's rules on publishing figures
    notes: str = ""  # Markdown for its reference page: method, traps and limits
    # Names of Machine fields that it can measure where detection fails. `derive` or `parse` gives each
    # as a metric of that name.
    measures_facts: Sequence[str] = ()
    conventions: Conventions = field(default=Conventions())
    # Its own failing findings decide the exit status. Otherwise any failed test makes it 1.
    judges_tests: bool = False
    untried: str = ""  # a short sentence on what has never run for real; empty once the recipe has
    # Lines for the review on what its steps do not tell, such as the user that tests run as.
    outline: Callable[[Setup], Iterable[str]] = nothing
    # What `later_seconds` is made of: titles, each with its seconds.
    later_parts: Callable[[Setup], Iterable[tuple[str, float]]] = nothing
