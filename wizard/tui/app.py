"""The application: a stack of pages, the keys that work everywhere, and errors as messages."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol, TypeVar

from wizard.model.errors import EXIT_DONE, EXIT_STOPPED, BadInput
from wizard.tui.help_page import HelpPage
from wizard.tui.key_bar import key_bar
from wizard.tui.keys import VITAL, Key
from wizard.tui.layout import Layout, Parts, filled
from wizard.tui.lines import Line, Span, StyleName, crop, line, span_at, width_of, wrap
from wizard.tui.page import Page
from wizard.tui.prompts import Confirm, Prompt
from wizard.tui.reader import Reader
from wizard.tui.terminal.keyboard import Pasted, Rushed
from wizard.tui.terminal.look import Look
from wizard.tui.terminal.mouse import Mouse
from wizard.tui.views import View
from wizard.tui.work import Cancelled, Progress, Work

T = TypeVar("T")


_MOST_PROMPT_LINES = 8
_DOUBLE_CLICK_SECONDS = 0.5


class Display(Protocol):
    """What the app asks of the `Terminal`."""

    size: tuple[int, int]
    bytes_sent: int

    def repaint(self) -> None: ...


class WizardApp:
    def __init__(self, look: Look, display: Display) -> None:
        self.look = look
        self.status = EXIT_DONE
        self.has_unsaved_answers: Callable[[], bool] = lambda: False
        self.failure: Exception | None = None  # raised once the terminal is restored
        self.farewell = ""  # printed once the terminal is restored
        self.exit_status: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self.is_run_going = False  # one that no page watches
        self.idle, self.busy = asyncio.Event(), asyncio.Event()  # whether background work would harm
        self._display = display
        self._view: View | None = None
        self._pages: list[Page] = []
        self._prompt: Prompt | None = None
        self._said = Span("")
        self._layout = Layout(self.size, look)
        self._screen: Sequence[Line] = ()  # as last drawn
        self._clicked_at = 0.0

    @property
    def size(self) -> tuple[int, int]:
        return self._display.size

    @property
    def page(self) -> Page:
        return self._pages[-1]

    @property
    def can_go_back(self) -> bool:
        return len(self._pages) > 1

    @property
    def bytes_sent(self) -> int:
        return self._display.bytes_sent

    def open(self, page: Page) -> None:
        self._pages.append(page)
        page.shown()

    def back(self) -> None:
        self._pages.pop().closed()
        self.page.shown()

    def replace(self, page: Page) -> None:
        self._pages.pop().closed()
        self.open(page)

    def return_to(self, kind: type[Page]) -> bool:
        """Closes whatever was opened over a page of that kind, if there is one."""
        if not any(isinstance(page, kind) for page in self._pages):
            return False
        self._prompt = None
        while not isinstance(self.page, kind):
            self._pages.pop().closed()
        return True

    def close_pages(self) -> None:
        self._prompt, self.has_unsaved_answers = None, lambda: False
        while self._pages:
            self._pages.pop().closed()

    def ask(self, prompt: Prompt) -> None:
        self._prompt = prompt

    def say(self, text: str, style: StyleName = "good") -> None:
        """Shows a message until the next key. One too long for the note gets a page."""
        if len(wrap(text, self.size[0] - 2)) > 2:
            self.open(Reader(self, "Problem" if style == "bad" else "Note", lambda width: wrap(text, width)))
        else:
            self._said = Span(text, style)

    def work(
        self, title: str, job: Callable[[Progress], T], then: Callable[[T], object], *, is_brief: bool = False
    ) -> None:
        """A brief job cannot be cancelled, and the page's own keys stay on show."""
        work = self._prompt = Work(title, job, self.redraw, is_brief=is_brief)

        def ended(result: Callable[[], T]) -> None:
            self._prompt = None
            with self.handling():
                then(result())
                for key in work.typed_ahead:
                    self._press(key)

        work.start(lambda result: self.soon(lambda: ended(result)))

    def soon(self, action: Callable[[], object]) -> None:
        """Runs it in turn with the keys."""

        def guarded() -> None:
            try:
                action()
            except Exception as error:
                self.fail(error)

        if self._view:
            self._view.soon(guarded)
        else:
            asyncio.get_running_loop().call_soon(guarded)

    def leave(self, status: int | None = None) -> None:
        if not self.exit_status.done():
            self.exit_status.set_result(self.status if status is None else status)

    def fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self.leave()

    def ask_to_leave(self) -> None:
        if self.has_unsaved_answers():
            self.ask(
                Confirm("Leave, and lose the answers that you changed?", Key("y", "leave", self.leave, ""))
            )
        else:
            self.leave()

    def repaint(self) -> None:
        self._display.repaint()

    @contextlib.contextmanager
    def handling(self) -> Iterator[None]:
        """Around whatever changes a page: shows its errors, then draws."""
        try:
            try:
                yield
            except Cancelled:
                self.say("Cancelled.", "warn")
            except (BadInput, OSError) as error:
                if not self._pages:
                    raise
                self.say(str(error), "bad")
            self.redraw()
        except Exception as error:
            self.fail(error)

    def show_on(self, view: View) -> None:
        self._view = view
        self.redraw()

    def redraw(self) -> None:
        if not (self._pages and self._view):
            return
        if self._prompt and self._prompt.is_done:
            self._prompt = None
        self._note_if_busy()
        if self._layout.size != self.size:
            self._layout = Layout(self.size, self.look)
        width, note_height = self._layout.width, self._least_note_height()
        parts = Parts(
            title=partial(self._title_line, width),
            head=self.page.head(width),
            body=partial(self.page.body, width),
            corner=self.page.corner,
            note_height=note_height,
            note=partial(self._note_lines, note_height),
            keys=partial(self._key_line, width),
        )
        self._screen = self._layout.screen(parts)
        self._view.show(self._screen)

    def _note_if_busy(self) -> None:
        is_watching = any(page.watches_a_run for page in self._pages)
        if self.is_run_going or is_watching or isinstance(self._prompt, Work):
            self.idle.clear()
            self.busy.set()
        else:
            self.busy.clear()
            self.idle.set()

    def press(self, key: str) -> None:
        """Handled here and at once, so that keys typed ahead reach the page that they were meant for."""
        if self._pages and not self.exit_status.done():
            with self.handling():
                self.page.key_pressed()
                if isinstance(key, Mouse):
                    self._point(key)
                else:
                    self._press(key)

    def _point(self, mouse: Mouse) -> None:
        """Under a prompt, only its own keys can be clicked."""
        if not 0 <= mouse.y < len(self._screen):
            return
        x, y = mouse.x - self._layout.left, mouse.y - self._layout.body_top
        if mouse.turn:
            if not self._prompt:
                self.page.scroll(x, y, mouse.turn)
            return
        if isinstance(self._prompt, Confirm) and time.monotonic() - self._clicked_at < _DOUBLE_CLICK_SECONDS:
            return  # the second half of a double click must not answer what the first half asked
        key: str | None = span_at(self._screen[mouse.y], mouse.x).key
        if not (key or self._prompt):
            self._said = Span("")
            key = self.page.click(x, y)
        if key and any(key in bound.names.split() for bound in self._keys()):
            self._press(key)
        self._clicked_at = time.monotonic()

    def _press(self, key: str) -> None:
        if key == "ctrl+l":
            self.repaint()
            return
        self._said = Span("")
        if self._prompt and self._prompt.is_done:
            self._prompt = None
        if isinstance(key, (Pasted, Rushed)) and not (self._prompt or self.page).takes_bursts:
            self._said = Span("Pasted text is ignored here.", "warn")
            return
        action = next((bound.action for bound in self._keys() if key in bound.names.split()), None)
        if action:
            action()
        elif key == "ctrl+c":  # a job that has not noticed the first one
            self.leave(EXIT_STOPPED)
        else:
            (self._prompt or self.page).unbound(key)

    def _keys(self) -> Sequence[Key]:
        return self._prompt.keys() if self._prompt else self._page_keys()

    def _page_keys(self) -> Sequence[Key]:
        is_help = isinstance(self.page, HelpPage)
        keys = [
            *self.page.keys(),
            Key("?", "" if is_help else "help", self.back if is_help else self._help, "This help", VITAL),
            Key("ctrl+l", "", self.repaint, "Draw the screen again, after a kernel message or noise"),
            Key("ctrl+c", "", self.page.interrupt, "Leave; during a run, ask whether to stop it"),
        ]
        first: dict[str, Key] = {}
        for key in keys:
            first.setdefault(key.name, key)
        return list(first.values())

    def _help(self) -> None:
        self.open(HelpPage(self, self.page, self._page_keys()))

    @property
    def _visible_prompt(self) -> Prompt | None:
        return None if isinstance(self._prompt, Work) and not self._prompt.ticks else self._prompt

    def _title_line(self, width: int) -> Line:
        brand = line(Span(" benchwiz ", "brand"), "  ")
        room = width - width_of(brand)
        heading = self.page.heading(room)
        if width_of(heading) > room:
            heading = line(Span(crop("".join(span.text for span in heading), room), "strong"))
        return [*brand, *heading]

    def _least_note_height(self) -> int:
        height = self._layout.note_height
        if prompt := self._visible_prompt:
            # A long question, or a long problem under an entry, makes the note grow.
            return max(
                height, min(len(prompt.lines(self._layout.width, _MOST_PROMPT_LINES)), _MOST_PROMPT_LINES)
            )
        return height if self._said.text or self.page.has_note else 0

    def _note_lines(self, height: int, spare: int) -> Sequence[Line]:
        width = self._layout.width
        if prompt := self._visible_prompt:
            return filled(prompt.lines(width, height), height)
        if self._said.text:
            return filled(wrap(self._said.text, width, self._said.style, height), height)
        if not self.page.has_note:
            return ()
        if spare:
            height = max(height, self.page.note_height(width, height + spare))
        return filled(self.page.note(width, height), height)

    def _key_line(self, width: int) -> Line:
        keys = self._keys() if self._visible_prompt else ()
        return key_bar(keys or self._page_keys(), width)
