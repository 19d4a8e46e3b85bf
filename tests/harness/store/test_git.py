"""The store stays out of git, with the real git."""

import shutil
import subprocess

import pytest

from tests.harness.project import follow, posix_only

pytestmark = posix_only


@pytest.fixture
def git(here, monkeypatch):
    """The repository's root is above the project."""
    for key in "AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL":
        monkeypatch.setenv(f"GIT_{key}", "test")

    def git(words):
        return subprocess.check_output(["git", *words.split()], text=True)

    git("init -q -b main ..")
    here.contest()
    return git


@pytest.mark.parametrize(
    "words", ["run -s 0 --no-plot", "debug 0", "pack --seeds 0 --out packed.py"]
)
def test_whatever_makes_the_folder_leaves_only_the_users_files_to_git(here, git, words):
    here.write("results/notes.txt", "mine")
    here.write("results/.gitignore", "*.bak")
    here.write("results/notes.bak", "mine")
    here.ahc(*words.split())
    assert git("status -suall results") == "?? results/notes.txt\n"


@pytest.mark.parametrize("is_link", [False, True])
def test_a_tracked_store_is_freed_and_survives_an_old_commit(here, git, is_link):
    if is_link:
        (here.folder.parent / "kept").mkdir()
        (here.folder / "results").symlink_to("../kept")
    here.run("0")
    (here.folder / "results/.gitignore").unlink()  # as an earlier release left it
    shutil.rmtree(here.folder / "results/backup")
    here.write("results/notes.txt", "mine")
    git("add -A ..")
    git("commit -qm old")
    git("tag old")
    follow(here.error("run"), here)
    assert git("-C results ls-files") == "notes.txt\n"
    here.run("0")
    for words in "add -A", "stash -qu", "reset -q --hard", "clean -qfd ..":
        git(words)
    assert len(here.json("list")["runs"]) == 2
    for commit in "old", "main":
        git(f"checkout -qf {commit}")
        message = here.error("list")
    follow(message, here)
    assert here.run("0")["run"] == 3


def test_a_store_that_is_only_staged_is_freed_without_a_commit(here, git):
    here.add_run([1])
    git("add -f results/runs.db")
    here.ahc("tag", "1", "a")
    follow(here.error("run"), here)
    assert here.run("0")["run"] == 2
