import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.support.stand_in_system import StandInSystem
from tests.support.user import require_root
from wizard.host.files import THIS_MACHINE, ThisMachine
from wizard.runner import health_cpu
from wizard.runner.health import Health

COOLER = "sys/class/thermal/cooling_device0"
ZONE = "sys/class/thermal/thermal_zone0"


@pytest.fixture
def system(tmp_path):
    return StandInSystem(tmp_path)


def begin(system):
    """Starts a step, and returns the function that ends it after a pretended length."""
    health = Health(ThisMachine(system.root))
    snapshot = health.before()

    def end(seconds=10, *, measuring=True, cpus=(0, 1), loaded=False):
        earlier = snapshot._replace(cpu=snapshot.cpu._replace(moment=time.monotonic() - seconds))
        return health.after(earlier, measuring=measuring, cpus=cpus, loaded=loaded)

    return end


def only_finding(assessment, code):
    assert assessment.trust == "disturbed"
    assert [finding.code for finding in assessment.findings] == [code]
    return assessment.findings[0].message


def test_a_quiet_step_is_clean(system):
    system.policy(0)
    assert begin(system)() == ("clean", [], [])


def test_without_counters_the_trust_is_unknown(system):
    shutil.rmtree(system.root / "proc")
    assert begin(system)() == ("unknown", [], [])


def test_a_step_too_short_for_the_counters_is_unknown_and_never_busy(system):
    system.process(50, "cron")
    end = begin(system)
    system.process(50, "cron", 2)
    assessment = end(-60)
    assert (assessment.trust, assessment.findings) == ("unknown", [])


def test_another_program_is_named(system):
    system.process(50, "make (all) \x1b[2J", 9000)
    end = begin(system)
    system.process(50, "make (all) \x1b[2J", 9500)
    assert "(make (all) ) used 50% of a CPU" in only_finding(end(), "busy-machine")


def test_a_little_background_work_is_no_disturbance(system):
    end = begin(system)
    system.process(50, "sshd", 20)
    assert end().trust == "clean"


def test_programs_that_came_and_went_are_seen_through_their_parent(system):
    system.process(50, "make")
    end = begin(system)
    system.process(50, "make", reaped=800)
    assert "short-lived commands of make with pid " in only_finding(end(), "busy-machine")


def test_work_done_before_the_step_does_not_count_when_its_process_ends(system):
    system.process(50, "bash")
    system.process(51, "make", 300, parent=50, reaped=4000)
    system.process(52, "cc1", 700, parent=51)
    end = begin(system)
    system.end_process(51)
    system.end_process(52)
    system.process(50, "bash", reaped=5001)
    assert end().trust == "clean"


def test_a_reused_process_id_starts_from_zero(system):
    system.process(50, "old", 9000)
    end = begin(system)
    system.process(50, "new", 500, started=77)
    assert "(new)" in only_finding(end(), "busy-machine")


def test_our_loads_kernel_threads_and_viewers_are_not_other_programs(system):
    end = begin(system)
    system.process(os.getpid(), "python", 100, reaped=1000)
    system.process(9_000_001, "stress", parent=os.getpid())
    system.process(9_000_002, "stress", 1000, parent=9_000_001)
    system.process(9_000_003, "kworker/0:1", 400, parent=2, in_kernel=True)
    system.process(9_000_004, "benchwiz", 300, argv=["/usr/bin/python3", "/usr/bin/benchwiz", "attach"])
    system.process(9_000_005, "python", 300, argv=["python", "-m", "wizard", "attach"])
    assert end().trust == "clean"


def test_a_viewer_that_never_rests_does_count(system):
    end = begin(system)
    system.process(50, "benchwiz", 6000, argv=["benchwiz", "report"])
    assert "(benchwiz)" in only_finding(end(60), "busy-machine")


@pytest.mark.parametrize(("ticks", "trust"), [(300, "clean"), (1000, "disturbed")])
def test_work_confined_to_other_cpus_counts_for_less(system, ticks, trust):
    end = begin(system)
    system.process(50, "logger", ticks, mask="00000000,00000001")
    assert end(cpus=[1]).trust == trust


def test_work_hidden_by_a_container_shows_in_the_totals(system):
    system.end_process(2)
    end = begin(system)
    system.process(os.getpid(), "python", reaped=400)
    system.cpu_ticks(user=900)
    assert "(not visible from here) used 50%" in only_finding(end(), "busy-machine")


@pytest.mark.parametrize(("cpus", "codes"), [([0, 1], ["steal-time"]), ([1], [])])
def test_steal_time_on_a_measured_cpu(system, cpus, codes):
    end = begin(system)
    system.cpu_ticks(steal=200)
    assert [finding.code for finding in end(cpus=cpus).findings] == codes


@pytest.mark.parametrize(
    ("counts", "codes"),
    [
        ({"pswpout": 1}, ["swapped"]),
        ({"pswpin": 5000}, ["swapped"]),
        ({"pswpin": 3}, []),
        ({"oom_kill": 1}, ["oom-kill"]),
    ],
)
def test_memory_shortage(system, counts, codes):
    end = begin(system)
    system.vmstat(**counts)
    assert [finding.code for finding in end().findings] == codes


