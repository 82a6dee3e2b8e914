"""Whole runs on a stand-in for the copy in LTP's tree."""

import pytest

from tests.support.recipes import values_of
from tests.support.user import codes, require

pytestmark = pytest.mark.real
PROGRAMS = {
    "sem_open/1-1": "return 0;",
    "sem_open/2-1": "return geteuid() == 0;",
    "sem_open/3-1": 'puts("no such option"); return 4;',
    "sem_open/4-1": "pause(); return 0;",
    "sem_open/5-1": "return undeclared;",
    "sem_open/6-1": "return 1; /* stands for one that calls clock_settime() */",
    "sem_open/7-1": "return 1;",
    "fork/7-1": 'return !fopen("catalog.txt", "r") || !fopen("made", "w");',
}


def make_tree(root):
    suite = root / "testcases/open_posix_testsuite"
    files = {
        "include/posixtest.h": "#include <stdio.h>\n#include <unistd.h>\n",
        "scripts/locate-test": "",
        "lib/common.c": "int test_main(void);\nint main(void) { return test_main(); }\n",
        "conformance/definitions/unistd_h/1-1-buildonly.c": "int declared;\n",
        "conformance/interfaces/fork/catalog.txt": "",
        "conformance/interfaces/mmap/1-1.c": "not chosen\n",
    }
    for name, body in PROGRAMS.items():
        files[f"conformance/interfaces/{name}.c"] = (
            f'#include "posixtest.h"\nint test_main(void) {{ {body} }}\n'
        )
    for name, text in files.items():
        (suite / name).parent.mkdir(parents=True, exist_ok=True)
        (suite / name).write_text(text)
    (root / "README").touch()
    return root


def test_areas_run_unprivileged_with_a_time_limit_and_an_adjustable_mark(user):
    require("gcc")
    answers = f"""
        suites = ["posix"]
        [posix]
        source = "{make_tree(user.home / "ltp")}"
        areas = ["semaphores", "definitions", "processes"]
        skip = "sem_open/7-1"
        timeout = 3
        pass_mark = 60
    """
    run = user.replay(answers)
    assert {verdict["name"]: verdict["verdict"] for verdict in run["verdicts"]} == {
        "definitions/unistd_h/1-1-buildonly": "pass",
        "fork/7-1": "pass",
        "sem_open/1-1": "pass",
        "sem_open/2-1": "pass",
        "sem_open/3-1": "skip",
        "sem_open/4-1": "timeout",
        "sem_open/5-1": "broken",
    }
    assert {step["key"]: step["reason"] for step in run["steps"] if step["status"] == "skipped"} == {
        "sem_open/6-1": "it sets the clock; needs --allow posix",
        "sem_open/7-1": "on the skip list",
    }
    assert (values_of(run, "pass_rate"), values_of(run, "pass_rate_applicable")) == ({None: 50}, {None: 60})
    assert "untested-below-mark" in codes(run)
    assert "--allow posix" in user.refusal(
        "--answers", user.file(answers), "--set", "posix.system_tests=true"
    )
