import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.user import TINY_STREAM, require
from wizard.portable.installer import lacking_requirements


@pytest.fixture
def installer(user):
    user.json("installer", "-o", "stick")
    return user.home / "stick"


def install(installer, prefix, python=sys.executable):
    env = {**os.environ, "PYTHON": str(python)}
    return subprocess.run(
        ["sh", installer / "install.sh", "--prefix", prefix], env=env, capture_output=True, text=True
    )


@pytest.mark.real
def test_it_installs_a_working_benchwiz_that_needs_nothing_from_this_environment(user):
    require("apt-get", "cc")
    made = user.json("installer", "-o", "stick", "--suite", "lmbench")
    with zipfile.ZipFile(user.home / "stick/packages.zip") as packages:
        assert not [name for name in packages.namelist() if name.endswith(".so")]
    board = user.home / "the board's home"
    env = {"PATH": os.defpath, "HOME": str(board), "BENCHWIZ_LOCK": os.environ["BENCHWIZ_LOCK"]}
    subprocess.run(["sh", user.home / "stick/install.sh"], env={**env, "PYTHON": sys.executable}, check=True)
    shutil.rmtree(user.home / "stick")

    def on_board(*words):
        return subprocess.run(words, env=env, cwd=board, check=True, stdout=subprocess.PIPE, text=True).stdout

    benchwiz = board / ".local/bin/benchwiz"
    sources = json.loads(on_board(benchwiz, "sources", "lmbench", "--json"))["sources"]
    assert sources[0]["file"].startswith(str(board)) and sources[0]["sha256"] == made["sources"][0]["sha256"]
    run = json.loads(on_board(benchwiz, "--answers", user.file(TINY_STREAM), "--offline", "--json"))
    assert run["status"] == "complete"
    on_board(benchwiz, "report", "last", "-o", "report.html")
    assert "Triad" in (board / "report.html").read_text()
    where = "import textual, wizard.tui.start as screens; print(textual.__file__, screens.__file__)"
    assert on_board(board / ".local/lib/benchwiz/bin/python", "-c", where).count(str(board)) == 2

    (later,) = board.glob(".local/lib/benchwiz/lib/*/site-packages/benchwiz-uncompiled.txt")
    assert not list(later.parent.glob("textual/__pycache__/pilot.*"))
    finish = "from wizard.tui.late_compile import start_compiling as start; start().wait(); print(start())"
    assert on_board(board / ".local/lib/benchwiz/bin/python", "-c", finish) == "None\n"
    assert list(later.parent.glob("textual/__pycache__/pilot.*"))


def test_requirements_are_judged_for_the_board_s_python_and_later_ones(tmp_path):
    requirements = ["Held_Here", "old; python_version < '3.10'", "new>=2; python_version >= '3.13'"]
    for name, needs in (("charts", [*requirements, "docs; extra == 'docs'"]), ("held-here", [])):
        (tmp_path / f"{name}-1.dist-info").mkdir()
        lines = [f"Name: {name}", *(f"Requires-Dist: {need}" for need in needs)]
        (tmp_path / f"{name}-1.dist-info/METADATA").write_text("\n".join(lines) + "\n")
    assert lacking_requirements(tmp_path, "3.9") == ["new>=2", "old"]
    assert lacking_requirements(tmp_path, "3.11") == ["new>=2"]


@pytest.mark.real
def test_a_failed_install_loses_nothing(installer, tmp_path):
    foreign = tmp_path / "bin/benchwiz"
    foreign.parent.mkdir()
    foreign.write_text("mine")
    done = install(installer, tmp_path)
    assert (done.returncode, foreign.read_text()) == (2, "mine")
    assert "not made by this installer" in done.stderr

    foreign.unlink()
    earlier = tmp_path / "lib/benchwiz/pyvenv.cfg"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("# Made by the benchwiz installer\n")
    packages = installer / "packages.zip"
    packages.write_bytes(packages.read_bytes()[:100_000])
    done = install(installer, tmp_path)
    assert done.returncode == 2 and "damaged" in done.stderr
    assert list((tmp_path / "lib").iterdir()) == [earlier.parent] and earlier.exists()

    assert "set PYTHON" in install(installer, tmp_path, python="no-such-python").stderr
    (installer / "installer.json").write_text('{"version": "1", "python": "3.99"}')
    assert "--python" in install(installer, tmp_path).stderr


def test_bad_input_is_refused_before_any_download(user, tmp_path):
    user.env["XDG_CACHE_HOME"] = str(tmp_path)
    kept = user.file("mine", "stick/notes.txt")
    assert "holds other files" in user.refusal("installer", "-o", "stick")
    assert kept.read_text() == "mine"
    assert "3.9 or later" in user.refusal("installer", "-o", "new", "--python", "3.8")
    assert "lmbench" in user.refusal("installer", "-o", "new", "--suite", "lmbech")
    assert "without --offline" in user.refusal("installer", "-o", "new", "--offline")
    assert not (user.home / "new").exists()
