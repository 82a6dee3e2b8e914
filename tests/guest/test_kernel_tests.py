"""What may only run in a guest: a kernel panic, the real fuzzer, and POSIX tests that set the clock."""

import shutil

import pytest

from tests.support.console import ENTER
from tests.support.ltp_tree import FAILS, PASSES, make_tree
from tests.support.user import codes

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]
PANICS = 'echo "panic01.c:10: TINFO: here goes"; echo c >/proc/sysrq-trigger'
WARNS_IN_THE_LOG = f"echo '<4>WARNING: CPU: 0 PID: 1 at stand-in.c:1' >/dev/kmsg; {PASSES}"


def verdicts(run):
    return {verdict["name"]: verdict["verdict"] for verdict in run["verdicts"]}


@pytest.mark.parametrize("runner", ["kirk", "direct"])
def test_a_test_that_panics_the_kernel_is_named_and_the_rest_completes(guest, runner):
    counted = f"echo ran >>/root/count; sync /root/count /root; {PASSES}"
    tests = {"before01": counted, "panic01": PANICS, "after01": PASSES, "fail01": FAILS}
    make_tree(guest.files / "ltp", {"cve": {**tests, "noisy01": WARNS_IN_THE_LOG}})
    start = "benchwiz --answers kernel-tests --set suites=ltp --set ltp.source=/opt/product/ltp"
    start += f" --set ltp.runner={runner}"
    guest.boot()
    status, said = guest.shell(start)
    assert status == 2
    assert "--allow ltp" in said

    guest.console.send(f"{start} --allow ltp{ENTER}")
    guest.console.exit_status(600)
    assert b"Kernel panic" in guest.console.seen
    guest.cut_power()

    guest.boot()
    assert guest.json("runs")["runs"][0]["status"] == "interrupted"
    assert "panic01" in guest.shell("benchwiz show last")[1]
    run = guest.json("resume last --allow ltp", status=1)
    assert verdicts(run) == {
        "before01": "pass",
        "panic01": "crash",
        "after01": "pass",
        "fail01": "fail",
        "noisy01": "warn",
    }
    assert codes(run) >= {"suspected-crash", "new-failures"}
    assert guest.output("cat /root/count") == "ran\n"
    told = {step["key"] for step in run["steps"] if any("stand-in.c" in m for m in step["kernel_messages"])}
    assert told == {"noisy01", "noisy01@rerun1", "noisy01@rerun2"}
    assert "benchwiz-" not in guest.output("ls /var/tmp")


def test_real_trinity_is_confined_and_bounded(guest):
    guest.boot()
    fuzz = "--answers kernel-tests --set suites=trinity --set trinity.seed=11"
    status, said = guest.shell(f"benchwiz {fuzz}")
    assert status == 2
    assert "--allow trinity" in said

    run = guest.json(f"{fuzz} --allow trinity --set trinity.calls=500 --set trinity.duration=5m")
    assert verdicts(run) == {"trinity": "pass"}
    assert "as asked" in run["verdicts"][0]["note"]
    assert "seed 11" in run["verdicts"][0]["note"]
    assert run["metrics"][0]["value"] >= 500

    guest.output(f"benchwiz {fuzz} --allow trinity --set trinity.duration=45 --detach")
    guest.output("until pid=$(pgrep -x trinity-main); do sleep 1; done; set -- $pid")
    assert guest.output("ps -o user= -p $1").strip() == "nobody"
    assert guest.output("readlink /proc/$1/ns/net") != guest.output("readlink /proc/1/ns/net")
    assert "/fuzz." in guest.output("readlink /proc/$1/cwd")
    run = guest.json("attach last")
    assert "until its time was up" in run["verdicts"][0]["note"]
    assert guest.shell("pgrep trinity")[0] == 1
    assert "benchwiz-" not in guest.output("ls /var/tmp")
    assert "nobody" not in guest.output("ipcs")


def test_posix_tests_set_the_clock_only_with_consent(guest):
    from wizard.catalog import load_suite
    from wizard.sources.fetch import fetch_source

    archive = fetch_source(load_suite("posix").sources[0], offline=False, progress=print)
    shutil.copy(archive, guest.files / "posix.tar.gz")
    guest.boot()
    start = "--answers kernel-tests --set suites=posix --set posix.source=/opt/product/posix.tar.gz"
    start += " --set posix.interfaces=clock_settime,mlockall --set posix.pass_mark=0"
    without = verdicts(guest.json(start))
    assert "clock_settime/1-1" not in without
    assert without["mlockall/13-1"] == "pass"
    assert verdicts(guest.json(f"{start} --allow posix"))["clock_settime/1-1"] == "pass"
