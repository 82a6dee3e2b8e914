"""fio: storage bandwidth, IOPS and latency."""

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .questions import QUESTIONS
from .steps import DEFAULT_CFLAGS, build, check, measure, needs

_NOTES = """\
Every combination of pattern, block size, job count and depth is one step, which runs for a fixed time. For
each direction it gives `read_bandwidth` (KiB/s), `read_iops`, and latency in microseconds as
`read_latency_p50` and `read_latency_p99`; likewise for `write`. `--details` adds the mean, p95, p99.9 and the
maximum. Latency runs from submission to completion, since buffered I/O is done while it is submitted. All
jobs share one file, and sequential jobs each go over a part of their own. Against a run that was made
without `--lat_percentiles` or `--offset_increment`, `compare` marks the figures that this changes.

A file on tmpfs, a RAM disk, and a small file on ZFS before 2.3 measure memory. A finding says so.
Another names a depth that the storage never saw: glibc's `posixaio`, and `libaio` without direct I/O, serve
one request of a job at a time. Depth 1 is suggested for those.

The test file is made in a folder of benchwiz's own, written in full before it is read, and removed
afterwards, also after a kill. Nothing is ever formatted, and an existing file is never used.

**Block devices.** Read patterns run with `--readonly` and need no consent. Any other pattern destroys the
device's contents, and needs `--allow` with the same path as `target`. It is refused even so when the device,
one of its partitions or the disk around it is mounted, is swap, belongs to LVM, RAID or a loop device, is
open in a process, or is held by the kernel. That is checked when planning and again when fio's turn comes.
These refusals are tested on a stand-in /proc and /sys, not on real disks.

The source recipe is tested with Debian's source of 3.33; the pinned archive's hash comes from Buildroot.

`import` reads fio's JSON, its text report from 1.x on, its terse lines and the fio table of YABS.

| In a log | Gives |
|---|---|
| Clones that reported separately | Their sum, without percentiles, checked against the group's total |
| Unlike jobs in one group | Each direction with only the labels that its jobs share |
| Unified reporting | `mixed_bandwidth`, `mixed_iops` and so on |
| Only the summary | Bandwidth |
| Only completion percentiles | Latency that is not comparable, if submission took over 10% of the time |
| A percentile in fio's last bucket, about 17 s | A lower bound |
| YABS's MB/s | 1000 KiB/s, which is how the script scales it |
"""

SUITE = Suite(
    name="fio",
    summary="Storage bandwidth, IOPS and latency percentiles",
    sources=(
        Source("installed", "the system's fio", programs=("fio",), packages={"*": "fio"}),
        Source(
            "distro",
            "the distribution's fio source",
            licence="GPL-2.0",
            package="fio",
            size_bytes=6_200_000,
            build_bytes=25_000_000,
            rpm_packages=("fio",),
        ),
        Source(
            "upstream",
            "fio's release archive",
            "3.41",
            "GPL-2.0",
            urls=("https://brick.kernel.dk/snaps/fio-3.41.tar.gz",),
            size_bytes=6_500_000,
            build_bytes=25_000_000,
            sha256="a40b45112005e30a67bab6be4860b198c35104a628b6ec4d15720d62b5d1bab9",
            tried=False,
        ),
    ),
    questions=QUESTIONS,
    needs=needs,
    build=build,
    measure=measure,
    parse=parse,
    check=check,
    marks=MARKS,
    default_cflags=DEFAULT_CFLAGS,
    publishing="fio's MORAL-LICENSE asks that published results name fio and its version.",
    notes=_NOTES,
    conventions=Conventions(
        rests_on_option={
            "*_latency_*": "--lat_percentiles",
            "pattern=read jobs!=1": "--offset_increment",
            "pattern=write jobs!=1": "--offset_increment",
        },
        title="fio",
        measures="How much data and how many requests the storage serves in a second, and how long a "
        "request takes.",
        names={
            "read": "Read",
            "write": "Write",
            "trim": "Trim",
            "mixed": "Mixed",
            "{figure}_bandwidth": "{figure} bandwidth",
            "{figure}_iops": "{figure} IOPS",
            "{figure}_latency_mean": "{figure} latency, mean",
            "{figure}_latency_max": "{figure} latency, maximum",
            "{figure}_latency_p50": "{figure} latency, median",
            "{figure}_latency_p{number}": "{figure} latency, p{number}",
        },
        labels={
            "pattern=read": "sequential read",
            "pattern=write": "sequential write",
            "pattern=randread": "random read",
            "pattern=randwrite": "random write",
            "pattern=randrw": "random read and write",
            "pattern=rw": "sequential read and write",
            "block_size": "{value} blocks",
            "depth": "queue depth {value}",
            "jobs=1": "1 job",
            "jobs": "{value} jobs",
        },
    ),
)
