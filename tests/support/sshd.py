"""A real OpenSSH server on loopback that stands for one board, with a home and a run lock of its own."""

import contextlib
import getpass
import os
import shutil
import signal
import socket
import subprocess
import sys
import uuid
from pathlib import Path

from tests.support.user import wait_for

SSHD = shutil.which("sshd", path=os.environ["PATH"] + ":/usr/sbin")


def make_key(path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path


def _children(pid):
    with contextlib.suppress(OSError):
        return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return []


class Board:
    def __init__(self, folder, client_key, path=None):
        self.name, self.home, self._server = folder.name, folder / "home of it", None
        self.home.mkdir(parents=True)
        self._config, self._log, self._client_key = folder / "sshd_config", folder / "sshd.log", client_key
        # Held for the whole test, so that the port never belongs to anyone else.
        self._port_holder = socket.socket()
        self._port_holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._port_holder.bind(("127.0.0.1", 0))
        self.port = self._port_holder.getsockname()[1]
        self._host_key = make_key(folder / "host_key")
        path = path or f"{Path(sys.executable).resolve().parent}:/usr/bin:/bin"
        self._config.write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {self._host_key}\nPidFile none\n"
            f"AuthorizedKeysFile {client_key}.pub\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n"
            f'SetEnv "HOME={self.home}" "PATH={path}" BENCHWIZ_LOCK=test-{uuid.uuid4().hex[:12]}\n'
        )

    @property
    def known_host(self):
        return f"[127.0.0.1]:{self.port} {Path(f'{self._host_key}.pub').read_text()}"

    def inventory_line(self, variables=""):
        return (
            f"{self.name} ansible_host=127.0.0.1 ansible_port={self.port} ansible_user={getpass.getuser()} "
            f"ansible_ssh_private_key_file={self._client_key} {variables}\n"
        )

    @property
    def logins(self):
        return self._log.read_text().count("Accepted publickey")

    def switch_on(self):
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)  # sshd insists; its service would have made it
        self._log.write_text("")
        self._server = subprocess.Popen([SSHD, "-D", "-f", self._config, "-E", self._log])
        wait_for(lambda: "Server listening" in self._log.read_text())
        return self

    def cut_off(self):
        """Ends the server and its connections. What was started detached lives on."""
        if self._server:
            self._server.send_signal(signal.SIGSTOP)
            family = [self._server.pid]
            for pid in family:
                family += _children(pid)
            for pid in family:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self._server.wait()
            self._server = None

    def kill_runs(self):
        for pid_file in (*self.home.rglob("run/runner.pid"), *self.home.rglob("bundle.pid")):
            with contextlib.suppress(OSError):
                pid = int(pid_file.read_text())
                if os.fsencode(self.home) in Path(f"/proc/{pid}/cmdline").read_bytes():
                    os.kill(pid, signal.SIGKILL if pid_file.name == "runner.pid" else signal.SIGTERM)

    def close(self):
        self.cut_off()
        self.kill_runs()
        self._port_holder.close()
