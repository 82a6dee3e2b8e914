import pytest

from wizard.host.files import Sysroot
from wizard.probe.disk import disk_under

CARD = {
    "dev/block/179:2/uevent": "DEVNAME=mmcblk0p2\nDEVTYPE=partition",
    "block/mmcblk0/device/name": "SD16G",
}
SATA = {"class/block/sda1/uevent": "DEVNAME=sda1\nDEVTYPE=partition", "block/sda/device/model": "Some  SSD "}
VIRTUAL = {"dev/block/254:0/uevent": "DEVNAME=vda\nDEVTYPE=disk", "block/vda/size": "2097152"}


@pytest.mark.parametrize(
    ("device", "source", "files", "wanted"),
    [
        ("179:2", "ext4 /dev/root", CARD, "SD16G"),
        ("0:31", "btrfs /dev/sda1", SATA, "Some SSD"),
        ("254:0", "ext4 /dev/vda", VIRTUAL, "vda, 1 GiB"),
        ("0:20", "tmpfs tmpfs", CARD, None),
        ("8:1", "ext4 /dev/sdb1", {}, None),
    ],
)
def test_the_disk_under_a_folder(tmp_path, device, source, files, wanted):
    texts = {f"sys/{name}": text for name, text in files.items()}
    texts["proc/self/mountinfo"] = f"20 1 {device} / / rw - {source} rw\n"
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert disk_under(Sysroot(tmp_path), "/var/tmp") == wanted
