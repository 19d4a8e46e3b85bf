"""Which Python a plain `python` is. The installed ones are scripts that answer the probe."""

import os
import sys
import venv

import pytest

from harness.core.command_line import Command
from harness.core.errors import HarnessError
from tests.harness.project import INIT, posix_only, scores

pytestmark = posix_only

INSTALLED = {
    "path/python3": ((3, 12, 4), ()),
    "path/pypy3": ((3, 9, 1), (7, 3, 9)),
    "pyenv/versions/3.11.2/bin/python": ((3, 11, 2), ()),
    "pyenv/versions/3.11.10/bin/python": ((3, 11, 10), ()),
    "pyenv/versions/mine/bin/python": ((3, 10, 0), ()),
    "mise/installs/python/pypy3.11-7.3.20/bin/pypy3": ((3, 11, 13), (7, 3, 20)),
    "uv/cpython-3.13.7-linux-x86_64-gnu/bin/python": ((3, 13, 7), ()),
}


def install(program, language=(3, 12, 0), release=(), real=""):
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(f'#!/bin/sh\necho "{(real, language, release)}"\n')
    program.chmod(0o755)


@pytest.fixture
def found(here, tmp_path, monkeypatch):
    for name, version in INSTALLED.items():
        install(tmp_path / name, *version)
    homes = {"PYENV_ROOT": "pyenv", "MISE_DATA_DIR": "mise", "UV_PYTHON_INSTALL_DIR": "uv"}
    for variable, name in (homes | {"PATH": "path"}).items():
        monkeypatch.setenv(variable, str(tmp_path / name))
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    here.write("py/main.py", "")

    def found(name="python"):
        argv = Command((name, "py/main.py"), "solve").argv(here.marks, {"project": here.folder})
        return os.path.relpath(argv[0], tmp_path)

    return found


@pytest.mark.parametrize(
    ("file", "text", "part"),
    [
        (".python-version", "", "path/python3"),
        (".python-version", "system", "path/python3"),
        (".python-version", "3.12", "path/python3"),
        (".python-version", "\ufeff# why\r\n3.11 \r\n3.12", "3.11.10"),
        ("py/.python-version", "3.11.2", "3.11.2"),
        ("../.python-version", "cpython@3.13", "uv/"),
        (".python-version", "mine", "mine"),
        (".python-version", "pypy", "path/pypy3"),
        (".python-version", "pypy@3.11", "mise/"),
        ("../mise.toml", '[tools]\npython = "pypy3.11-7.3.20"', "mise/"),
        (".mise.toml", 'tools.python = [{version = "3.13"}, "3.12"]', "uv/"),
        ("mise.toml", 'tools.node = "3.11"', "path/python3"),
    ],
)
def test_a_pin_chooses_among_those_installed(here, found, file, text, part):
    here.write(file, text)
    assert part in found()


@pytest.mark.parametrize("pin", ["3.1", "3.12.5", "pypy3.10", "pypy3.11-7.3.19", "graalpy"])
def test_a_pin_that_is_not_installed_stops_init(here, found, pin):
    here.write(".python-version", pin)
    assert pin in here.error(*INIT) and not (here.folder / "ahc.toml").exists()


def test_the_folders_environment_comes_before_the_active_one(here, found, monkeypatch):
    install(here.marks / "bin/python")
    monkeypatch.setenv("VIRTUAL_ENV", str(here.marks))
    assert found() == "marks/bin/python"
    here.write(".venv/pyvenv.cfg", "")
    with pytest.raises(HarnessError, match="does not start"):
        found()
    install(here.folder / ".venv/Scripts/python")
    here.write("../.python-version", "3.11")
    assert ".venv" in found() and found("pypy3") == "path/pypy3"
    here.write(".python-version", "3.11")
    assert "3.11.10" in found()


def test_a_stand_in_is_passed_over_and_a_shim_is_looked_through(found, tmp_path, monkeypatch):
    (stand_in := tmp_path / "path/python").write_text("#!/bin/sh\nexit 49\n")
    stand_in.chmod(0o755)
    assert found() == "path/python3"
    install(tmp_path / "shims/python", real=str(tmp_path / "real"))
    monkeypatch.setenv("PATH", str(tmp_path / "shims"))
    assert found() == "real"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert found() == os.path.relpath(sys.executable, tmp_path)


def test_init_names_pypy_where_it_is_pinned(here, found):
    here.write(".python-version", "pypy3.11")
    report = here.json(*INIT)
    assert report["language"] == "pypy" and report["config"]["solve"].startswith("pypy3 ")


def test_a_solver_has_the_packages_of_its_folder(here):
    venv.create(here.folder / ".venv", symlinks=True)
    (next(here.folder.glob(".venv/lib/*/site-packages")) / "own.py").write_text("N = 7")
    here.write("main.py", "import own; print('Score =', own.N + int(input()))")
    here.write("in/0000.txt", "1")
    assert here.json(*INIT, "--inputs", "in")["config"]["solve"] == "python main.py"
    assert scores(here.run("0")) == [8]
