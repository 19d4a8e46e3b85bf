import json

import pytest

from harness.cli import main
from tests.harness.tune.fake_backend import FakeBackend


class Tuner:
    """`ahc` in the project's folder, but in this process, which loads optuna only once."""

    def __init__(self, project, capsys):
        self.project, self._capsys = project, capsys
        self.stderr = ""

    def contest(self, body, space, **keys):
        """A contest whose solver has `seed`, `score()` and its variables as `env`."""
        self.project.contest("env = os.environ\n" + body, **keys)
        with self.config.open("a") as file:
            file.write(f"[tune]\n{space}\n")

    @property
    def config(self):
        return self.project.folder / "ahc.toml"

    def ahc(self, words, code=0):
        status = main(words.split())
        stdout, self.stderr = self._capsys.readouterr()
        assert status == code, self.stderr
        return stdout

    def text(self, options, code=0):
        return self.ahc(f"tune --jobs 1 --fresh 5 --no-plot {options}", code)

    def json(self, options, code=0):
        return json.loads(self.text(f"--json {options}", code))

    def error(self, options=""):
        """The one line with which the command refuses."""
        assert self.text(options, code=2) == ""
        (line,) = self.stderr.splitlines()
        return line


@pytest.fixture
def tuner(project, monkeypatch, capsys):
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("MARKS", str(project.marks))
    return Tuner(project, capsys)


@pytest.fixture
def fake_backend(monkeypatch):
    """Play the cases in this process."""
    monkeypatch.setattr("harness.backends.bench.LocalBackend", FakeBackend)
