"""The run that a run is compared with when the user names no other."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Literal, NamedTuple

from wizard.model.run import RunSummary
from wizard.store.runs import baseline_id, iter_runs, listed_run

Bond = Literal["repeated", "baseline", "earlier"]
_MOST_EARLIER = 50


class Partner(NamedTuple):
    run: RunSummary
    bond: Bond

    @property
    def is_meant(self) -> bool:
        """Whether the user has tied the two together. A report takes in no other unasked."""
        return self.bond != "earlier"


def runs_around(run: RunSummary) -> list[RunSummary]:
    """All that `partner_of` needs, at a cost that does not grow with the number of runs."""
    tied = (listed_run(run_id) for run_id in (run.rerun_of, baseline_id()) if run_id)
    return [*islice(iter_runs(below=run.sequence), _MOST_EARLIER), *filter(None, tied)]


def partner_of(run: RunSummary, listed: Sequence[RunSummary], *, baseline_first: bool) -> Partner | None:
    """`listed` is newest first. A run that has none of its suites would give nothing to compare."""
    suites = set(run.suites)
    others = [each for each in listed if each.id != run.id and suites.intersection(each.suites)]
    repeated = [Partner(each, "repeated") for each in others if each.id == run.rerun_of]
    marked = [Partner(each, "baseline") for each in others if each.is_baseline]
    earlier = [each for each in others if each.sequence < run.sequence and each.status != "running"]
    earlier.sort(key=lambda each: (set(each.suites) != suites, each.status not in ("complete", "failed")))
    meant = [*marked, *repeated] if baseline_first else [*repeated, *marked]
    return next(iter([*meant, *(Partner(each, "earlier") for each in earlier[:1])]), None)
