"""fio on a block device, which only a guest can spare."""

import pytest

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]
ANSWERS = """\
suites = ["fio"]
[fio]
target = "/dev/vdc"
patterns = ["write"]
block_sizes = ["128K"]
size = "32M"
jobs = [1]
seconds = 2
"""


def test_fio_writes_to_a_disk_only_with_consent_and_never_while_it_is_mounted(guest):
    (guest.files / "raw.toml").write_text(ANSWERS)
    start = "--answers /opt/product/raw.toml"
    guest.boot()
    status, said = guest.shell(f"benchwiz {start}")
    assert status == 2
    assert "--allow /dev/vdc" in said
    assert not any(guest.spare_disk.read_bytes()[: 1 << 20])

    guest.output("mke2fs -q /dev/vdc && mount /dev/vdc /mnt && echo kept >/mnt/file")
    status, said = guest.shell(f"benchwiz {start} --allow /dev/vdc")
    assert status == 2
    assert "mounted" in said
    assert guest.output("umount /mnt && mount /dev/vdc /mnt && cat /mnt/file && umount /mnt") == "kept\n"

    run = guest.json(f"{start} --allow /dev/vdc")
    assert run["status"] == "complete"
    assert any(metric["value"] > 0 for metric in run["metrics"])
    assert guest.shell("mount /dev/vdc /mnt")[0] != 0
