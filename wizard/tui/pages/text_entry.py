"""Asks for a line of text, and stays open while what is done with it is refused."""

from __future__ import annotations

from collections.abc import Callable

from wizard.model.errors import BadInput
from wizard.tui.page import App
from wizard.tui.prompts import Entry


def ask_text(
    app: App, title: str, text: str, use: Callable[[str], object], hint: str, kind: type[Entry] = Entry
) -> None:
    def accept(typed: str) -> str | None:
        try:
            use(typed)
        except BadInput as error:
            return str(error)
        return None

    app.ask(kind(title, text, accept, hint))