def test_time_below_the_top_clock(system):
    system.policy(0, slow_ticks=5000, top_ticks=100)
    end = begin(system)
    system.policy(0, slow_ticks=5250, top_ticks=850)
    assert "below 1500 MHz for 25% of the time" in only_finding(end(), "throttled")


@pytest.mark.parametrize(
    ("settings", "cpus"), [({"governor": "schedutil"}, [0]), ({"limit": 600_000}, [0]), ({}, [1])]
)
def test_a_low_clock_by_choice_or_on_another_cpu_is_no_throttling(system, settings, cpus):
    system.policy(0, **settings)
    end = begin(system)
    system.policy(0, slow_ticks=1000, **settings)
    assert end(cpus=cpus).trust == "clean"


def test_a_lowered_limit_under_any_governor(system):
    system.policy(0, "ondemand")
    end = begin(system)
    system.policy(0, "ondemand", limit=600_000)
    assert "from 1500 to 600 MHz" in only_finding(end(), "throttled")


@pytest.mark.parametrize(
    ("name", "before", "after", "words"),
    [
        ("sys/devices/system/cpu/cpu1/thermal_throttle/core_throttle_count", 4, 5, "throttled itself"),
        (f"{COOLER}/cur_state", 2, 2, "cooling_device0"),
        (f"{COOLER}/stats/total_trans", 6, 8, "cooling_device0"),
        (f"{ZONE}/temp", 60_000, 86_000, "reached 86 C"),
        ("sys/fs/cgroup/jobs/cpu.stat", "throttled_usec 10", "throttled_usec 3000010", "3.00 s"),
        ("sys/fs/cgroup/cpu,cpuacct/old/cpu.stat", "throttled_time 0", "throttled_time 2000000000", "2.00 s"),
    ],
)
def test_each_platform_s_sign_of_throttling(system, name, before, after, words):
    system.write(f"{COOLER}/type", "cpufreq-cpu0")
    system.temperature(50)
    for file, value in {
        "trip_point_1_type": "passive",
        "trip_point_1_temp": 85000,
        "cdev0_trip_point": 1,
    }.items():
        system.write(f"{ZONE}/{file}", value)
    system.write("proc/self/cgroup", "3:cpu,cpuacct:/old\n0::/jobs/ours")
    system.write(name, before)
    end = begin(system)
    system.write(name, after)
    assert words in only_finding(end(), "throttled")


