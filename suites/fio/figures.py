"""What one fio job measured, whichever form its report had."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from wizard.api import NOT_COMPARABLE, TOTAL_MISMATCH, Fact, FindingKind, Label, Metric, Parsed

PERCENTILES = (50, 95, 99, 99.9)
DIRECTIONS = ("read", "write", "trim", "mixed")
_HEADLINE_LATENCIES = ("p50", "p99")
_LAST_BUCKETS = (16_711_680, 17_112_760)  # of the histogram in 2.x and 3.x, in microseconds
_MOST_SUBMISSION = 0.1  # of a request's time, for completion latency to stand for all of it
_TOTAL_TOLERANCE = 0.1

_IO_ERROR = FindingKind(
    "io-error",
    "fio's job {job} ended with errno {error}",
    "look at the kernel's messages",
    severity="failure",
    effect="excluded",
)
_BY_ERRNO = {
    22: _IO_ERROR.worded(
        _IO_ERROR.text, "the file system may refuse direct I/O, or this block size, so set fio.direct to no"
    ),
    28: _IO_ERROR.worded(_IO_ERROR.text, "the disk is full, so lower fio.size"),
}
_NO_SUBMISSION = NOT_COMPARABLE.worded(
    "fio's {direction} latency leaves out submission, which took {share:.0%} of the time",
    "run it with --lat_percentiles=1",
)
UNEQUAL_TOTAL = TOTAL_MISMATCH.worded(
    "fio's {what} add up to {summed:,.0f} KiB/s, and its total is {total:,.0f}",
    "import the whole report, made with --group_reporting",
)
_UNLIKE_JOBS = FindingKind(
    "unlike-jobs",
    "fio added up unlike jobs as {job}, so its figures have only the labels that those share",
    "put each in a group of its own with new_group",
)


@dataclass
class Direction:
    iops: float | None
    bandwidth: float | None  # KiB/s
    # By mean, max, p50 and so on, in microseconds.
    completion: dict[str, float] = field(default_factory=dict)
    total: dict[str, float] = field(default_factory=dict)
    submission: dict[str, float] = field(default_factory=dict)


@dataclass
class Job:
    name: str
    group: str
    labels: dict[str, Label]  # pattern, block_size and depth, where known
    count: int = 1  # how many processes or threads it sums up; 0 if unknown
    error: int = 0
    directions: dict[str, Direction] = field(default_factory=dict)
    unlike: bool = False  # it sums up jobs with different options
    doubt: str | None = None  # why its figures are not comparable


@dataclass
class Run:
    jobs: list[Job] = field(default_factory=list)
    totals: dict[tuple[str, str], float] = field(default_factory=dict)  # KiB/s by group and direction


def block_size_label(size: int) -> str:
    return next(f"{size // n}{unit}" for unit, n in (("M", 1 << 20), ("k", 1 << 10), ("", 1)) if not size % n)


def moves(pattern: Label, direction: str) -> bool:
    """Whether a job of this pattern has requests in that direction."""
    both_ways = str(pattern).endswith("rw") and direction != "trim"
    return direction == "mixed" or direction in str(pattern) or both_ways


def _latencies(name: str, part: Direction, labels: dict[str, Label], doubt: str | None) -> Iterator[Parsed]:
    is_total = any(figure.startswith("p") for figure in part.total)
    # Zero is what fio prints for a time that it did not take, or that is under its resolution.
    figures = {key: value for key, value in (part.total if is_total else part.completion).items() if value}
    if not figures:
        return
    yield Fact("latency", "with submission" if is_total else "of completion")
    submission = part.submission.get("mean", 0)
    share = submission / (submission + abs(figures.get("mean", 0))) if submission > 0 else 0
    if not is_total and share > _MOST_SUBMISSION:
        doubt = doubt or "it leaves out submission"
        yield _NO_SUBMISSION(direction=name, share=share)
    for figure, value in figures.items():
        is_ceiling = any(math.isclose(value, last, rel_tol=1e-4) for last in _LAST_BUCKETS)
        yield Metric(
            f"{name}_latency_{figure}",
            round(value, 3),
            "us",
            "lower",
            labels,
            pool="max" if figure == "max" else "median",
            detail=figure not in _HEADLINE_LATENCIES,
            at_least=is_ceiling and figure.startswith("p"),
            not_comparable=doubt,
        )


def _metrics(
    name: str, parts: list[Direction], labels: dict[str, Label], doubt: str | None
) -> Iterator[Parsed]:
    bandwidths = [part.bandwidth for part in parts if part.bandwidth is not None]
    rates = [part.iops for part in parts if part.iops is not None]
    if len(bandwidths) == len(parts):
        yield Metric(f"{name}_bandwidth", sum(bandwidths), "KiB/s", labels=labels, not_comparable=doubt)
    if len(rates) == len(parts) and any(rates):
        yield Metric(f"{name}_iops", round(sum(rates), 2), "IOPS", labels=labels, not_comparable=doubt)
    if len(parts) == 1:  # percentiles of separate jobs cannot be combined
        yield from _latencies(name, parts[0], labels, doubt)


def _check_totals(run: Run) -> Iterator[Parsed]:
    """Gives the doubt to the jobs that it concerns."""
    moving: dict[tuple[str, str], list[Job]] = {}
    for job in run.jobs:
        for name, part in job.directions.items():
            if part.bandwidth is not None:
                moving.setdefault((job.group, name), []).append(job)
    for (group, name), total in run.totals.items():
        jobs = moving.get((group, name), [])
        summed = sum(job.directions[name].bandwidth or 0 for job in jobs)
        # Each job's rate is over its own time, and the total over the longest. Only clones are added up.
        are_clones = len({job.name for job in jobs}) == 1
        too_high = are_clones and summed > total * (1 + _TOTAL_TOLERANCE)
        if jobs and (too_high or summed < total * (1 - _TOTAL_TOLERANCE)):
            for job in jobs:
                job.doubt = "the jobs do not add up to fio's total"
            yield UNEQUAL_TOTAL(what=f"{name} jobs", summed=summed, total=total)


def results(run: Run, live: bool) -> Iterator[Parsed]:
    """Without --group_reporting each clone of a job reports alone."""
    yield from _check_totals(run)
    by_name: dict[tuple[str, str], list[Job]] = {}
    for job in run.jobs:
        by_name.setdefault((job.group, job.name), []).append(job)
    namesakes = Counter(name for _, name in by_name)
    for (group, name), clones in by_name.items():
        labels = dict(clones[0].labels)
        if count := sum(job.count for job in clones):
            labels["jobs"] = count
        if len(by_name) > 1:
            labels["job"] = name if namesakes[name] == 1 else f"{name} in group {group}"
        error = max(job.error for job in clones)
        doubt = "fio met an I/O error" if error else next((job.doubt for job in clones if job.doubt), None)
        for direction in DIRECTIONS:
            if parts := [job.directions[direction] for job in clones if direction in job.directions]:
                yield from _metrics(direction, parts, labels, doubt)
        if error:
            yield _BY_ERRNO.get(error, _IO_ERROR)(job=name, error=error, fails=live)
        if clones[0].unlike:
            yield _UNLIKE_JOBS(job=name)
