"""Differences of setup across which a figure may not be compared."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from wizard.analysis.compare_options import OptionsUsed
from wizard.analysis.compare_setups import Setup
from wizard.analysis.compare_sides import Side
from wizard.axes.labels import meanings
from wizard.model.results import Metric
from wizard.model.run import SuiteRecord
from wizard.values import field, frozen

_VERSION = re.compile(r"\d+(\.\d+)+[a-z]?")


@frozen
class Obstacles:
    sides: Sequence[Side]
    setups: Sequence[Setup]
    records: Mapping[str, SuiteRecord]
    across_versions: bool
    options: OptionsUsed = field(default_factory=OptionsUsed)

    def between(self, metric: Metric, base: int, other: int) -> str | None:
        record = self.records[metric.suite]
        if record.version_bound and not self.across_versions:
            versions = [self._version(side, metric.suite) for side in (base, other)]
            if all(versions) and versions[0] != versions[1]:
                return f"the tool's versions differ ({versions[0]} and {versions[1]})"
        # Between the variants of one run, such a difference is what the user is measuring.
        if metric.name in record.conventions.rests_on and not self.sides[base].selection:
            fact, unrecorded = record.conventions.rests_on[metric.name]
            values = [self._fact(side, metric.suite, fact, unrecorded) for side in (base, other)]
            if all(values) and values[0] != values[1]:
                topic = fact.replace("_", " ")
                return f"{topic} differs ({values[0]} and {values[1]})"
        rules = record.conventions.rests_on_option
        difference = self.options.difference(metric, rules, self.sides[base], self.sides[other])
        return difference or self._counts_differ(metric, base, other)

    def _counts_differ(self, metric: Metric, base: int, other: int) -> str | None:
        """Where one count holds for a whole suite, it is an answer and no label."""
        for name, meaning in meanings().items():
            if meaning.pairing != "cpu count" or name in metric.labels:
                continue
            counts = [self.setups[side].get((metric.suite, name), "") for side in (base, other)]
            if counts.count("1") == 1 and all(count.isdecimal() or count == "all" for count in counts):
                return f"{name} differ ({counts[0]} and {counts[1]})"
        return None

    def _version(self, side: int, suite: str) -> str | None:
        number = _VERSION.search(self.setups[side].get((suite, "version"), ""))
        return number[0] if number else None

    def _fact(self, side: int, suite: str, name: str, unrecorded: str) -> str | None:
        is_log = any(run.header.imported for run in self.sides[side].runs)
        return self.setups[side].get((suite, name), None if is_log else unrecorded)
