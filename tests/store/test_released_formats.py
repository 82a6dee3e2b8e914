"""Runs and profiles that a release has stored must open whole in every later one. Never regenerate these."""

import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).with_name("format-1")


def test_a_format_1_run_opens_whole(user):
    folder = shutil.copytree(FORMAT_1 / "run", user.home / "run")
    run = user.json("show", folder)
    assert (run["status"], run["label"], run["answers"]["repeat"]) == ("complete", "kept", 2)
    assert [step["status"] for step in run["steps"] if step["role"] == "measure"] == ["ok", "ok"]
    assert {m["name"]: len(m["samples"]) for m in run["metrics"]} == dict.fromkeys(
        ["copy", "scale", "add", "triad"], 2
    )
    assert run["builds"][0]["cflags"] == "-O1"
    assert "array-too-small" in [finding["code"] for finding in run["findings"]]
    assert user.run("report", folder, "-o", "report.md").returncode == 0


def test_format_1_answers_and_profiles_still_plan(user):
    for name in ("answers.toml", "profile.toml"):
        answers = user.json("--answers", FORMAT_1 / "run" / name, "--dry-run")["answers"]
        assert answers["stream.array_size"]["value"] == 500_000
        assert answers["variants"]["value"] == [{"name": "o1", "cflags": "-O1"}]
