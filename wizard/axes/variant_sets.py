"""Ready-made sets of variants for an architecture. Only what the compiler accepts is offered."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from wizard.model.question import Suggestion
from wizard.model.setup import Setup

Variants = list[dict[str, Any]]
# A name, and spellings of its flags: the first that the compiler accepts is taken.
_Candidate = tuple[str, Sequence[str]]

SET_NAMES = {
    "none": "each suite's own flags",
    "levels": "-O2 against -O3",
    "architecture": "-O2, -O3, and each instruction set that this CPU and compiler share",
    "compilers": "each C compiler that is installed",
    "profile": "-O2 beside a build for gprof",
}
_LEVELS: list[_Candidate] = [("o2", ["-O2"]), ("o3", ["-O3"])]


def variant_set(name: str, setup: Setup) -> Suggestion[Variants]:
    if name == "none":
        return Suggestion([], "each suite is built once, with its own flags")
    if name == "compilers":
        return _each_compiler(setup)
    if name == "profile":
        plain = {"name": "o2", "cflags": "-O2"}
        if setup.compiler.found and not setup.compiler.accepts("-O2", "-pg"):
            return Suggestion([plain], "the compiler cannot link with -pg, so there is no profile")
        return Suggestion([plain, {**plain, "name": "profile", "profile": True}], SET_NAMES[name])
    if not setup.compiler.found:
        unprobed = [{"name": label, "cflags": flags[0]} for label, flags in _LEVELS]
        return Suggestion(unprobed, "there is no compiler to probe yet")
    kept, refused = [], []
    for label, spellings in [*_LEVELS, *(_instruction_sets(setup) if name == "architecture" else ())]:
        flags = next((text for text in spellings if setup.compiler.accepts(*text.split())), None)
        if flags:
            kept.append({"name": label, "cflags": flags})
        else:
            refused.append(label)
    left_out = f"; it refuses {', '.join(refused)}" if refused else ""
    return Suggestion(kept, f"the compiler accepts each{left_out}")


def _each_compiler(setup: Setup) -> Suggestion[Variants]:
    names = setup.machine.compilers
    variants = [
        {"name": re.sub(r"[^\w.+-]", "-", name, flags=re.ASCII)[-40:].lstrip("._+-"), "cc": name}
        for name in names
    ]
    return Suggestion(variants, f"this machine has {', '.join(names) or 'none'}")


def _instruction_sets(setup: Setup) -> Iterator[_Candidate]:
    """A compiler accepts flags that the CPU cannot run, so its features decide what is tried."""
    arch = setup.compiler.target or setup.machine.arch or ""
    features = {feature.lower() for feature in setup.machine.cpu_features}
    if arch.startswith("riscv64"):
        yield from _riscv(features, (setup.machine.cpu_model or "").lower())
    elif arch.startswith(("aarch64", "arm64")):
        if "atomics" in features and "dcpop" in features:
            yield "armv8.2", ["-O3 -march=armv8.2-a"]
        if "sve" in features:
            yield "sve", ["-O3 -march=armv8.2-a+sve"]
    elif arch.startswith("arm"):
        yield from _arm(features, hard_float=arch.endswith("hf"))
    elif arch.startswith("x86_64"):
        if {"sse4_2", "popcnt"} <= features:
            yield "x86-64-v2", ["-O3 -march=x86-64-v2"]
        if {"avx2", "bmi2", "fma", "movbe"} <= features:
            yield "x86-64-v3", ["-O3 -march=x86-64-v3"]
    if setup.local and not arch.startswith("riscv"):
        yield "native", ["-O3 -march=native" if "86" in arch.split("-")[0] else "-O3 -mcpu=native"]


def _arm(features: set[str], hard_float: bool) -> Iterator[_Candidate]:
    # Soft float does not link with a hard-float libc; the probe finds that out and the reason says so.
    yield "soft-float", ["-O3 -mfloat-abi=soft"]
    abi = "" if hard_float else " -mfloat-abi=softfp"
    if "vfpv3" in features:
        yield "vfp", [f"-O3 -march=armv7-a{abi} -mfpu=vfpv3-d16"]
    elif "vfp" in features:
        yield "vfp", [f"-O3{abi} -mfpu=vfp"]
    if "neon" in features:
        yield "neon", [f"-O3 -march=armv7-a{abi} -mfpu=neon"]


def _riscv(features: set[str], model: str) -> Iterator[_Candidate]:
    yield "rv64gc", ["-O2 -march=rv64gc"]
    if {"zba", "zbb"} <= features:
        yield "bitmanip", ["-O2 -march=rv64gc_zba_zbb"]
    # T-Head's older cores report "v" for a draft vector extension, which standard vector code crashes on.
    if "xtheadvector" in features or any(core in model for core in ("c906", "c910", "c920")):
        scalar = "-O2 -march=rv64gc_xtheadba_xtheadbb_xtheadbs"
        yield "xthead", [f"{scalar}_xtheadvector", scalar] if "xtheadvector" in features else [scalar]
    elif {"v", "zve64d"} <= features:
        yield "vector", ["-O3 -march=rv64gcv"]
