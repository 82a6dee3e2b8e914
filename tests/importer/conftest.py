import pytest

from wizard.analysis.results import load_run
from wizard.importer.files import import_files


@pytest.fixture
def imported(user):
    """Imports text as a file, and gives the run."""

    def run(content, name="capture.txt", **options):
        return load_run(import_files([user.file(content, name)], **options))

    return run