@pytest.fixture
def firmware_says(system, monkeypatch):
    """Makes the system a Raspberry Pi with vcgencmd. Its deprecated file must not be believed."""
    system.write("sys/devices/platform/soc/soc:firmware/get_throttled", "50005")
    system.write("bin/vcgencmd", f'#!/bin/sh\ntest "$1" = get_throttled && cat {system.root}/answer')
    (system.root / "bin/vcgencmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(system.root / "bin"), prepend=os.pathsep)
    return lambda answer: system.write("answer", answer)


@pytest.mark.parametrize(
    ("before", "after", "words"), [("0", "10000", "voltage"), ("10000", "50004", "heat")]
)
def test_a_raspberry_pi_s_firmware_tells_of_throttling(system, firmware_says, before, after, words):
    firmware_says(f"throttled=0x{before}")
    end = begin(system)
    firmware_says(f"throttled=0x{after}")
    assert words in only_finding(end(), "throttled")


@pytest.mark.parametrize("first_answer", ["throttled=0x50000", "VCHI initialization failed"])
def test_a_fan_and_old_firmware_flags_are_no_throttling(system, firmware_says, first_answer):
    system.write(f"{COOLER}/type", "pwm-fan")
    firmware_says(first_answer)
    end = begin(system)
    firmware_says("throttled=0x50000")
    system.write(f"{COOLER}/cur_state", 3)
    assert end().trust == "clean"


def test_the_file_that_taints_a_raspberry_pi_s_kernel_is_never_read(system, firmware_says, monkeypatch):
    read, data = [], ThisMachine.data
    monkeypatch.setattr(ThisMachine, "data", lambda host, *what: read.append(what[0]) or data(host, *what))
    begin(system)()
    assert read and not [path for path in read if "get_throttled" in str(path)]


@pytest.mark.parametrize(("chip", "trust"), [("rpi_volt", "disturbed"), ("ina226", "clean")])
def test_a_raspberry_pi_s_voltage_alarm_needs_no_program(system, chip, trust):
    system.write("sys/class/hwmon/hwmon1/name", chip)
    system.write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", 0)
    end = begin(system)
    system.write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", 1)
    assert end().trust == trust


def test_a_warning_is_attached_to_its_own_step_only(system):
    end = begin(system)
    system.log("------------[ cut here ]------------")
    system.log("WARNING: CPU: 0 at mm/slab.c\x1b[2J")
    assessment = end()
    assert '"WARNING: CPU: 0 at mm/slab.c";' in only_finding(assessment, "kernel-message")
    assert len(assessment.kernel_messages) == 2
    assert begin(system)() == ("clean", [], [])


def test_what_programs_write_to_the_kernel_s_log_is_left_out(system):
    end = begin(system)
    system.log("kirk[812]: abort01: start", level=12)
    system.log("LTP: starting abort01", level=12)
    assert end() == ("clean", [], [])


def test_routine_messages_are_kept_but_disturb_nothing(system):
    end = begin(system)
    system.log("eth0: link becomes ready", level=6)
    system.log("[UFW BLOCK] IN=eth0 OUT= SRC=192.0.2.1")
    assessment = end()
    assert (assessment.trust, len(assessment.kernel_messages)) == ("clean", 2)


@pytest.mark.parametrize(("measuring", "trust"), [(True, "disturbed"), (False, "clean")])
def test_a_segfault_disturbs_a_measurement_but_not_a_test(system, measuring, trust):
    end = begin(system)
    system.log("lat_rpc[412]: unhandled signal 11 code 0x1", level=6)
    assert end(measuring=measuring).trust == trust


def test_a_flood_of_messages_is_cut_but_keeps_the_first_trouble(system):
    end = begin(system)
    for number in range(500):
        system.log(f"chatter {number}", level=6)
    for _ in range(3):
        system.log("Oops: 0002", level=0)
    messages = end().kernel_messages
    assert (len(messages), messages[-1]) == (201, "Oops: 0002")


def test_only_new_taint_counts(system):
    system.write("proc/sys/kernel/tainted", 1 << 12)
    end = begin(system)
    system.write("proc/sys/kernel/tainted", 1 << 12 | 1 << 9)
    assert "tainted by a warning;" in only_finding(end(measuring=False), "kernel-tainted")


def test_a_test_step_does_not_mind_a_busy_machine(system):
    end = begin(system)
    system.process(50, "make", 1000)
    system.vmstat(pswpout=9)
    assert end(measuring=False).trust == "clean"


def test_a_real_busy_process_is_named_unless_it_is_our_own(monkeypatch):
    spin = "import time; open('/proc/self/comm', 'w').write('spinner')\nwhile time.process_time() < 0.4: pass"
    health = Health(THIS_MACHINE)
    before = health.before()
    with subprocess.Popen([sys.executable, "-c", spin]) as spinner:
        os.waitid(os.P_PID, spinner.pid, os.WEXITED | os.WNOWAIT)
        everyone = health_cpu.read_cpu_use(THIS_MACHINE)
    # Whatever else this machine is doing is left out, and so is any time that it kept the spinner waiting.
    seen = {pid: p for pid, p in everyone.processes.items() if pid in (os.getpid(), spinner.pid)}
    after = everyone._replace(moment=before.cpu.moment + 1, processes=seen, user_seconds={})
    assert health_cpu.other_work(THIS_MACHINE, before.cpu, after, ()) is None
    monkeypatch.setattr(health_cpu, "descendants", lambda pid, processes: [])
    assert "spinner" in health_cpu.other_work(THIS_MACHINE, before.cpu, after, ())


@pytest.mark.alone
def test_a_real_kernel_message():
    require_root()
    health = Health(THIS_MACHINE)
    before = health.before()
    with open("/dev/kmsg", "w") as kmsg:
        kmsg.write("<4>benchwiz: a test of its own, harmless\n")
    assessment = health.after(before, measuring=False, cpus=())
    assert "a test of its own" in only_finding(assessment, "kernel-message")


def test_a_quota_that_the_chosen_load_uses_up_is_no_disturbance(system):
    system.write("sys/fs/cgroup/cpu.stat", "throttled_usec 0")
    end = begin(system)
    system.write("sys/fs/cgroup/cpu.stat", "throttled_usec 3000000")
    assessment = end(loaded=True)
    assert (assessment.trust, [found.code for found in assessment.findings]) == ("clean", ["quota-shared"])


@pytest.mark.parametrize(
    ("cpus", "mask", "trust", "codes"),
    [([0], "1", "disturbed", ["own-work"]), ([0, 1], "3", "clean", ["own-work"]), ([0], "2", "clean", [])],
)
def test_a_viewer_on_a_measured_cpu_is_named_as_our_own(system, cpus, mask, trust, codes):
    end = begin(system)
    system.process(50, "benchwiz", 200, argv=["benchwiz", "attach"], mask=mask)
    assessment = end(cpus=cpus)
    assert (assessment.trust, [finding.code for finding in assessment.findings]) == (trust, codes)


def test_a_stranger_is_named_though_a_viewer_is_busy_too(system):
    end = begin(system)
    system.process(50, "benchwiz", 200, argv=["benchwiz", "attach"])
    system.process(51, "cron", 100)
    assert "(cron) used 10%" in only_finding(end(cpus=[0]), "busy-machine")
