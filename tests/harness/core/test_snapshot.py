"""Writing several of the user's files: all of them, or none."""

import errno
import itertools
from pathlib import Path

import pytest

from harness.core.errors import HarnessError
from harness.core.snapshot import replace_files
from tests.harness.project import posix_only


def state(folder):
    return {p: (p.lstat().st_mode, p.is_file() and p.read_bytes()) for p in folder.rglob("*")}


@pytest.fixture
def contents(tmp_path):
    for name in "az":
        (tmp_path / name).write_text("old")
    return {tmp_path / name: b"new" for name in ("a", "new/deep/b", "z")}


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_failure_at_any_step_changes_nothing(
    tmp_path, contents, monkeypatch, step, number, error
):
    before, real, calls = state(tmp_path), getattr(Path, step), itertools.count()

    def failing(*arguments):
        real(*arguments)
        if next(calls) == number:
            raise error

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises((KeyboardInterrupt, HarnessError)):
        replace_files(contents)
    assert state(tmp_path) == before


def test_a_read_only_file_stops_all(tmp_path, contents):
    (tmp_path / "z").chmod(0o444)
    before = state(tmp_path)
    with pytest.raises(HarnessError, match="z: it is read-only"):
        replace_files(contents)
    assert state(tmp_path) == before


@posix_only
def test_modes_and_links_stay(tmp_path, contents):
    (tmp_path / "a").chmod(0o640)
    (link := tmp_path / "link").symlink_to("a")
    replace_files({link: b"new", tmp_path / "z": b"new"}, {tmp_path / "z"})
    assert link.is_symlink() and state(tmp_path)[tmp_path / "a"] == (0o100640, b"new")
    assert (tmp_path / "z").stat().st_mode & 0o100 and len(state(tmp_path)) == 3
