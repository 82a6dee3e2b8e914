"""Variants: named sets of compiler, flags and environment, each probed before anything is built."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping

from wizard.axes.variant_sets import SET_NAMES, Variants, variant_set
from wizard.model.kinds import (
    Choice,
    Command,
    Environment,
    FilePath,
    Flag,
    ListOf,
    Records,
    ShortName,
    Words,
)
from wizard.model.question import CommonQuestion, Suggestion, always
from wizard.model.setup import Compiler, Setup, Variant
from wizard.probe.compiler import ON_BOARD, another_compiler, compiler


def _suggest_for_board(setup: Setup) -> Suggestion[str]:
    from wizard.probe.cross import target_of

    cross = [name for name in setup.machine.compilers if not name.startswith(ON_BOARD)]
    for name in cross:
        if setup.host.has_libc_for(shlex.split(name)):
            return Suggestion(name, "builds here, for the board's own C library")
    if small := [
        name for name in cross if re.search("musl|uclibc", name) and compiler(name).accepts("-static")
    ]:
        return Suggestion(small[0], "builds small static programs here: no C library of the board's fits")
    if cross:
        return Suggestion(cross[0], "builds static programs here; a musl compiler's are quicker to send")
    if setup.machine.compilers:
        return Suggestion(
            next(iter(setup.machine.compilers)), "the board's own; no compiler here builds for it"
        )
    return Suggestion(f"{target_of(setup.host, setup.machine.arch).triplet}-gcc", "no C compiler was found")


def _suggest_compiler(setup: Setup) -> Suggestion[str]:
    if setup.host.is_on_a_cable:
        return _suggest_for_board(setup)
    found = compiler()
    return Suggestion(shlex.join(found.command), found.version or "no C compiler was found")


def _compiler_exists(command: str, setup: Setup) -> str | None:
    """Where there is no compiler at all, the plan's needs name the package instead."""
    if setup.local and setup.machine.compilers and not compiler(command).found:
        return (
            f"the C compiler {command} was not found; this machine has {', '.join(setup.machine.compilers)}"
        )
    return None


def _swap_problem(variant: Variant, flags: list[str]) -> str | None:
    for path in [*variant.objects, *filter(None, [variant.preload])]:
        if not os.path.isfile(path):
            return f"{path} is not a file"
    if not variant.preload:
        return None
    # The loader ignores a preload that it cannot use, and the figures would be those of libc.
    if re.search("[ :]", variant.preload):
        return "the loader splits a preload's path at spaces and colons; move the file"
    if {"-static", "-static-pie"} & set(flags):
        return "a static program ignores a preload; use objects instead"
    try:
        with open(variant.preload, "rb") as file:
            header = file.read(18)
    except OSError as error:
        return f"{variant.preload} cannot be read: {error.strerror}"
    if header[:4] != b"\x7fELF" or header[16:] not in (b"\3\0", b"\0\3"):
        return f"{variant.preload} is not a shared library; build it with -shared -fPIC"
    return None


def compiler_for(variant: Variant, setup: Setup) -> Compiler:
    return another_compiler(variant.cc, setup.compiler) if variant.cc else setup.compiler


def _problem(variant: Variant, setup: Setup) -> str | None:
    flags = [*shlex.split(variant.cflags), *shlex.split(variant.ldflags)]
    if variant.profile:
        flags.append("-pg")
    if variant.profile and "-s" in flags:
        return "-s strips the symbols that a profile needs; leave it out"
    if setup.host.is_on_a_cable and (variant.profile or variant.preload):
        return "profile and preload need benchwiz on the board itself, not at the end of a cable"
    if not setup.host.is_live:
        return None
    if problem := _swap_problem(variant, flags):
        return problem
    chosen = compiler_for(variant, setup)
    if not chosen.found:
        # Without any compiler, the plan's needs name the package.
        return f"the compiler {variant.cc} was not found; install it or change cc" if variant.cc else None
    if chosen.accepts(*flags, *variant.objects):
        return None
    name = shlex.join(chosen.command)
    if chosen.accepts(*flags):
        return f"{name} cannot link {', '.join(variant.objects)}; build it with that compiler"
    # The shortest refused start names the culprit without splitting pairs such as -I DIR.
    ends = [end for end in range(1, len(flags) + 1) if end == len(flags) or flags[end].startswith("-")]
    refused = next((flags[:end] for end in ends if not chosen.accepts(*flags[:end])), None)
    if not refused:
        return f"{name} cannot link a program; install its C library"
    return f"{name} refuses {shlex.join(refused)}; change the last of these flags"


def _validate(records: Variants, setup: Setup) -> str | None:
    for record in records:
        if problem := _problem(Variant(**record), setup):
            return f"{record['name']}: {problem}"
    return None


def _set_has_sides(name: str, setup: Setup) -> str | None:
    if name == "compilers" and setup.host.is_live and len(setup.machine.compilers) < 2:
        return f"{variant_set(name, setup).reason}; install another, such as clang, or compare flags"
    return None


def _offers(setup: Setup) -> Mapping[str, Suggestion[Variants]]:
    return {name: variant_set(name, setup) for name in SET_NAMES if name != "none"}


CC = CommonQuestion(
    "cc",
    "C compiler",
    "Builds every suite that comes as source, unless a variant names another. With --port it is a cross "
    "compiler of this machine, or board:gcc for the board's own.",
    Command("a command such as gcc or clang"),
    _suggest_compiler,
    _compiler_exists,
)
VARIANT_SET = CommonQuestion(
    "variant_set",
    "Ready-made variants",
    "A set of variants that is worked out on the machine that runs it, so a profile suits any board.",
    Choice(SET_NAMES),
    always("none", "one build of each suite, with its own flags"),
    _set_has_sides,
)
VARIANTS = CommonQuestion(
    "variants",
    "Variants",
    "Every suite that is built from source is built and run once per variant. Repeats are interleaved.",
    Records(
        {
            "name": (ShortName("a short name"), "Labels its results."),
            "cc": (Command("a command"), "The C compiler. Empty: the usual one."),
            "cflags": (Words("compiler flags"), "They replace each suite's own flags. Empty: keep those."),
            "ldflags": (Words("linker flags"), "Added when linking."),
            "env": (Environment(), "Variables set while measuring."),
            "objects": (
                ListOf(FilePath(), allow_empty=True),
                "Object files linked in ahead of libc, such as another memcpy.",
            ),
            "preload": (FilePath(), "A shared library loaded ahead of libc while measuring."),
            "profile": (Flag(), "Build with -pg and list the hottest functions. Timings are not comparable."),
        }
    ),
    lambda setup: variant_set(setup[VARIANT_SET], setup),
    validate=_validate,
    offers=_offers,
)
