"""Folds a journal's events into the state of its run. The runner and every viewer use this."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.model.codec import from_json
from wizard.model.findings import Finding, FindingKind
from wizard.model.results import Conclusions, Result, StepStatus
from wizard.model.run import Boot, RunStatus
from wizard.store.events import Event
from wizard.store.journal import DAMAGE
from wizard.store.stages import Stages
from wizard.values import replace

CRASH_REASON = "suspected crash: the machine went down while this ran"
FINISHED: tuple[StepStatus, ...] = ("ok", "failed", "timeout", "skipped")
_MOST_DAMAGE_NAMED = 3
_KEPT_FOR_AGAIN = ("id", "suite", "key", "title", "role", "cell", "repeat", "labels", "expected_seconds")

_DAMAGED_JOURNAL = FindingKind(
    "damaged-journal",
    "This run's journal.jsonl is damaged ({damage}), so results may be lost or wrong",
    "resume measures again each step that lacks its result, and an import can be made again",
)


class RunState:
    def __init__(self) -> None:
        self._groups: dict[str, dict[str, Result]] = {}  # by cell or build, then by step id
        self.later_seconds: dict[str, float] = {}  # by group: for steps that cannot be listed yet
        self.started_at: dict[str, float] = {}  # of the running steps
        self.count = self.finished_count = 0
        self.cut_off_ids: set[str] = set()  # steps that an earlier life left unfinished
        self.earlier: dict[str, list[Result]] = {}  # by step id: the attempts that were superseded
        self.first_repeats: int | None = None  # how many it had, if more were added
        self.findings: list[Finding] = []
        self.damage: list[str] = []  # what is wrong with the journal
        self.conclusions: Conclusions | None = None
        self.status: RunStatus | None = None  # once ended
        self.reason: str | None = None
        self.boot: str | None = None
        self.boots: list[Boot] = []
        self.first_kernel: str | None = None
        self._stages = Stages()
        self.loads_on: list[str] = []
        self.activity: str | None = None
        self.seconds = 0.0  # spent up to the last event
        self.last_time: float | None = None

    def __iter__(self) -> Iterator[Result]:
        return (step for group in self._groups.values() for step in group.values())

    def group(self, name: str) -> dict[str, Result]:
        return self._groups.setdefault(name, {})

    def step(self, step_id: str) -> Result:
        return self._group_of(step_id)[step_id]

    def _group_of(self, step_id: str) -> dict[str, Result]:
        return self.group(step_id.partition("/")[0])

    def apply(self, event: Event) -> Result | None:
        """Gives the step that this event finishes, if any."""
        kind = event["event"]
        if kind == DAMAGE:
            self._note_damage(event["what"])
        if "time" not in event:
            return None
        if kind == "resuming":  # so that the journal no longer ends in "ended"
            self.status = self.last_time = None
            self._stages.programs = event.get("programs") or {}
            return None
        if kind == "superseded":
            self._supersede(event["steps"])
            return None
        if kind == "repeats-added":
            self.first_repeats = self.first_repeats or event["before"]
            return None
        if kind != "started" and self.last_time is not None:
            self.seconds += event["time"] - self.last_time
        self.last_time = event["time"]
        if kind == "started":
            # A board on a cable is watched, and its crash is an event of its own.
            self.cut_off(crashed=event["boot"] != self.boot and not event.get("on_cable"))
            if self.first_kernel and not self.boots and any(step.metrics for step in self):
                # A run from before boots were recorded has only its kernel.
                self._stages.note_machine({"kernel": self.first_kernel})
                self._stages.note_machine({"kernel": event["kernel"]})
            self.first_kernel = self.first_kernel or event["kernel"]
            self.boot, self.status, self.reason, self.conclusions = event["boot"], None, None, None
        elif kind == "planned":
            self._plan(event)
        elif kind == "step-started":
            self._put(replace(from_json(Result, event["result"]), status="running"))
            self.started_at[event["result"]["id"]], self.activity = event["time"], None
        elif kind == "step-finished":
            self.started_at.pop(event["result"]["id"], None)
            return self._put(self._stages.placed(from_json(Result, event["result"])))
        elif kind == "machine":
            self.boots.append(from_json(Boot, event["boot"]))
            self._stages.note_machine(self.boots[-1].facts, self.boots[-1].name)
        elif kind == "loads":
            self.loads_on = event["on"]
        elif kind == "activity":
            self.activity = event.get("text")
        elif kind == "finding":
            self.findings.append(from_json(Finding, event["finding"]))
        elif kind == "concluded":
            self.conclusions = from_json(Conclusions, event["conclusions"])
        elif kind == "ended":
            if event["status"] == "complete" and self.started_at and not self.damage:
                self._note_damage(f"the end of {min(self.started_at)} is missing")
            self.cut_off(crashed=False)
            self.status, self.reason = event["status"], event.get("reason")
        return None

    def _note_damage(self, what: str) -> None:
        """One finding tells of all of it."""
        self.damage.append(what)
        if len(self.damage) <= _MOST_DAMAGE_NAMED + 1:
            named = self.damage[:_MOST_DAMAGE_NAMED]
            said = "; ".join(named if named == self.damage else [*named, "and more"])
            others = [finding for finding in self.findings if finding.code != _DAMAGED_JOURNAL.code]
            self.findings = [*others, _DAMAGED_JOURNAL(damage=said)]

    def cut_off(self, *, crashed: bool) -> None:
        """Settles the steps that were running when the runner vanished."""
        reason = CRASH_REASON if crashed else "the runner ended while this ran"
        if self.damage and not crashed:
            reason = "the journal holds no result of it"
        for step_id in self.started_at:
            self._put(replace(self.step(step_id), status="interrupted", reason=reason, crashed=crashed))
        self.cut_off_ids.update(self.started_at)
        self.started_at, self.loads_on, self.activity = {}, [], None

    def _supersede(self, step_ids: Sequence[str]) -> None:
        """Each is pending again, and all that was made of its result goes with that."""
        for step_id in step_ids:
            group = step_id.partition("/")[0]
            old = self._groups.get(group, {}).get(step_id)
            if not old or old.status == "pending" or old.role == "build":  # a build is done again anyway
                continue
            if self.started_at.pop(step_id, None) is not None:
                old = replace(old, status="interrupted")
            self.earlier.setdefault(step_id, []).append(old)
            self._put(Result(**{name: getattr(old, name) for name in _KEPT_FOR_AGAIN}))
            self.later_seconds.pop(group, None)  # so that the group is planned anew
        gone = set(step_ids)
        self.findings = [finding for finding in self.findings if finding.step not in gone]
        self.conclusions = None

    def _plan(self, event: Event) -> None:
        """The steps that a group still has to do replace those planned for it before."""
        name = event["group"]
        # One that is measured again keeps its place, and so the results keep their order.
        staying = {step["id"] for step in event["steps"] if step["id"] in self.earlier}
        for step in [step for step in self.group(name).values() if step.status == "pending"]:
            if step.id not in staying:
                self._tally(self.group(name).pop(step.id), -1)
        self.later_seconds[name] = event["later_seconds"]
        for step in event["steps"]:
            self._put(from_json(Result, step))

    def _put(self, step: Result) -> Result:
        group = self._group_of(step.id)
        if step.id in group:
            self._tally(group[step.id], -1)
        group[step.id] = step
        self._tally(step, 1)
        return step

    def _tally(self, step: Result, sign: int) -> None:
        """Kept as steps change, so that an event costs the same however long the run is."""
        self.count += sign
        if step.status not in ("pending", "running"):
            self.finished_count += sign
