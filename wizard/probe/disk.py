"""The disk under a folder, on which fio's figures and an I/O load depend."""

from __future__ import annotations

import re

from wizard.host.host import Host
from wizard.text import show_size

_SECTOR_BYTES = 512  # sysfs counts in these, whatever the disk's own


def disk_under(host: Host, folder: str) -> str | None:
    """Such as "SD16G, 14.8 GiB". None for memory, the network, or an overlay."""
    mount = host.mount_of(folder)
    if not mount or not mount.source.startswith("/dev/"):
        return None
    # The source may be /dev/root, which names nothing. Btrfs has a number of its own, which is no disk's.
    event = host.text(f"sys/dev/block/{mount.device}/uevent") or host.text(
        f"sys/class/block/{mount.source.removeprefix('/dev/')}/uevent"
    )
    if not (found := re.search(r"^DEVNAME=([\w-]+)$", event, re.MULTILINE)):
        return None
    name = re.sub(r"(?<=\d)p\d+$|\d+$", "", found[1]) if "DEVTYPE=partition" in event else found[1]
    # A memory card has a name where other disks have a model.
    model, card = (host.text(f"sys/block/{name}/device/{file}") for file in ("model", "name"))
    sectors = host.number(f"sys/block/{name}/size")
    known = " ".join((model or card or name).split())
    return f"{known}, {show_size(sectors * _SECTOR_BYTES)}" if sectors else known
