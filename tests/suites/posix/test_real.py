"""The real suite from the distribution's source package, never with root's privileges."""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from tests.support.recipes import values_of
from tests.support.user import codes, require
from wizard.sources.fetch import fetch_source
from wizard.sources.tree import lay_out
from wizard.suites.posix import SUITE

pytestmark = pytest.mark.real
# Quick and steady, with passes, scripts that call helpers, and unsupported, untested and unbuilt tests.
INTERFACES = ["aio_suspend", "mq_unlink", "sched_get_priority_max", "sigaddset"]
WORDS = {"PASS": "pass", "FAILED": "fail", "UNRESOLVED": "broken", "UNSUPPORTED": "skip", "UNTESTED": "skip"}
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def own_runners_words(tree):
    """Its makefile's flags are replaced only to drop -Werror and to name the libraries."""
    lay_out(fetch_source(SUITE.sources[0], offline=False, progress=print), tree, None, [])
    for path in (tree, *tree.rglob("*")) if NOBODY else ():
        os.chown(path, 65534, 65534)
    flags = ["CFLAGS=-O2 -std=gnu99 -D_POSIX_C_SOURCE=200112L", "LDFLAGS=-D_GNU_SOURCE -lpthread -lrt"]
    for name in INTERFACES:
        make = ["make", "-k", f"POSIX_TARGET=conformance/interfaces/{name}", *flags]
        subprocess.run(make, cwd=tree, capture_output=True, **NOBODY)
    log = (tree / "logfile").read_text()
    words = dict(re.findall(r"interfaces/(\S+): execution: (\w+)", log))
    return words | dict.fromkeys(re.findall(r"interfaces/(\S+): (?:build|link): FAILED", log), "unbuilt")


def test_verdicts_and_rates_match_the_suites_own_runner(user, tmp_path):
    require("gcc", "make", "apt-get")
    words = own_runners_words(tmp_path / "own")
    counts = Counter(words.values())
    assert all(counts[word] for word in ("PASS", "UNSUPPORTED", "UNTESTED", "unbuilt"))

    run = user.replay(
        f'suites = ["posix"]\n[posix]\nsource = "distro"\ninterfaces = {INTERFACES}\n', status=1
    )
    verdicts = {v["name"]: v for v in run["verdicts"] if "buildonly" not in v["name"]}
    assert {name: v["verdict"] for name, v in verdicts.items()} == {
        name: WORDS.get(word, "broken") for name, word in words.items()
    }
    applicable = len(words) - counts["UNSUPPORTED"] - counts["UNTESTED"]
    assert values_of(run, "tests") == {None: len(words)}
    for name, whole in (("pass_rate", len(words)), ("pass_rate_applicable", applicable)):
        assert values_of(run, name)[None] == pytest.approx(100 * counts["PASS"] / whole, abs=0.01)
    assert codes(run) >= {"below-pass-mark", "build-failures"}

    unbuilt = next(v for v in verdicts.values() if v["note"] == "build failed")
    (log,) = [step["log"] for step in run["steps"] if step["id"] == unbuilt["step"]]
    assert "error:" in Path(run["path"], log).read_text()
