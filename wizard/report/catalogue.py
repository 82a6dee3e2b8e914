"""A language's gettext catalogue. It is kept as a .po file, and compiled into the user's cache."""

from __future__ import annotations

import contextlib
import gettext
import io
import zlib
from functools import cache
from pathlib import Path
from typing import Literal

from wizard.store.paths import cache_dir

# report: sentences of `say`. count: those of `counted`. suite: what suites call themselves and their figures.
# finding, advice: a finding's text and cure. stored: what a run keeps in English, such as reasons.
Context = Literal["report", "count", "suite", "finding", "advice", "stored"]
FOLDER = Path(__file__).with_name("locale")
_AFTER_CONTEXT = "\x04"


class Catalogue(gettext.GNUTranslations):
    _catalog: dict[object, str]

    def __init__(self, compiled: bytes) -> None:
        super().__init__(io.BytesIO(compiled))
        self.missed: set[str] = set()  # what `required` found no entry for
        self._patterns: dict[Context, list[str]] = {}

    def find(self, english: str, *contexts: Context) -> str | None:
        for context in contexts:
            if f"{context}{_AFTER_CONTEXT}{english}" in self._catalog:
                return self.pgettext(context, english)
        return None

    def required(self, english: str, *contexts: Context) -> str:
        """The English serves where there is no entry, as for a user's suite."""
        found = self.find(english, *contexts)
        if found is None:
            self.missed.add(english)
        return found or english

    def plural_form(self, one: str, many: str, count: int) -> str:
        if (f"count{_AFTER_CONTEXT}{one}", 0) not in self._catalog:
            self.missed.add(one)
        return self.npgettext("count", one, many, count)

    def patterns(self, context: Context) -> list[str]:
        """The messages that have fields."""
        if context not in self._patterns:
            keys = (key.partition(_AFTER_CONTEXT) for key in self._catalog if isinstance(key, str))
            self._patterns[context] = [text for kind, _, text in keys if kind == context and "{" in text]
        return self._patterns[context]


@cache
def catalogue_of(language: str) -> Catalogue:
    """Reading a .po file takes a slow board seconds. A full or read-only cache only costs that time again."""
    source, kept = (FOLDER / f"{language}.po").read_bytes(), cache_dir() / "catalogues" / f"{language}.mo"
    with contextlib.suppress(OSError):
        content = kept.read_bytes()
        if content == _sealed(content[:-4], source):
            return Catalogue(content)
    import polib

    compiled = polib.pofile(source.decode()).to_binary()
    with contextlib.suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(_sealed(compiled, source))
    return Catalogue(compiled)


def _sealed(compiled: bytes, source: bytes) -> bytes:
    """The checksum at its end shows a file that is stale, torn or damaged."""
    return compiled + zlib.crc32(compiled, zlib.crc32(source)).to_bytes(4, "big")
