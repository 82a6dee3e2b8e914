"""Reads from the source which texts an expression can give. An f-string gives a pattern with {fields}."""

import ast
import re
from functools import cache
from itertools import product
from pathlib import Path

from tests.translation import places
from wizard.report.patterns import NUMERIC_FIELDS
from wizard.report.translating import VERBATIM_FIELDS

TOP = Path(__file__).resolve().parents[2]
_LEAVES = (ast.Name, ast.Constant, ast.expr_context, ast.arguments, ast.ImportFrom)
# Calls whose arguments are never part of what they give.
_OPAQUE = re.compile(
    r"(starts|ends)with|r?partition|r?split|[rl]?strip|remove(pre|suf)fix|compile|search|(full)?match|findall"
    r"|sub|_integer|BadInput|ValueError|Need|Question|FindingKind|worded|\w+_need|say|counted|log|_log"
)


def called(node):
    return getattr(node.func, "id", None) or getattr(node.func, "attr", "")


class Module:
    def __init__(self, name, source):
        self.name, self.tree = name, ast.parse(source)
        self.calls = []  # each with the function that it is in
        self._bound = {}  # by function and name: all that is put into it
        self._index(self.tree, None)

    def _index(self, node, scope):
        if isinstance(node, ast.FunctionDef):
            scope = scope or node
        elif isinstance(node, ast.Call):
            self.calls.append((node, scope))
            if called(node) in ("append", "extend") and isinstance(node.func, ast.Attribute):
                self._bind(node.func.value, node.args[0], scope)
        elif isinstance(node, (ast.Return, ast.Yield, ast.YieldFrom)) and node.value and scope:
            self._bound.setdefault((None, scope.name), []).append((node.value, scope))
        elif isinstance(node, ast.Assign):
            self._bind(node.targets[0], node.value, scope)
        elif isinstance(node, (ast.AnnAssign, ast.AugAssign, ast.NamedExpr)) and node.value:
            self._bind(node.target, node.value, scope)
        elif isinstance(node, (ast.For, ast.comprehension)) and isinstance(node.iter, (ast.Tuple, ast.List)):
            for item in node.iter.elts:
                self._bind(node.target, item, scope)
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, _LEAVES):
                self._index(child, scope)

    def _bind(self, target, value, scope):
        if isinstance(target, ast.Name):
            self._bound.setdefault((scope, target.id), []).append((value, scope))
        elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for inner, part in zip(target.elts, value.elts):
                self._bind(inner, part, scope)

    def bound_to(self, name, scope=None):
        """What a variable is given, or what a function gives."""
        return self._bound.get((scope, name)) or self._bound.get((None, name), [])

    def literals(self, node, scope, seen=()):
        """All that it can be, or None unless each is a literal."""
        if isinstance(node, ast.Constant):
            return [node.value]
        if isinstance(node, ast.IfExp):
            choices = [(node.body, scope), (node.orelse, scope)]
        elif isinstance(node, ast.Name) and node.id not in seen:
            choices, seen = self.bound_to(node.id, scope), (*seen, node.id)
        elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name):
            tables = self.bound_to(node.value.id, scope)
            if not all(isinstance(table, ast.Dict) for table, _ in tables):
                return None
            choices = [(value, inner) for table, inner in tables for value in table.values]
        else:
            return None
        found = [self.literals(choice, inner, seen) for choice, inner in choices]
        return [text for texts in found for text in texts] if found and None not in found else None

    def texts(self, node, scope, seen=None):
        """Follows variables and functions within the module."""
        seen = set() if seen is None else seen
        if node in seen or isinstance(node, ast.Compare):
            return
        seen.add(node)
        inner = []
        if isinstance(node, ast.Constant):
            yield from [_escaped(node.value)] if isinstance(node.value, str) else []
        elif isinstance(node, ast.JoinedStr):
            yield from self._patterns(node, scope)
            fields = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
            inner = [each for each in fields if not _is_verbatim(each) and not self._fixed(each, scope)]
        elif isinstance(node, ast.Name):
            for value, its_scope in self.bound_to(node.id, scope):
                yield from self.texts(value, its_scope, seen)
        elif isinstance(node, ast.Call) and called(node) == "counted" and len(node.args) == 2:
            for noun in self.literals(node.args[1], scope) or ():
                yield from (f"{{count}} {noun}", f"{{count}} {noun}s")
        elif isinstance(node, ast.Call) and _OPAQUE.fullmatch(called(node)):
            inner = [node.func] if called(node).endswith("strip") else []
        elif isinstance(node, ast.IfExp):
            inner = [node.body, node.orelse]
        elif isinstance(node, ast.Subscript):
            inner = [node.value]
        elif isinstance(node, ast.Dict):
            inner = node.values
        else:
            inner = ast.iter_child_nodes(node)
        for child in inner:
            yield from self.texts(child, scope, seen)

    def _fixed(self, node, scope):
        """The alternatives of a field that is only a choice of words, which a translator needs in place."""
        if isinstance(node, ast.Name) and len(bound := self.bound_to(node.id, scope)) == 1:
            names = {getattr(each, "id", None) for each in ast.walk(bound[0][0])}
            node = bound[0][0] if isinstance(bound[0][0], ast.IfExp) and node.id not in names else None
        if isinstance(node, ast.IfExp):
            sides = [self._fixed(side, scope) for side in (node.body, node.orelse)]
            return sides[0] + sides[1] if all(sides) else None
        if isinstance(node, ast.JoinedStr):
            return self._sequences(node, scope)
        return [[_escaped(node.value)]] if isinstance(getattr(node, "value", None), str) else None

    def _sequences(self, node, scope):
        """Each is a list of texts and of expressions that are filled in."""
        choices = [
            [[_escaped(part.value)]]
            if isinstance(part, ast.Constant)
            else self._fixed(part.value, scope) or [[part.value]]
            for part in node.values
        ]
        return [[piece for pieces in chosen for piece in pieces] for chosen in product(*choices)]

    def _patterns(self, node, scope):
        for pieces in self._sequences(node, scope):
            pattern = ""
            for piece in pieces:
                if not isinstance(piece, str):
                    name = _field_name(piece)
                    while f"{{{name}}}" in pattern:
                        name = f"other_{name}"
                    piece = f"{{{name}}}"
                pattern += piece
            yield pattern


