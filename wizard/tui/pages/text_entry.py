"""Asks for a line of text, and stays open while what is done with it is refused."""

from __future__ import annotations

from collections.abc import Callable

from wizard.model.errors import BadInput
from wizard.tui.completion import complete_path
from wizard.tui.page import App
from wizard.tui.prompts import Entry


def ask_text(
    app: App, title: str, text: str, use: Callable[[str], object], hint: str, *, is_path: bool = False
) -> None:
    def accept(typed: str) -> str | None:
        try:
            use(typed)
        except BadInput as error:
            return str(error)
        return None

    app.ask(Entry(title, text, accept, hint, complete_path if is_path else None))
