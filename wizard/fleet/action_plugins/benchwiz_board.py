"""The action of playbook.yml: hands Ansible's connection to `wizard.fleet.board`. Only Ansible loads this."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError  # type: ignore
from ansible.plugins.action import ActionBase  # type: ignore

from wizard.fleet.board import VARIABLES, attend
from wizard.fleet.job import JOB_VARIABLE, Job
from wizard.fleet.shell import Unreachable

# Without these, a board that loses power would hold its connection for hours. The user's own settings
# come first on the command line, and so win.
_KEEP_ALIVE = "-o ServerAliveInterval=15 -o ServerAliveCountMax=4"


class ActionModule(ActionBase):  # type: ignore[misc]
    def run(self, tmp: object = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        if self._connection.transport == "ssh":
            given = self._connection.get_option("ssh_extra_args") or ""
            self._connection.set_option("ssh_extra_args", f"{given} {_KEEP_ALIVE}")
        variables = {name: self._templar.template(task_vars[name]) for name in VARIABLES if name in task_vars}
        job = Job.read(Path(os.environ[JOB_VARIABLE]))
        try:
            attend(job, str(task_vars["inventory_hostname"]), variables, self._execute)
        finally:
            with contextlib.suppress(AnsibleError):
                self._connection.reset()  # ends the shared ssh connection
        return {"changed": False}

    def _execute(self, script: str, data: bytes) -> tuple[int, bytes, bytes]:
        try:
            # Given input, Ansible asks for no terminal, so bytes pass unchanged in both directions.
            done = self._low_level_execute_command(
                script, in_data=data or b"\n", encoding_errors="surrogateescape"
            )
        except AnsibleError as error:
            raise Unreachable(str(error)) from None
        out, err = (done[name].encode("utf-8", "surrogateescape") for name in ("stdout", "stderr"))
        return done["rc"], out, err