def _escaped(text):
    """A bare {} is for str.format."""
    return text.replace("{", "{{").replace("}", "}}").replace("{{}}", "{name}")


def _is_verbatim(node):
    return _field_name(node) in VERBATIM_FIELDS


def _field_name(node):
    """After the variable that is shown. A name that promises digits is kept for what surely is a number."""
    if isinstance(node, ast.Call) and called(node) == "len":
        return "count"
    if isinstance(node, ast.Attribute):
        name = node.attr
    elif isinstance(node, ast.Name):
        name = node.id
    elif isinstance(node, ast.Subscript) and isinstance(getattr(node.slice, "value", None), str):
        name = node.slice.value
    elif isinstance(node, ast.Subscript):
        return _field_name(node.slice if getattr(node.value, "id", "") == "setup" else node.value)
    elif isinstance(node, ast.Call):
        return _field_name(node.args[0] if node.args else node.func)
    else:
        children = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
        return next(map(_field_name, children), "value")
    name = name.strip("_").lower()
    return f"{name}_shown" if name in NUMERIC_FIELDS - {"count", "number"} else name


@cache
def modules():
    """Those that can say or store a text. wizard/suites is a link to suites."""
    paths = sorted({path.resolve() for path in (*TOP.glob("wizard/**/*.py"), *TOP.glob("suites/**/*.py"))})
    calls = [
        *places.ARGUMENTS,
        *places.WORD_ARGUMENTS,
        "FindingKind",
        "worded",
        r"\.say",
        r"style\.counted",
        "stored",
        "[A-Z_]{5}",
    ]
    clue = re.compile(
        "|".join([*(rf"{call}\(" for call in calls), *(f"{word}=" for word in places.KEYWORDS)])
    )
    found = []
    for path in paths:
        name, source = str(path.relative_to(TOP)), path.read_text(encoding="utf-8")
        if name.startswith(places.NOT_IN_REPORTS) and not name.startswith("wizard/report/"):
            is_wanted = re.search(r"[sS]tyle[.(]", source)
        else:
            is_wanted = name in places.NAMED or clue.search(source)
        found += [Module(name, source)] if is_wanted else []
    return found
