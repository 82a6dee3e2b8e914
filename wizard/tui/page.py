"""What every page is: a title, lines to draw and a list of keys."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from wizard.model.errors import EXIT_STOPPED
from wizard.tui.keys import MAJOR, Key
from wizard.tui.lines import Line, Span, StyleName, line
from wizard.tui.prompts import Prompt
from wizard.tui.terminal.look import Look
from wizard.tui.work import Progress

T = TypeVar("T")
WHEEL_LINES = 3


def out_of_view(top: int, height: int, count: int) -> str:
    """For a page's corner."""
    if (below := count - top - height) > 0:
        return f"{below:,} more below"
    return f"{top:,} more above" if top > 0 else ""


class App(Protocol):
    """What a page may ask of the `WizardApp` that shows it."""

    look: Look
    farewell: str

    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def page(self) -> Page: ...
    @property
    def can_go_back(self) -> bool: ...
    @property
    def bytes_sent(self) -> int: ...
    def open(self, page: Page) -> None: ...
    def back(self) -> None: ...
    def return_to(self, kind: type[Page]) -> bool: ...
    def ask(self, prompt: Prompt) -> None: ...
    def say(self, text: str, style: StyleName = "good") -> None: ...
    def work(self, title: str, job: Callable[[Progress], T], then: Callable[[T], object]) -> None: ...
    def soon(self, action: Callable[[], object]) -> None: ...
    def handling(self) -> AbstractContextManager[None]: ...
    def repaint(self) -> None: ...
    def leave(self, status: int | None = None) -> None: ...
    def fail(self, error: Exception) -> None: ...
    def ask_to_leave(self) -> None: ...


class Page:
    title = ""
    has_note = True
    watches_a_run = False
    takes_bursts = True  # keys that came too fast for a hand: typed ahead, or pasted

    def __init__(self, app: App) -> None:
        self.app = app

    def heading(self, width: int) -> Line:
        return line(Span(self.title, "strong"))

    def corner(self) -> str:
        """A few words on the rule under the body, such as how much of it is out of view."""
        return ""

    def head(self, width: int) -> Sequence[Line]:
        """Lines that stay above the body."""
        return ()

    def body(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    def note(self, width: int, height: int) -> Sequence[Line]:
        return ()

    def note_height(self, width: int, most: int) -> int:
        """The rows that the note wants, where the body has left some empty."""
        return len(self.note(width, most))

    def help(self, width: int) -> Sequence[Line]:
        """Shown above the keys on the help page."""
        return ()

    def keys(self) -> Sequence[Key]:
        """The first that names a key takes it."""
        back = Key("escape backspace left", "back", self.app.back, "Go back; nothing is lost", MAJOR)
        leave = Key("q", "quit", self.app.ask_to_leave, "Leave benchwiz")
        return [back, leave] if self.app.can_go_back else [leave]

    def unbound(self, key: str) -> None:
        """Gets a key that `keys` does not name."""

    def click(self, x: int, y: int) -> str | None:
        """At that place in the body. It may give a key, which is then pressed."""
        return None

    def scroll(self, x: int, y: int, turn: int) -> None:
        """The wheel has turned down (1) or up (-1), with the pointer at that place in the body."""

    def key_pressed(self) -> None:
        """Before any key is handled."""

    def interrupt(self) -> None:
        """Ctrl-C."""
        self.app.leave(EXIT_STOPPED)

    def shown(self) -> None:
        """It has come to the top, for the first time or again."""

    def closed(self) -> None:
        """It has left the stack."""
