import pytest

from tests.support.user import require, require_root


@pytest.fixture
def guest(tmp_path):
    from tests.guest.machine import Guest

    require("qemu-system-x86_64", "debootstrap", "mke2fs")
    require_root()
    machine = Guest(tmp_path)
    yield machine
    machine.cut_power()
    for disk in tmp_path.glob("*.img"):
        disk.unlink()
