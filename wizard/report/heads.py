"""Short heads for columns whose names are long and much alike, as compilers' command lines are."""

from __future__ import annotations

import re
from collections.abc import Sequence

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
