"""A finding is declared once, beside the code that raises it. Those that many raise are here."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from wizard.values import field, frozen, replace

# A failure sets exit status 1. A note takes nothing from the figures' worth.
Severity = Literal["failure", "warning", "note"]
# What becomes of a step's figures. disturbed: the step loses its trust. excluded: those that the parser
# marks, or else all, stay out of comparisons. incomplete: a live step fails.
Effect = Literal["none", "disturbed", "excluded", "incomplete"]


@frozen
class Finding:
    code: str
    message: str  # one sentence: what happened, and what to do
    fails: bool = False  # a pass mark was missed, so the exit status is 1
    suite: str | None = None
    step: str | None = None
    severity: Severity = "warning"
    effect: Effect = "none"
    # `message` before its values were filled in, so that a stored finding can be said in another language.
    template: str | None = field(default=None, compare=False)
    values: Mapping[str, str | float] = field(default_factory=dict, compare=False)
    cure: str | None = field(default=None, compare=False)  # the template's advice; None if it was not kept
    chinese: str = field(default="", compare=False)  # its kind's

    def __post_init__(self) -> None:
        if self.fails != (self.severity == "failure"):
            object.__setattr__(self, "severity", "failure" if self.fails else "warning")


@frozen
class FindingKind:
    """Calling it gives a Finding. `text` and `cure` are format strings, filled in from the call."""

    code: str
    text: str
    cure: str = ""
    when: str = ""  # for the manual, where the text does not say what raises it
    severity: Severity = "warning"
    effect: Effect = "none"
    chinese: str = ""  # for a user's suite: the code in a few words, said before an untranslated message

    @property
    def template(self) -> str:
        return f"{self.text}; {self.cure}." if self.cure else f"{self.text}."

    def worded(self, text: str, cure: str = "", when: str = "") -> FindingKind:
        """The same finding, with another cause."""
        return replace(self, text=text, cure=cure, when=when)

    def __call__(
        self, *, fails: bool = True, suite: str | None = None, step: str | None = None, **values: str | float
    ) -> Finding:
        """With `fails=False` a failure is only a warning, as in an imported log."""
        message = self.template.format(suite=suite, **values)
        fails = fails and self.severity == "failure"
        return Finding(
            self.code,
            message,
            fails,
            suite,
            step,
            self.severity,
            self.effect,
            self.template,
            values,
            self.cure,
            self.chinese,
        )


TRUNCATED = FindingKind(
    "truncated",
    "{tool}'s output ends before {end}",
    "run it again",
    effect="incomplete",
)
CUT_SHORT = FindingKind(
    "cut-short",
    "{tool} ended after {share:.0%} of its run, so it may have missed peaks",
    "run it again",
    "There are too few samples for the length asked. The figures hold for the part that ran, and are kept",
    effect="excluded",
)
ARRAY_TOO_SMALL = FindingKind(
    "array-too-small",
    "{tool}'s {size} is under four times the {cache} of last-level cache, so its figures are partly "
    "the cache's",
    "{advice}",
)
NOT_COMPARABLE = FindingKind("not-comparable", "Not comparable: {reason}", effect="excluded")
NO_RESULTS = FindingKind("no-results", "The {suite} log {where} holds no result")
INCOMPLETE_RUN = FindingKind("incomplete-run", "The status of {run} is {status}, so results may be missing")
PARTIAL_INDEX = FindingKind(
    "partial-index",
    "{tool}'s score {score} covers only some of its tests",
    "never compare it with a full score",
)
PARTIAL_LIST = FindingKind(
    "partial-list",
    "The log names only tests that did not pass and has no totals, so it gives no pass rate",
)
TOTAL_MISMATCH = FindingKind(
    "total-mismatch",
    "The log counts {total:,} failures in all, and its rows show {rows:,}",
    "rows are missing, or the totals are another run's",
    "A total in a log disagrees with its rows",
    effect="excluded",
)
UNSTABLE = FindingKind(
    "unstable",
    "{figure} varied by {spread:.1%} over {count} repeats",
    "add repeats, pin the CPUs or set the performance governor",
    "Over three or more repeats, a score's standard deviation is above 5% of its mean",
)
INTERNAL_ERROR = FindingKind(
    "internal-error",
    "A suite has a fault: {error}",
    "please report it to the suite's author",
    severity="failure",
)
