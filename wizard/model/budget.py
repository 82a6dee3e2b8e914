"""What a time budget did to a run's answers, and the rules that the plan and the runner share."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.values import frozen

MOST_OVERRUN = 1.25
WELL_USED = 0.8  # from this share on, nothing is changed just to use the rest
_LAST_REPEAT_OVERRUN = 1.12  # half of what is allowed, since a repeat's length varies


@frozen
class Change:
    key: str  # dotted
    value: str  # as shown
    instead_of: str
    effect: str  # what that costs or gains, in the suite's words
    loses: str | None = None  # a `Worth`; None where it was lengthened


@frozen
class Fit:
    seconds: int  # the budget
    expected_seconds: float  # of the run as fitted
    changes: Sequence[Change] = ()
    is_tight: bool = False  # even at its shortest, the estimate's range goes beyond what is allowed
    repeats: int = 0  # where the budget chose their count; the runner keeps it up to date
    most_repeats: int = 0
    reboot_seconds: float = 0  # of a repeat, where no runner lives to time them
    launch_seconds: float = 0  # before the runner's own clock starts: loading, downloads and unpacking
    spent_seconds: float | None = None  # once the run has reached its end


def has_time(budget: float, spent: float, repeat_seconds: float) -> bool:
    """Whether to begin one more repeat. It may go a little over, rather than leave much unused."""
    limit = budget if spent >= WELL_USED * budget else _LAST_REPEAT_OVERRUN * budget
    return spent + repeat_seconds <= limit


def repeats_change(count: int) -> Change:
    return Change("repeat", str(count), "1", "the spread is known, and from 4 on a difference can be tested")
