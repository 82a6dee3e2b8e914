"""Drives the benchwiz command from outside."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

BENCHWIZ = [sys.executable, "-m", "wizard"]
TINY_STREAM = 'suites = ["stream"]\n[stream]\narray_size = 1000000\nthreads = [1]\niterations = 3\n'


def require(*programs):
    """Skips the test where a real program is missing. In CI a skip is a failure."""
    for program in programs:
        if not shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin:/sbin"):
            pytest.skip(f"{program} is not installed")


def require_root():
    if os.geteuid():
        pytest.skip("needs root")


def wait_for(condition, seconds=60, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(pause)
    return value


def codes(run):
    return {finding["code"] for finding in run["findings"]}


class User:
    def __init__(self, home):
        self.home = home
        self.env = {}  # on top of os.environ

    def file(self, content, name="answers.toml"):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *args, input="", seconds=280):
        return subprocess.run(
            [*BENCHWIZ, *map(str, args)],
            env={**os.environ, **self.env},
            cwd=self.home,
            input=input,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
        )

    def json(self, *args, status=0):
        done = self.run(*args, "--json")
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    def replay(self, answers, *args, status=0):
        """Runs answers given as TOML text, and returns the run's JSON."""
        return self.json("--answers", self.file(answers), *args, status=status)

    def refusal(self, *args):
        """The message of a command that must be refused as bad input."""
        done = self.run(*args)
        assert done.returncode == 2, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr

    def stop_runs(self):
        from wizard.store.runs import list_runs

        for run in list_runs():
            if run.pid:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(run.pid, signal.SIGKILL)
