import re
import subprocess
from pathlib import Path

import pytest

from tests.support.recipes import stand_in, values_of
from tests.support.user import TINY_STREAM, require
from wizard.model.results import Output
from wizard.runner.profiling import parse_profile

STRING_SORT = f'suites = ["nbench"]\n[nbench]\nsource = "{stand_in("nbench")}"\ntests = ["string_sort"]\n'
# The stand-in adds the first byte of its buffer to its rate, so this memmove shows in the result.
MEMMOVE = "void *memmove(void *to, const void *from, __SIZE_TYPE__ n) { *(char *)from = 100; return to; }\n"
FLAT_PROFILE = """\
Flat profile:
  %   cumulative   self              self     total
 time   seconds   seconds    calls  ms/call  ms/call  name
 60.00      0.06     0.06      100     0.60     0.60  sift(int, long*)
 40.00      0.10     0.04                             main
  0.00      0.10     0.00        1     0.00     0.00  idle
"""


def variant(name, **fields):
    return f'[[variants]]\nname = "{name}"\n' + "".join(f"{key} = {value}\n" for key, value in fields.items())


def compile_memmove(user, code, output, *flags):
    subprocess.run(["cc", *flags, user.file(code, "memmove.c"), "-o", user.home / output], check=True)
    return f'"{user.home / output}"'


def test_everything_is_built_first_and_repeats_are_interleaved(user):
    run = user.replay(
        "repeat = 2\n" + STRING_SORT + variant("a", cflags='"-O1 -g"') + variant("b", cflags='"-Os"')
    )
    order = [(step["role"], step["labels"]["variant"]) for step in run["steps"]]
    assert [name for role, name in order if role == "measure"] == ["a", "b", "a", "b"]
    assert order == sorted(order, key=lambda step: step[0] != "build")
    assert [len(metric["samples"]) for metric in run["metrics"]] == [2, 2]
    shown = user.run("show", "last").stdout.splitlines()
    assert any(re.search(r" a +b +ratio", line) for line in shown), "its ratios are shown unasked"


def test_memmove_is_swapped_by_an_object_and_by_a_preload(user):
    answers = (
        STRING_SORT
        + variant("libc")
        + variant("object", objects=compile_memmove(user, MEMMOVE, "my memmove.o", "-c"))
        + variant("preload", preload=compile_memmove(user, MEMMOVE, "memmove.so", "-shared", "-fPIC"))
    )
    rates = values_of(user.replay(answers), "string_sort", "variant")
    assert rates == {"libc": 28.918, "object": 128.92, "preload": 128.92}
    compile_memmove(user, MEMMOVE.replace("100", "50"), "my memmove.o", "-c")
    assert values_of(user.replay(answers), "string_sort", "variant")["object"] == 78.918


def test_a_flat_profile_gives_the_functions_that_took_time():
    shares = {m.labels["function"]: m.value for m in parse_profile(Output(FLAT_PROFILE))}
    assert shares == {"sift(int, long*)": 60, "main": 40}
    assert [f.code for f in parse_profile(Output("Flat profile:\n no time accumulated\n"))] == [
        "empty-profile"
    ]


@pytest.mark.real
def test_a_profiling_variant_gives_hot_functions_and_a_call_graph(user):
    require("gprof", "dot")
    answers = TINY_STREAM.replace("iterations = 3", "iterations = 200").replace("1000000", "2000000")
    run = user.replay(answers + variant("profile", profile="true"), "--out", "run")
    shares = values_of(run, "self_time", "function")
    assert sum(shares.values()) > 90
    assert all(metric["not_comparable"] for metric in run["metrics"])
    (graph,) = Path(user.home, "run").rglob("call-graph.svg")
    assert max(shares, key=shares.get) in graph.read_text()


def test_a_variant_that_changes_nothing_is_not_compared(user):
    unused = MEMMOVE.replace("memmove", "never_called")
    run = user.replay(
        STRING_SORT
        + variant("plain", cflags='"-O1"')
        + variant("debug", cflags='"-O1 -g"')
        + variant("tuned", cflags='"-O1"', env='{ MALLOC_ARENA_MAX = "1" }')
        + variant("object", cflags='"-O1"', objects=compile_memmove(user, unused, "idle.o", "-c"))
        + variant(
            "idle", cflags='"-O1"', preload=compile_memmove(user, unused, "idle.so", "-shared", "-fPIC")
        )
        + variant(
            "used", cflags='"-O1"', preload=compile_memmove(user, MEMMOVE, "used.so", "-shared", "-fPIC")
        )
    )
    found = {(step["labels"]["variant"], one["code"]) for step in run["steps"] for one in step["findings"]}
    assert {pair for pair in found if pair[1] in ("same-program", "swap-unused")} == {
        ("debug", "same-program"),
        ("object", "swap-unused"),
        ("idle", "swap-unused"),
    }
    assert {name for name, code in found if code == "swap-unproven"} == {"used"}
    marked = {metric["labels"]["variant"] for metric in run["metrics"] if metric["not_comparable"]}
    assert marked == {"debug", "object", "idle"}
