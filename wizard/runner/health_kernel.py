"""What the kernel said while a step ran, and how it marked itself."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator, Sequence

from wizard.host.host import Host
from wizard.model.findings import Finding, FindingKind
from wizard.model.kernel import is_trouble, kernel_finding, taint_causes
from wizard.text import printable

_MOST_MESSAGES = 200
_MOST_READS = 100_000  # a kernel that logs without end must not hold up the run
_RECORD = re.compile(r"(?m)^(\d+),\d+,\d+,[^;\n]*;(.*)")
# systemd, kirk and LTP keep their own diaries in the kernel's log, at the level of warnings.
_PROGRAM_LOG = re.compile(r"\S+\[\d+\]: |LTP: ")

_KERNEL_TAINTED = FindingKind(
    "kernel-tainted",
    "The kernel became tainted by {causes}",
    "read dmesg, then reboot",
    effect="disturbed",
)


class KernelLog:
    """The messages from now on. There are none where the log may not be read."""

    def __init__(self, host: Host, copied: Sequence[bytes] = ()) -> None:
        """A host whose log cannot be opened here may have `copied` its records."""
        self._copied = copied
        self._file: io.FileIO | None = None
        try:
            self._file = io.FileIO(os.open(host.locate("dev/kmsg"), os.O_RDONLY | os.O_NONBLOCK))
            os.lseek(self._file.fileno(), 0, os.SEEK_END)
        except OSError:
            self._file = None

    def close(self, *, measuring: bool) -> tuple[list[str], list[Finding]]:
        """The messages, and a finding if any of them tells of trouble."""
        messages: list[str] = []
        troubles: list[str] = []
        for priority, escaped in _RECORD.findall(b"".join(self._records()).decode(errors="replace")):
            text = printable(escaped)
            if int(priority) >> 3 and _PROGRAM_LOG.match(text):
                continue
            if is_trouble(text, measuring=measuring, level=int(priority) & 7):
                troubles.append(text)
            if len(messages) < _MOST_MESSAGES or troubles == [text] != messages[-1:]:
                messages.append(text)
        return messages, [kernel_finding(troubles)] if troubles else []

    def _records(self) -> Iterator[bytes]:
        yield from self._copied
        if self._file is None:
            return
        with self._file as file:
            for _ in range(_MOST_READS):
                try:
                    record = file.read(8192)
                except BrokenPipeError:  # the oldest unread messages were overwritten
                    continue
                except OSError:
                    return
                if not record:
                    return
                yield record


def taint_findings(before: int | None, after: int | None) -> Iterator[Finding]:
    if before is not None and after is not None and (added := after & ~before):
        yield _KERNEL_TAINTED(causes=" and ".join(taint_causes(added)))
