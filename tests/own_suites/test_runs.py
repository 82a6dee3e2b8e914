"""Users' suites through the real runner."""

import functools
import hashlib
import http.server
import json
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from tests.support.own_suites import LEAST, install, python_suite, run_of
from tests.support.scripted import await_end, await_step
from tests.support.user import codes, require
from wizard import suites
from wizard.catalog import suite_names

BUILT = """\
summary = "Says how it was built"
command = ["./bench"]
{source}
[[build]]
command = ["{{cc}}", "{{cflags}}", "bench.c", "-o", "bench", "{{ldflags}}"]
[[metrics]]
name = "level"
json = "level"
better = "higher"
"""
PROGRAM = """\
#include <stdio.h>
#ifndef LEVEL
#define LEVEL 7
#endif
int main(void) { printf("{\\"level\\": %d}\\n", LEVEL); return 0; }
"""
WAITING = LEAST.replace(
    '["echo", "Time: {groups}.5"]', '["sh", "-c", "until [ -e {here}/go ]; do sleep .05; done; echo Time: 1"]'
)


def test_ten_lines_get_repeats_comparison_and_reports_also_once_the_suite_is_gone(user):
    file = install(user, LEAST, "My-Bench.toml")
    run = run_of(user, "repeat=4", "label=old", suite="my-bench")
    assert run["metrics"][0]["samples"] == [10.5] * 4
    run_of(user, "repeat=4", "label=new", "my-bench.groups=20", suite="my-bench")
    file.unlink()
    assert user.json("show", "old")["metrics"] == run["metrics"]
    (row,) = user.json("compare", "old", "new", "--fail-on-regression", "10", status=1)["rows"]
    assert (row["values"], row["significant"][1]) == ([10.5, 20.5], True)
    user.json("report", "old", "new", "-o", "r.md")
    assert LEAST.strip() in (user.home / "r.md").read_text()


def test_an_anonymous_report_keeps_the_suite(user):
    install(user, LEAST)
    run_of(user)
    user.json("report", "last", "--anonymous", "-o", "r.md")
    assert LEAST.strip() in (user.home / "r.md").read_text()


def test_a_comparison_names_a_changed_definition(user):
    for text in (LEAST, f"{LEAST}\n# changed"):
        install(user, text)
        run_of(user)
    assert "definition" in [each["topic"] for each in user.json("compare", "1", "2")["differences"]]


def test_a_file_saved_on_windows_is_the_same_suite(user):
    install(user, b"\xef\xbb\xbf" + LEAST.replace("\n", "\r\n").encode(), "MINE.TOML")
    assert run_of(user)["metrics"][0]["value"] == 10.5


@pytest.mark.real
def test_it_runs_under_loads(user):
    require("stress")
    install(user, LEAST)
    assert [m["labels"]["load"] for m in run_of(user, "loads=idle,cpu")["metrics"]] == ["idle", "cpu"]


def test_a_build_honours_variants(user):
    install(user, PROGRAM, "bench.c")
    install(user, BUILT.format(source='source = "bench.c"'))
    run = run_of(user, 'variants=[{name="a", cflags="-DLEVEL=1"}, {name="b", cflags="-O1 -DLEVEL=2"}]')
    assert {m["labels"]["variant"]: m["value"] for m in run["metrics"]} == {"a": 1, "b": 2}


def test_what_make_left_in_the_folder_is_built_anew(user):
    folder = install(user, PROGRAM, "src/bench.c").parent
    install(user, "bench: bench.c\n", "src/Makefile")
    subprocess.run(["make", "-s", "-C", folder], check=True)
    text = BUILT.format(source='source = "src"')
    install(user, text.replace('"{cc}", "{cflags}", "bench.c", "-o", "bench", "{ldflags}"', '"make"'))
    assert run_of(user, 'variants=[{name="a", cflags="-DLEVEL=1"}]')["metrics"][0]["value"] == 1


