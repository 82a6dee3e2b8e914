"""Runs shell scripts as steps through the real runner. A script gives a figure by printing name=1."""

import json
from pathlib import Path

import psutil

from tests.support.user import wait_for
from wizard.analysis.live import LiveRun

SITE = Path(__file__).with_name("scripted_site")


def step(key, script=None, **fields):
    return {"key": key, "script": script or f"echo {key}=1", **fields}


def scripted(user, *steps, answers=""):
    """An answers file for these steps."""
    user.env["PYTHONPATH"] = str(SITE)
    user.env["TEST_OWNER"] = str(user.home)
    scratch = user.home / "scratch"
    scratch.mkdir(exist_ok=True)
    plan = user.file(json.dumps(steps), "steps.json")
    return user.file(f'scratch = "{scratch}"\n{answers}\n[scripted]\nplan = "{plan}"\n')


def processes_of(user):
    """Every live process that this user's commands started, however well it has detached itself."""
    found = psutil.process_iter(["environ", "status"])
    owned = (p for p in found if (p.info["environ"] or {}).get("TEST_OWNER") == str(user.home))
    return [process for process in owned if process.info["status"] != psutil.STATUS_ZOMBIE]


def statuses(run):
    return {step["key"]: step["status"] for step in run["steps"]}


def live(path):
    run = LiveRun(Path(path))
    run.refresh()
    return run


def await_step(path, key):
    wait_for(lambda: key in [step.key for step in live(path).running])


def await_end(path):
    wait_for(lambda: live(path).status != "running")
    return live(path)
