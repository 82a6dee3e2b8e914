"""Reads the CONFIG file that lmbench's own dialogue writes. It is shell, but it is never executed."""

from __future__ import annotations

import re
from collections.abc import Mapping

from .groups import GROUPS, SUBSET_GROUPS

_ASSIGNMENT = re.compile(
    r"""\s*(?:export\s+)?([A-Za-z_]+)=(?:"([^"]*)"|'([^']*)'|([^;#]*))\s*(?:;\s*export\s+\w+\s*)?(?:#.*)?"""
)
_OWN_KEYS = {"ENOUGH", "FASTMEM", "SLOWFS", "FSDIR", "SYNC_MAX", "LOOP_O", "TIMING_O", "BENCHMARK_OS", "MB"}
_DIRECT = {
    "SYNC_MAX": "copies",
    "MB": "mb",
    "ENOUGH": "enough",
    "LINE_SIZE": "line_size",
    "FASTMEM": "fastmem",
    "SLOWFS": "slowfs",
    "FSDIR": "fsdir",
    "DISK_DESC": "disk_description",
}


def read_config(text: str) -> Mapping[str, object] | None:
    lines = text.removeprefix("\ufeff").splitlines()
    found = [match for line in lines if len(line) < 8192 and (match := _ASSIGNMENT.fullmatch(line))]
    config = {match[1].upper(): (match[2] or match[3] or match[4] or "").strip() for match in found}
    # An answers file may have mb=32 and fastmem=true too, but under a table's name.
    if len(_OWN_KEYS & config.keys()) < 2 or re.search(r"(?im)^\s*\[lmbench\]", text):
        return None
    answers: dict[str, object] = {key: config[name] for name, key in _DIRECT.items() if config.get(name)}
    answers.update(_subset(config), **_placement(config.get("LMBENCH_SCHED", "")), detail="full")
    if mhz := re.match(r"\d+", config.get("MHZ", "")):  # a sentence, or the mhz program's -1
        answers["mhz"] = mhz[0]
    if config.get("DISKS"):
        answers["disks"] = config["DISKS"].split()
    if config.get("REMOTE"):
        answers["remote"] = config["REMOTE"].split()
        if config.get("RSH", "") not in ("", "rsh", "ssh"):
            answers["remote_shell"] = config["RSH"]
    return {"suites": ["lmbench"], **{f"lmbench.{key}": value for key, value in answers.items()}}


def _subset(config: Mapping[str, str]) -> dict[str, object]:
    switches = {key[10:].lower(): value for key, value in config.items() if key.startswith("BENCHMARK_")}
    chosen = {name for name, value in switches.items() if value.upper() == "YES"}
    groups = chosen & GROUPS.keys()
    groups.update(*(SUBSET_GROUPS[name] for name in chosen & {"os", "hardware"}))
    if not switches:  # lmbench 2 always ran everything
        return {"subset": "all"}
    subset = next((name for name, members in SUBSET_GROUPS.items() if members == groups), None)
    return (
        {"subset": subset}
        if subset
        else {"subset": "development", "groups": [g for g in GROUPS if g in groups]}
    )


def _placement(text: str) -> dict[str, object]:
    if not text:
        return {}
    name, *cpus = text.replace(",", " ").split() or [text]
    if name.upper() == "SINGLE":  # the programs know it, though the dialogue does not offer it
        name, cpus = "custom", ["0"]
    return {"placement": name.lower(), **({"custom_cpus": cpus} if cpus else {})}
