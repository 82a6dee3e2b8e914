"""What logs and reports say of the machine that they were made on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Union

from wizard.model.codec import from_json
from wizard.model.findings import Finding, FindingKind
from wizard.model.machine import Machine
from wizard.model.results import Fact, Parsed
from wizard.units import prefix_factor

Value = Union[str, int, float]
Statements = dict[str, list[Value]]  # by field of Machine

_ARCH = r"x86_64|i[3-6]86|aarch64|armv\w{2,5}|riscv(?:32|64)|loongarch64|ppc(?:64(?:le)?)?|mips\w{0,4}|s390x"
_MEMORY = r"(?P<memory_bytes>\d{1,9}(?:\.\d{1,3})? ?[KMGT])"
# uname, iostat and lscpu.
_ANYWHERE = (
    rf"Linux (?P<hostname>[\w.-]{{1,64}}) (?P<kernel>\d+\.\d\S{{0,80}}) #.{{1,160}} (?P<arch>{_ARCH})(?: |$)",
    rf"Linux (?P<kernel>\d\S{{1,80}}) \((?P<hostname>[\w.-]{{1,64}})\)\s.{{1,30}}\s_(?P<arch>{_ARCH})_\s+"
    r"\((?P<logical_cpus>\d{1,4}) CPU\)",
    rf"Architecture: +(?P<arch>{_ARCH})$",
    r"CPU\(s\): +(?P<logical_cpus>\d{1,4})$",
    r" {0,2}Model name: +(?P<cpu_model>\w.{1,100})",
)
_IN_REPORTS = (
    r"Processor +: (?P<cpu_model>\w.{1,100})",
    r"CPU cores +: (?P<logical_cpus>\d{1,4}) @",
    rf"RAM +: {_MEMORY}iB",
    r"(?:Distro +: |Description:\s+)(?P<distribution>\w.{1,100})",
    r"Kernel +: (?P<kernel>\d\S{1,80})",
    r"CPU max MHz: +(?P<max_mhz>\d{2,5})[.,]",
)
_IN_LOGS = (
    r"OS: \S+ -- (?P<kernel>\d\S{1,80}) --",
    rf"Machine(?: Architecture)?: (?P<arch>{_ARCH})\b",
    r"CPU \d+: (?P<cpu_model>\w.{1,100}) \([\d.]+ bogomips\)",
    r"(?P<logical_cpus>\d{1,4}) CPUs? in system",
    rf"RAM size: +{_MEMORY}B.{{0,12}}# CPU hardware threads: +(?P<logical_cpus>\d{{1,4}})$",
    r"Kernel Version: (?P<kernel>\d\S{1,80})$",
    r"\[RELEASE: (?P<kernel>\d\S{1,80})\]",
    rf"\[MACHINE: (?P<arch>{_ARCH})\]",
)
_ANYWHERE_PATTERNS, _REPORT_PATTERNS, _LOG_PATTERNS = (
    [re.compile(pattern) for pattern in patterns]
    for patterns in (_ANYWHERE, _ANYWHERE + _IN_REPORTS, _IN_LOGS)
)
_ANYWHERE_STARTS = ("Linux ", "Architecture:", "CPU(s):", "Model name:", "  Model name:")
_LINES_AT_EACH_END = 300

_SEVERAL_MACHINES = FindingKind(
    "several-machines",
    "The logs disagree on the machine's {facts}, so that is left unknown",
    "choose one machine's logs with --only, or use --split",
    severity="note",
)


def statements_in(text: str, *, in_report: bool) -> Iterable[tuple[str, Value]]:
    if in_report:
        return _matched(text, _REPORT_PATTERNS)
    return _matched(text, _ANYWHERE_PATTERNS) if text.startswith(_ANYWHERE_STARTS) else ()


def statements_of_log(text: str, parsed: Sequence[Parsed]) -> Statements:
    lines = text.split("\n", _LINES_AT_EACH_END)[:-1] + text.rsplit("\n", _LINES_AT_EACH_END)[1:]
    pairs = [pair for line in dict.fromkeys(lines) for pair in _matched(line.strip(), _LOG_PATTERNS)]
    pairs += [(item.name, item.value) for item in parsed if isinstance(item, Fact) and item.name == "arch"]
    statements: Statements = {}
    for key, value in dict.fromkeys(pairs):
        statements.setdefault(key, []).append(value)
    return statements


def _matched(text: str, patterns: Sequence[re.Pattern[str]]) -> Iterator[tuple[str, Value]]:
    found = next(filter(None, (pattern.match(text) for pattern in patterns)), None)
    for key, words in found.groupdict().items() if found else ():
        value: Value = " ".join(words.split())
        if key == "memory_bytes":
            value = round(float(words[:-1]) * prefix_factor(words[-1].lower(), 1024))
        elif key in ("logical_cpus", "max_mhz"):
            value = int(words)
        if value:
            yield key, value


def machine_of(sources: Iterable[tuple[str, Statements]]) -> tuple[Machine, list[Finding]]:
    """A fact is taken only where all that state it agree. Each source comes with words for its origin."""
    stated: dict[str, dict[Value, str]] = {}
    for origin, statements in sources:
        for key, values in statements.items():
            # One machine may have several types of core.
            if key == "cpu_model":
                values = [" + ".join(map(str, values))]
            elif key == "max_mhz":
                values = [max(map(float, values))]
            for value in values:
                stated.setdefault(key, {}).setdefault(value, origin)
    # Tools round the memory, each in its own way.
    sizes = [float(size) for size in stated.get("memory_bytes", ())]
    disputed = [
        key
        for key, values in stated.items()
        if len(values) > 1 and not (key == "memory_bytes" and max(sizes) < 1.05 * min(sizes))
    ]
    agreed = {key: next(iter(values.items())) for key, values in stated.items() if key not in disputed}
    facts = {key: value for key, (value, _) in agreed.items()}
    origins = {key: origin for key, (_, origin) in agreed.items()}
    findings = [_SEVERAL_MACHINES(facts=", ".join(disputed))] if disputed else []
    return from_json(Machine, {**facts, "origins": origins}), findings
