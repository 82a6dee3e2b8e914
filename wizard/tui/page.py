"""What every page is: a title, lines to draw and a list of keys."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wizard.model.errors import EXIT_STOPPED
from wizard.tui.lines import Line, Span, line

if TYPE_CHECKING:
    from wizard.tui.app import WizardApp


@dataclass(frozen=True)
class Key:
    names: str  # with spaces between them; the first is the one shown
    label: str  # for the key bar; empty keeps it to the help page
    action: Callable[[], object]
    help: str

    @property
    def shown(self) -> str:
        return self.show(self.names.split()[0])

    @staticmethod
    def show(name: str) -> str:
        short = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn"}
        return name if len(name) == 1 else short.get(name) or name.replace("+", "-").title()


class Page:
    title = ""
    has_note = True

    def __init__(self, app: WizardApp) -> None:
        self.app = app

    def heading(self, width: int) -> Line:
        return line(Span(self.title, "strong"))

    def corner(self) -> str:
        """A few characters at the top right, such as the position in a list."""
        return ""

    def head(self, width: int) -> Sequence[Line]:
        """Lines that stay above the body."""
        return ()

    def body(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    def note(self, width: int, height: int) -> Sequence[Line]:
        return ()

    def help(self, width: int) -> Sequence[Line]:
        """Shown above the keys on the help page."""
        return ()

    def keys(self) -> Sequence[Key]:
        """The first that names a key takes it."""
        back = [Key("escape backspace left", "back", self.app.back, "Go back; nothing is lost")]
        return [*back * self.app.can_go_back, Key("q", "quit", self.app.ask_to_leave, "Leave benchwiz")]

    def unbound(self, key: str) -> None:
        """Gets a key that `keys` does not name."""

    def key_pressed(self) -> None:
        """Before any key is handled."""

    def interrupt(self) -> None:
        """Ctrl-C."""
        self.app.leave(EXIT_STOPPED)

    def shown(self) -> None:
        """It has come to the top, for the first time or again."""

    def closed(self) -> None:
        """It has left the stack."""
