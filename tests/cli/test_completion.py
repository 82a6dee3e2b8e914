"""The real shells, on a pty."""

import os
import sys

import pytest

from tests.support.console import Console
from tests.support.own_suites import LEAST, install
from tests.support.user import require
from wizard.store.imported import save_imported

SHELLS = {
    "bash": (["bash", "--norc"], 'eval "$(benchwiz completion bash)"'),
    "zsh": (["zsh", "-f"], 'autoload compinit; compinit -u -D; eval "$(benchwiz completion zsh)"'),
    "fish": (["fish", "--no-config"], "set fish_autosuggestion_enabled 0; benchwiz completion fish | source"),
}
ODD_LABEL = "odd $(touch hit) one"


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("re", {"resume", "report", "rerun"}),
        ("compare --fail", {"--fail-on-regression"}),
        ("--answers realt", {"realtime", "realtime-minute"}),
        ("--set rep", {"repeat="}),
        ("--set mi", {"micro.", "mine."}),
        ("run --set mine.g", {"mine.groups="}),
        ("--set=suites=stream,mi", {"--set=suites=stream,micro", "--set=suites=stream,mine"}),
        ("--set tuning.governor=p", {"tuning.governor=performance"}),
        ("suites --check min", {"mine"}),
        ("sources download lm", {"lmbench"}),
        ("show 'odd ", {ODD_LABEL}),
        ("report last --lang ", {"en", "zh"}),
    ],
)
def test_candidates(user, line, wanted):
    install(user, LEAST)
    save_imported([], [], ODD_LABEL)
    assert set(user.run("completion", "bash", f"--line=benchwiz {line}").stdout.splitlines()[1:]) == wanted


@pytest.mark.real
@pytest.mark.parametrize("shell", SHELLS)
def test_a_shell_completes_keys_values_and_odd_labels(user, shell):
    require(shell)
    save_imported([], [], ODD_LABEL)
    user.file("", "capture-one.txt")
    script = f'#!/bin/sh\n[ "$1" = completion ] && exec {sys.executable} -m wizard "$@"\n'
    script += 'printf "<%s>" "$@"; echo\n'
    user.file(script, "bin/benchwiz").chmod(0o755)
    command, setting_up = SHELLS[shell]
    env = {"PATH": f"{user.home}/bin:{os.environ['PATH']}", "HOME": str(user.home), "TERM": "xterm"}
    console = Console(command=command, env=env, cwd=user.home)
    try:
        console.press(f"{setting_up}; benchwiz ready\r", until="<ready>")
        for typed, result in (
            ("--set tuning.gov\tp\t", "<--set><tuning.governor=performance>"),
            ("show od\t", f"<show><{ODD_LABEL}>"),
            ("import capt\t", "<import><capture-one.txt>"),
        ):
            console.press(f"benchwiz {typed}\r", until=result)
    finally:
        console.close()
    assert not (user.home / "hit").exists()
