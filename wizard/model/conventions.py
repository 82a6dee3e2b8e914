"""How a suite's results are to be read. It is plain data, so that a run can carry it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from wizard.values import field, frozen

LONGEST_NAME = 34


@frozen
class Conventions:
    # The metric that tops a distribution of latencies. It alone is the suite's score, since a steady average
    # would hide a doubled worst case, and the suite's repeats are not expected to agree.
    worst_case: str | None = None
    rough: Sequence[str] = ()  # metrics whose repeats are not expected to agree either
    # Metrics that are already a ratio along a label, by name. A comparison by that label leaves them out.
    ratios: Mapping[str, str] = field(default_factory=dict)
    # What a table's caption says of a label, by "label=value". {value} is filled in.
    captions: Mapping[str, str] = field(default_factory=dict)
    # Metrics that are comparable only between runs that agree on a fact of their steps, by name. Each has
    # the fact's name, and its value in runs from before it was recorded.
    rests_on: Mapping[str, Sequence[str]] = field(default_factory=dict)
    host_name_length: int | None = None  # the tool cuts host names to this; --anonymous hides those too
    # A user's suite's translations: by language, then by any English text of its own, or by the words
    # "summary" and "publishing" for those. Ours are in the catalogues.
    phrases: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Metrics that are comparable only between runs whose commands both have an option, or both lack it. A
    # key chooses them by words that must all fit: a wildcard for the name, label=value or label!=value.
    rests_on_option: Mapping[str, str] = field(default_factory=dict)
    title: str = ""  # the heading of its part of a report
    measures: str = ""  # a sentence or two for a reader who does not know the tool
    # What people call each metric, by name. A key may be a pattern, as in "l{count}_bytes": "L{count} size".
    # {count} and {number} stand for figures, and {figure} for another key, which gives its own name.
    names: Mapping[str, str] = field(default_factory=dict)
    # Words for its own labels, by "label=value" or else by "label". {value} is filled in.
    labels: Mapping[str, str] = field(default_factory=dict)
    headline: Sequence[str] = ()  # up to three metrics for a report's summary; by default, the first scores
