"""Telling the files that `pack` wrote from the solver's own."""

import hashlib

import pytest

from harness.core.command_line import Command
from harness.core.snapshot import Snapshot
from harness.languages.packed_files import is_packed, record_packed, without_packed

SOURCE = Snapshot({"main.py": b"same", "out/main.py": b"same", "src/bin/all.rs": b"rust"})


def kept(project, *commands):
    commands = [Command(tuple(each.split()), "solve") for each in commands]
    return sorted(without_packed(project, SOURCE, commands).files)


@pytest.fixture
def folder(tmp_path):
    SOURCE.write(folder := tmp_path / "project")
    for name in "out/main.py", "src/bin/all.rs":
        record_packed(folder, folder / name, SOURCE.files[name])
    return folder


def test_the_source_that_equals_its_packed_file_stays_also_in_a_moved_project(folder):
    assert kept(folder, "python main.py") == ["main.py"]
    assert kept(folder.rename(folder.with_name("moved"))) == ["main.py"]


def test_a_packed_file_that_is_played_is_a_source(folder):
    assert kept(folder, "python ./out/main.py", "cargo run --bin all") == sorted(SOURCE.files)


def test_an_edited_file_is_the_users(folder):
    assert is_packed(folder, folder / "out/main.py")
    (folder / "out/main.py").write_text("edited")
    assert not is_packed(folder, folder / "out/main.py")


def test_the_record_of_the_second_release_is_read(folder):
    entry = hashlib.sha256(bytes(folder.resolve() / "out/main.py") + b"\0same").hexdigest()
    (folder / "results/packed.txt").write_text(f"{entry}\n")
    assert kept(folder) == ["main.py", "src/bin/all.rs"]