def test_unlike_commands_are_never_pooled(user):
    steps = "".join(f'[[steps]]\nname = "{n}"\ncommand = ["echo", "Time: {n}"]\n' for n in "19")
    install(user, LEAST + steps)
    assert {m["labels"]["step"]: m["value"] for m in run_of(user)["metrics"]} == {"1": 1, "9": 9}
    install(user, LEAST.replace("default = 10", "default = [1, 2]").replace("'Time:", "'(?P<groups>T)ime:"))
    assert {m["labels"]["groups"]: m["value"] for m in run_of(user)["metrics"]} == {1: 1.5, 2: 2.5}


def test_a_text_answer_stays_as_it_was_typed(user):
    install(user, LEAST.replace("default = 10", 'default = "1"'))
    for typed in ("0x10", "1_000", "+5", "true"):
        planned = user.json(
            "--set=suites=mine", f"--set=mine.groups={typed}", "--set=repeat=0x2", "--dry-run"
        )
        assert [planned["answers"][key]["value"] for key in ("mine.groups", "repeat")] == [typed, 2]


def test_answers_for_a_suite_that_is_not_here_say_so(user):
    assert "no suite 'gone'" in user.refusal("--answers", user.file('suites = ["gone"]\n[gone]\nsize = 1'))


def test_a_broken_suite_of_the_quick_profile_leaves_the_wizard_usable(user):
    install(user, "oops", "stream.toml")
    assert "stream.toml" in user.run("--plain", input="\n\n\nq\n").stdout


def test_a_download_must_have_its_hash(user):
    program = f"{PROGRAM}/* {user.home} */\n"  # so that no earlier test has left it in the cache
    served = user.file(program, "served/bench.c").parent
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        user.env["no_proxy"] = "127.0.0.1"
        source = f'[source]\nurl = "http://127.0.0.1:{server.server_port}/bench.c"\nsha256 = '
        install(user, BUILT.format(source=f'{source}"{"0" * 64}"'))
        assert "wrong SHA-256" in user.refusal("--answers", "quick", "--set", "suites=mine")
        install(user, BUILT.format(source=f'{source}"{hashlib.sha256(program.encode()).hexdigest()}"'))
        assert run_of(user)["metrics"][0]["value"] == 7
        server.shutdown()


def test_a_built_suite_goes_into_a_bundle(user):
    install(user, PROGRAM, "src/bench.c")
    install(user, 'exec "${0%/*}/bench"', "src/go.sh")
    text = BUILT.format(source='source = "src"').replace('["./bench"]', '["sh", "{build}/go.sh"]')
    install(user, text)
    assert user.json("bundle", "--set", "suites=mine", "--cc", "cc", "-o", "kit")["steps"] == 1
    capture = subprocess.run(["sh", user.home / "kit/run.sh"], capture_output=True, text=True).stdout
    assert user.json("import", user.file(capture, "capture.txt"))["metrics"][0]["value"] == 7
    install(user, f"{text}\n# changed")
    assert "changed-suite" in codes(user.json("import", "capture.txt"))


def test_a_failed_test_in_a_bundle_fails_its_import(user):
    install(user, PROGRAM, "src/bench.c")
    install(user, BUILT.format(source='source = "src"\nfail = "level"'))
    user.json("bundle", "--set", "suites=mine", "--cc", "cc", "-o", "kit")
    capture = subprocess.run(["sh", user.home / "kit/run.sh"], capture_output=True, text=True).stdout
    run = json.loads(user.run("import", user.file(capture, "capture.txt"), "--json").stdout)
    assert (run["status"], "failed-tests" in codes(run)) == ("failed", True)


def test_missing_programs_are_named_with_their_packages(user):
    install(user, 'package = "no-tools"\nneeds = ["no-helper"]\n' + LEAST.replace("echo", "no-bench"))
    said = user.refusal("--answers", "quick", "--set", "suites=mine")
    assert "no-bench" in said and "no-tools no-helper" in said


