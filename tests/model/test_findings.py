import ast
import string
from collections import defaultdict
from pathlib import Path

import pytest

from wizard.api import Finding, FindingKind, Metric, Result, convert, direction_of
from wizard.model.kernel import is_trouble
from wizard.model.parsed import with_parsed
from wizard.report.finding_list import ENGINE, declared_in
from wizard.units import unit_named

TOP = Path(__file__).parents[2]
KINDS = [kind for package in (*ENGINE, "suites") for kind in declared_in(package)]


def calls(name):
    for file in (*TOP.glob("wizard/**/*.py"), *TOP.glob("suites/**/*.py")):
        nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        found = (
            node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name
        )
        yield from ((file.resolve(), node) for node in found)


def test_every_finding_comes_from_one_declaration_that_the_list_has():
    assert {file.name for file, _ in calls("Finding")} == {"findings.py"}
    places = defaultdict(set)
    for file, node in calls("FindingKind"):
        places[node.args[0].value].add((file, node.lineno))
    assert not [code for code, found in places.items() if len(found) > 1]
    assert set(places) == {kind.code for kind in KINDS}


def test_each_has_only_named_parameters():
    for kind in KINDS:
        assert "; " not in kind.text, kind.code  # in earlier runs, only that tells text from cure
        names = [name for _, name, _, _ in string.Formatter().parse(kind.template) if name is not None]
        assert all(map(str.isidentifier, names)), kind.code


def test_a_finding_keeps_what_a_translation_needs_and_values_stay_text():
    finding = FindingKind("slow", "{name} took {seconds:.1f} s", "wait")(name="{x}", seconds=2)
    assert finding.message == "{x} took 2.0 s; wait." == finding.template.format(**finding.values)


def test_a_declared_effect_is_applied():
    def after(**fields):
        items = [Metric("m", 1, "x"), FindingKind("bad-clock", "Bad", **fields)()]
        return with_parsed(Result("id", "suite", "key", trust="clean"), items)

    assert after(effect="excluded").metrics[0].not_comparable == "bad clock"
    assert after(effect="disturbed").trust == "disturbed"
    assert after(severity="failure").findings[0].fails
    assert (after().trust, after().metrics[0].not_comparable) == ("clean", None)
    assert Finding("own", "As released.", True).severity == "failure"


@pytest.mark.parametrize(
    ("message", "in_a_test", "in_a_measurement"),
    [
        ("UBSAN: shift-out-of-bounds in x.c:1:2", True, True),
        ("Out of memory: Killed process 5", True, True),
        ("lat_rpc[71]: segfault at 0 ip 1", False, True),
        ("eth0: link up", False, False),
    ],
)
def test_kernel_trouble(message, in_a_test, in_a_measurement):
    assert [is_trouble(message, measuring=flag) for flag in (False, True)] == [in_a_test, in_a_measurement]


def test_units():
    assert [convert(1500, "ns", "us"), convert(1, "MiB/s", "kB/s"), convert(2, "h", "s")] == [
        1.5,
        1048.576,
        7200,
    ]
    assert [direction_of(unit) for unit in ("ns/op", "MB/s", "ps", "")] == ["lower", "higher", None, None]
    with pytest.raises(ValueError, match="cannot be given"):
        convert(1, "MB", "MB/s")


@pytest.mark.parametrize(
    ("word", "unit"),
    [("\N{MICRO SIGN}s", "us"), ("MB/sec", "MB/s"), ("GiBytes/second", "GiB/s"), ("Mb/sec", "Mb/sec")],
)
def test_units_are_known_by_their_usual_spellings(word, unit):
    assert unit_named(word) == unit
