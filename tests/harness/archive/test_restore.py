"""`ahc restore`."""

import subprocess
from dataclasses import replace

from harness.archive.notices import ChangedOutside
from harness.core.snapshot import Snapshot
from tests.harness.project import needs_git, posix_only


def test_going_back_and_forth_between_runs(here):
    here.add_run([1], source="old\r\n")
    here.add_run([1], source="new\n")
    for run, content in ("1", b"old\r\n"), ("2", b"new\n"):
        assert here.json("restore", run)["written"] == ["main.py"]
        assert (here.folder / "main.py").read_bytes() == content
    assert here.json("restore", "2")["written"] == []


def test_unsaved_work_is_never_overwritten(here):
    here.add_run([1], source="old")
    work = here.write("main.py", "an hour of work")
    assert "main.py: unsaved work" in here.error("restore", "1")
    here.ahc("restore", "1", "--to", "aside")
    assert (here.folder / "aside/main.py").read_text() == "old"
    assert work.read_text() == "an hour of work"


@needs_git
def test_committed_work_is_saved_work(here):
    here.add_run([1], source="old")
    work = here.write("main.py", "committed")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in ["init"], ["add", "main.py"], ["commit", "-m", "work"]:
        subprocess.run(git + words, cwd=here.folder, check=True, capture_output=True)
    work.write_text("edited since")
    assert "unsaved work" in here.error("restore", "1")
    work.write_text("committed")
    here.ahc("restore", "1")
    assert work.read_text() == "old"


def test_a_config_that_has_changed_is_shown_and_left_alone(here):
    here.contest(time_limit=100)
    here.run("0")
    assert here.ahc("restore", "1").stderr == ""
    here.contest(time_limit=200)
    assert "\n-time_limit = 100\n+time_limit = 200\n" in here.ahc("restore", "1").stderr
    assert "time_limit = 200" in (here.folder / "ahc.toml").read_text()


@posix_only
def test_a_header_that_a_linked_folder_leads_to_is_not_written_into_the_project(here, told):
    kit = here.folder.parent / f"{here.folder.name}-kit"
    (kit / "search").mkdir(parents=True)
    (kit / "search/a.h").write_text('#include "../base.h"')
    (kit / "base.h").write_text("old")
    (here.folder / "search").symlink_to(kit / "search")
    here.write("lib.cpp", '#include "search/a.h"')
    here.contest("score(1)", sources=["main.py", "lib.cpp"])
    here.run("0")
    (kit / "base.h").write_text("new")
    here.ahc("restore", "1")
    assert [each.path.name for each in told.of(ChangedOutside)] == ["base.h"]
    assert not (here.folder / "base.h").exists()
    assert (kit / "base.h").read_text() == "new"


def test_an_old_run_that_set_unrelated_constants_is_restored_only_elsewhere(here):
    lines = "W = {}  # tune [int 1 9000]\nW = {}  # tune [int 1 9]\nscore(1)"
    here.contest(lines.format(5000, 3))
    here.run("0")
    with here.store() as store:
        base = store.source(run := store.find(1))
        both = base.files["main.py"].replace(b"W = 5000", b"W = 4").replace(b"W = 3", b"W = 4")
        store.add_run(replace(run, overrides={"W": "4"}), Snapshot({"main.py": both}), base=base)
    assert "unrelated constants" in here.error("restore", "2")
    assert (here.folder / "main.py").read_bytes() == base.files["main.py"]
    here.ahc("restore", "2", "--to", "aside")
    assert (here.folder / "aside/main.py").read_bytes() == both
