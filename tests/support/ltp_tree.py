"""A stand-in for an installed LTP tree: harmless shell scripts that behave as its tests do."""

import json


def _says(word, text, status):
    return f'echo "$(basename "$0").c:10: {word}: {text}"; exit {status}'


PASSES = _says("TPASS", "it works", 0)
FAILS = 'echo "x.c:9: TPASS: one part works"; echo "x.c:10: TFAIL: wrong result"; ' + _says(
    "TFAIL", "again", 1
)
BREAKS = _says("TBROK", "no loop device", 2)
WARNS = _says("TWARN", "could not tidy up", 4)
SKIPS = _says("TCONF", "not on this kernel", 32)
HANGS = "exec sleep 600"
FLAKY = f'if mkdir "$TMPDIR/flaked" 2>/dev/null; then {_says("TFAIL", "lost a race", 1)}; fi; {PASSES}'
EVERY_KIND = {
    "pass01": PASSES,
    "fail01": FAILS,
    "broken01": BREAKS,
    "warn01": WARNS,
    "skip01": SKIPS,
    "flaky01": FLAKY,
    "hang01": HANGS,
}


def make_tree(root, scenarios, metadata=None):
    """`scenarios` maps each name to its tests' scripts by tag; `metadata` maps tags to their keys."""
    for folder in ("runtest", "testcases/bin", "metadata"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for scenario, tests in scenarios.items():
        rows = "".join(f"{tag} {tag}\n" for tag in tests)
        (root / "runtest" / scenario).write_text(f"# a stand-in\n\n{rows}")
        for tag, script in tests.items():
            program = root / "testcases/bin" / tag
            program.write_text(f"#!/bin/sh\n{script}\n")
            program.chmod(0o755)
    if metadata is not None:
        (root / "metadata/ltp.json").write_text(json.dumps({"tests": metadata}))
    return root
