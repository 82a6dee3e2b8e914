"""A stand-in for /proc, /sys and /dev of a quiet two-CPU board, which tests then disturb."""

POLICY = "sys/devices/system/cpu/cpufreq/policy"
_KERNEL_THREAD = 0x200000


class StandInSystem:
    def __init__(self, root):
        self.root = root
        self.cpu_ticks()
        self.process(1, "init", parent=0)
        self.process(2, "kthreadd", parent=0, in_kernel=True)
        self.vmstat()
        self.write("proc/sys/kernel/tainted", 0)
        self.write("proc/sys/kernel/printk", "7\t4\t1\t7")
        self.write("proc/sys/vm/drop_caches", "")
        self.write("dev/kmsg", "3,1,100,-;an error from before the step")

    def write(self, name, value):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(".draft")
        draft.write_text(f"{value}\n")
        draft.replace(path)

    def read(self, name):
        return (self.root / name).read_text().strip()

    def cpu_ticks(self, user=0, steal=0):
        """These go to CPU 0."""
        rows = [("cpu ", user, steal), ("cpu0", user, steal), ("cpu1", 0, 0)]
        self.write("proc/stat", "\n".join(f"{name} {50 + u} 0 9 999 0 0 0 {s} 0 0" for name, u, s in rows))

    def vmstat(self, **counts):
        counts = {"pswpin": 0, "pswpout": 0, "oom_kill": 0, **counts}
        self.write("proc/vmstat", "\n".join(f"{name} {count}" for name, count in counts.items()))

    def process(
        self, pid, name, ticks=0, *, parent=1, reaped=0, started=5, in_kernel=False, argv=(), mask="3"
    ):
        flags = _KERNEL_THREAD * in_kernel
        stat = (
            f"{pid} ({name}) R {parent} 1 1 0 -1 {flags} 0 0 0 0 {ticks} 0 {reaped} 0 20 0 1 0 {started} 0 0"
        )
        self.write(f"proc/{pid}/stat", stat)
        self.write(f"proc/{pid}/cmdline", "\0".join([*argv, ""]))
        self.write(f"proc/{pid}/status", f"Name:\t{name}\nCpus_allowed:\t{mask}")

    def end_process(self, pid):
        (self.root / f"proc/{pid}/stat").unlink()

    def log(self, text, level=4):
        with (self.root / "dev/kmsg").open("a") as kmsg:
            kmsg.write(f"{level},2,200,-;{text}\n SUBSYSTEM=test\n")

    def policy(self, cpu, governor="performance", *, limit=1_500_000, slow_ticks=0, top_ticks=0):
        self.write(f"{POLICY}{cpu}/affected_cpus", cpu)
        self.write(f"{POLICY}{cpu}/scaling_governor", governor)
        self.write(f"{POLICY}{cpu}/scaling_max_freq", limit)
        self.write(f"{POLICY}{cpu}/stats/time_in_state", f"600000 {slow_ticks}\n1500000 {top_ticks}")

    def temperature(self, celsius):
        self.write("sys/class/thermal/thermal_zone0/type", "cpu-thermal")
        self.write("sys/class/thermal/thermal_zone0/temp", celsius * 1000)
