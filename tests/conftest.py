import os
import uuid

import hypothesis
import pytest

from tests.support.user import User

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis.settings.load_profile("quick")
OPT_IN = ("guest", "internet", "slow")
# These go first, so that no worker is left alone with one at the end.
LONG = (
    "tests/runner/test_survival",
    "tests/fleet/test_over",
    "tests/suites/lmbench/test_real",
    "tests/cable/",
)


def pytest_addoption(parser):
    for name in OPT_IN:
        parser.addoption(f"--{name}", action="store_true", help=f"also run the tests marked {name}")


def pytest_collection_modifyitems(config, items):
    unwanted = [name for name in OPT_IN if not config.getoption(name)]
    left_out = [item for item in items if any(item.get_closest_marker(name) for name in unwanted)]
    config.hook.pytest_deselected(items=left_out)
    kept = [item for item in items if item not in left_out]
    items[:] = sorted(kept, key=lambda item: not item.nodeid.startswith(LONG))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI installs every tool, so nothing may be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """Sources and builds are shared between tests; BENCHWIZ_TEST_CACHE keeps them between sessions."""
    return os.environ.get("BENCHWIZ_TEST_CACHE") or str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, shared_cache, monkeypatch):
    """Every test is a new user, with a run lock of its own."""
    folder = tmp_path_factory.mktemp("home")
    for kind in ("config", "data", "state"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(folder / kind))
    monkeypatch.setenv("XDG_CACHE_HOME", shared_cache)
    monkeypatch.setenv("BENCHWIZ_LOCK", f"test-{uuid.uuid4().hex[:12]}")
    return folder


@pytest.fixture
def user(home):
    person = User(home)
    yield person
    person.stop_runs()
