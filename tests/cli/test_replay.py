"""Headless runs of real STREAM, as a script sees them."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.scripted import scripted, step
from tests.support.user import TINY_STREAM, codes
from wizard.store.imported import save_imported


def roles(run):
    return [step["role"] for step in run["steps"]]


def test_a_run_is_recorded_listed_shown_and_replayed(user):
    user.env["XDG_CACHE_HOME"] = str(user.home / "cache")
    first = user.replay('label = "before"\n' + TINY_STREAM, "--offline", "--save", "mine")
    assert (first["format"], first["status"]) == (1, "complete")
    assert {metric["name"] for metric in first["metrics"]} == {"copy", "scale", "add", "triad"}
    build = first["builds"][0]
    assert build["source"]["kind"] == "builtin"
    assert build["compiler"]
    assert build["cflags"]
    assert "build" in roles(first)

    second = user.json("--answers", Path(first["path"], "answers.toml"), "--out", "kept")
    assert second["answers"] == first["answers"]
    assert "build" not in roles(second), "the build is cached"
    assert "build" in roles(
        user.json("--answers", "mine", "--dry-run", "--set", 'variants=[{name="a", cflags="-O1"}]')
    )

    listed = user.json("runs")["runs"]
    assert [(run["id"], run["pid"]) for run in listed] == [(second["id"], None), (first["id"], None)]
    for name in (first["id"], first["path"], "1"):
        assert user.json("show", name) == first
    for name in ("last", "before", "kept"):
        assert user.json("show", name)["id"] == second["id"]
    assert "Triad" in user.run("show", "last", "--log", "threads-1").stdout


def test_plain_progress_never_prompts_or_escapes(user):
    done = user.run("--answers", user.file(TINY_STREAM))
    assert done.returncode == 0
    assert "stream:" in done.stdout
    assert "Triad" in done.stdout
    assert done.stdout.isascii()
    assert "\x1b" not in done.stdout


def test_a_dry_run_gives_reasons_and_makes_no_run(user):
    plan = user.json("--answers", "quick", "--dry-run", "--set", "repeat=2")
    assert plan["answers"]["repeat"] == {"value": 2, "origin": "set", "reason": "from --set"}
    assert plan["answers"]["stream.array_size"]["origin"] == "suggested"
    assert " x " in plan["answers"]["stream.array_size"]["reason"]
    assert plan["estimate_seconds"] > 0
    assert {step["repeat"] for step in plan["steps"]} == {1, 2}
    assert "stream.array_size = " in user.run("--answers", "quick", "--dry-run").stdout
    assert user.json("runs")["runs"] == []


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--answers", "quik"], "did you mean quick"),
        (["--set", "stream.array_size=9000000000000"], "stream.array_size"),
        (["--set", "repeat"], "KEY=VALUE"),
        (["--set", "lmbench.mb=32"], "suites=stream,lmbench"),
        (["--set", "stream.source=/no/such/file"], "/no/such/file"),
        (["--set", "stream.patches=missing.patch"], "missing.patch"),
        (["--set", "scratch=/no/such/folder"], "scratch"),
        (["--set", "cc=no-such-cc"], "no-such-cc was not found; this machine has"),
        (["--set", "label=last"], "newest run"),
        (["--set", "stream.source=upstream", "--offline"], "benchwiz sources"),
        (["--out", "answers.toml/run"], "is not a folder"),
        (["--out", "."], "is not empty"),
        (["--out", "/proc/run"], "/proc"),
        (["--sysroot", "/"], "only with --dry-run"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(user, arguments, named):
    assert named in user.refusal("--answers", user.file(TINY_STREAM), *arguments)
    assert not list(Path(os.environ["XDG_DATA_HOME"]).glob("*/runs/*"))


def test_a_patch_that_does_not_apply_is_refused(user):
    patch = user.file("--- a/absent.c\n+++ b/absent.c\n@@ -1 +1 @@\n-old\n+new\n", "mine.patch")
    assert "mine.patch" in user.refusal(
        "--answers", user.file(TINY_STREAM), "--set", f"stream.patches={patch}"
    )


def test_a_failed_build_shows_its_log_and_spares_the_other_variants(user):
    header = user.file("#ifdef _GNU_SOURCE\n#endif\nstatic int cpu_set_t, pthread_create;\n", "clash.h")
    variants = f'[[variants]]\nname = "bad"\ncflags = "-include {header}"\n[[variants]]\nname = "good"\n'
    run = user.replay(TINY_STREAM + variants, status=1)
    failed = [step for step in run["steps"] if step["status"] == "failed"]
    assert [step["role"] for step in failed] == ["build"]
    assert failed[0]["log_tail"]
    assert {metric["labels"]["variant"] for metric in run["metrics"]} == {"good"}


def test_unknown_commands_and_runs_are_named(user):
    assert "did you mean runs" in user.refusal("rusn")
    assert "nothing has been run" in user.refusal("show", "last")
    assert "no run of yours" in user.refusal("stop")
    assert "did you mean stream" in user.refusal("suites", "strem")


def test_suites_says_what_can_run_and_what_was_tried(user):
    suites = {suite["name"]: suite for suite in user.json("suites", "--offline")["suites"]}
    assert suites["stream"]["can_run"]
    assert not suites["trinity"]["can_run"]
    assert (suites["stream"]["tried"], suites["nbench"]["tried"]) == (True, False)
    assert "stream.array_size = " in user.run("suites", "stream").stdout


def test_an_old_id_does_not_show_the_run_that_took_over_its_folder(user):
    first = user.replay(TINY_STREAM, "--out", "out")
    shutil.rmtree(user.home / "out")
    second = user.replay(TINY_STREAM, "--out", "out")
    assert [run["id"] for run in user.json("runs")["runs"]] == [second["id"]]
    assert "there is no run" in user.refusal("show", first["id"])


def test_variants_that_cannot_apply_are_named(user):
    answers = scripted(user, step("one"), answers='variants = [{name = "o3", cflags = "-O3"}]')
    assert "variants-unused" in codes(user.json("--answers", answers, "--dry-run"))


def test_a_name_that_could_mean_two_runs_is_refused(user):
    save_imported([], [], "first")
    save_imported([], [], "1")
    assert "give an id" in user.refusal("show", "1")
    assert user.json("show", "2")["label"] == "1"
    assert "was imported" in user.refusal("--answers", "first")


def test_with_no_compiler_the_package_is_named(user):
    user.env.update(PATH=str(user.home), CC="", XDG_CACHE_HOME=str(user.home / "cache"))
    message = user.refusal("--answers", user.file(TINY_STREAM))
    assert "C compiler" in message
    assert "To install: " in message
