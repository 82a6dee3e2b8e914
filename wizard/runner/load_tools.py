"""Which version of a program makes a load."""

from __future__ import annotations

import re
import shlex
import subprocess

from wizard.host.host import OWN_GENERATOR, Host

_VERSION = re.compile(r"\d+(?:\.\d+)+")
_PATIENCE_SECONDS = 5


def tool_and_version(host: Host, name: str, program: str) -> list[str]:
    """The name alone where it does not tell. memtester has no such option, but begins with its version."""
    if name == OWN_GENERATOR:
        return [name]
    argv = [program, "--version"]
    said = _output_of(argv) if host.is_local else host.says(f"{shlex.join(argv)} 2>/dev/null")
    version = _VERSION.search(said.partition("\n")[0])
    return [name, version[0]] if version else [name]


def _output_of(argv: list[str]) -> str:
    try:
        done = subprocess.run(
            argv, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
