"""What a TOML suite calls itself, its figures and its labels in a report."""

from __future__ import annotations

from collections.abc import Mapping

from wizard.model.conventions import LONGEST_NAME, Conventions
from wizard.toml_suites.table import Table

WORD_KEYS = ("title", "measures", "label_words", "chinese")


def read_title(table: Table) -> str:
    title = table.text("title")
    if len(title) > LONGEST_NAME:
        raise table.mistake("title", f"it heads a row or a column, so keep it to {LONGEST_NAME} characters")
    return title


def read_conventions(top: Table, names: Mapping[str, str]) -> Conventions:
    if isinstance(top.raw("chinese"), dict):
        chinese = _texts(top, "chinese")
    else:
        chinese = {"summary": top.text("chinese")} if top.text("chinese") else {}
    return Conventions(
        phrases={"zh": chinese} if chinese else {},
        title=read_title(top),
        measures=top.text("measures"),
        names=names,
        labels=_texts(top, "label_words"),
    )


def _texts(top: Table, key: str) -> dict[str, str]:
    texts = top.named(key)
    for name, text in texts.items():
        if not isinstance(text, str) or not text.isprintable():
            raise top.mistake(f"{key}.{name}", "it must be one line of text, in quotes")
    return dict(texts)
