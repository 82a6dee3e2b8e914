"""Leaving this machine's wizard for that of a board on a cable."""

from __future__ import annotations

from wizard.model.errors import BadInput

HINT = "Such as /dev/ttyUSB0 or ssh://root@board. A rate, and a user to log in as, may follow."


class BoardWanted(Exception):
    """The command line connects, since that may ask for a password, and opens the wizard anew."""

    def __init__(self, typed: str) -> None:
        super().__init__(typed)
        self.port, *rest = typed.split() or [""]
        rates = [int(word) for word in rest if word.isdecimal()]
        users = [word for word in rest if not word.isdecimal()]
        if not self.port or len(rates) > 1 or len(users) > 1:
            raise BadInput("give a port, and at most a rate and a user after it")
        self.baud = next(iter(rates), None)
        self.login = next(iter(users), None)
