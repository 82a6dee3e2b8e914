"""Gives the kernel the settings of a sweep's point, and reads them back."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import PurePosixPath

from wizard.axes.sweep_settings import GOVERNORS, KEEP, files_of, value_in
from wizard.common.tuning import QUIET_CONSOLE
from wizard.model.findings import FindingKind
from wizard.model.parsed import with_parsed
from wizard.model.results import Result
from wizard.model.setup import Setup
from wizard.model.sweep import VARIABLE, swept
from wizard.runner.site import Settings
from wizard.runner.tuning import EMERGENCIES_ONLY, keep_governor_settings
from wizard.runner.way_back import way_back
from wizard.values import replace

_Values = dict[PurePosixPath, str]  # of one key, by file
_CONSOLE = "sysctl.kernel.printk"

_NOT_TAKEN = FindingKind(
    "setting-not-taken",
    "A point of the sweep has no figures, since {cause}",
    "take a value that this kernel keeps, or stop what changes it",
    "The kernel refuses a swept value, or shows another before or after a step",
    severity="failure",
)


def without_figures(result: Result, cause: str) -> Result:
    """For a step whose label would not be true."""
    failed = replace(result, status="failed", reason=cause, metrics=(), verdicts=())
    return with_parsed(failed, [_NOT_TAKEN(cause=cause)])


class SweptSettings:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._host = settings, settings.host
        self._as_found: dict[str, _Values] = {}
        self._ways_back: dict[PurePosixPath, tuple[str, str]] = {}

    def take(self, setup: Setup) -> str | None:
        """Gives the reason if the kernel is not as the point says afterwards."""
        point = self._of_the_kernel(setup)
        now = self._read(point)
        for key in point.keys() - self._as_found.keys():  # all first, since setting one may change another
            self._note_as_found(key, now[key])
        for key, value in point.items():
            if not self._as_found[key]:
                return f"{key} cannot be read"
            for file, wanted in self._wanted(key, value).items():
                path, text = self._ways_back[file] if value == KEEP else (str(file), wanted)
                try:
                    if now[key].get(file) != wanted:
                        self._settings.change(path, text)
                except OSError as error:
                    return f"the kernel refused {key} = {wanted} ({error.strerror})"
        return self.difference(setup, "once it was set")

    def difference(self, setup: Setup, when: str) -> str | None:
        point = self._of_the_kernel(setup)
        now = self._read(point)
        for key, value in point.items():
            for file, wanted in self._wanted(key, value).items():
                if now[key].get(file) != wanted:
                    return f"{key} read {now[key].get(file, 'nothing')} and not {wanted} {when}"
        return None

    def _wanted(self, key: str, value: str) -> _Values:
        return {file: found if value == KEEP else value for file, found in self._as_found[key].items()}

    def _read(self, keys: Collection[str]) -> dict[str, _Values]:
        """All at once, since each question to a board on a cable takes time."""
        host = self._host

        def values_of(key: str) -> _Values:
            return {file: value_in(text) for file in files_of(key, host) if (text := host.text(file))}

        return host.gather(lambda: {key: values_of(key) for key in keys})

    def _note_as_found(self, key: str, values: _Values) -> None:
        self._as_found[key] = values
        for file, value in values.items():
            if key in GOVERNORS:
                keep_governor_settings(self._settings, file.parent, value)
            self._ways_back[file] = way_back(str(file), self._host.text)

    def _of_the_kernel(self, setup: Setup) -> dict[str, str]:
        point = {key: value for key, value in setup.settings.items() if not key.startswith(VARIABLE)}
        if QUIET_CONSOLE.key in swept(setup.answers):
            levels = " ".join(self._read([_CONSOLE])[_CONSOLE].values()).split()
            point[_CONSOLE] = " ".join([EMERGENCIES_ONLY, *levels[1:]]) if setup[QUIET_CONSOLE] else KEEP
        return point
