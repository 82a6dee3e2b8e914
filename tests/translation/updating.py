"""Brings a catalogue in step with the source, and tells what is wrong with one."""

from string import Formatter

import polib

from tests.translation.messages import Message, extract
from wizard.report.catalogue import FOLDER
from wizard.report.wording import LANGUAGES

CATALOGUES = [FOLDER / f"{language}.po" for language in LANGUAGES if language != "en"]


def message_of(entry):
    return Message(entry.msgctxt, entry.msgid, entry.msgid_plural)


def _forms(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def update(path):
    """A new entry is empty, unless the same English is translated in another context."""
    catalogue = polib.pofile(str(path), wrapwidth=0)
    kept = {message_of(entry): entry for entry in catalogue}
    elsewhere = {entry.msgid: _forms(entry)[0] for entry in catalogue if entry.translated()}
    plural_count = int(catalogue.metadata["Plural-Forms"].partition("nplurals=")[2].partition(";")[0])
    catalogue.clear()
    for message, origin in sorted(extract().messages.items(), key=lambda item: (item[0].context, item[1])):
        entry = kept.get(message)
        if entry is None:
            entry = polib.POEntry(msgctxt=message.context, msgid=message.english, msgid_plural=message.plural)
            borrowed = elsewhere.get(message.plural or message.english, "")
            if message.plural:
                entry.msgstr_plural = dict.fromkeys(range(plural_count), borrowed)
            else:
                entry.msgstr = borrowed
        entry.comment = origin
        catalogue.append(entry)
    catalogue.save()


def _fields(pattern):
    return {piece[1:] for piece in Formatter().parse(pattern) if piece[1] is not None}


def problems(catalogue, messages):
    entries = {message_of(entry): entry for entry in catalogue}
    yield from (f"missing: {message}" for message in messages if message not in entries)
    for message, entry in entries.items():
        if message not in messages or entry.obsolete:
            yield f"obsolete: {message}"
        elif not entry.translated():
            yield f"empty: {message}"
        elif any(_fields(form) != _fields(message.plural or message.english) for form in _forms(entry)):
            yield f"other fields: {message}"
