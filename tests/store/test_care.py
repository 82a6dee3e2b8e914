"""Labels, notes, the baseline and deleting: none of them touches what is not theirs."""

import json
import os

import pytest

from tests.support.made_runs import metric
from wizard.analysis.compare import compare_runs
from wizard.analysis.naming import find_runs, missing_results
from wizard.analysis.partners import partner_of, runs_around
from wizard.analysis.results import load_run
from wizard.model.errors import BadInput
from wizard.model.results import Result
from wizard.report.comparison import comparison_lines
from wizard.report.writing import write_report
from wizard.store.deleting import delete_run
from wizard.store.imported import save_imported
from wizard.store.journal import open_for_writing
from wizard.store.marking import mark_baseline, set_label, set_note
from wizard.store.runs import find_run, list_runs, summarise


def saved(label, suite="stream", out=None, **fields):
    step = Result("log/1", suite, "one", "ok", metrics=[metric("triad", 1000.0)])
    return save_imported([step], ["a log\n"], label, out, **fields)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_label_and_a_note_leave_the_measurements_alone_and_travel(user):
    other, run = saved("other"), saved("first")
    before = contents(run)
    assert user.json("label", "first", "second")["label"] == "second"
    set_note(run, "fan off")
    assert {path: text for path, text in contents(run).items() if path.name != "notes.json"} == before
    runs = [load_run(other), load_run(find_run("second"))]
    write_report(runs, user.home / "both.md")
    assert "fan off" in (user.home / "both.md").read_text()
    assert "fan off" in " ".join(comparison_lines(compare_runs(runs)))

    user.json("export", "second", "-o", "run.tar.xz")
    delete_run(summarise(run))
    back = user.json("import", "run.tar.xz", "--label", "third")
    assert (back["label"], back["note"]) == ("third", "fan off")
    for bad in ("last", "two\nlines", "\x1b[2J"):
        with pytest.raises(BadInput):
            set_label(other, bad)


@pytest.mark.parametrize("text", ['{"note": "my wor', "[]", '{"label": 5}'])
def test_damaged_notes_cost_only_themselves(user, text):
    run = saved("first")
    (run / "notes.json").write_text(text)
    assert [(each.label, bool(each.notes_damage)) for each in list_runs()] == [("first", True)]
    assert "damaged-notes" in [finding.code for finding in load_run(run).findings]
    set_note(run, "anew")
    assert (summarise(run).note, summarise(run).notes_damage) == ("anew", None)
    assert (run / "notes.json.damaged").read_text() == text


def test_baseline_names_the_marked_run_unless_it_is_a_label(user):
    first, second = saved("a"), saved("b")
    with pytest.raises(BadInput, match="no run is the baseline"):
        find_run("baseline")
    mark_baseline(first)
    assert find_run("baseline") == first
    assert [run.is_baseline for run in list_runs()] == [False, True]
    set_label(second, "Baseline")
    assert find_run("baseline") == second


def test_which_run_a_single_run_is_compared_with(user):
    def partner(run, baseline_first=False):
        found = partner_of(summarise(run), runs_around(summarise(run)), baseline_first=baseline_first)
        return found and (found.run.label, found.is_meant)

    stock, marked = saved("stock"), saved("marked")
    unlike, plain = saved("unlike", suite="fio"), saved("plain")
    again = saved("again", rerun_of=stock.name)
    assert (partner(stock), partner(unlike), partner(plain)) == (None, None, ("marked", False))
    mark_baseline(marked)
    assert (partner(again), partner(again, True)) == (("stock", True), ("marked", True))


def test_a_label_named_twice_is_its_two_newest_runs(user):
    runs = [saved("flags") for _ in range(3)]
    paths, (note,) = find_runs(["flags", "flags"])
    assert paths == runs[1:] and "2, 3" in note.message
    assert [note.code for note in find_runs(["1", "1"])[1]] == ["same-run"]
    assert "no results" in missing_results(load_run(save_imported([], [], "empty")))[0].message


def test_deleting_takes_only_what_benchwiz_made_and_never_reuses_a_number(user):
    kept = saved("kept")
    run = saved("mine", out=user.home / "out")
    mark_baseline(run)
    set_note(run, "a note")
    own = [user.file("mine", f"out/{name}") for name in ("report.md", "logs/mine.log", "exports/a/b")]
    own.append(user.file("outside", "elsewhere/1.log"))
    (run / "logs/log/1.log").unlink()
    (run / "logs/log").rmdir()
    (run / "logs/log").symlink_to(user.home / "elsewhere")
    assert "--yes" in user.refusal("delete", "mine")
    (deleted,) = user.json("delete", "mine", "--yes")["deleted"]
    assert deleted["left"] == ["exports", "logs", "report.md"]
    assert all(path.exists() for path in own)
    assert [(each.label, each.is_baseline) for each in list_runs()] == [("kept", False)]

    assert delete_run(summarise(kept)) == [] and not kept.exists()
    assert json.loads((saved("next") / "run.json").read_text())["sequence"] == 3


def test_a_run_that_is_going_or_may_be_another_is_not_deleted(user):
    run, _ = saved("same"), saved("same")
    assert "by number: 2, 1" in user.refusal("delete", "same", "--yes")
    journal = run / "journal.jsonl"
    journal.write_text(journal.read_text().splitlines(keepends=True)[0])
    descriptor = open_for_writing(run)
    with pytest.raises(BadInput, match="still going"):
        delete_run(summarise(run))
    os.close(descriptor)
    assert len(list_runs()) == 2