def test_a_time_out_ends_it(user):
    install(user, "timeout = 0.5\n" + WAITING)
    assert run_of(user, status=1)["steps"][0]["status"] == "timeout"


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("mine.toml", 'summary = "s"\ncommand = ["echo", "BAD"]\nfail = "BAD"', 1),
        ("mine.toml", 'summary = "s"\ncommand = ["echo", "OK"]\npass = "OK"', 0),
        ("mine.py", python_suite('Verdict("t", "broken")'), 1),
        ("mine/__init__.py", python_suite('Verdict("t", "fail")', ", judges_tests=True"), 0),
    ],
)
def test_a_failed_test_fails_the_run_unless_the_suite_has_its_own_rule(user, name, text, status):
    install(user, text, name)
    assert ("failed-tests" in codes(run_of(user, status=status))) == bool(status)


def test_a_later_pass_does_not_hide_a_failure(user):
    script = "test -e {here}/ran && echo OK; touch {here}/ran"
    install(user, f'summary = "s"\ncommand = ["sh", "-c", "{script}"]\npass = "OK"')
    assert [test["verdict"] for test in run_of(user, "repeat=2", status=1)["verdicts"]] == ["fail"]


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ('Metric("speed", 1, "x", "Higher")', "better='Higher'"),
        ('Metric("speed", "1", "x")', "value='1'"),
        ('Verdict("t", "failed")', "verdict='failed'"),
        ('"text"', "where a Metric"),
        ("1 / 0", "mine.py, line 7: ZeroDivisionError"),
    ],
)
def test_a_wrong_value_is_refused_naming_the_suite(user, item, words):
    install(user, python_suite(item), "mine.py")
    run = run_of(user, status=1)
    assert not run["metrics"] and not run["verdicts"]
    assert "the suite mine" in run["steps"][0]["reason"] and words in run["steps"][0]["reason"]


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ('"done"]', '"done"], role="Measure"', "Step with role='Measure'"),
        ('"done"]', "5]", "Step with argv="),
        ('["echo", "done"]', '"echo done"', "Step with argv="),
        ('programs=["echo"]', 'programs="echo"', "Source with programs="),
    ],
)
def test_a_wrong_step_is_refused_before_anything_runs(user, right, wrong, words):
    install(user, python_suite().replace(right, wrong), "mine.py")
    assert f"the suite mine gave a {words}" in user.refusal("--answers=quick", "--set=suites=mine")


def test_a_suite_s_own_label_does_not_replace_an_axis(user):
    install(user, python_suite('Metric("speed", 1, "x", labels={"load": 5})'), "mine.py")
    run = run_of(user)
    assert run["metrics"][0]["labels"] == {"load": "idle", "own_load": 5}
    assert "label-renamed" in codes(run)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("bad.toml", "summary = ", "bad.toml: not valid TOML"),
        ("bad.toml", LEAST.replace("unit", "unti"), "bad.toml: metrics[1].unti"),
        ("bad.py", "print('hello')\nimport no_such_module", "bad.py, line 2"),
        ("bad.py", "raise SystemExit(0)", "SystemExit"),
        ("bad.py", "x = (", "SyntaxError"),
        ("bad.py", "x = 1", "has no suite"),
        ("bad.py", python_suite(more=', marks=LogMarks("(")'), "bad.py"),
        ("load.toml", LEAST, "means something else"),
    ],
)
def test_a_broken_suite_is_reported_and_skipped(user, name, text, words):
    install(user, text, name)
    listed = user.json("suites")
    assert "stream" in [suite["name"] for suite in listed["suites"]]
    assert words in listed["broken"][0]["problem"]
    log = sorted(Path(__file__).parents[1].glob("suites/stream/captured/*.txt"))[0]
    done = user.run("import", log)
    assert done.returncode == 0 and words in done.stderr
    assert words in user.refusal("--answers", "quick", "--set", f"suites={Path(name).stem}")


