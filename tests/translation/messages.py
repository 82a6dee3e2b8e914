"""Every message that a report can hold."""

import ast
import re
from functools import cache
from typing import NamedTuple, get_args

import jinja2

from tests.translation import places
from tests.translation.texts import TOP, called, modules
from wizard.analysis.compare_verdicts import Change
from wizard.analysis.series import Doubt
from wizard.catalog import all_suites, find_entry
from wizard.model.results import Outcome, StepStatus, Trust
from wizard.model.run import RunStatus
from wizard.model.source import SourceKind
from wizard.report.finding_list import ENGINE, declared_in
from wizard.report.patterns import literals_of
from wizard.report.translating import JOINTS, VERBATIM_FIELDS
from wizard.report.wording import OWN_WORDS
from wizard.store.system import Part
from wizard.units import Direction

_CLOSED_SETS = (Outcome, StepStatus, RunStatus, Trust, Direction, Change, Doubt, Part, SourceKind)


class Message(NamedTuple):
    context: str
    english: str
    plural: str = ""


class Extracted(NamedTuple):
    messages: dict  # each with where it comes from
    escapes: list  # where a text is said that cannot be read from the source


@cache
def extract():
    messages, escapes = {}, []
    for found in (_said(escapes), _in_templates(escapes), _of_suites(), _of_findings(), _stored(), _words()):
        for message, origin in found:
            messages.setdefault(message, origin)
    # `stored` also looks among the suites' own words and the cures.
    twins = {each._replace(context="stored") for each in messages if each.context in ("suite", "advice")}
    return Extracted(
        {message: origin for message, origin in messages.items() if message not in twins}, escapes
    )


def _said(escapes):
    for module in modules():
        for call, scope in module.calls:
            name = called(call)
            if name not in ("say", "counted") or not isinstance(call.func, ast.Attribute):
                continue
            # Other things have a `say` of their own, which prints.
            if not module.name.startswith("wizard/report/") and "style" not in ast.unparse(call.func).lower():
                continue
            arguments = call.args[: 1 if name == "say" else 2]
            texts = [module.literals(argument, scope) for argument in arguments]
            if None in texts or len(texts) < (1 if name == "say" else 2):
                escapes.append(f"{module.name}:{call.lineno}: {ast.unparse(call)[:70]}")
                continue
            for forms in zip(*texts):
                yield Message("report" if name == "say" else "count", *forms), module.name


def _in_templates(escapes):
    for path in sorted(TOP.glob("wizard/report/templates/*.html")):
        origin = str(path.relative_to(TOP))
        for call in jinja2.Environment().parse(path.read_text(encoding="utf-8")).find_all(jinja2.nodes.Call):
            name = getattr(call.node, "name", None) or getattr(call.node, "attr", None)
            if name not in ("say", "counted"):
                continue
            forms = [getattr(argument, "value", None) for argument in call.args[: 1 if name == "say" else 2]]
            if all(isinstance(form, str) for form in forms):
                yield Message("report" if name == "say" else "count", *forms), origin
            else:
                escapes.append(f"{origin}:{call.lineno}")


def _of_suites():
    for suite in all_suites():
        if not find_entry(suite.name).shipped:
            continue
        own = suite.conventions
        words = [own.title, own.measures, suite.summary, suite.publishing]
        words += [*own.names.values(), *own.labels.values(), *own.captions.values()]
        yield from ((Message("suite", text), suite.name) for text in words if text)
        keys = [key.partition("=")[0] for key in own.labels]
        texts = [*keys, *(source.summary for source in suite.sources)]
        yield from ((Message("stored", text), suite.name) for text in texts)


def _of_findings():
    for kind in (kind for package in (*ENGINE, "suites") for kind in declared_in(package)):
        yield from _finding(kind.text, kind.cure, kind.code)
        if kind.effect == "excluded":  # the code is then the reason: see model/parsed.py
            yield Message("stored", kind.code.replace("-", " ")), kind.code
    for module in modules():
        for call, scope in module.calls:
            if called(call) == "worded" and scope:  # made when it is raised, so no list has it
                text, cure, *_ = [*(module.literals(each, scope) or [""] for each in call.args), [""]]
                yield from _finding(text[0], cure[0], module.name)


def _finding(text, cure, origin):
    for context, english in (("finding", text), ("advice", cure)):
        if _letters(english):
            yield Message(context, english), origin


def _letters(pattern):
    return re.findall("[A-Za-z]", "".join(literals_of(pattern)))


def _is_prose(pattern):
    """Words with a space between them, and no regular expression or script."""
    bare = re.sub(r"{\w+}", "0", pattern)
    has_words = re.search(r"[A-Za-z]{2}[,:]? [\w(]|\w[,:]? [A-Za-z]{2}", bare)
    return bool(has_words) and not re.search(r"[\\|$\n]|&&", bare)


def _stored():
    for module in modules():
        for node, scope in _stored_expressions(module):
            for text in module.texts(node, scope):
                if _is_prose(text) and not places.IGNORED.fullmatch(_whole(text)):
                    yield Message("stored", _whole(text)), module.name
        for call, scope in module.calls:
            place = places.WORD_ARGUMENTS.get(called(call))
            if place is not None and not module.name.startswith(places.NOT_IN_REPORTS):
                words = module.literals(call.args[place], scope) or ()
                yield from ((Message("stored", word), module.name) for word in words)
    lacking = places.NAMED.keys() - {module.name for module in modules()}
    assert not lacking, f"places.py names {lacking}, which are gone"


def _whole(text):
    """A piece that is added to another text is found after a comma, or else with that text as a field."""
    return f"{{title}}{text}" if text.startswith(" ") else text.removeprefix(", ")


def _stored_expressions(module):
    for call, scope in module.calls:
        name = called(call)
        if name == "stored":
            yield call.args[0], scope
        if module.name.startswith(places.NOT_IN_REPORTS) or name in ("Question", "CommonQuestion", "Need"):
            continue
        wanted = [*places.ARGUMENTS.get(name, ()), *places.KEYWORDS]
        is_finding = re.fullmatch(r"_?[A-Z][A-Z_]+|kind", name)
        yield from ((argument, scope) for place, argument in enumerate(call.args) if place in wanted)
        for keyword in call.keywords:
            if keyword.arg in wanted or (is_finding and keyword.arg not in (*VERBATIM_FIELDS, "step")):
                yield keyword.value, scope
    for name in places.NAMED.get(module.name, "").split():
        functions = [
            node for node in ast.walk(module.tree) if isinstance(node, ast.FunctionDef) and node.name == name
        ]
        assert functions or module.bound_to(name), f"places.py names {name}, which {module.name} lacks"
        for function in functions:
            body = function.body[1:] if ast.get_docstring(function) else function.body
            yield from ((statement, function) for statement in body)
        yield from module.bound_to(name)


def _words():
    closed = [word for each in _CLOSED_SETS for word in get_args(each)]
    for text in (*closed, *OWN_WORDS, *JOINTS, *places.PHRASES, *places.WORDS, *places.computed()):
        yield Message("stored", text), ""
