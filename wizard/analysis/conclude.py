"""Asks each suite what its steps mean together: derived figures, findings and tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from wizard.analysis.pooling import final_verdicts, pool_metrics
from wizard.analysis.trust import spread_findings
from wizard.catalog import record_of, suite_of
from wizard.model.findings import INTERNAL_ERROR, Finding, FindingKind
from wizard.model.handover import describe_error
from wizard.model.parsed import not_comparable, with_parsed
from wizard.model.results import FAILURES, Conclusions, Result, Table
from wizard.model.run import RunHeader
from wizard.model.setup import Setup
from wizard.model.source import Source, SourceKind
from wizard.model.step import Label
from wizard.model.suite import Suite
from wizard.model.sweep import swept
from wizard.model.verdicts import some_names
from wizard.probe.compiler import compiler
from wizard.store.stages import of_later_stage
from wizard.text import counted
from wizard.values import replace

_FAILED_TESTS = FindingKind(
    "failed-tests",
    "{tests} of {suite} did not pass: {names}",
    "see the logs",
    "A test failed, broke, hung or crashed, and its suite has no rule of its own",
    severity="failure",
)


def conclude(header: RunHeader, steps: Iterable[Result]) -> Conclusions:
    by_suite: dict[str, list[Result]] = {}
    for step in steps:
        if step.role not in ("build", "profile") and step.status not in ("pending", "running"):
            by_suite.setdefault(step.suite, []).append(step)
    derived: list[Result] = []
    tables: list[Table] = []
    findings: list[Finding] = []
    for name, results in by_suite.items():
        own: list[Result] = []
        if suite := suite_of(header, name):
            setup = _setup(header, suite)
            try:
                own += _derive(suite, results)
                own += list(_checks(suite, setup, results, own))
                pooled = pool_metrics([*results, *own])
                tables += (replace(table, suite=name) for table in suite.tables(setup, pooled, results))
            except Exception as error:  # a fault in one check must not hide the measurements
                findings.append(INTERNAL_ERROR(suite=name, error=describe_error(name, error)))
        derived += own
        is_our_run = not header.imported or bool(header.builds)  # a bundle's capture is imported too
        if is_our_run and not (suite and suite.judges_tests):
            findings += _failed_tests(name, [*results, *own])
        findings += spread_findings(pool_metrics([*results, *own]), record_of(header, name).conventions)
    return Conclusions(derived, findings, tables)


def _checks(
    suite: Suite, setup: Setup, steps: Sequence[Result], derived: Sequence[Result]
) -> Iterator[Result]:
    """Each point of a sweep is checked by itself, with its own answers."""
    blank = Result(f"{suite.name}.all/checks", suite.name, "checks", "ok", role="derived")
    if not (sweep := swept(setup.answers)):
        yield _made_of(with_parsed(blank, suite.check(setup, [*steps, *derived])), steps)
        return
    from wizard.axes.sweep_points import answers_at, label_of

    values = {(key, label_of(key, value)): value for key in sweep for value in sweep[key]}
    points: dict[tuple[tuple[str, Label], ...], list[Result]] = {}
    for result in (*steps, *derived):
        points.setdefault(tuple(pair for pair in result.cell.items() if pair in values), []).append(result)
    for number, (point, members) in enumerate(points.items(), 1):
        answers = answers_at(setup.answers, {key: values[key, label] for key, label in point})
        checked = replace(blank, id=f"{blank.id}-{number}", cell=dict(point), labels=dict(point))
        yield _made_of(with_parsed(checked, suite.check(replace(setup, answers=answers), members)), members)


def _failed_tests(suite: str, results: Sequence[Result]) -> Iterator[Finding]:
    if names := list(
        dict.fromkeys(test.name for test in final_verdicts(results) if test.verdict in FAILURES)
    ):
        yield _FAILED_TESTS(tests=counted(len(names), "test"), names=some_names(names), suite=suite)


def _derive(suite: Suite, results: Sequence[Result]) -> Iterator[Result]:
    cells: dict[object, list[Result]] = {}
    for result in results:
        cells.setdefault((frozenset(result.cell.items()), result.repeat), []).append(result)
    for number, members in enumerate(cells.values(), 1):
        cell, repeat = members[0].cell, members[0].repeat
        blank = Result(f"{suite.name}.all/derived-{number}", suite.name, "derived", "ok", role="derived")
        derived = with_parsed(replace(blank, cell=cell, labels=cell, repeat=repeat), suite.derive(members))
        reasons = {metric.not_comparable for member in members for metric in member.metrics}
        if derived.metrics or derived.verdicts or derived.findings:
            yield _made_of(not_comparable(derived, reasons.pop() if len(reasons) == 1 else None), members)


def _made_of(derived: Result, members: Sequence[Result]) -> Result:
    """A figure worked out from steps is no better than they are."""
    measured = [member for member in members if member.metrics]
    if any(member.trust == "disturbed" for member in measured):
        derived = replace(derived, trust="disturbed")
    stages = sorted({member.stage for member in measured})
    if stages and stages[-1] > 1:
        return of_later_stage(replace(derived, stage=stages[-1]), "+".join(map(str, stages)))
    return derived


def _setup(header: RunHeader, suite: Suite) -> Setup:
    kind: SourceKind = next(
        (build.source["kind"] for build in header.builds if build.suite == suite.name), "path"
    )
    source = next((source for source in suite.sources if source.kind == kind), Source(kind, ""))
    cpus = header.machine.usable_cpus or (0,)
    return Setup(suite.name, header.machine, header.answers, compiler(), source, cpus=cpus, local=False)
