"""Makes bundles, and runs them as a board would."""

import os
import shutil
import subprocess

from wizard.model.machine import Machine
from wizard.portable.bundle import write_bundle
from wizard.portable.capture import CaptureReader
from wizard.portable.planning import plan_bundle

TINY = {"suites": ["stream"], "stream.array_size": 20_000, "stream.iterations": 2, "stream.threads": [1]}
# All that run.sh may count on.
_APPLETS = ("sh", "cat", "chmod", "mkdir", "mv", "rm")


def make_kit(folder, given=TINY, **options):
    write_bundle(plan_bundle(Machine(), given, {}, offline=True), folder, print, **options)
    return folder


def bare_path(folder, shell, more=()):
    """A PATH with one shell and hardly anything else."""
    folder.mkdir()
    for name in (*_APPLETS, *more):
        program = shell if name == "sh" or (shell == "busybox" and name in _APPLETS) else name
        (folder / name).symlink_to(shutil.which(program))
    return str(folder)


def start_kit(kit, *args, **env):
    return subprocess.Popen(
        ["sh", kit / "run.sh", *args],
        env={"PATH": os.environ["PATH"], "BENCHWIZ_SCRATCH": str(kit.parent), **env},
        cwd=kit.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run_kit(kit, *args, status=0, **env):
    process = start_kit(kit, *args, **env)
    said = process.communicate(timeout=280)[0]
    assert process.returncode == status, said
    return said


def read_captures(*texts):
    reader = CaptureReader()
    for text in texts:
        for line in text.split("\n"):
            reader.feed(line)
    return reader.finish()


def read_capture(*texts):
    (capture,) = read_captures(*texts)
    return capture
