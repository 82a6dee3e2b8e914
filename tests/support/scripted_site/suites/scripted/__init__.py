"""A suite whose steps are shell scripts that a test wrote, for testing the engine."""

import json
import re
from pathlib import Path

from wizard.api import FilePath, Metric, Question, Server, Source, Step, Suite, Verdict, always

PLAN = Question("plan", "Plan", "A JSON file of steps.", FilePath(), always("", "none"))


def measure(setup, done):
    for fields in json.loads(Path(setup[PLAN]).read_text()):
        if (earlier := fields.pop("once_done", None)) and earlier not in done:
            continue
        fields["servers"] = [Server(*server) for server in fields.get("servers", ())]
        fields["temporary"] = [Path(path) for path in fields.get("temporary", ())]
        yield Step(argv=["sh", "-c", fields.pop("script")], **fields)


def parse(output):
    if output.key.startswith("test") and output.ended != "exit":
        yield Verdict(output.key, output.ended)
    for name, value in re.findall(r"(?m)^(\w+)=(\w+)$", output.text):
        yield Verdict(output.key, value) if name == "verdict" else Metric(name, float(value), "x")


SUITE = Suite(
    "scripted", "Steps from a test", [Source("installed", "sh", programs=["sh"])], [PLAN], measure, parse
)
