"""A key that a page or a prompt takes, with its words for the key bar and the help."""

from __future__ import annotations

from collections.abc import Callable

from wizard.values import frozen

# Where the key bar is short of room, the less important go first, and the later among equals.
MINOR, USUAL, MAJOR, VITAL = range(4)  # a minor one is shown only in a wide terminal


@frozen
class Key:
    names: str  # with spaces between them; the first is the one shown
    label: str  # for the key bar; empty keeps it to the help page
    action: Callable[[], object]
    help: str
    importance: int = USUAL

    @property
    def name(self) -> str:
        return self.names.split()[0]

    @staticmethod
    def show(name: str) -> str:
        short = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn"}
        return name if len(name) == 1 else short.get(name) or name.replace("+", "-").title()
