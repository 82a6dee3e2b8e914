import pytest

from wizard.interview.answer_files import read_answers, read_override
from wizard.model.errors import BadInput

CLEAN = 'suites = ["stream"]\n[stream]\narray_size = 4000000\n'


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n\t"),
        "format = 1\n# a remark\n" + CLEAN.rstrip(),
        CLEAN.replace("[stream]", "[STREAM]").replace("array_size", "Array-Size"),
        CLEAN.replace("[stream]\n", "stream."),
    ],
)
def test_files_as_people_save_them(user, saved):
    assert read_answers(user.file(saved)) == {"suites": ["stream"], "stream.array_size": 4000000}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("My answers\n" + CLEAN, "line 1.*starts with #"),
        (CLEAN.replace("= 4", "=\xa04"), r"line 3.*=\\xa04"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
        ("format = 2\n" + CLEAN, "format = 2"),
        (CLEAN + "ARRAY_SIZE = 1\n", "stream.array_size is given twice"),
        ("# nothing\n", "holds no answers"),
        ("a = " + "[" * 50_000, "nested"),
        ("a = " + "[" * 20 + "]" * 20, "nested"),
        ("#" * 2_000_000, "over 1 MiB"),
    ],
    ids=range(9),
)
def test_unreadable_files_are_named_with_the_cause(user, saved, cause):
    with pytest.raises(BadInput, match=rf"answers\.toml.*{cause}"):
        read_answers(user.file(saved))


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("k=5", 5),
        ('k=[1, "all"]', [1, "all"]),
        ("K=rt kernel", "rt kernel"),
        ("k=6.10", "6.10"),
        ("k=a=b", "a=b"),
    ],
)
def test_set_takes_toml_or_a_bare_string(setting, value):
    assert read_override(setting) == ("k", value)
