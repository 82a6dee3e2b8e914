"""A run whose journal is written by the test itself."""

import contextlib
import os
from dataclasses import replace

from wizard.analysis.live import LiveRun
from wizard.host.files import THIS_MACHINE
from wizard.model.codec import to_json
from wizard.model.results import Result
from wizard.store.journal import Journal, open_for_writing
from wizard.store.runs import make_run_folder, new_header, write_header


class Played:
    """Plays the runner, by a clock of its own."""

    def __init__(self, **answers):
        header = replace(new_header(), answers=answers)
        self.now, self.path = 1000.0, make_run_folder(header.id, None)
        self.descriptor = open_for_writing(self.path)
        write_header(self.path, header)
        self._journal, self._live = Journal(self.descriptor), LiveRun(self.path)

    def record(self, event, **fields):
        self._journal.append(event, **to_json(fields))

    def plan(self, group, count, seconds, **fields):
        suite = group.partition(".")[0]
        steps = [
            Result(f"{group}/{n}", suite, str(n), title=f"part {n}", expected_seconds=seconds, **fields)
            for n in range(count)
        ]
        self.record("planned", group=group, steps=steps, later_seconds=0)
        return steps

    def run(self, steps, seconds):
        for step in steps:
            self.record("step-started", result=step)
        self.now += seconds
        for step in steps:
            self.record("step-finished", result=replace(step, status="ok", seconds=seconds))

    @property
    def live(self):
        self._live.refresh()
        return self._live


@contextlib.contextmanager
def playing(monkeypatch=None, **answers):
    """Without `monkeypatch` the real clock goes on."""
    runner = Played(**answers)
    if monkeypatch:
        monkeypatch.setattr("time.monotonic", lambda: runner.now)
    runner.record("started", boot=THIS_MACHINE.boot_id(), kernel="6.6")
    try:
        yield runner
    finally:
        os.close(runner.descriptor)
