"""Prepares the machine. Every lasting change goes through the undo list."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from wizard.common.tuning import COOL_TO, DROP_CACHES, GOVERNOR, QUIET_CONSOLE, WAIT_IDLE, WAIT_LIMIT
from wizard.host.host import CPU_FOLDER
from wizard.model.findings import Finding, FindingKind
from wizard.model.setup import Setup
from wizard.model.sweep import swept
from wizard.probe.temperature import cpu_celsius, temperatures
from wizard.runner.health_cpu import other_work, read_cpu_use
from wizard.runner.site import Settings

Pause = Callable[[float, str], bool]
EMERGENCIES_ONLY = "1"

_WAIT_EXPIRED = FindingKind(
    "wait-expired",
    "The step started after {limit} s of waiting although {obstacle}",
    "remove the cause, or raise tuning.wait_limit",
)
_TUNING_FAILED = FindingKind(
    "tuning-failed",
    "{key} had no effect ({cause})",
    "leave it out, or compare with care",
)


def keep_governor_settings(settings: Settings, policy: PurePosixPath, governor: str) -> None:
    """The kernel forgets a governor's settings when it is replaced, so they go on the undo list first."""
    host = settings.host
    paths = [*host.glob(f"{policy}/{governor}/*"), *host.glob(f"{CPU_FOLDER}/cpufreq/{governor}/*")]
    if governor == "userspace":
        paths.append(policy / "scaling_setspeed")
    for path in paths:
        with contextlib.suppress(OSError):
            if settings.is_changeable(path) and (value := host.text(path)):
                settings.change(path, value)


class Tuning:
    def __init__(self, setup: Setup, settings: Settings) -> None:
        self._setup, self._settings, self._host = setup, settings, settings.host

    def apply(self) -> list[Finding]:
        """Makes the changes that last for the run. What cannot be done is a finding."""
        findings: list[Finding] = []
        if self._setup[GOVERNOR] == "performance":
            findings += self._set_governors()
        if self._setup[QUIET_CONSOLE] and QUIET_CONSOLE.key not in swept(self._setup.answers):
            findings += self._quiet_console()
        if self._setup[COOL_TO]:
            findings += self._missing_sensor()
        return findings

    def follow(self, setup: Setup) -> None:
        """From now on, steps are prepared for by the answers of this point of a sweep."""
        self._setup = setup

    def before_step(self, pause: Pause) -> list[Finding]:
        """`pause` sleeps, shows its text, and is false once the user skips the wait."""
        return [*self._wait(pause), *self._drop_caches()]

    def _missing_sensor(self) -> Iterator[Finding]:
        readings = self._host.gather(lambda: list(temperatures(self._host)))
        if not readings:
            yield _TUNING_FAILED(key=COOL_TO.key, cause="this machine shows no temperature")
        elif not any(reading.of_cpu for reading in readings):
            others = ", ".join(dict.fromkeys(reading.sensor for reading in readings))
            yield _TUNING_FAILED(key=COOL_TO.key, cause=f"no sensor is the CPU's, only {others}")

    def _set_governors(self) -> Iterator[Finding]:
        # The policy of offline CPUs stays listed, but cannot be read.
        host = self._host
        governors = host.gather(
            lambda: {path: host.text(path / "scaling_governor") for path in host.cpufreq_policies()}
        )
        if not any(governors.values()):
            yield _TUNING_FAILED(key=GOVERNOR.key, cause="this kernel has no cpufreq driver")
        refused = []
        changing = {policy: name for policy, name in governors.items() if name not in ("", "performance")}
        for policy, governor in changing.items():
            keep_governor_settings(self._settings, policy, governor)
        for policy in changing:
            try:
                self._settings.change(policy / "scaling_governor", "performance")
            except OSError as error:
                refused.append(f"{policy.name}: {error.strerror}")
        if refused:
            yield _TUNING_FAILED(key=GOVERNOR.key, cause=", ".join(refused[:3]))

    def _quiet_console(self) -> Iterator[Finding]:
        path = PurePosixPath("proc/sys/kernel/printk")
        try:
            self._settings.change(path, "\t".join([EMERGENCIES_ONLY, *self._host.text(path).split()[1:]]))
        except OSError as error:
            yield _TUNING_FAILED(key=QUIET_CONSOLE.key, cause=f"{path.name}: {error.strerror}")

    def _drop_caches(self) -> Iterator[Finding]:
        if not self._setup[DROP_CACHES]:
            return
        try:
            self._settings.drop_caches()
        except OSError as error:
            yield _TUNING_FAILED(key=DROP_CACHES.key, cause=f"drop_caches: {error.strerror}")

    def _wait(self, pause: Pause) -> Iterator[Finding]:
        wants_idle, limit = self._setup[WAIT_IDLE], self._setup[WAIT_LIMIT]
        obstacle = self._heat()
        deadline = time.monotonic() + limit
        while obstacle or wants_idle:
            before = read_cpu_use(self._host) if wants_idle else None
            if not pause(1, f"Waiting: {obstacle}" if obstacle else "Checking that the machine is idle"):
                return
            obstacle = self._heat() or (
                before and other_work(self._host, before, read_cpu_use(self._host), ())
            )
            if not obstacle:
                return
            if time.monotonic() >= deadline:
                yield _WAIT_EXPIRED(limit=limit, obstacle=obstacle)
                return

    def _heat(self) -> str | None:
        wanted = self._setup[COOL_TO]
        if not wanted:
            return None
        now = self._host.gather(lambda: cpu_celsius(self._host)) or 0
        if round(now) > wanted:
            return f"the machine was at {now:.0f} C, not {wanted} C"
        return None
