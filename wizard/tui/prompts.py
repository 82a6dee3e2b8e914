"""Questions that take over the bottom of a page: a line to type, or one key to press."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from rich.cells import cell_len

from wizard.report.terminal_text import one_line
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, crop, line, wrap
from wizard.tui.terminal.keyboard import typed_by

MOST_TYPED = 4096
_MOST_OFFER_LINES, _MOST_OFFERED = 3, 200


class Prompt:
    is_done = False
    takes_bursts = True

    def lines(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    def keys(self) -> Sequence[Key]:
        raise NotImplementedError

    def unbound(self, key: str) -> None:
        pass

    def finish(self) -> None:
        self.is_done = True


class Confirm(Prompt):
    """Stands before whatever cannot be undone, so that one byte of line noise never does it."""

    takes_bursts = False

    def __init__(self, question: str, *choices: Key) -> None:
        self._question, self._choices = question, choices

    def lines(self, width: int, height: int) -> Sequence[Line]:
        return wrap(self._question, width, "strong", height)

    def keys(self) -> Sequence[Key]:
        def choose(key: Key) -> Key:
            def action() -> None:
                self.finish()
                key.action()

            return Key(key.names, key.label, action, key.help)

        return [*map(choose, self._choices), Key("n escape ctrl+c", "no", self.finish, "")]


class Entry(Prompt):
    """`accept` returns the problem with the text, if any; the entry then stays open and shows it.

    `complete` gives what the text before the cursor may become on Tab, as `completion.complete_path` does.
    """

    def __init__(
        self,
        title: str,
        text: str,
        accept: Callable[[str], str | None],
        hint: str = "",
        complete: Callable[[str], Sequence[str]] | None = None,
    ) -> None:
        self._title, self._accept, self._hint, self._complete = title, accept, hint, complete
        self._offer = ""  # what Tab found, until the next edit
        self._text = one_line(text)
        self._at = len(self._text)
        self._left = 0
        self._is_selected = bool(text)  # typing replaces it; a cursor key keeps it
        self._problem: str | None = None

    def lines(self, width: int, height: int) -> Sequence[Line]:
        title = crop(self._title, width // 2) + ": "
        room = max(4, width - cell_len(title) - 1)
        self._left = min(self._left, self._at)
        while cell_len(self._text[self._left : self._at]) > room:
            self._left += max(1, room // 4)  # in jumps, so that most characters cost only themselves
        before, after = self._text[self._left : self._at], self._text[self._at :]
        if self._is_selected:
            typed = line(Span(before, "cursor"))
        else:
            typed = line(before, Span(after[:1] or " ", "cursor"), after[1:width])
        below = wrap(self._problem or self._hint, width, "bad" if self._problem else "muted")
        if self._offer:
            below = wrap(self._offer, width, most=_MOST_OFFER_LINES)
        return [line(Span(title, "strong"), *typed), *below]

    def keys(self) -> Sequence[Key]:
        return [
            Key("enter", "accept", self._submit, ""),
            Key("tab", "complete" if self._complete else "", self._fill_in, ""),
            Key("escape ctrl+c", "cancel", self.finish, ""),
            Key("ctrl+u", "clear", lambda: self._edit(0, len(self._text)), ""),
            Key("backspace", "", lambda: self._edit(max(0, self._at - 1), self._at), ""),
            Key("delete", "", lambda: self._edit(self._at, self._at + 1), ""),
            Key("left", "", lambda: self._move(self._at - 1), ""),
            Key("right", "", lambda: self._move(self._at + 1), ""),
            Key("home", "", lambda: self._move(0), ""),
            Key("end", "", lambda: self._move(len(self._text)), ""),
        ]

    def unbound(self, key: str) -> None:
        if text := typed_by(key)[: max(0, MOST_TYPED - len(self._text))]:
            self._edit(*((0, len(self._text)) if self._is_selected else (self._at, self._at)), text)

    def _edit(self, start: int, end: int, text: str = "") -> None:
        self._text = self._text[:start] + text + self._text[end:]
        self._move(start + len(text))

    def _move(self, to: int) -> None:
        self._at, self._is_selected = max(0, min(to, len(self._text))), False
        self._offer = ""

    def _fill_in(self) -> None:
        if not self._complete:
            return
        typed = self._text[: self._at]
        found = self._complete(typed)
        shared = os.path.commonprefix(list(found))  # noqa: RUF071 (part of a name is what is wanted)
        self._edit(0, self._at, shared or typed)
        if not found:
            self._offer = "Nothing begins like that."
        elif len(found) > 1:
            names = (text[typed.rfind("/") + 1 :] for text in found[:_MOST_OFFERED])
            self._offer = f"{len(found):,} match: {', '.join(names)}"

    def _submit(self) -> None:
        self._problem, self._offer = self._accept(self._text), ""
        self.is_done = self._problem is None
        self._is_selected = bool(self._text)
