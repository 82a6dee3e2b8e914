"""The loads around a step: those of its cell, and those that the user has switched."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wizard.loads.load import load_kinds, load_name
from wizard.model.findings import Finding
from wizard.model.parsed import marked
from wizard.model.results import Result
from wizard.runner.load_effort import Effort
from wizard.runner.loads import Loads
from wizard.runner.recorder import Recorder
from wizard.values import replace


class Watch(NamedTuple):
    """The loads as a step began."""

    toggles: int
    efforts: Mapping[str, Effort]


class Conditions:
    def __init__(self, loads: Loads, recorder: Recorder) -> None:
        self._loads, self._recorder = loads, recorder
        self._planned: str | None = None
        self._last_planned: str | None = None
        self._flipped: set[str] = set()  # lasts until the plan moves on to another load
        self._cpus: Sequence[int] = ()
        self._seconds = 0.0
        self.toggles = 0

    def prepare(self, planned: str | None, cpus: Sequence[int], seconds: float) -> None:
        """`planned` is None for work that is never loaded, such as a build."""
        if planned and self._last_planned and planned != self._last_planned:
            self._flipped.clear()
        self._last_planned = planned or self._last_planned
        self._planned, self._cpus, self._seconds = planned, cpus, seconds
        self._switch()

    def toggle(self, kind: str) -> None:
        self._flipped ^= {kind}
        self.toggles += 1
        self._switch()
        if kind in self._flipped and kind in self._loads.dead():
            self._recorder.note([self._loads.death_finding(kind)])
            self._flipped.remove(kind)

    def _switch(self) -> None:
        wanted = load_kinds(self._planned) ^ self._flipped if self._planned else set()
        self._loads.switch(wanted, self._cpus, self._seconds)
        self._announce()

    def _announce(self) -> None:
        if (on := sorted(self._loads.on)) != self._recorder.state.loads_on:
            self._recorder.record("loads", on=on)

    def labelled(self, result: Result) -> Result:
        """With the loads that really run, not those that were planned."""
        if not self._planned:
            return result
        load = {"load": load_name(load_kinds(self._planned) ^ self._flipped)}
        labels = {**result.labels, **load, **self._loads.labels()}
        told = {"loads": methods} if (methods := self._loads.methods()) else {}
        return replace(result, cell={**result.cell, **load}, labels=labels, diagnostics=told)

    def failures(self, result: Result) -> list[Finding]:
        """A finding for each load that has died, or did not start, since `prepare`."""
        deaths = [self._loads.death_finding(kind) for kind in self._loads.dead()]
        self._announce()
        return [replace(death, suite=result.suite, step=result.id) for death in deaths]

    def watch(self) -> Watch:
        return Watch(self.toggles, self._loads.efforts())

    def lapses(self, watch: Watch) -> list[Finding]:
        """To be asked as soon as the step ends: a starved load catches up from then on."""
        return list(self._loads.lapses(watch.efforts)) if self.toggles == watch.toggles else []

    def judged(self, result: Result, watch: Watch, lapses: Sequence[Finding]) -> Result:
        """Marks a result whose loads did not last through it."""
        if deaths := self.failures(result):
            result = replace(result, trust="disturbed", findings=(*result.findings, *deaths))
            return marked(result, "load-died", "a load died during it")
        if lapses:
            own = (replace(lapse, suite=result.suite, step=result.id) for lapse in lapses)
            result = replace(result, trust="disturbed", findings=(*result.findings, *own))
            return marked(result, "load-stalled", "a load did not work during it")
        if self.toggles != watch.toggles:
            return marked(result, "toggled", "a load was switched during it")
        return result

    def close(self) -> None:
        self._loads.close()
