"""Installs benchwiz from this folder. Needs only Python: no network, pip, venv or root.

This file is copied into the folder as install.py, so it uses nothing but the standard library.
"""

from __future__ import annotations

import argparse
import compileall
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
SELF_TEST = "import wizard.cli.main, wizard.runner.launch, wizard.sources.tree, plumbum, ctypes"
# Hundreds of lexers that are never loaded would take minutes to compile on a slow core.
NEVER_LOADED = re.compile(r"/pygments/(lexers|formatters)/|/pygal/test/")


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
        lay_out(Path(work, "new"))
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


def lay_out(home: Path) -> None:
    """A virtual environment made by hand, since many boards' Pythons come without the venv module."""
    python = Path(sys.executable).resolve()
    packages = home / "lib/python{}.{}/site-packages".format(*sys.version_info)
    print("Unpacking", flush=True)
    with zipfile.ZipFile(HERE / "packages.zip") as archive:
        archive.extractall(packages)
    (home / "bin").mkdir()
    (home / "bin/python").symlink_to(python)
    (home / "bin/start.py").write_text(ENTRY, encoding="utf-8")
    (home / "lib64").symlink_to("lib")
    settings = f"# {MARK}\nhome = {python.parent}\ninclude-system-site-packages = true\n"
    (home / "pyvenv.cfg").write_text(settings, encoding="utf-8")
    print("Compiling, so that it starts quickly", flush=True)
    compileall.compile_dir(packages, quiet=2, rx=NEVER_LOADED)
    tried = subprocess.run([home / "bin/python", "-c", SELF_TEST], capture_output=True, text=True, cwd=home)
    if tried.returncode:
        cause = tried.stderr.strip().rpartition("\n")[2]
        raise Refused(
            f"it does not start ({cause}); install Python's whole standard library, or use a bundle"
        )


def main() -> int:
    parser = argparse.ArgumentParser(prog="sh install.sh", description="Installs benchwiz with no network.")
    parser.add_argument("--prefix", metavar="DIR", default="~/.local", help="default: %(default)s")
    prefix = Path(parser.parse_args().prefix).expanduser().absolute()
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
