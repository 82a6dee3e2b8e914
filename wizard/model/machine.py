"""What is known about a machine. Unknown facts are None or empty, never 0."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from wizard.values import field, frozen

CacheType = Literal["data", "instruction", "unified"]
CORRECTED = "corrected by you"  # the origin of a fact that the user gave


@frozen
class Cache:
    level: int
    type: CacheType
    size_bytes: int | None  # of one instance
    instances: int
    origin: str


@frozen
class Cluster:
    """CPUs of one core type. A machine whose cores are all alike has one."""

    name: str
    cpus: Sequence[int]
    max_mhz: float | None = None


@frozen
class Machine:
    arch: str | None = None
    bits: int | None = None  # of user space
    board: str | None = None
    cpu_model: str | None = None
    cpu_features: Sequence[str] = ()
    hostname: str | None = None
    kernel: str | None = None
    preempt_rt: bool | None = None
    distribution: str | None = None
    package_manager: str | None = None  # apt, dnf, apk, zypper or pacman
    libc: str | None = None
    logical_cpus: int | None = None
    online_cpus: Sequence[int] = ()
    usable_cpus: Sequence[int] = ()  # those in this process's affinity mask
    isolated_cpus: Sequence[int] = ()
    nohz_full_cpus: Sequence[int] = ()
    cpu_quota: float | None = None  # a cgroup's limit, in CPUs
    clusters: Sequence[Cluster] = ()
    governors: Sequence[str] = ()
    caches: Sequence[Cache] = ()
    last_level_total_bytes: int | None = None
    # What a working set must outgrow: the largest level's total, or a safe floor where the list is
    # missing or cut short. Its origin is a phrase for reasons, such as "64 MiB L3".
    sizing_cache_bytes: int | None = None
    line_bytes: int | None = None
    max_mhz: float | None = None  # advertised
    measured_mhz: float | None = None
    memory_bytes: int | None = None
    available_bytes: int | None = None  # after cgroup limits and a 32-bit address space
    swap_bytes: int | None = None
    compilers: Mapping[str, str] = field(default_factory=dict)  # command to version, best first
    scratch_dir: str | None = None
    free_bytes: int | None = None  # in scratch_dir
    filesystem: str | None = None  # of scratch_dir
    is_root: bool | None = None
    origins: Mapping[str, str] = field(default_factory=dict)  # field name to where the fact came from
    # Online CPUs by core type, the scheduler's capacity and top clock. Empty where those tell none apart.
    cpus_by_speed: Sequence[int] = ()
    most_threads: int | None = None  # that can run at once within cpu_quota
    measured_slowness: float | None = None  # how many times longer one core takes than a PC's
    disk: str | None = None  # under scratch_dir: its model, or else its name, and its size

    @property
    def cpus_to_use(self) -> tuple[int, ...]:
        """Never empty, however little is known."""
        return tuple(self.usable_cpus or self.online_cpus or range(self.logical_cpus or 1))

    @property
    def all_threads(self) -> int:
        """What "all" threads means where nothing is pinned."""
        return self.threads_on(self.cpus_to_use)

    def threads_on(self, cpus: Sequence[int]) -> int:
        return min(len(cpus), self.most_threads or len(cpus))

    @property
    def has_unlike_cores(self) -> bool:
        return bool(self.cpus_by_speed) or len(self.clusters) > 1

    def cluster_of(self, cpu: int) -> Cluster | None:
        return next((cluster for cluster in self.clusters if cpu in cluster.cpus), None)

    def fastest_first(self, cpus: Iterable[int]) -> list[int]:
        """CPUs that are alike keep their order."""
        places = {cpu: place for place, cpu in enumerate(self.cpus_by_speed)}
        mhz = {cpu: cluster.max_mhz or 0 for cluster in self.clusters for cpu in cluster.cpus}
        return sorted(cpus, key=lambda cpu: (places.get(cpu, len(places)), -mhz.get(cpu, 0)))

    def clusters_by_speed(self) -> list[Cluster]:
        owners = {cpu: number for number, cluster in enumerate(self.clusters) for cpu in cluster.cpus}
        numbers = dict.fromkeys(owners[cpu] for cpu in self.fastest_first(owners))
        return [self.clusters[number] for number in numbers]
