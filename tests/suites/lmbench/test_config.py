import pytest

from wizard.suites.lmbench.config import read_config

CONFIG = """\
DISKS=""
OUTPUT=/dev/tty
ENOUGH=10000
FASTMEM="YES"
FSDIR=/var/tmp
LINE_SIZE=
MAIL=yes
MB=24
MHZ="999 MHz, 1.0010 nanosec clock"
REMOTE=""
SYNC_MAX="2"
LMBENCH_SCHED="BALANCED_SPREAD"
RSH=
BENCHMARK_HARDWARE=NO
BENCHMARK_OS=YES
BENCHMARK_MEM=
"""


def answers(text):
    return {key.removeprefix("lmbench."): value for key, value in read_config(text).items()}


@pytest.mark.parametrize("saved", [CONFIG, "\ufeff" + CONFIG.replace("\n", "\r\n"), f"my board:\n\n{CONFIG}"])
def test_a_config_file_replays(user, saved):
    plan = user.json("--answers", user.file(saved, "CONFIG.board"), "--dry-run")
    got = {
        key[8:]: answer["value"]
        for key, answer in plan["answers"].items()
        if answer["origin"] == "file" and "." in key
    }
    assert got == {
        "subset": "os",
        "detail": "full",
        "copies": 2,
        "placement": "balanced_spread",
        "fsdir": "/var/tmp",
        "mb": 24,
        "fastmem": True,
        "mhz": 999,
        "enough": 10000,
    }


def test_it_is_never_executed(user):
    text = CONFIG.replace("MB=24", "MB=$(touch ran)") + "touch ran\n"
    assert "lmbench.mb" in user.refusal("--answers", user.file(text, "CONFIG"), "--dry-run")
    assert not (user.home / "ran").exists()


def test_lmbench_2_exports_each_line_and_runs_everything():
    got = answers('MB=64; export MB\nENOUGH=5000; export ENOUGH\nREMOTE="a b"; export REMOTE\nRSH=rsh\n')
    assert (got["mb"], got["subset"], got["remote"]) == (
        "64",
        "all",
        ["a", "b"],
    ) and "remote_shell" not in got


def test_a_switch_adds_to_a_subset():
    got = answers("MB=8\nBENCHMARK_OS=NO\nBENCHMARK_HARDWARE=YES\nBENCHMARK_SIG=YES\nBENCHMARK_OPS=NO\n")
    assert (got["subset"], got["groups"]) == ("development", ["sig", "bcopy", "mem", "ops"])


def test_custom_placement_and_a_failed_mhz():
    got = answers('MB=8\nENOUGH=5000\nLMBENCH_SCHED="CUSTOM_SPREAD 3 1"\nMHZ="-1 System too busy"\n')
    assert (got["placement"], got["custom_cpus"]) == ("custom_spread", ["3", "1"]) and "mhz" not in got


@pytest.mark.parametrize("text", ["", "CC=gcc\nMB=1\n", "[lmbench]\nmb=32\nfastmem=true\nenough=[\n"])
def test_other_text_is_no_config(text):
    assert read_config(text) is None
