"""Errors that the command line turns into exit statuses."""

from __future__ import annotations

from collections.abc import Iterable

EXIT_DONE = 0
EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_STOPPED = 130


class BadInput(Exception):
    """Bad usage, bad input or a missing need. The message names the cause and the cure."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause naming the nearest known word, ready to append to a message."""
    import difflib  # only a mistake pays for it

    known, word = list(known), word.lower()
    jumbled = [each for each in known if sorted(each) == sorted(word)]  # difflib rates swapped letters low
    nearest = jumbled or difflib.get_close_matches(word, known, n=1, cutoff=0.4)
    return f"; did you mean {nearest[0]}?" if nearest else ""


class BoardWanted(Exception):
    """Ends this machine's wizard. The command line connects, since that may ask for a password."""

    HINT = "Such as /dev/ttyUSB0 or ssh://root@board. A rate, and a user to log in as, may follow."

    def __init__(self, typed: str) -> None:
        super().__init__(typed)
        self.port, *rest = typed.split() or [""]
        rates = [int(word) for word in rest if word.isdecimal()]
        users = [word for word in rest if not word.isdecimal()]
        if not self.port or len(rates) > 1 or len(users) > 1:
            raise BadInput("give a port, and at most a rate and a user after it")
        self.baud = next(iter(rates), None)
        self.login = next(iter(users), None)
