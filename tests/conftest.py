"""Settings and fixtures for all tests."""

import functools
import os
import signal
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from harness.cli import main
from harness.store import Store
from harness.supervision.client import SupervisorPool, shared_pool
from tests.harness import releases
from tests.harness.project import InProcess, Project
from tests.paths import ROOT

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure():
    """Undo ignored and blocked signals, which `nohup` or `&` would pass on to tested programs."""
    if os.name == "nt":
        return
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:  # Python ignores these
        if signal.getsignal(number) == signal.SIG_IGN:
            # We go on ignoring it, but a handler is reset in a program that we start.
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def no_parameters_from_the_shell(monkeypatch):
    for name in [name for name in os.environ if name.startswith("AHC_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder, with a space in its path, in which to run the real command."""
    # Tests that count processes must not meet the idle supervisors of earlier tests.
    monkeypatch.setattr("harness.supervision.client.shared_pool", SupervisorPool())
    made = Project(tmp_path / "my contest")
    yield made
    made.stop_everything()


@pytest.fixture
def here(tmp_path, monkeypatch, capsys):
    """Such a folder as the current one, with the command run in this process."""
    with ExitStack() as stack:  # leaves idle supervisors, so that no command starts its own
        for _ in range(2):
            stack.enter_context(shared_pool.borrow())
    made = InProcess(tmp_path / "my contest", monkeypatch, capsys)
    yield made
    made.stop_everything()


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An empty store in a temporary working folder."""
    monkeypatch.chdir(tmp_path)
    with Store(create=True) as store:
        yield store


@pytest.fixture
def call(capsys):
    """Run `ahc` in this process, which saves loading matplotlib anew; gives code, out and err."""

    def call(*words):
        return main(list(map(str, words))), *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """Gives the folder of a released commit, and skips the test if the checkout lacks it."""

    @functools.cache
    def release(commit):
        folder = tmp_path_factory.mktemp(commit)
        if not releases.unpack(ROOT, commit, folder):
            pytest.skip("this checkout lacks the release's commit")
        return folder

    return release


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"built", "browser", "cluster"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
