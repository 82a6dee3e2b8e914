"""Bundles for other architectures give the same metrics as a run on this machine."""

import re

import pytest

from tests.support.bundles import bare_path, run_kit
from tests.support.recipes import CROSS, each_target
from tests.support.user import require

OWN_SUITES = """\
suites = ["stream", "memlat", "micro"]
[stream]
array_size = 50000
threads = [1, 2]
iterations = 2
[memlat]
max_size = "64K"
milliseconds = 3
[micro]
milliseconds = 5
threads = 4
"""
VARIANTS = """\
suites = ["stream"]
repeat = 2
variants = [{name = "o0", cflags = "-O0"}, {name = "o3", cflags = "-O3"}]
[stream]
array_size = 50000
threads = [1]
"""
LMBENCH = """\
suites = ["lmbench"]
[machine]
measured_mhz = 1000  # lmbench reports the clock only where it is known
[lmbench]
source = "distro"
mb = 8
subset = "development"
groups = ["syscall", "connect"]
"""
_native = {}


def shape(run):
    """Which cache levels a curve shows depends on the machine."""
    metrics = [m for m in run["metrics"] if not re.match(r"l\d_|memory_latency|last_level", m["name"])]
    return (
        {
            (m["suite"], m["name"], m["unit"], len(m["samples"]), *sorted(m["labels"].items()))
            for m in metrics
        },
        {(verdict["name"], verdict["verdict"]) for verdict in run["verdicts"]},
    )


def assert_like_native(user, answers, compiler, emulator, shells, tools=()):
    require(compiler, emulator, *shells)
    if answers not in _native:
        _native[answers] = shape(user.replay(answers))
    user.json("bundle", "--answers", user.file(answers), "--cc", compiler, "-o", "kit")
    for shell in shells:
        path = bare_path(user.home / shell, shell, [emulator, *tools])
        said = run_kit(user.home / "kit", PATH=path, BENCHWIZ_EXEC=emulator)
        assert shape(user.json("import", user.file(said, "capture.txt"))) == _native[answers]


@pytest.mark.real
@each_target
def test_our_own_suites(user, compiler, emulator):
    assert_like_native(user, OWN_SUITES, compiler, emulator, ["dash", "busybox"])


@pytest.mark.real
def test_variants_and_repeats(user):
    assert_like_native(user, VARIANTS, "riscv64-linux-gnu-gcc", "qemu-riscv64", ["busybox"])


@pytest.mark.real
@pytest.mark.parametrize(
    ("compiler", "emulator"),
    [CROSS[0], *(pytest.param(*cross, marks=pytest.mark.slow) for cross in CROSS[1:])],
)
def test_lmbench(user, compiler, emulator):
    assert_like_native(user, LMBENCH, compiler, emulator, ["busybox"], ["touch", "uname"])
