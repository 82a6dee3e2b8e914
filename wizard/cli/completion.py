"""benchwiz completion: a script for the shell, which asks benchwiz itself what may come next."""

from __future__ import annotations

import argparse
import contextlib
import shlex
from collections.abc import Iterable
from pathlib import Path

from wizard.cli.main import VERBS, make_parser
from wizard.cli.output import print_json
from wizard.model.errors import EXIT_DONE, BadInput
from wizard.model.kinds import Flag, Kind
from wizard.text import printable

SHELLS = ("bash", "zsh", "fish")
_FILES = "files"  # the first line of an answer, where file names may come too
_TAKES_FILES = {"FILE", "DIR", "FILE|NAME", "LOG", "COMMAND", "CC", "INVENTORY"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=SHELLS)
    parser.add_argument("--line", help=argparse.SUPPRESS)  # the command line up to the cursor
    parser.epilog = """\
bash: add to ~/.bashrc          eval "$(benchwiz completion bash)"
zsh:  add to ~/.zshrc           eval "$(benchwiz completion zsh)"    (after compinit)
fish: run once                  benchwiz completion fish > ~/.config/fish/completions/benchwiz.fish"""


def run(args: argparse.Namespace) -> int:
    if args.line is not None:
        *before, word = _words(args.line)[1:] or [""]
        with contextlib.suppress(BadInput):
            with_files, candidates = _candidates(before, word)
            fitting = (text for text in candidates if text.startswith(word) and text.isprintable())
            print(_FILES if with_files else "words", *map(printable, dict.fromkeys(fitting)), sep="\n")
        return EXIT_DONE
    script = Path(__file__).with_name("completions").joinpath(f"benchwiz.{args.shell}").read_text("utf-8")
    if args.json:
        print_json({"shell": args.shell, "script": script})
    else:
        print(script, end="")
    return EXIT_DONE


def _words(line: str) -> list[str]:
    """The last is the one being typed, which may be empty or have an open quote."""
    for ending in ("", "'", '"'):
        with contextlib.suppress(ValueError):
            *words, last = shlex.split(f"{line}\0{ending}")
            return [*words, last[:-1]]
    return []


def _candidates(before: list[str], word: str) -> tuple[bool, Iterable[str]]:
    if not before and not word.startswith("-"):
        return False, VERBS
    verb = before[0] if before and before[0] in VERBS else ""
    if "--" in before:
        return True, ()
    actions = [action for action in make_parser(verb)._actions if action.help != argparse.SUPPRESS]
    options = {flag: action for action in actions for flag in action.option_strings}
    flag, equals, value = word.partition("=")
    if equals and flag in options:
        with_files, values = _values(options[flag], value)
        return with_files, (f"{flag}={text}" for text in values)
    if before and before[-1] in options and options[before[-1]].nargs != 0:
        if options[before[-1]].dest == "step":
            return False, _steps(before[1])
        return _values(options[before[-1]], word)
    if word.startswith("-"):
        return False, (flag for flag in options if flag.startswith("--"))
    if verb == "sources":
        return "add" in before, _suites() if before[1:] else ("list", "download", "add")
    if verb == "suites":
        return ("--check" in before, ()) if before[1:] else (False, _suites())
    if verb in ("label", "note") and any(not each.startswith("-") for each in before[1:]):
        return False, ()  # the user's own words come next
    positional = next((action for action in actions if not action.option_strings), None)
    return _values(positional, word) if positional else (False, ())


def _values(action: argparse.Action, word: str) -> tuple[bool, Iterable[str]]:
    kind = str(action.metavar or action.dest.upper())
    values: Iterable[str] = action.choices or ()
    if kind == "RUN":
        values = _runs()
    elif kind == "FILE|NAME":
        from wizard.interview.profiles import list_profiles

        values = [*(profile.name for profile in list_profiles()), *(_runs() if word else ())]
    elif kind == "KEY=VALUE":
        values = _settings(word)
    elif action.dest in ("suite", "check"):
        values = _suites()
    is_path = "/" in word or (kind == "RUN" and bool(word))
    return is_path or kind in _TAKES_FILES, values


def _suites() -> list[str]:
    from wizard.catalog import suite_names

    return suite_names()


def _runs() -> list[str]:
    from wizard.store.runs import list_runs

    runs = list_runs()
    marked = ["baseline"] if any(run.is_baseline for run in runs) else []
    return ["last", *marked, *(run.label for run in runs if run.label), *(run.id for run in runs)]


def _steps(run: str) -> list[str]:
    """`run` is the word after the verb."""
    from wizard.analysis.redoing import why_not_again
    from wizard.analysis.results import load_run
    from wizard.store.runs import find_run

    steps = load_run(find_run("last" if run.startswith("-") else run)).steps
    return [step.id for step in steps if not why_not_again(step)]


def _settings(word: str) -> list[str]:
    """A suite is loaded only once its name has been typed."""
    from wizard.interview.interview import questions_by_key

    key, equals, value = word.partition("=")
    questions = questions_by_key(key.partition(".")[0] if "." in key else "")
    if not equals:
        return [*(f"{known}=" for known in questions), *(f"{name}." for name in _suites() if "." not in key)]
    done = value[: value.rfind(",") + 1]
    kind = questions[key].kind if key in questions else Kind()
    return [f"{key}={done}{option}" for option in (("yes", "no") if isinstance(kind, Flag) else kind.options)]
