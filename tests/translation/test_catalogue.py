import gettext
import io

import polib
import pytest

from tests.translation.messages import Message, extract
from tests.translation.texts import Module
from tests.translation.updating import CATALOGUES, problems
from wizard.report.catalogue import catalogue_of
from wizard.store.paths import cache_dir

CURE = "run python -m tests.translation, and see docs/translating.md"


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.name)
def test_every_message_is_translated_and_no_other(path):
    assert not list(problems(polib.pofile(str(path)), extract().messages)), CURE


def test_all_that_is_said_is_a_literal():
    assert not extract().escapes, "give say a literal; a word that a run has stored goes to stored"


def test_messages_come_from_every_kind_of_place():
    assert {
        Message("report", "Written by benchwiz {version}."),
        Message("count", "{count:,} figure", "{count:,} figures"),
        Message("suite", "Creating and joining a thread"),
        Message("suite", "Prime search"),
        Message("finding", "The firmware slowed the CPU because of heat"),
        Message("advice", "use a stronger supply and cable"),
        Message("stored", "rpcbind is not running"),
        Message("stored", "the header {name} is missing; install its development package"),
    } <= extract().messages.keys()


def test_each_fault_of_a_catalogue_is_named():
    entries = {"gone": "旧", "blank": "", "{a} of {b:.0%}": "{a} 的 {b}", "fine {a}": "好 {a}"}
    catalogue = [polib.POEntry(msgctxt="report", msgid=key, msgstr=text) for key, text in entries.items()]
    wanted = [Message("report", text) for text in ("new", *entries) if text != "gone"]
    kinds = [problem.partition(":")[0] for problem in problems(catalogue, wanted)]
    assert kinds == ["missing", "obsolete", "empty", "other fields"]


@pytest.mark.parametrize(
    ("argument", "texts"),
    [("'a' if b else 'c'", ["a", "c"]), ("kept", ["k"]), ("f'{b} c'", None), ("'a' + b", None), ("b", None)],
)
def test_only_literals_count_as_extracted(argument, texts):
    module = Module("x.py", f"def f(b):\n    kept = 'k'\n    style.say({argument})")
    call, scope = module.calls[0]
    assert module.literals(call.args[0], scope) == texts


def test_the_compiled_catalogue_is_kept_and_a_damaged_one_is_made_again(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    load, kept = catalogue_of.__wrapped__, cache_dir() / "catalogues/zh.mo"
    load("zh")
    whole = kept.read_bytes()
    assert gettext.GNUTranslations(io.BytesIO(whole)).pgettext("stored", "idle") == "空负载"
    kept.write_bytes(whole.replace("空负载".encode(), "满负载".encode()))
    assert load("zh").find("idle", "stored") == "空负载"
    monkeypatch.setattr(polib, "pofile", None)
    assert load("zh").find("idle", "stored") == "空负载"
