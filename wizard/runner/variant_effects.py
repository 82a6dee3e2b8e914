"""Whether a variant changed the program that a step runs. One that did not would read as "no difference"."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wizard.model.findings import Finding, FindingKind
from wizard.model.parsed import not_comparable, with_parsed
from wizard.model.results import Result
from wizard.model.setup import Setup
from wizard.model.step import Step
from wizard.model.sweep import swept
from wizard.model.verdicts import some_names
from wizard.plan.cells import Cell
from wizard.probe.elf import Elf, read_elf
from wizard.values import replace

# These do none of a benchmark's work through a function that a preload replaces.
_RUNTIME = re.compile(r"(?:lib(?:c|m|pthread|dl|rt|gomp|omp|gcc_s|atomic)\.|ld[-.6])")
_SHARED_LIBRARY = re.compile(r"\.so(?:\.|$)")

_SAME_PROGRAM = FindingKind(
    "same-program",
    "The variant {variant} built the very same program as {other}, so only noise can tell them apart",
    "give it flags that change the code, and see that the build uses them",
    "All that is loaded from their programs is equal, and so are `env` and `preload`",
    effect="excluded",
)
_SWAP_UNUSED = FindingKind(
    "swap-unused",
    "The program of the variant {variant} calls nothing that {file} defines ({names}), so this does not "
    "measure that file",
    "replace a function that it calls, or keep the compiler from expanding calls with -fno-builtin",
    "It imports none of the symbols of a `preload` or of one of the `objects`",
    effect="excluded",
)
_SWAP_DOUBTFUL = replace(
    _SWAP_UNUSED.worded(
        "The program of the variant {variant} calls nothing that {file} defines ({names}), though its "
        "libraries ({libraries}) may",
        "see whether they do with LD_DEBUG=bindings",
    ),
    effect="none",
)
_SWAP_UNPROVEN = FindingKind(
    "swap-unproven",
    "It is not known whether the variant {variant} calls what {file} defines ({names}) while it is timed",
    "equal figures may only mean that it does not",
    "A `preload` or one of the `objects` is linked, which does not show when it is called",
    severity="note",
)


class _Programs(NamedTuple):
    checksums: tuple[tuple[int, int], ...]
    imports: frozenset[str]
    libraries: frozenset[str]  # from outside the build


class VariantEffects:
    def __init__(self, builds: Sequence[Cell]) -> None:
        self._builds = builds
        self._files: dict[Path, list[Path]] = {}
        self._read: dict[tuple[Path, tuple[Path, ...]], _Programs | None] = {}

    def findings(self, cell: Cell, step: Step) -> Iterator[Finding]:
        setup = cell.setup
        if step.role != "measure" or not setup.source.is_built:
            return
        builds = [
            build.setup
            for build in self._builds
            if build.suite.name == cell.suite.name and build.is_built and _is_of_the_same_point(build, cell)
        ]
        if len(builds) < 2 and not setup.variant.preload and not setup.variant.objects:
            return
        named = _named_programs(step, setup.build_dir)
        own = self._programs(setup.build_dir, named)
        if setup.variant.preload:
            yield _use_of(setup, setup.variant.preload, own)
        # Once an object is linked in, only a build without it shows what the program imports.
        bare = next((other for other in builds if _is_without_objects(other, setup)), None)
        plain = self._programs(bare.build_dir, named) if bare else None
        for file in _objects_to_judge(setup):
            yield _use_of(setup, file, plain if plain and plain.imports else None)
        if own is None:
            return
        for other in builds:
            if other.variant.name == setup.variant.name:
                return
            runs_alike = (other.variant.env, other.variant.preload) == (
                setup.variant.env,
                setup.variant.preload,
            )
            if runs_alike and self._programs(other.build_dir, named) == own:
                yield _SAME_PROGRAM(variant=setup.variant.name, other=other.variant.name)
                return

    def _programs(self, folder: Path, named: tuple[Path, ...]) -> _Programs | None:
        """Those named, with the build's own libraries. With none named, all of the build's."""
        if (folder, named) not in self._read:
            if folder not in self._files:
                self._files[folder] = sorted(_runnable_files(folder))
            files = self._files[folder]
            if named:
                files = [
                    *(folder / name for name in named),
                    *(f for f in files if _SHARED_LIBRARY.search(f.name)),
                ]
            self._read[folder, named] = _summed_up(files)
        return self._read[folder, named]


def _is_of_the_same_point(build: Cell, cell: Cell) -> bool:
    return all(
        build.labels[key] == cell.labels[key] for key in swept(cell.setup.answers) if key in build.labels
    )


def _named_programs(step: Step, folder: Path) -> tuple[Path, ...]:
    """From the build folder. None where a script or a wrapper could run any."""
    commands = [step.argv, *step.then, *(server.argv for server in step.servers)]
    programs = {Path(command[0]) for command in commands}
    if not all(program.is_relative_to(folder) and read_elf(program) for program in programs):
        return ()
    words = {Path(word) for command in commands for word in command}
    inside = (word for word in words if word.is_relative_to(folder) and os.path.isfile(word))
    return tuple(sorted(word.relative_to(folder) for word in inside))


def _runnable_files(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            if path.is_file() and (os.access(path, os.X_OK) or _SHARED_LIBRARY.search(path.name)):
                yield path


def _summed_up(files: Sequence[Path]) -> _Programs | None:
    checksums = []
    imports: set[str] = set()
    libraries: set[str] = set()
    for elf in map(read_elf, files):
        if elf and not elf.is_object:
            checksums.append(elf.checksum)
            imports |= elf.imports
            libraries |= elf.libraries
    libraries -= {file.name for file in files}
    return _Programs(tuple(checksums), frozenset(imports), frozenset(libraries)) if checksums else None


def _is_without_objects(other: Setup, setup: Setup) -> bool:
    one, two = other.variant, setup.variant
    return not one.objects and (one.cc, one.cflags, one.ldflags) == (two.cc, two.cflags, two.ldflags)


def _objects_to_judge(setup: Setup) -> list[str]:
    """One that another object calls is that one's helper."""
    objects = {file: elf for file in setup.variant.objects if (elf := read_elf(Path(file)))}
    called = {name for elf in objects.values() for name in elf.imports}
    return [file for file, elf in objects.items() if called.isdisjoint(elf.defines)]


def _use_of(setup: Setup, file: str, programs: _Programs | None) -> Finding:
    """`programs` is None where what they import cannot be told, as of a static build."""
    swap = read_elf(Path(file))
    variant, file, names = setup.variant.name, os.path.basename(file), _some_symbols(swap)
    if swap is None or programs is None or swap.defines & programs.imports:
        return _SWAP_UNPROVEN(variant=variant, file=file, names=names)
    if others := sorted(name for name in programs.libraries if not _RUNTIME.match(name)):
        return _SWAP_DOUBTFUL(variant=variant, file=file, names=names, libraries=some_names(others))
    return _SWAP_UNUSED(variant=variant, file=file, names=names)


def _some_symbols(swap: Elf | None) -> str:
    names = sorted(name for name in swap.defines if not name.startswith("_")) if swap else []
    return some_names(names) or "-"


def with_variant_findings(result: Result, findings: Iterable[Finding]) -> Result:
    for finding in findings:
        result = with_parsed(result, [finding])
        if finding.effect == "excluded":
            result = not_comparable(result, "its variant had no effect")
    return result
