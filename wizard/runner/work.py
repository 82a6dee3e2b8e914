"""Puts together what one life of the runner works with: its sites, its loop, and its way to reboot."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wizard.boots.questions import boots_of
from wizard.model.run import RunHeader
from wizard.plan.request import Request
from wizard.runner.executor import Executor
from wizard.runner.inbox import Inbox
from wizard.runner.job import Job
from wizard.runner.local_site import LocalSite
from wizard.runner.loop import Loop
from wizard.runner.recorder import Recorder
from wizard.runner.site import Site
from wizard.runner.undo import Undo
from wizard.values import replace

if TYPE_CHECKING:
    from wizard.runner.reboots import Rebooter, Reboots


class Work:
    """What few runs need is imported only for them, since the runner shares the board's memory."""

    def __init__(self, header: RunHeader, job: Job, recorder: Recorder, undo: Undo, inbox: Inbox) -> None:
        self._job, self._recorder, self._inbox = job, recorder, inbox
        self._request = Request(
            header.machine, header.answers, job.sources, allowed=job.allowed, run_id=header.id
        )
        self._here = LocalSite(recorder, undo, inbox)
        self.site: Site = self._here
        self._rebooter: Rebooter | None = None
        self._must_go_back = False
        has_boots = bool(boots_of(self._request.setup()))
        if header.cable and job.board:
            from wizard.runner.board.site import BoardSite, handed_board

            board = handed_board(header.cable, job.board)
            self._request = replace(self._request, host=board)
            self.site = BoardSite(self._request.setup(), board, recorder, inbox, job.board.power_cycle)
            self._rebooter = self.site.rebooter() if has_boots else None
        elif has_boots:
            from wizard.runner.local_reboot import LocalRebooter

            self._rebooter = LocalRebooter(self._here, inbox, header.id, job.allowed)

    def carry_out(self) -> None:
        self.site.carry_out(self._in_one_boot)

    def _in_one_boot(self) -> None:
        setup, reboots = self._request.setup(), self._reboots()
        builder = self._here if setup.static else self.site
        executor = Executor(setup, self._recorder, self._inbox, self.site, builder)
        loop = Loop(self._request, self._job, self._recorder, executor, reboots)
        self._job = self._job._replace(retry=False, is_redo=False, build_locks=())  # for a board's next boot
        try:
            loop.run()
        finally:
            executor.conditions.close()
        self._must_go_back = bool(reboots and reboots.must_go_back)

    def _reboots(self) -> Reboots | None:
        if not self._rebooter:
            return None
        from wizard.runner.reboots import Reboots

        setup, retry = self._request.setup(), self._job.retry or self._job.is_redo
        return Reboots(setup, self._recorder, self.site.host, self._rebooter, retry=retry)

    def close(self) -> None:
        if self._rebooter:
            self._rebooter.close()
        if self.site is not self._here:
            self._recorder.note(self.site.close())
        self._recorder.note(self._here.close())

    def go_back(self) -> None:
        """Once all is written down."""
        if self._rebooter and self._must_go_back:
            self._rebooter.go_back()
