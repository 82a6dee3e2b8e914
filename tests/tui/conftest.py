import pytest

from tests.support.console import SERIAL, Console
from tests.tui.budgets import check_serial_safe


@pytest.fixture
def launch(user):
    """Opens benchwiz on a console. Whatever a serial one received is checked when the test ends."""
    opened = []

    def open_console(*args, until="? help", **options):
        console = Console(*args, cwd=user.home, **options)
        opened.append((console, options.get("env", SERIAL) is SERIAL and "--no-serial" not in args))
        if until:
            console.wait(until)
        return console

    yield open_console
    for console, _ in opened:
        console.close()
    for console, is_serial in opened:
        assert b"Traceback" not in console.seen
        if is_serial:
            check_serial_safe(console.seen)
