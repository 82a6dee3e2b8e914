"""A bundle on a real UART, with the real kernel writing into its lines."""

import pytest

from tests.support.bundles import TINY, make_kit
from tests.support.console import CTRL_C, ENTER

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]
CHATTER = "(while sleep 0.05; do echo '<3>eth0: link is flapping' >/dev/kmsg; done) &"


def test_a_console_full_of_kernel_messages_imports_and_ctrl_c_keeps_what_finished(guest, user):
    given = {**TINY, "suites": ["stream", "micro", "memlat"], "micro.milliseconds": 20}
    make_kit(guest.files / "kit", {**given, "memlat.milliseconds": 60_000})
    guest.boot()
    guest.output(f"{CHATTER} true")
    start = len(guest.console.seen)
    guest.console.send(f"BENCHWIZ_RESULTS=/root/kept sh /opt/product/kit/run.sh; kill %1{ENTER}")
    guest.console.wait(lambda: b"4 KiB to" in guest.console.seen[start:], 600)
    guest.console.send(CTRL_C)
    guest.console.wait(lambda: b"On a PC" in guest.console.seen[start:], 600)

    capture = guest.console.seen[start:]
    assert capture.count(b"link is flapping") > 5
    run = user.json("import", user.file(capture, "minicom.cap"))
    assert [step["status"] for step in run["steps"]] == ["ok"] * 9 + ["interrupted"]
    assert run["machine"]["hostname"] == "guest"
    assert "benchwiz-" not in guest.output("ls /var/tmp")
    assert "stopped" in guest.output("cat /root/kept/status")
