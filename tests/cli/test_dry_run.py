"""What a dry run says of tests that are not built yet."""

from wizard.cli.main import main

DRY_RUN = ["--answers", "kernel-tests", "--set", "ltp.source=upstream", "--dry-run"]


def test_it_names_the_tests_and_leaves_out_what_is_for_figures(capsys):
    assert main([*DRY_RUN, "--set", "tuning.drop_caches=no"]) == 0
    said = capsys.readouterr().out
    for line in ("ltp: Configure LTP", "ltp: Run math, about 10 tests", "Run as: ", "Tests: all of math"):
        assert line in said
    for answer in ("posix.interfaces = all", "ltp.pattern = any", "tuning.drop_caches = no"):
        assert answer in said
    for needless in ("until_stable", "repeat =", "patches =", ".build/"):
        assert needless not in said


def test_check_gives_the_status_of_a_start(capsys):
    risky = [*DRY_RUN, "--set", "ltp.scenarios=syscalls"]
    assert main(risky) == 0
    assert main([*risky, "--check"]) == 2
    assert "--allow ltp" in capsys.readouterr().err
    assert main(["--set", "suites=memlat", "--dry-run", "--check"]) == 0
    assert main(["--answers", "quick", "--check"]) == 2
