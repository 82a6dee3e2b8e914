import pytest

from wizard.tui.terminal.look import Look, choose_look

DESKTOP = {"TERM": "xterm-256color", "LANG": "en_US.UTF-8"}


@pytest.mark.parametrize("device", ["ttyS0", "ttyAMA0", "ttyUSB1", "ttySIF0", "ttymxc3", "hvc0", "console"])
def test_serial_devices(device):
    assert choose_look(f"/dev/{device}", DESKTOP).serial


@pytest.mark.parametrize(
    "change",
    [
        {"TERM": "vt100"},
        {"TERM": "vt102"},
        {"TERM": "vt220"},
        {"LC_ALL": "C"},
        {"LANG": "zh_CN.GBK"},
        {"LANG": "C", "LC_CTYPE": "C.UTF-8"},  # as Python leaves it
        {"LANG": ""},
    ],
)
def test_old_terminals_and_locales(change):
    assert choose_look("/dev/pts/3", {**DESKTOP, **change}) == Look(serial=True, colour=False)


@pytest.mark.parametrize(
    "change", [{}, {"LANG": "C.utf8"}, {"LANG": "C", "LC_CTYPE": "UTF-8"}, {"TERM": "vte"}]
)
def test_modern_terminals(change):
    assert choose_look("/dev/pts/3", {**DESKTOP, **change}) == Look(serial=False, colour=True, mouse=True)


def test_overrides():
    assert choose_look("/dev/pts/3", DESKTOP, serial=True).serial
    assert not choose_look("/dev/ttyS0", {"TERM": "vt220"}, serial=False).serial
    assert choose_look("/dev/pts/3", {**DESKTOP, "NO_COLOR": "1"}) == Look(False, colour=False, mouse=True)
    assert not choose_look("/dev/pts/3", {**DESKTOP, "BENCHWIZ_NO_MOUSE": "1"}).mouse
