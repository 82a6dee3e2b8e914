"""From the machine to the review, on an 80x24 serial console."""

import sys

import pytest
import tomli

from tests.support.console import BACKSPACE, CTRL_C, CTRL_U, DOWN, END, ENTER, HOME, LEFT, MODERN
from tests.tui.budgets import CHARACTER_BYTES, MOVE_BYTES, turn
from wizard.catalog import load_suite, suite_names
from wizard.store.paths import profiles_dir

TO_THE_PLAN = ENTER * 4
PATCH = "--- a/notes\n+++ b/notes\n@@ -0,0 +1 @@\n+[bold]new[/bold] \x1b[31mline\n"


def go_to(console, label):
    for _ in range(40):
        if any(row.startswith("> ") and label in row[:30] for row in console.screen.display):
            return
        console.wait(lambda: "checking" not in console.text)  # a late verdict would pass for the move
        console.press(DOWN)
    raise AssertionError(console.text)


def save(console, name="mine"):
    console.press("r", until="s save")
    console.press(f"s{name}{ENTER}{ENTER}", until="Saved.")
    return tomli.loads((profiles_dir() / f"{name}.toml").read_text())


def test_every_suite_fits_the_screen_and_the_budgets(launch):
    names = suite_names()
    console = launch("--set", f"suites={','.join(names)}")
    for page in ("[Goal]", "[How]", "[Suites]"):
        turn(console, ENTER, page)
    console.press(ENTER, until="Takes about")
    for name in names:
        go_to(console, f"> {name} ")
        turn(console, " ", lambda name=name: console.screen.display[2].startswith(f"{name}: "))
        assert "> Source" in console.text
        for _ in range(len(load_suite(name).questions) // 2):
            assert len(console.press(DOWN)) <= MOVE_BYTES, console.text
        turn(console, ENTER, "[Plan]")
    turn(console, ENTER, "steps")


def test_a_question_and_a_variable_are_swept(launch):
    console = launch("--set", "suites=stream")
    console.press(TO_THE_PLAN + "w", until="a sysctl...")
    console.press(f"{DOWN * 3} N{ENTER}1..2{ENTER}", until="swept: 1, 2")
    console.press(f"{ENTER}/array{ENTER}", until="> Array size")
    console.press(f"w1000..4000 x2{ENTER}", until="swept: 1000, 2000, 4000")
    console.press(ENTER, until="env.N at 2 values")
    assert save(console)["sweep"] == {"env.N": ["1", "2"], "stream.array_size": [1000, 2000, 4000]}
    assert "stream: 6 points" in console.text


def test_an_answer_is_explained_checked_in_place_and_kept_on_the_way_back(launch):
    console = launch()
    console.press(TO_THE_PLAN, until="Takes about")
    go_to(console, "Array size")
    console.press("z", until="press Space first")
    turn(console, "?", "stream.array_size")
    console.press(ENTER, until="[Plan]")
    turn(console, " ", "(*) auto")
    turn(console, END + ENTER, "Array size: ")
    console.press("l", until="Array size: l")
    for letter in "ots":
        assert len(console.press(letter)) <= CHARACTER_BYTES
    console.press(ENTER, until="'lots' is not a number")
    console.press(f"2000000{ENTER}", until="2,000,000")
    console.press(BACKSPACE * 4, until="[Machine]")
    console.press(TO_THE_PLAN, until="[Plan]")
    assert "* your answer" in console.line("2,000,000")
    console.press("q", until="lose the answers")
    console.press("n")
    console.press(f"/stream iterations{ENTER}25{LEFT}1{ENTER}", until="215")
    console.press(ENTER, until="[Plan]")
    assert "215" in console.line("  Iterations"), "what was changed joins the plan"
    saved = save(console)["stream"]
    assert (saved["array_size"], saved["iterations"], saved["threads"]) == (2_000_000, 215, "auto")
    console.press(f"smine{ENTER}", until="Replace your profile mine?")
    console.send("nq")
    assert console.exit_status() == 0


def test_a_corrected_fact_changes_the_suggestions(launch):
    console = launch()
    go_to(console, "Last-level total")
    console.press(f" 1M{ENTER}", until="* your answer")
    console.press(TO_THE_PLAN, until="1,000,000")
    console.press(
        BACKSPACE * 4 + "a" + TO_THE_PLAN,
        until=lambda: "[Plan]" in console.text and "1,000,000" not in console.text,
    )


def test_profiles_suites_and_files(launch, user):
    user.file('suites = ["memlat"]\nrepeat = 3\n', "mine.toml")
    console = launch()
    console.press(ENTER * 3, until="[x] micro")
    console.press(" ", until="[ ] stream")
    console.press(BACKSPACE * 2, until="[Goal]")
    turn(console, "7", "> quick")
    console.press(f"{END} nothing.toml{ENTER}", until="there is no answers file")
    console.press(f"mine.toml{ENTER}", until="Replace the answers")
    console.press("y", until="Takes about")
    assert "3" in console.line("Repeats") and "memlat" in console.line("> Suites")
    console.press("  ", until="A run needs a suite")
    console.press(ENTER + BACKSPACE, until="> 9 Keep the present answers")
    console.press(ENTER, until="[Plan]")
    assert "memlat" in console.line("> Suites")


def test_a_goal_fills_in_the_plan_and_the_label_is_changed_on_the_review(launch):
    console = launch("--set", "timeout_scale=2", "--set", "stream.iterations=7")
    console.press(f"{ENTER}21", until="[Plan]")
    assert "idle, cpu, memory, io, network" in console.line("Loads")
    assert "from --set" in console.line("Timeout scale")
    assert "*" not in console.line("Interval"), "it was given, but equals the suggestion"
    console.press(f"{ENTER}lrt-kernel{ENTER}", until="Label: rt-kernel.")
    assert "Duration: 11s" in console.text
    console.press(BACKSPACE * 3 + "33" + ENTER, until="[Plan]")
    assert "o2 / o3" in console.line("Compare") and "rt-kernel" in console.line("Label")


def test_a_goal_asks_what_only_the_user_knows(launch):
    console = launch()
    console.press(f"{ENTER}5", until="Type a command")
    console.press(f"sleep 0.1{ENTER}{ENTER}", until="Ready.")
    assert "Command: sleep 0.1" in console.text


def test_loads_combinations_and_preparation(launch):
    console = launch()
    console.press(TO_THE_PLAN, until="Takes about")
    go_to(console, "Loads")
    turn(console, " ", "[x] idle")
    console.press(DOWN + " ", until="Workers per CPU")
    turn(console, DOWN * 4 + " ", "Loads at once")
    turn(console, " " + DOWN * 2 + " " + ENTER, "[x] cpu+io")
    console.press(f"{ENTER}/no such thing{ENTER}", until="No question has those words")
    console.press(f"pin{ENTER}", until="Preparing the machine")
    turn(console, " ", "suggested: ")
    console.press(f"{END} 0{ENTER}", until="* your answer")
    console.press(f"/hackb{ENTER} ", until="Added hackbench")
    console.press(ENTER, until="[Plan]")
    saved = save(console)
    assert (saved["loads"], saved["pin"]) == (["idle", "cpu", "cpu+io"], "0")
    assert saved["suites"][-1] == "hackbench"


def test_variants_are_offered_edited_and_probed(launch):
    console = launch()
    console.press(f"{ENTER}36{ENTER}", until="add offers")
    turn(console, DOWN + " ", "levels")
    turn(console, ENTER, "cflags -O3")
    turn(console, f"{HOME}nsmall{ENTER}", "Variants: small")
    console.press(f"{DOWN * 2} -fno-such-flag{ENTER}", until="refuses -fno-such-flag")
    console.press(f"{CTRL_U}-Os{ENTER}{ENTER}", until="cflags -Os")
    console.press(f"{HOME}dy{ENTER}", until="o3 / small")
    assert save(console)["variants"] == [{"name": "o3", "cflags": "-O3"}, {"name": "small", "cflags": "-Os"}]


def test_the_review_shows_patches_as_text(launch, user):
    patch = user.file(PATCH, "mine.patch")
    console = launch(
        "--answers", "quick", "--review", "--set", f"stream.patches={patch}", until="view patches"
    )
    turn(console, "v", "stream/mine.patch")
    turn(console, ENTER, "+[bold]new[/bold] line")


def test_the_review_names_what_is_missing_and_how_to_get_it(launch):
    console = launch("--answers", "quick", "--review", "--set", "cc=no-such-cc", until="Cannot start")
    assert "no-such-cc" in console.text
    assert "Enter start" not in console.text


def test_both_pages_give_the_verdict_and_x_drops_what_cannot_run(launch):
    console = launch("--offline", "--set", "suites=memlat,nbench")
    console.press(ENTER * 3, until="Ticked: cannot run here without nbench source")
    assert "ready" in console.line("[x] memlat") and "cannot run" in console.line("[x] nbench")
    console.press("x", until="Ticked: ready")
    console.press(DOWN + " r", until="x drops nbench")
    assert "Cannot run here without nbench source (--offline" in console.text
    console.press("x", until="Ready.")


def test_the_review_leads_to_a_wrong_answer(launch, user):
    answers = user.file('suites = ["stream"]\n[stream]\niterations = -4\n')
    console = launch("--answers", answers, "--review", until="1 answer to fix")
    console.press(ENTER, until="> Iterations")
    assert "too small" in console.line("> Iterations")
    console.press("a" + ENTER, until="Ready.")


def test_consent_must_be_typed(launch, user):
    answers = user.file('suites = ["stream"]\n')
    script = (
        "import dataclasses, sys, wizard.suites.stream as suite\n"
        "needs = lambda setup: [setup.consent_need('harm', 'It bites.')]\n"
        "suite.SUITE = dataclasses.replace(suite.SUITE, needs=needs)\n"
        "from wizard.cli.main import main\n"
        "sys.exit(main())"
    )
    command = [sys.executable, "-c", script]
    console = launch("--answers", answers, "--review", command=command, until="Enter consent")
    console.press(ENTER, until="It bites.")
    console.press(f"{ENTER}y{ENTER}", until="Type exactly harm")
    assert not user.json("runs")["runs"]
    console.press(f"harm{ENTER}", until="Ready.")


def test_the_review_colours_its_warnings_and_nothing_else(launch):
    script = (
        "import wizard.probe.neighbours as neighbours\n"
        "neighbours.busy_programs = lambda _: ['make']\n"
        "from wizard.tui.start import run_screens\n"
        "run_screens(review=True)"
    )
    console = launch(command=[sys.executable, "-c", script], env=MODERN, until="Source:")

    def look_of(words):
        y, text = next((y, text) for y, text in enumerate(console.screen.display) if words in text)
        cell = console.screen.buffer[y][text.index(words)]
        return cell.fg, cell.bold

    assert look_of("Busy now: make") == ("brown", False)
    assert look_of("stream: ") == ("default", True)
    assert look_of("Source:") == ("default", False)


def test_a_slow_fetch_shows_its_progress_and_can_be_cancelled(launch):
    script = (
        "import itertools, time, wizard.runner.launch as launch\n"
        "def fetch(interview, progress, standby, rerun_of):\n"
        "    for count in itertools.count():\n"
        "        progress(f'downloading: {count} KiB'), time.sleep(0.01)\n"
        "launch.start_run = fetch\n"
        "from wizard.tui.start import run_screens\n"
        "run_screens(review=True)"
    )
    console = launch(command=[sys.executable, "-c", script], until="Ready.")
    console.press(ENTER, until="downloading: ")
    first = console.line("downloading")
    console.wait(lambda: console.line("downloading") != first)
    console.press(CTRL_C, until="Cancelled.")
    assert "Enter start" in console.text


@pytest.mark.real
def test_hidden_caches_are_measured_and_fed_back(launch):
    script = (
        "import dataclasses\n"
        "from wizard.interview.interview import Interview\n"
        "from wizard.probe.machine import detect\n"
        "from wizard.tui.start import run_screens\n"
        "blind = dict(caches=(), last_level_total_bytes=None, sizing_cache_bytes=4 << 20)\n"
        "run_screens(interview=Interview(dataclasses.replace(detect(), **blind)))"
    )
    console = launch(command=[sys.executable, "-c", script], until="Press m to measure")
    assert "unknown" in console.line("Last-level total")
    console.press("m", until="Running cache-sizes")
    console.wait("[Machine]", 250)
    assert "measured just now" in console.line("Last-level total  "), console.text


def test_a_page_is_right_the_first_time_that_it_is_drawn(launch):
    console = launch()
    console.press(TO_THE_PLAN, until="Takes about")
    console.read()
    first = console.text
    console.press("?", until="Esc")
    console.press(BACKSPACE, until="Takes about")
    console.read()
    assert console.text == first
