"""The answers that make a run reboot."""

from __future__ import annotations

import re
from typing import Any

from wizard.model.kinds import Choice, Duration, Flag, Records, ShortName, Text
from wizard.model.question import CommonQuestion, Suggestion, always
from wizard.model.setup import Setup

LABEL_NAME = "boot"
CONSENT = "reboot"
MOST_REBOOTS = 200
REBOOT_SECONDS = 60  # a guess
Boots = list[dict[str, Any]]


class _Arguments(Text):
    def parse(self, raw: object) -> str:
        text = " ".join(map(str, raw)) if isinstance(raw, list) else super().parse(raw)
        if not re.fullmatch(r"[ !#-~]{0,1000}", text) or "--" in text.split():
            raise ValueError("give up to 1,000 characters of plain words, with no quotes and no --")
        return " ".join(text.split())


def boots_of(setup: Setup) -> Boots:
    """None in a run from before there were any."""
    return setup.get(BOOTS) or []


def _validate(boots: Boots, setup: Setup) -> str | None:
    for boot in boots:
        if boot.get("command") and not boot["command"].strip():
            return f"{boot['name']}: its command is empty"
    count = len(boots) * setup.answers.get("repeat", 1)
    if count > MOST_REBOOTS:
        return f"that makes {count:,} reboots, and the most is {MOST_REBOOTS}; lower repeat"
    return None


def _offers(setup: Setup) -> dict[str, Suggestion[Boots]]:
    def against_stock(name: str, arguments: str) -> Boots:
        return [{"name": "stock"}, {"name": name, "arguments": arguments}]

    kernels = [{"name": kind, "kernel": kind} for kind in ("standard", "realtime")]
    offers = {
        "kernels": Suggestion(kernels, "the newest standard kernel against the newest PREEMPT_RT one"),
        "mitigations": Suggestion(against_stock("off", "mitigations=off"), "what the CPU's mitigations cost"),
    }
    if len(cpus := setup.machine.online_cpus) > 1:
        arguments = " ".join(f"{name}={cpus[-1]}" for name in ("isolcpus", "nohz_full", "rcu_nocbs"))
        offers["isolation"] = Suggestion(against_stock("isolated", arguments), f"set pin to {cpus[-1]} too")
    return offers


def _suggest_way(setup: Setup) -> Suggestion[str]:
    if not boots_of(setup):
        return Suggestion("kexec", "no boot is asked for")
    from wizard.boots.ways import best_way

    return best_way(setup.host, boots_of(setup), setup.machine)


BOOTS = CommonQuestion(
    "boots",
    "Boots",
    "Everything is measured in each of these in turn, with a reboot before each and for every repeat. "
    "It takes --allow reboot. The default boot entry is never changed.",
    Records(
        {
            "name": (ShortName("a short name"), "Labels its results."),
            "kernel": (
                Text("a release, standard or realtime"),
                "A release in /boot, or the newest standard or realtime one. Empty: the running one.",
            ),
            "arguments": (_Arguments("kernel arguments"), "Added to the present ones, such as isolcpus=3."),
            "command": (
                Text("a shell command"),
                "Your own, which switches and reboots. Kernel and arguments are then only checked.",
            ),
        }
    ),
    always([], "no reboot"),
    _validate,
    offers=_offers,
)
REBOOT_BY = CommonQuestion(
    "reboot_by",
    "Reboot by",
    "Each of these starts a kernel once, so a power cycle brings the usual one back.",
    Choice(
        {
            "grub": "grub-reboot; it cannot add arguments",
            "bootctl": "systemd-boot's set-oneshot; it cannot add arguments",
            "kexec": "skips the firmware, which a few drivers do not survive",
        }
    ),
    _suggest_way,
    when=lambda setup: any(not boot.get("command") for boot in boots_of(setup)),
)
BOOT_SETTLE = CommonQuestion(
    "boot_settle",
    "Wait after a boot",
    "Services go on starting after the login prompt, and would disturb the first steps.",
    Duration(0, 3600),
    always(30, "most systems are quiet by then"),
    when=lambda setup: bool(boots_of(setup)),
)
REBOOT_BACK = CommonQuestion(
    "reboot_back",
    "Reboot at the end",
    "After the last step, an ordinary reboot brings back the default kernel and arguments.",
    Flag(),
    always(True, "leaves the machine as it was found"),
    when=lambda setup: bool(boots_of(setup)),
)
QUESTIONS = (BOOTS, REBOOT_BY, BOOT_SETTLE, REBOOT_BACK)
