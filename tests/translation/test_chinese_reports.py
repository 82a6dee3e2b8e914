"""Whole reports, through the real commands."""

import html
import re
from pathlib import Path

import pytest

from tests.support import sample_logs
from tests.support.recipes import SUITE_TESTS
from wizard.cli.main import main
from wizard.report.catalogue import catalogue_of

RELEASED_RUN = Path(__file__).parents[1] / "store/format-1/run"
# Two words, the second in lower case, that are no part of a key, an option or a path.
ENGLISH = re.compile(r"(?<![\w./=-])[A-Za-z]{2,},? [a-z]{2,}(?![\w./=-]\w)\b", re.ASCII)


@pytest.fixture
def missed():
    catalogue_of("zh").missed.clear()
    return catalogue_of("zh").missed


def english_in(path, logs=""):
    """What a log has printed is the tool's own."""
    text = path.read_text(encoding="utf-8")
    text = re.sub(r"(?ms)^(`{3,}).*?^\1|`[^`\n]*`|<(style|pre|code)\b.*?</\2>", "\n", text)
    lines = re.split(r"[|\n]", html.unescape(re.sub(r"<[^<>]*>", "\n", text)))
    assert len(re.findall("[\u4e00-\u9fff]", text)) > 100
    return {line.strip() for line in lines if any(words not in logs for words in ENGLISH.findall(line))}


def imported(folder, label, texts):
    files = [folder / f"{label}-{number}.txt" for number in range(len(texts))]
    for file, text in zip(files, texts):
        file.write_text(text, encoding="utf-8")
    assert main(["import", *map(str, files), "--label", label]) == 0


def test_a_report_of_every_suite_is_chinese_throughout(tmp_path, missed):
    files = sorted([*SUITE_TESTS.glob("*/captured/*.txt"), *SUITE_TESTS.glob("*/logs/*.txt")])
    whole = [file.read_text() for file in files]
    imported(tmp_path, "whole", whole)
    imported(tmp_path, "cut", [text[: len(text) * 2 // 3] for text in whole if len(text) < 3000])
    imported(tmp_path, "plain", list(sample_logs.BY_SUITE.values()))
    reports = {"whole.md": ["whole"], "two.md": ["cut", "plain"], "released.html": [str(RELEASED_RUN)]}
    for name, runs in reports.items():
        assert main(["report", *runs, "--lang", "zh", "-o", str(tmp_path / name)]) == 0
        left = english_in(tmp_path / name, "".join([*whole, *sample_logs.BY_SUITE.values()]))
        assert not left, "\n".join(sorted(left))
    assert not missed


def test_so_is_the_page_of_a_history(tmp_path, missed, capsys):
    for night in range(12):
        imported(tmp_path, f"night-{night}", [sample_logs.stream((4000 if night < 6 else 3000) + night % 3)])
    page = tmp_path / "history.html"
    assert main(["history", "night-*", "--lang", "zh_CN", "-o", str(page)]) == 0
    assert not english_in(page) | missed
    assert "night-6 处的变化" in page.read_text() and "乘加（Triad）" in page.read_text()
    assert main(["history", "night-*", "--lang", "zh"]) == 2
    assert "add -o" in capsys.readouterr().err
