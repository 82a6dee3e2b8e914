"""The wizard in line mode."""

from tests.support.console import Console
from tests.support.sample_logs import stream_table
from tests.support.scripted import await_step, scripted, step
from tests.support.user import TINY_STREAM, wait_for
from wizard.store.runs import list_runs


def converse(user, *lines, answers=TINY_STREAM):
    done = user.run("--plain", "--answers", user.file(answers), "--review", input="\n".join([*lines, ""]))
    assert "Traceback" not in done.stderr
    assert done.stdout.isascii()
    return done


def test_questions_reasons_help_back_and_results(user):
    done = converse(user, "/array", "?1", "1", "lots", "2000000", "", "b", "s", "mine", "", "r", "")
    assert done.returncode == 0
    assert "Not taken: 'lots' is not a number" in done.stdout
    assert done.stdout.count("2,000,000 (your answer)") == 2, "going back loses nothing"
    assert "Triad" in done.stdout
    assert user.json("show", "last")["answers"]["stream.array_size"] == 2000000
    assert user.json("--answers", "mine", "--dry-run")["answers"]["stream.array_size"]["value"] == 2000000


def test_an_answer_and_a_variable_are_swept(user):
    done = converse(user, "/iterations", "w1", "1,2", "2..4", "w", "env.N=1,2", "r", "q")
    assert "Not taken: 1 is too small" in done.stdout
    assert "stream.iterations: 2, 3, 4" in done.stdout and "stream: 6 points" in done.stdout


def test_a_bad_answer_in_the_file_leads_to_its_page(user):
    done = converse(user, "stream.array_size=auto", "r", "q", answers=TINY_STREAM.replace("1000000", "-5"))
    assert done.stdout.index("Problem: -5 is too small") < done.stdout.index("== Review ==")
    assert user.json("runs")["runs"] == []


def test_loads_and_variants_can_be_chosen(user):
    variant = ["2", "new", "mine", "", "-O1", "", "", "", "", "", ""]
    done = converse(user, "l", "1", "idle, io+cpu", "v", *variant, "s", "mine", "Under load", "q")
    assert done.returncode == 0
    answers = user.json("--answers", "mine", "--dry-run")["answers"]
    assert answers["loads"]["value"] == ["idle", "cpu+io"]
    assert answers["variants"]["value"] == [{"name": "mine", "cflags": "-O1"}]
    assert "Under load" in user.run("profiles").stdout


def test_a_goal_leads_to_a_plan_whose_lines_open(user):
    lines = ["", "x", "3", "b", "5", "sleep 0.1", "2", "mine", "", "q", ""]
    said = user.run("--plain", input="\n".join(lines)).stdout
    assert "Type a number from 1 to" in said and "What differs between the two?" in said
    assert "Label: mine." in said and "Command: sleep 0.1" in said.partition("== Review ==")[2]


def test_past_runs_are_compared_reported_and_exported_and_a_suite_is_begun(user):
    for label, triad in (("old", 1000), ("new", 2000)):
        user.json("import", user.file(stream_table(triad), f"{label}.txt"))
    comparing = ["1 2", "1", "by nothing", "only triad", "ratios", "w", "", "Mine", "", "mine.md"]
    lines = ["n", "own", "", "6", *comparing, "2", "11", "", "2", "12", "away.tar.xz", "", "q", ""]
    done = user.run("--plain", input="\n".join(lines))
    assert done.returncode == 0, done.stdout
    report = (user.home / "mine.md").read_text()
    assert report.startswith("# Mine") and "2.00x" in report and "Scale" not in report
    assert (user.home / "away.tar.xz").exists()
    assert user.run("suites", "--check", "own").returncode == 0


def test_input_that_ends_early_starts_nothing(user):
    assert "--answers quick" in user.refusal("--plain")
    assert user.json("runs")["runs"] == []


def test_the_next_launch_offers_a_live_run_which_can_be_steered(user):
    answers = scripted(user, step("slow", "echo still working; sleep 600"), step("slower", "sleep 600"))
    path = user.json("--answers", answers, "--detach")["path"]
    await_step(path, "slow")
    with Console(env={**user.env, "TERM": "dumb", "LC_ALL": "C"}) as console:
        console.wait("is going. Watch it?")
        console.press(b"\r\n", until="scripted: slow")
        console.press(b"\xff l\r", until="| still working")
        console.press(b"1\r", until="Switch the cpu load now?")
        console.press(b"\r", until="Not switched.")
        console.press(b"k\r", until="scripted: slower")
        console.press(b"s\r", until="benchwiz resume")
        assert console.exit_status() == 130
        assert b"\x1b" not in console.seen
    wait_for(lambda: list_runs()[0].status == "stopped")


def test_the_verdict_comes_first_and_x_drops_what_cannot_run(user):
    answers = user.file(TINY_STREAM.replace('"stream"]', '"stream", "nbench"]'))
    said = user.run("--plain", "--offline", "--answers", answers, "--review", input="x\nq\n").stdout
    before, after = said.split("== Review ==\n")[1:]
    assert before.startswith("Cannot run here without nbench source") and "Dropped nbench." in before
    assert after.startswith("Ready.")
