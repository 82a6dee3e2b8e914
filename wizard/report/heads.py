"""Short heads for columns whose names are long and much alike, as compilers' command lines are."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from wizard.model.step import Labels
from wizard.report.grouping import grouped

_LONG_HEAD = 24
_OPTION_NAME = re.compile(r"^-{1,2}[\w-]+=(?=.*[^\W\d])")  # a bare number would say nothing


def short_heads(names: Sequence[str]) -> tuple[str, list[str]]:
    """The words that all begin with, and what tells each from the others."""
    if len(names) < 2 or max(map(len, names)) <= _LONG_HEAD:
        return "", list(names)
    split = [name.split() for name in names]
    shared = 0
    while all(len(words) > shared + 1 and words[shared] == split[0][shared] for words in split):
        shared += 1
    rests = [words[shared:] for words in split]
    bare = [[_OPTION_NAME.sub("", word) for word in words] for words in rests]
    for choice in (bare, rests):
        heads = [" ".join(words) for words in choice]
        if len(set(heads)) == len(names):
            return " ".join(split[0][:shared]), heads
    return "", list(names)


def short_logs(labelled: Sequence[Labels]) -> Callable[[Labels], Labels]:
    """Gives any of these labels back with only as much of its log's name as tells it from its section's."""
    short = {}
    for section, same in grouped((each for each in labelled if "log" in each), _section).items():
        logs = list(dict.fromkeys(str(labels["log"]) for labels in same))
        short[section] = dict(zip(logs, short_heads(logs)[1]))

    def shortened(labels: Labels) -> Labels:
        return {**labels, "log": short[_section(labels)][str(labels["log"])]} if "log" in labels else labels

    return shortened


def _section(labels: Labels) -> object:
    return labels.get("section")
