"""Installs benchwiz from this folder. Needs only Python: no network, pip, venv or root.

This file is copied into the folder as install.py, so it uses nothing but the standard library.
"""

from __future__ import annotations

import argparse
import compileall
import gc
import importlib.util
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
MARK = "Made by the benchwiz installer"
ENTRY = "import sys\nfrom wizard.cli.main import main\nsys.exit(main())\n"
# A cut-down Python may lack a module that is needed only later, in the middle of a run.
SELF_TEST = (
    "import wizard.runner.launch, wizard.sources.tree, plumbum, asyncio, ctypes, xml.etree.ElementTree"
)
# Compiling is nearly all of the time on a slow core, so only what a first run waits for is compiled now.
_NOT_IN_A_FIRST_RUN = (
    r"fleet/|importer/|portable/|line/|cable/|onboard/|boots/(?!questions)",
    r".*(sweep_|sweeping|sweeps|budget)",
    r"runner/(board/|.*boot|swe|counters|timeline|observer|profiling|redoing)",
    r"analysis/(compare|history|series|family|intervals|statistics)",
    r"cli/(baseline|bundle|clean|comp|delete|export|fleet|history|import|installer|label|note|own_|rerun|sources)",
    r"report/(comparison|html|charts|catalogue|translating|history|diagnostics|differences|anonymous|bar_charts)",
    r"report/(chart_files|commands|csv_|document|gate|junit|lead_|machine_|markdown|method|ratios|replay|svg)",
    r"report/(reader_|run_sides|subjects|suite_comparison|suite_sections|summary|systems)",
    r"sources/(carry|download|rpm_packages)|store/(adopted|deleting|imported|marking)",
    r"tui/pages/(comparison|history|importing|report_form|run_list|runs|sides)",
)
WAITED_FOR = (
    rf"wizard/(?!{'|'.join(_NOT_IN_A_FIRST_RUN)})",
    r"(platformdirs|tomli)/(?!android|macos|windows)",
)
# The screens compile these while the user reads, in this order: see wizard/tui/late_compile.py.
# The rest, such as hundreds of lexers, is never loaded.
WANTED_LATER = (
    r"(jinja2|markupsafe|importlib_metadata|zipp)/",
    r"rich/(?!_unicode_data/)|typing_extensions",
    r"textual/(?!demo/|widgets/)",
    r"wizard/|tomlkit/|plumbum/",
)
LEFT_FOR_LATER = "benchwiz-uncompiled.txt"


class Refused(Exception):
    pass


def install(prefix: Path) -> None:
    about = json.loads((HERE / "installer.json").read_text(encoding="utf-8"))
    if sys.version_info[:2] < tuple(map(int, about["python"].split("."))):
        here = "{}.{}".format(*sys.version_info)
        raise Refused(f"this needs Python {about['python']}, not {here}; make it again with --python {here}")
    home, command = prefix / "lib/benchwiz", prefix / "bin/benchwiz"
    for path, marked in ((command, command), (home, home / "pyvenv.cfg")):
        if os.path.lexists(path) and not (marked.is_file() and MARK.encode() in marked.read_bytes()):
            raise Refused(f"{path} was not made by this installer; remove it, or give another --prefix")
    for folder in (home.parent, command.parent):
        folder.mkdir(parents=True, exist_ok=True)
    # An earlier installation stays until the new one is known to work.
    with tempfile.TemporaryDirectory(prefix=".benchwiz-", dir=home.parent) as work:
        lay_out(Path(work, "new"), is_shared=Path.home() not in home.parents)
        if home.exists():
            home.rename(Path(work, "old"))
        Path(work, "new").rename(home)
    launch = shlex.join([str(home / "bin/python"), str(home / "bin/start.py")])
    command.write_text(f'#!/bin/sh\n# {MARK}\nexec {launch} "$@"\n', encoding="utf-8")
    command.chmod(0o755)
    if (HERE / "sources").is_dir() and subprocess.run(
        [command, "sources", "add", HERE / "sources"]
    ).returncode:
        raise Refused("benchwiz is installed, but its sources were not added")
    if not importlib.util.find_spec("psutil"):
        print("Optional: with the package python3-psutil, the review also names busy programs.")
    on_path = shutil.which("benchwiz") == str(command)
    print(f"Installed benchwiz {about['version']}. Start it with: {'benchwiz' if on_path else command}")


def lay_out(home: Path, *, is_shared: bool) -> None:
    """A virtual environment made by hand, since many boards' Pythons come without the venv module."""
    python = Path(sys.executable).resolve()
    packages = home / "lib/python{}.{}/site-packages".format(*sys.version_info)
    print("Unpacking", flush=True)
    with zipfile.ZipFile(HERE / "packages.zip") as archive:
        archive.extractall(packages)
        modules = [name for name in archive.namelist() if name.endswith(".py")]
    (home / "bin").mkdir()
    (home / "bin/python").symlink_to(python)
    (home / "bin/start.py").write_text(ENTRY, encoding="utf-8")
    (home / "lib64").symlink_to("lib")
    settings = f"# {MARK}\nhome = {python.parent}\ninclude-system-site-packages = true\n"
    (home / "pyvenv.cfg").write_text(settings, encoding="utf-8")
    print("Compiling, so that it starts quickly", flush=True)
    compile_modules(packages, modules, is_shared=is_shared)
    tried = subprocess.run([home / "bin/python", "-c", SELF_TEST], capture_output=True, text=True, cwd=home)
    if tried.returncode:
        cause = tried.stderr.strip().rpartition("\n")[2]
        raise Refused(
            f"it does not start ({cause}); install Python's whole standard library, or use a bundle"
        )


def compile_modules(packages: Path, modules: list[str], *, is_shared: bool) -> None:
    """Other users cannot write in a shared installation, so there nothing is left for later."""
    now = matching(modules, (*WAITED_FOR, *WANTED_LATER) if is_shared else WAITED_FOR)
    for done, name in enumerate(now):
        if sys.stdout.isatty() and not done % 20:
            print(f"  {done} of {len(now)} files", end="\r", flush=True)
        compileall.compile_file(packages / name, quiet=2)
    if later := [name for name in matching(modules, WANTED_LATER) if name not in now]:
        (packages / LEFT_FOR_LATER).write_text("\n".join(later) + "\n", encoding="utf-8")


def matching(names: list[str], patterns: tuple[str, ...]) -> dict[str, None]:
    """In the patterns' order."""
    return dict.fromkeys(name for pattern in patterns for name in filter(re.compile(pattern).match, names))


def main() -> int:
    parser = argparse.ArgumentParser(prog="sh install.sh", description="Installs benchwiz with no network.")
    parser.add_argument("--prefix", metavar="DIR", default="~/.local", help="default: %(default)s")
    prefix = Path(parser.parse_args().prefix).expanduser().absolute()
    gc.disable()  # it would only walk the compiler's trees
    try:
        install(prefix)
    except (zipfile.BadZipFile, zlib.error, ValueError):
        problem = f"{HERE} was damaged on the way; copy it again"
    except OSError as error:
        problem = (
            f"{error.filename or prefix}: {error.strerror}; copy the whole folder, or give another --prefix"
        )
    except Refused as error:
        problem = str(error)
    else:
        return 0
    print(f"benchwiz: {problem}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
