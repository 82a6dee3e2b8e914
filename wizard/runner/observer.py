"""Gathers the counters and the timeline of one step, as far as the answers ask for them."""

from __future__ import annotations

import contextlib
import math

from wizard.common.diagnostics import TIMELINE, is_counted
from wizard.host.files import watched_machine
from wizard.model.codec import to_json
from wizard.model.results import Result
from wizard.model.setup import Setup
from wizard.model.step import Step
from wizard.runner.counters import counting, read_counters, why_no_counters
from wizard.runner.recorder import Recorder
from wizard.runner.timeline import Sampler
from wizard.store.logs import log_path, read_log
from wizard.values import replace


class Observer:
    def __init__(self, setup: Setup, step: Step, result: Result, recorder: Recorder) -> None:
        self._recorder = recorder
        self._perf_log = None
        if is_counted(step, setup):
            self._perf_log = log_path(recorder.run, result).with_suffix(".perf.log")
        self._sampler = None
        if setup[TIMELINE]:
            self._sampler = Sampler(watched_machine(), result.cpus, result.expected_seconds)
        self._found: dict[str, object] = {}

    def counting(self) -> contextlib.AbstractContextManager[None]:
        """For the worker to enter."""
        return counting(self._perf_log) if self._perf_log else contextlib.nullcontext()

    def start(self) -> None:
        if self._sampler:
            self._sampler.start()

    def read_if_due(self) -> float:
        """Gives the seconds for which the runner may sleep."""
        return self._sampler.read_if_due() if self._sampler else math.inf

    def stop(self) -> None:
        if self._sampler:
            self._found["timeline"] = self._sampler.finish()

    def added_to(self, result: Result) -> Result:
        """A failed step keeps its timeline, which may tell why. Its counts would be of a part of the work."""
        if self._perf_log and result.status == "ok":
            text = read_log(self._perf_log)
            if counters := read_counters(text):
                self._found["counters"] = counters
            elif (finding := why_no_counters(text)) not in self._recorder.state.findings:
                self._recorder.note([finding])
        return replace(result, diagnostics={**result.diagnostics, **to_json(self._found)})
