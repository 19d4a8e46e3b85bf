"""Settings and fixtures for all tests."""

import compileall
import os
import shutil
import signal
from contextlib import ExitStack

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from harness.cli import main, printer
from harness.languages import rust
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


def pytest_configure(config):
    reset_signals()
    if not hasattr(config, "workerinput"):  # once, and not in each parallel worker
        write_bytecode(ROOT)


def write_bytecode(checkout):
    """The tests start `ahc` hundreds of times, also where Python is told to keep no bytecode."""
    for package in "evaluator", "gen", "harness", "tools":
        compileall.compile_dir(checkout / package, quiet=2)


def reset_signals():
    """Undo ignored and blocked signals, which `nohup` or `&` would pass on to tested programs."""
    if os.name == "nt":
        return
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:  # Python ignores these
        if signal.getsignal(number) == signal.SIG_IGN:
            # We go on ignoring it, but a handler is reset in a program that we start.
            signal.signal(number, lambda *_: None)


class Told(list):
    def of(self, kind):
        return [notice for notice in self if isinstance(notice, kind)]


@pytest.fixture(autouse=True)
def told(monkeypatch):
    """The notices that have been put into words in this process, for printing or for JSON."""
    found, words = Told(), printer.Printer.words

    def recording(self, notice):
        found.append(notice)
        return words(self, notice)

    monkeypatch.setattr(printer.Printer, "words", recording)
    printer.install()
    return found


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
def starter_without_crates(monkeypatch):
    """Rust's starter builds with no download."""
    manifest = rust.Rust.starter["Cargo.toml"].replace(rust.STARTER_CRATES, "")
    monkeypatch.setitem(rust.Rust.starter, "Cargo.toml", manifest)


@pytest.fixture
def call(capsys):
    """Run `ahc` in this process, which saves loading matplotlib anew; gives code, out and err."""

    def call(*words):
        return main(list(map(str, words))), *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def made_once(request, tmp_path_factory):
    """Gives the folder that `make(folder)` filled, once for the session and all its workers."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if hasattr(request.config, "workerinput") else base) / "made once"
    shared.mkdir(exist_ok=True)

    def made_once(name, make):
        folder, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)  # what a failed try left
                folder.mkdir()
                make(folder)
                done.touch()
        return folder

    return made_once


@pytest.fixture(scope="session")
def release(made_once):
    """Gives the folder of a released commit, and skips the test if the checkout lacks it."""

    def unpack(folder):
        if not releases.unpack(ROOT, folder.name, folder):
            pytest.skip("this checkout lacks the release's commit")
        write_bytecode(folder)

    return lambda commit: made_once(commit, unpack)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"built", "browser", "cluster"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
