"""Loads a suite that someone else wrote in Python, so that its mistakes are named and stop nothing else."""

from __future__ import annotations

import contextlib
import importlib.util
import re
import sys
import traceback
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from wizard.model.errors import BadInput
from wizard.model.handover import SuiteError, accepted
from wizard.model.kinds import Kind
from wizard.model.need import Need
from wizard.model.question import Question, Suggestion
from wizard.model.source import Source
from wizard.model.step import Step
from wizard.model.suite import Suite, nothing
from wizard.values import replace

ENTRY_POINTS = "benchwiz.suites"
_OURS = Path(__file__).parent


def entry_points() -> dict[str, Any]:
    from importlib.metadata import distributions  # slow to load, and most commands can do without

    found: dict[str, Any] = {}
    for distribution in distributions():
        with contextlib.suppress(Exception):  # any installed package's metadata may be damaged
            ours = (point for point in distribution.entry_points if point.group == ENTRY_POINTS)
            found = {**{point.name: point for point in ours}, **found}
    return found


def load_file(name: str, path: Path) -> Suite:
    """`path` is NAME.py, or the folder of a package."""
    file = path / "__init__.py" if path.is_dir() else path
    spec = importlib.util.spec_from_file_location(f"benchwiz_suite_{name.replace('-', '_')}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # A cached form goes by the second and the size, and could hide an edit.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with _blamed(name, str(file)):
            spec.loader.exec_module(module)
    finally:
        sys.dont_write_bytecode = caching
    return _adopted(name, module, str(file))


def load_entry_point(name: str, point: Any) -> tuple[Suite, Path | None]:
    """It names a Suite, or a module that has SUITE. Also gives the file or folder that it is in."""
    where = f"the entry point {point.value}"
    with _blamed(name, where):
        loaded = point.load()
    file = getattr(sys.modules.get(point.module), "__file__", None)
    path = Path(file) if file else None
    return _adopted(name, loaded, where), path.parent if path and path.name == "__init__.py" else path


def digest(path: Path) -> str:
    """It tells of a change, and guards against nobody. hashlib would cost the runner 3 MB."""
    checksum = 0
    files = [file for file in sorted(path.rglob("*")) if "__pycache__" not in file.parts] or [path]
    for file in files:
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        with contextlib.suppress(OSError):
            checksum = checksum if is_hidden else zlib.crc32(file.read_bytes(), checksum)
    return f"{checksum:08x}"


@contextlib.contextmanager
def _blamed(name: str, where: str) -> Iterator[None]:
    try:
        with contextlib.redirect_stdout(sys.stderr):  # a stray print must not spoil --json
            yield
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        theirs = [
            f"{frame.filename}, line {frame.lineno}"
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.startswith(str(Path(where).parent))
            and not frame.filename.startswith(str(_OURS))
        ]
        place = theirs[-1] if theirs else where
        raise SuiteError(f"the suite {name} failed in {place}: {type(error).__name__}: {error}") from None


def _adopted(name: str, loaded: object, where: str) -> Suite:
    suite = getattr(loaded, "SUITE", loaded)
    if not isinstance(suite, Suite):
        raise SuiteError(f"{where} has no suite; end it with SUITE = Suite(...), from wizard.api")
    with _blamed(name, where):
        _check_declaration(name, suite)

    def listing(function: Callable[..., Iterable[Any]], *kinds: type) -> Callable[..., Iterator[Any]]:
        def guarded(*arguments: object) -> Iterator[Any]:
            with _blamed(name, where):
                items = iter(function(*arguments) or ())
            while True:
                with _blamed(name, where):
                    item = next(items, items)
                if item is items:
                    return
                yield accepted(name, item, *kinds) if kinds else item

        return nothing if function is nothing else guarded  # type: ignore[return-value]

    def single(function: Any, *kinds: type) -> Any:
        def guarded(*arguments: object) -> Any:
            with _blamed(name, where):
                value = function(*arguments)
            return accepted(name, value, *kinds) if kinds else value

        return function and guarded

    questions = [
        replace(
            question,
            suggest=single(question.suggest, Suggestion),
            **{field: single(getattr(question, field)) for field in ("validate", "when", "offers")},
        )
        for question in suite.questions
    ]
    listings: dict[str, Any] = {
        field: listing(getattr(suite, field)) for field in ("parse", "derive", "check", "tables", "exports")
    }
    return replace(
        suite,
        name=name,
        questions=questions,
        measure=listing(suite.measure, Step),
        build=listing(suite.build, Step),
        needs=listing(suite.needs, Need),
        later_seconds=single(suite.later_seconds, int, float),
        outline=listing(suite.outline, str),
        later_parts=listing(suite.later_parts, tuple),
        read_config=single(suite.read_config),
        **listings,
    )


def _check_declaration(name: str, suite: Suite) -> None:
    if not suite.sources:
        raise SuiteError(f'the suite {name} has no source; give one such as Source("installed", "dd", ...)')
    for source in suite.sources:
        accepted(name, source, Source)
        if source.kind == "upstream" and not source.urls:
            raise SuiteError(f"the suite {name} has an upstream source with no urls; add them")
    keys = ["source", "patches"]
    for question in suite.questions:
        accepted(name, accepted(name, question, Question).kind, Kind)
        if question.key in keys or not re.fullmatch(r"[a-z0-9_]+", question.key):
            raise SuiteError(f"the suite {name} cannot have the question {question.key!r}; rename it")
        keys.append(question.key)
    for pattern in filter(None, (suite.marks.inside, suite.marks.first) if suite.marks else ()):
        re.compile(pattern)
    accepted(name, suite.summary, str)
