"""7-Zip's built-in LZMA benchmark."""

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .questions import DICTIONARY, THREADS
from .steps import build, measure, needs

_NOTES = """\
Each step is `7zz b -mmt=THREADS -md=N`. The metrics `compress` and `decompress` are the average ratings in
MIPS, and `total` is their mean. `--details` adds speeds, CPU usage and the rating at each dictionary size.

Left to itself, 7-Zip drops its largest dictionaries where memory is short, and then averages over other rows
than it does elsewhere. benchwiz always names the size, records the rows, and refuses a size that cannot fit.
Two threads take about 14 times the dictionary. One thread is pinned to the fastest of the chosen CPUs.

`import` checks a table's averages against its rows, and reads sbc-bench's line of scores as repeats of
`total`.

The installed program is the first of `7zz`, `7z`, `7za` and `7zr`. Its version is read from its banner, since
a package's number can differ. Ratings of different versions are not comparable.

A source build uses `makefile.gcc`, which has no assembly, so it can score lower than a packaged program. It
is tested with Debian's source of 26.02; the pinned archive's hash comes from Homebrew's and OpenWrt's
recipes.
"""

SUITE = Suite(
    name="7zip",
    summary="LZMA compression and decompression ratings",
    sources=(
        Source(
            "installed",
            "the system's 7-Zip or p7zip",
            programs=("7zz", "7z", "7za", "7zr"),
            # Debian 11 has no 7zip, and from 13 on p7zip-full brings that in.
            packages={"*": "7zip", "apt": "p7zip-full", "dnf": "p7zip"},
        ),
        Source(
            "distro",
            "the distribution's 7-Zip source",
            licence="LGPL-2.1-or-later",
            package="7zip",
            size_bytes=1_500_000,
            build_bytes=20_000_000,
        ),
        Source(
            "upstream",
            "7-Zip's source archive",
            "24.09",
            "LGPL-2.1-or-later, with BSD parts and the unRAR restriction",
            urls=(
                "https://www.7-zip.org/a/7z2409-src.tar.xz",
                "https://github.com/ip7z/7zip/releases/download/24.09/7z2409-src.tar.xz",
            ),
            size_bytes=1_511_288,
            build_bytes=20_000_000,
            sha256="49c05169f49572c1128453579af1632a952409ced028259381dac30726b6133a",
            tried=False,
        ),
    ),
    questions=(THREADS, DICTIONARY),
    needs=needs,
    build=build,
    measure=measure,
    parse=parse,
    marks=MARKS,
    version_bound=True,
    notes=_NOTES,
    conventions=Conventions(
        headline=["total"],
        title="7-Zip",
        measures="How fast the processor compresses and decompresses with LZMA. It is integer work, and "
        "compression also depends on the memory's latency.",
        names={
            "compress": "Compression",
            "decompress": "Decompression",
            "total": "Total rating",
            "cpu_usage": "CPU usage",
            "{figure}_per_cpu": "{figure} per CPU",
            "{figure}_speed": "{figure} speed",
            "{figure}_row": "{figure} per dictionary",
        },
    ),
)