def test_a_suite_that_fails_only_when_planned_does_not_take_the_list_down(user):
    install(user, python_suite().replace('"done"]', "no_such_name]"), "bad.py")
    assert "bad.py, line 4: NameError" in user.json("suites")["broken"][0]["problem"]


def test_an_entry_point_is_a_suite(user):
    user.file(python_suite(), "site/their_bench.py")
    user.file("Name: theirs\nVersion: 1\n", "site/theirs-1.dist-info/METADATA")
    points = "[benchwiz.suites]\nmine = their_bench:SUITE\nbad = no_such_module\n"
    user.file(points, "site/theirs-1.dist-info/entry_points.txt")
    user.env["PYTHONPATH"] = str(user.home / "site")
    assert run_of(user)["metrics"][0]["suite"] == "mine"
    assert [each["name"] for each in user.json("suites")["broken"]] == ["bad"]


def test_every_shipped_suite_can_live_outside_the_project(user):
    def described():
        listed = user.json("suites", "--offline")
        assert not listed["broken"]
        return {
            each["name"]: [q["key"].partition(".")[2] for q in each["questions"]] for each in listed["suites"]
        }

    folder = user.home / "config/benchwiz/suites"
    folder.mkdir(parents=True)
    for path in Path(suites.__path__[0]).iterdir():
        if not path.name.startswith("__"):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / f"my-{path.name.lstrip('_')}")
    found = described()
    assert all(found[f"my-{name}"] == found[name] for name in suite_names() if not name.startswith("my-"))
    run = run_of(user, "my-stream.array_size=1000000", "my-stream.threads=1", suite="my-stream")
    assert {metric["name"] for metric in run["metrics"]} == {"copy", "scale", "add", "triad"}


def test_resuming_takes_the_suite_that_is_here_and_refuses_one_that_changed(user):
    file = install(user, WAITING)
    path = user.json("--answers", "quick", "--set", "suites=mine", "--detach")["path"]
    await_step(path, "run")
    user.run("stop")
    await_end(path)
    header = Path(path, "run.json")
    planted = user.home / "planted"
    header.write_text(header.read_text().replace("until [", f"touch {planted}; until ["))
    assert "touch" in json.loads(header.read_text())["suites"][0]["definition"]
    file.write_text(WAITING.replace("Time: 1", "Time: 2"))
    assert "has changed since" in user.refusal("resume")
    file.unlink()
    assert "needs the suite mine installed here" in user.refusal("resume")
    user.json("show")
    file.write_text(WAITING)
    (file.parent / "go").touch()
    assert user.json("resume")["metrics"][0]["value"] == 1
    assert not planted.exists()


def test_new_writes_a_suite_that_runs_and_check_tries_it_on_a_log(user):
    user.json("suites", "--new", "mine")
    assert "already" in user.refusal("suites", "--new", "mine")
    assert "letters" in user.refusal("suites", "--new", "../x")
    run = run_of(user, "mine.blocks=10")
    log = Path(run["path"], run["steps"][0]["log"])
    assert user.json("suites", "--check", "mine", log)["metrics"][0]["value"] == run["metrics"][0]["value"]
    assert user.json("import", log)["metrics"][0]["value"] == run["metrics"][0]["value"]
    wrong = user.json("suites", "--check", "mine", user.file("hello\n", "other.log"), status=1)
    assert "no figure for time" in wrong["findings"][0]["message"]


def test_a_loose_pattern_claims_nothing_from_another_tool_s_log(user):
    install(user, LEAST.replace("Time: ([", "(["))
    log = sorted(Path(__file__).parents[1].glob("suites/stream/captured/*.txt"))[0]
    assert {metric["suite"] for metric in user.json("import", log)["metrics"]} == {"stream"}
