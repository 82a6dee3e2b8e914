"""What a serial line can bear."""

import re
import time
from pathlib import Path

PAGE_BYTES, MOVE_BYTES, CHARACTER_BYTES, BYTES_PER_SECOND = 2000, 300, 40, 50
# Cursor moves, erasing, bold and reverse, scrolling, hiding the cursor, and the size query.
VT100 = re.compile(rb"\x1b(?:\[(?:[\d;]*[HCKr]|[12]?J|[017;]*m|\?25[hl]|6n)|[78M])")


def check_serial_safe(data):
    assert data.isascii()
    rest = VT100.sub(b"", data)
    assert not re.search(rb"[\x00-\x09\x0b\x0c\x0e-\x1f]", rest[:-12]), rest[rest.find(b"\x1b") :][:20]


def turn(console, keys, until):
    """Presses keys that change the page, and holds the answer to the budget of one page."""
    sent = len(console.press(keys, until=until))
    assert sent <= PAGE_BYTES, console.text
    assert console.line("? help") or console.line("Esc ") or console.line(" no"), console.text


def wake_ups(console):
    tasks = Path(f"/proc/{console.process.pid}/task").glob("*/status")
    return sum(int(n) for task in tasks for n in re.findall(r"ctxt_switches:\s+(\d+)", task.read_text()))


def falls_asleep(console, seconds=1.5):
    """Whether, once drawing has ended, it neither writes nor wakes for that long."""
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        before = wake_ups(console), len(console.seen)
        console.read(quiet=seconds, most=seconds)
        if before == (wake_ups(console), len(console.seen)):
            return True
    return False
