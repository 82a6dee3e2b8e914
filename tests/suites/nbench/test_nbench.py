import pytest

from tests.support.machines import AM335X
from tests.support.recipes import Reading, built_run, cross_build, each_target, emulated, stand_in, values_of
from tests.support.user import codes
from wizard.suites.nbench.indices import TESTS

STAND_IN = f'suites = ["nbench"]\n[nbench]\nsource = "{stand_in("nbench")}"\n'
# A published run on a Cortex-A8, and the indices that nbench printed for it.
RATES = ["395.2", "40.032", "1.3728e+08", "67.8", "1324.1", "5.2366", "840.3", "514.44", "1.42", "55.316"]
INDICES = {
    "original_integer_index": 17.524,
    "original_float_index": 2.143,
    "memory_index": 4.129,
    "integer_index": 4.565,
    "float_index": 1.189,
}
ROWS = [
    f"{test.title:20}: {rate:>15}  :       1.00  :       1.00\n" for test, rate in zip(TESTS.values(), RATES)
]
BLOCKS = """\
====ORIGINAL BYTEMARK RESULTS====
INTEGER INDEX       : {:.3f}
FLOATING-POINT INDEX: {:.3f}
====LINUX DATA BELOW====
MEMORY INDEX        : {:.3f}
INTEGER INDEX       : {:.3f}
FLOATING-POINT INDEX: {:.3f}
""".format(*INDICES.values())


@pytest.mark.parametrize("blocks", [BLOCKS, ""], ids=["printed", "recomputed"])
def test_the_indices_are_nbenchs_own(blocks):
    log = Reading("nbench", "".join(ROWS) + blocks)
    assert {name: log.value(name) for name in INDICES} == INDICES and not log.findings


def test_only_a_complete_group_keeps_its_printed_index():
    log = Reading("nbench", "".join(ROWS[n] for n in (0, 1, 2, 5)) + BLOCKS)
    assert (
        log.names & INDICES.keys() == {"memory_index"} and "left out" in log.findings["partial-index"].message
    )


def test_indices_without_their_rows_are_not_comparable():
    log = Reading("nbench", BLOCKS)
    assert log.names == INDICES.keys() and all(metric.not_comparable for metric in log.metrics)


def test_an_unstable_row_is_joined_again():
    split = ROWS[1].replace(
        ":", ":\n** WARNING: not certain.\n** WARNING: too large.\n                    :", 1
    )
    log = Reading("nbench", ROWS[0] + split)
    assert log.value("string_sort") == 40.032 and "string_sort" in log.findings["unstable"].message


@pytest.mark.parametrize("complaint", ["**Error opening file: COM.DAT", "**COMMAND FILE ERROR at LINE:"])
def test_a_complaint_fails_the_step_though_the_status_is_0(complaint):
    assert complaint in Reading("nbench", f"{complaint}\n{ROWS[0]}").findings["truncated"].message


def test_the_whole_path_on_a_stand_in(user):
    run = user.replay(STAND_IN)
    assert [values_of(run, f"{group}_index")[None] for group in ("memory", "integer", "float")] == [2, 3, 4]
    assert all(len(metric["samples"]) == 1 for metric in run["metrics"]) and "partial-index" not in codes(run)


def test_some_tests_give_only_their_complete_groups_index(user):
    run = user.replay(STAND_IN + 'tests = ["string_sort", "bitfield", "assignment", "idea"]\n')
    assert [m["name"] for m in run["metrics"] if m["unit"] == "index"] == ["memory_index"]
    assert "partial-index" in codes(run)


@pytest.mark.real
@each_target
def test_a_cross_build_has_the_targets_word_size(tmp_path, compiler, emulator):
    setup = cross_build("nbench", AM335X, compiler, emulator, tmp_path)
    assert Reading("nbench", emulated(emulator, setup.build_dir / "nbench")).value("memory_index") == 2


@pytest.mark.internet
@pytest.mark.timeout(3600)
def test_the_real_program(user):
    run = built_run(user, 'suites = ["nbench"]\n[nbench]\nseconds = 1\n')
    assert {metric["name"] for metric in run["metrics"]} == {*TESTS, *INDICES}


def test_an_index_is_checked_against_its_rows():
    rows = {"FOURIER": 3131, "NEURAL NET": 2.9598, "LU DECOMPOSITION": 53.464}
    text = "".join(f"{title} :  {rate}  :  1.00  :  2.00\n" for title, rate in rows.items())
    text += "LINUX DATA BELOW\nFLOATING-POINT INDEX: 2.000\n"
    assert not Reading("nbench", text).findings
    assert Reading("nbench", text.replace("2.000", "3.000")).all("float_index")[0].not_comparable
