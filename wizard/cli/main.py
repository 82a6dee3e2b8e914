"""Picks the verb, and turns errors into exit statuses. Only the chosen verb's module is imported."""

from __future__ import annotations

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from wizard import __version__
from wizard.cli.descriptors import open_closed_descriptors
from wizard.model.errors import EXIT_BAD_INPUT, EXIT_DONE, EXIT_FAILED, EXIT_STOPPED, BadInput, did_you_mean

TYPE_CHECKING = False  # importing typing would take a third of the time of --version
if TYPE_CHECKING:
    import argparse

VERBS = {
    "run": "measure any command: benchwiz run -- COMMAND",
    "detect": "what the machine is, and where each fact came from",
    "suites": "the suites and their questions; --new starts one of your own",
    "profiles": "the saved and shipped answers",
    "sources": "list, download and add sources, for boards with no network",
    "runs": "list runs",
    "show": "one run's state and results",
    "attach": "watch a run",
    "stop": "end a run",
    "resume": "carry on a run that was cut off",
    "rerun": "run it again; or redo its failed or disturbed steps, or add repeats",
    "label": "give a run another label",
    "note": "write or show a run's note",
    "baseline": "mark the run that others are compared with",
    "delete": "delete runs",
    "export": "a run as one file, or as text for a terminal's capture",
    "import": "make a run from logs, console captures, reports or an export",
    "compare": "runs side by side; the first is the baseline",
    "history": "figures over many runs, and where their level changed",
    "report": "write a report: .md, .html, .csv, .json or .xml",
    "clean": "remove benchwiz's cache from the board on --port",
    "bundle": "static programs and run.sh for a board without Python",
    "installer": "a folder that installs benchwiz with no network",
    "fleet": "the same answers on many boards, through Ansible",
    "completion": "a completion script for bash, zsh or fish",
}
_VERSION = f"benchwiz {__version__}"
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_MODULES = {"": "start", "import": "import_logs"}


def main(argv: Sequence[str] | None = None) -> int:
    open_closed_descriptors()
    # Loading makes little garbage, and the last collection frees only what the exit frees anyway.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        return _dispatch(list(sys.argv[1:] if argv is None else argv))
    except BadInput as error:
        return _complain(str(error), EXIT_BAD_INPUT)
    except KeyboardInterrupt:
        return EXIT_STOPPED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains too
        return EXIT_FAILED
    except OSError as error:
        from wizard.store.paths import explain

        return _complain(explain(error), EXIT_BAD_INPUT)


def _complain(message: str, status: int) -> int:
    from wizard.text import printable

    print(f"benchwiz: {printable(message)}", file=sys.stderr)
    return status


def _dispatch(words: list[str]) -> int:
    if words == ["--version"]:
        print(_VERSION)
        return EXIT_DONE
    if words[:1] == ["--json"]:
        words = [*words[1:2], "--json", *words[2:]] if words[1:2] == ["run"] else [*words[1:], "--json"]
    verb = words.pop(0) if words and not words[0].startswith("-") else ""
    if verb == "help":
        return _dispatch([*words[:1], "--help"])
    if verb and verb not in VERBS:
        raise BadInput(f"there is no command {verb!r}{did_you_mean(verb, VERBS)} (see benchwiz --help)")
    from wizard.cli.output import reserve_stdout_for_json

    args = make_parser(verb).parse_args(words)
    reserve_stdout_for_json(args.json)
    status: int = args.verb(args)
    return status


def make_parser(verb: str) -> argparse.ArgumentParser:
    import argparse

    module = importlib.import_module(f"wizard.cli.{_MODULES.get(verb, verb)}")
    commands = "".join(f"\n  {name:10} {summary}" for name, summary in VERBS.items())
    parser = argparse.ArgumentParser(
        prog=f"benchwiz {verb}".strip(),
        description=VERBS.get(
            verb, "A guided benchmark wizard for Linux boards. Start it with no arguments."
        ),
        epilog=None if verb else f"commands (each has --help):{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # or a new option could break a script's abbreviation
    )
    if not verb:
        parser.add_argument("--version", action="version", version=_VERSION)
    module.add_arguments(parser)
    parser.add_argument(
        "--json", action="store_true", help="print one JSON document; all else goes to stderr"
    )
    parser.set_defaults(verb=module.run)
    return parser
