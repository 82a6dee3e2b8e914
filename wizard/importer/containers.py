"""The reports of sbc-bench and YABS: each describes one machine, and holds other tools' logs in sections."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from wizard.importer.described import Statements, statements_in
from wizard.importer.reading import Place
from wizard.model.findings import Finding, FindingKind
from wizard.values import replace

_MOST_SYSTEMS = 5_000
_STRUCTURE = re.compile(
    r"sbc-bench v\d[\d.]* (?P<board>.{0,120}?) ?\(\w{2,4}, .{10,40}\)"
    r"|(?P<yabs>Basic System Information:)"
    r"|(?P<rule>#{60,80}$)"
    r"|Executing (?:benchmark|ramlat|tinymembench) (?P<section>.{0,40}\bon .{1,100})"
    r"|(?P<table>fio Disk Speed Tests|YABS completed)"
    r"|(?P<unread>iperf3 Network Speed Tests|Geekbench \d+ Benchmark Test)"
    r"|(?: *\* |ATTENTION: )(?P<trouble>Throttling (?:occur|might have occur)|Swapping occur|Too much )"
)
_REPEATS = re.compile(r"(?:twice|\d+ times) ")
_DISTURBED = FindingKind(
    "reported-disturbance",
    'sbc-bench says of its own run: "{words}"',
    "take its figures as too low",
)


@dataclass
class System:
    name: str = ""
    statements: Statements = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


class Containers:
    def __init__(self, *, markdown: bool) -> None:
        self.systems = [System()]  # the first stands for the file outside any report
        self._markdown = markdown
        self._in_sbc_bench = False
        self._section = ""
        self.in_unread_table = False  # one of YABS's, of a tool that no suite reads

    @property
    def in_diagnostics(self) -> bool:
        """sbc-bench fills most of its report with tables of temperatures and counters."""
        return self._in_sbc_bench and not self._section

    def placed(self, place: Place) -> Place:
        headings = place.headings
        if self._section:
            # The summary that ends one report has headings, which are not the next one's.
            above = () if self._in_sbc_bench and not self._markdown else headings
            headings = (*above, _REPEATS.sub("", self._section).removeprefix("on "))
            # The section's title is no caption of its first log alone.
            note = "" if self._section in place.note else place.note
            place = replace(place, caption="", note=note)
        repeated = bool(_REPEATS.match(self._section))
        return replace(place, headings=headings, system=len(self.systems) - 1, repeated=repeated)

    def leave_section(self) -> None:
        self._section, self.in_unread_table = "", False

    def parts_logs(self, text: str) -> bool:
        """Takes in the next line, and tells whether a section begins or ends with it."""
        found = _STRUCTURE.match(text)
        kind = found.lastgroup if found else None
        if found and kind in ("board", "yabs") and len(self.systems) < _MOST_SYSTEMS:
            self.systems.append(System(found["board"] or ""))
            self._in_sbc_bench, self._section = kind == "board", ""
        system = self.systems[-1]
        # A written report may as well show the machine that it was built on.
        if len(self.systems) > 1 or not self._markdown:
            for key, value in statements_in(text, in_report=len(self.systems) > 1):
                if len(system.statements.setdefault(key, [])) < 10 and value not in system.statements[key]:
                    system.statements[key].append(value)
        if not found:
            return False
        self.in_unread_table = kind == "unread"
        if kind == "board" and system.name:
            system.statements["board"] = [system.name]
        elif kind == "section":
            self._section = found["section"].partition(", results in")[0].rstrip(": ")
        elif kind == "rule":
            was_inside, self._section = bool(self._section), ""
            return self._in_sbc_bench or was_inside
        elif kind == "trouble":
            if self._in_sbc_bench and len(system.findings) < 5:
                system.findings.append(_DISTURBED(words=text.strip(" *")[:160]))
            return False
        return True
