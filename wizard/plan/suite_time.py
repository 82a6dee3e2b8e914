"""One suite's part of the estimate, split into what is paid once and what each repeat adds."""

from __future__ import annotations

from itertools import islice

from wizard.catalog import SUITES
from wizard.common.run import REPEAT
from wizard.common.tuning import WAIT_IDLE
from wizard.plan.builds import build_folder, plan_build
from wizard.plan.estimate import Estimate, Part
from wizard.plan.experience import Expected
from wizard.plan.plan import MOST_STEPS
from wizard.plan.request import Request
from wizard.plan.schedule import Schedule
from wizard.values import frozen, replace

_PREPARING: tuple[Part, ...] = ("download", "unpack", "build", "send")
_IDLE_SECONDS = 1  # the least that tuning.wait_idle waits before a step


@frozen
class SuiteTime:
    preparing: Expected
    measuring: Expected  # one repeat, over all loads, variants, boots and points of a sweep
    rebooting: Expected  # one repeat; all suites share it
    steps: int  # of one repeat


def suite_time(request: Request, suite: str) -> SuiteTime:
    alone = replace(request, answers={**request.answers, SUITES.key: [suite], REPEAT.key: 1})
    schedule = Schedule(alone, build_folder)
    is_bundle = request.static and not request.host.is_on_a_cable  # it is built before it reaches the board
    builds = [] if is_bundle else [plan_build(cell) for cell in schedule.builds]
    rounds = [(build.cell, build.steps) for build in builds if not build.cached]
    count = 0
    for cell in schedule.cells():
        steps = list(islice(cell.steps({}), MOST_STEPS + 1 - count))
        count += len(steps)
        rounds.append((cell, steps))
    estimate = Estimate(alone, builds, rounds, sends_first=suite == request[SUITES][0])
    waiting = Expected.within(count * _IDLE_SECONDS if request[WAIT_IDLE] else 0, 1)
    return SuiteTime(
        Expected.total(estimate.of(suite, part) for part in _PREPARING),
        Expected.total([estimate.of(suite, "steps"), estimate.of(suite, "later"), waiting]),
        estimate.of(part="reboot"),
        count,
    )
