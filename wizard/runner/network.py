"""A private network for a step, and watching for its servers' ports."""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import os
import socket
import struct
from pathlib import Path

from wizard.runner.processes import libc

_CLONE_NEWNET = 0x40000000
_CLONE_NEWIPC = 0x08000000
_CLONE_NEWUSER = 0x10000000
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1
_TCP_LISTEN = "0A"


def enter_private_network() -> None:
    """Leaves this process, and what it starts, with loopback alone."""
    user, group = os.geteuid(), os.getegid()
    if libc.unshare(_CLONE_NEWNET | (_CLONE_NEWUSER if user else 0)):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    libc.unshare(_CLONE_NEWIPC)  # where the kernel has it, System V objects then go with the step
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def can_have_private_network() -> bool:
    """Tried in a child, since a namespace that is only half set up cannot be left again."""
    if not (pid := os.fork()):
        status = 1
        try:
            enter_private_network()
            status = 0
        finally:
            os._exit(status)
    return os.waitpid(pid, 0)[1] == 0


def port_is_open(port: int, *, udp: bool) -> bool:
    """Read from the kernel's tables: a probing connection could use up a one-shot server."""
    for table in ("udp", "udp6") if udp else ("tcp", "tcp6"):
        with contextlib.suppress(FileNotFoundError), open(f"/proc/self/net/{table}") as rows:
            for _, local, _, state, *_ in map(str.split, rows):
                if local.endswith(f":{port:04X}") and (udp or state == _TCP_LISTEN):
                    return True
    return False
