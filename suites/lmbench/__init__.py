"""lmbench 3.0-a9, driven program by program in place of its dialogue and its script."""

from __future__ import annotations

from pathlib import Path

from wizard.api import Conventions, Source, Suite

from .build import DEFAULT_CFLAGS, PATCHES, build
from .checks import check, derive, needs
from .config import read_config
from .names import LABELS, NAMES
from .notes import NOTES, PUBLISHING
from .parse import MARKS, parse
from .questions import QUESTIONS
from .raw_file import exports
from .steps import measure
from .tables import tables

_VERSION = "3.0-a9"
_LICENCE = "GPL-2.0 with conditions on publishing"
_SHA256 = "cbd5777d15f44eab7666dcac418054c3c09df99826961a397d9acf43d8a2a551"
_URL = "https://downloads.sourceforge.net/project/lmbench/development/lmbench-3.0-a9/lmbench-3.0-a9.tgz"


SUITE = Suite(
    name="lmbench",
    summary="Latency and bandwidth of the kernel and the memory",
    sources=(
        Source(
            "distro",
            "the distribution's source package",
            _VERSION,
            _LICENCE,
            package="lmbench",
            size_bytes=417_941,
            build_bytes=5_000_000,
            sha256=_SHA256,
        ),
        Source(
            "upstream",
            "the release on SourceForge",
            _VERSION,
            _LICENCE,
            urls=(_URL,),
            size_bytes=417_941,
            build_bytes=5_000_000,
            sha256=_SHA256,
            tried=False,
        ),
    ),
    questions=QUESTIONS,
    measure=measure,
    parse=parse,
    build=build,
    patches=PATCHES,
    overlay=Path(__file__).with_name("src"),
    needs=needs,
    derive=derive,
    check=check,
    tables=tables,
    exports=exports,
    read_config=read_config,
    marks=MARKS,
    default_cflags=DEFAULT_CFLAGS,
    publishing=PUBLISHING,
    notes=NOTES,
    conventions=Conventions(
        headline=["null_call", "fork", "main_memory_latency"],
        host_name_length=9,
        captions=dict.fromkeys(["subset=development", "detail=summary"], "partial lmbench results"),
        title="lmbench",
        measures="What the system's basic operations cost: system calls, processes, context switches, "
        "communication, files and memory.",
        names=NAMES,
        labels=LABELS,
    ),
)
