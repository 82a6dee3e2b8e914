import shutil
import subprocess

import pytest

from tests.support.user import wait_for
from wizard.probe.neighbours import busy_programs


@pytest.mark.alone
def test_a_spinning_program_is_named(tmp_path):
    program = shutil.copy("/bin/sh", tmp_path / "spinner")
    with subprocess.Popen(["sh", "-c", "while :; do :; done"], executable=program) as spinner:
        try:
            assert wait_for(lambda: [name for name in busy_programs() if name.startswith("spinner (")], 10)
        finally:
            spinner.kill()
