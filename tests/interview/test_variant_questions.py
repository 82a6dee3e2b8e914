from dataclasses import replace

import pytest

from tests.support.machines import AM335X, SG2042
from tests.support.recipes import interview_for, problems_of
from tests.support.user import require
from wizard.host.host import UNKNOWN_HOST
from wizard.interview.interview import Interview
from wizard.interview.profiles import read_answers


def problem(**variant):
    interview = interview_for("stream", SG2042, {"variants": [{"name": "a", **variant}]}, local=True)
    return problems_of(interview).get("variants")


def architecture_set(machine, cc, features):
    require(cc)
    given = {**read_answers("compiler-flags"), "cc": cc}
    answer = Interview(replace(machine, cpu_features=features), given, host=UNKNOWN_HOST).answers["variants"]
    return {variant["name"]: variant["cflags"] for variant in answer.value}, answer.reason


def test_there_are_none_unless_asked_for_and_every_offer_is_valid():
    interview = interview_for("stream", SG2042, local=True)
    assert interview.answers["variants"].value == []
    offers = interview.offers("variants")
    assert offers.keys() == {"levels", "architecture", "compilers", "profile"}
    assert [interview.set("variants", offer.value) for offer in offers.values()] == [None] * 4


@pytest.mark.parametrize(
    ("variant", "cause"),
    [
        ({"name": "../up"}, "1 to 40 of"),
        ({"cflags": "-O2 -I /tmp -march=nonsense -g"}, "refuses -O2 -I /tmp -march=nonsense;"),
        ({"ldflags": "-lnonsense"}, "refuses -lnonsense"),
        ({"cc": "no-such-gcc"}, "no-such-gcc was not found"),
        ({"objects": ["/nonexistent/memcpy.o"]}, "is not a file"),
        ({"objects": [__file__]}, "cannot link"),
        ({"preload": __file__}, "not a shared library"),
        ({"preload": __file__, "ldflags": "-static"}, "static program ignores"),
        ({"profile": True, "ldflags": "-s"}, "strips the symbols"),
    ],
)
def test_what_cannot_work_is_refused_before_any_build(variant, cause):
    assert cause in problem(**variant)


def test_a_preload_that_the_loader_would_split_is_refused(user):
    assert "spaces and colons" in problem(preload=str(user.file("", "my lib.so")))


@pytest.mark.real
def test_armhf_gets_vfp_and_neon_and_is_told_that_soft_float_does_not_link():
    flags, reason = architecture_set(AM335X, "arm-linux-gnueabihf-gcc", ["vfp", "vfpv3", "neon"])
    assert list(flags) == ["o2", "o3", "vfp", "neon"] and "refuses soft-float" in reason


@pytest.mark.real
def test_a_cpu_without_neon_is_not_offered_it():
    assert "neon" not in architecture_set(AM335X, "arm-linux-gnueabihf-gcc", ["vfp", "vfpv3"])[0]


@pytest.mark.real
def test_a_draft_vector_unit_is_not_given_standard_vector_code():
    flags, reason = architecture_set(SG2042, "riscv64-linux-gnu-gcc", ["v", "xtheadvector"])
    assert flags["rv64gc"] == "-O2 -march=rv64gc" and "vector" not in flags
    assert "xthead" in flags or "xthead" in reason
