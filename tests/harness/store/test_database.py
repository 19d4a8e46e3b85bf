"""Stores that cannot be written, are taken away, or are written by two commands at once."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.harness.contest import test_pahcer
from tests.harness.project import AHC, follow, posix_only, wait_until

pytestmark = [posix_only, pytest.mark.slow]


def as_a_user(*words):
    """The command, held to file permissions even if we are root."""
    if os.geteuid():
        return [*AHC, *words]
    if not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and there is no setpriv")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all", *AHC, *words]


@pytest.mark.parametrize("state", ["closed", "killed", "format 1"])
def test_a_read_only_store_is_read_whole_and_refuses_changes(project, state):
    project.contest(
        "score(seed + 1); seed == 2 and (mark('stalled'), time.sleep(1000))", features="N"
    )
    if state == "killed":  # its last commits are still in the log
        process = project.start("--seeds", "0-2", "--jobs", "1")
        project.marked("stalled")
        wait_until(lambda: len(project.stored_seeds()) == 2)
        process.kill(), process.wait()
    else:
        project.run("0-1")
    if state == "format 1":
        with closing(sqlite3.connect(project.folder / "results/runs.db")) as db:
            db.executescript(
                """DROP TRIGGER remember_failure; DROP TABLE failures; DROP TABLE matches;
                   ALTER TABLE runs DROP COLUMN replay_of; ALTER TABLE runs DROP COLUMN case_count;
                   UPDATE runs SET recipe = json_remove(recipe, '$.output_limit');
                   ALTER TABLE runs DROP COLUMN scorers; ALTER TABLE runs DROP COLUMN outdated_by;
                   DROP TABLE earlier_scores;
                   DROP TABLE tags; DROP TABLE inputs; DROP TABLE sheets;
                   DROP TRIGGER drop_sheet_on_insert; DROP TRIGGER drop_sheet_on_update;
                   DROP TRIGGER drop_sheet_on_delete;
                   ALTER TABLE runs DROP COLUMN overrides; ALTER TABLE runs DROP COLUMN base_hash;
                   ALTER TABLE runs DROP COLUMN unranked; ALTER TABLE runs DROP COLUMN selection;
                   ALTER TABLE cases DROP COLUMN input_hash; PRAGMA user_version = 1"""
            )
    subprocess.run(["chmod", "-R", "a-w", project.folder / "results"], check=True)
    try:
        listed = project.ahc(program=as_a_user("list", "--json", "--where", "N=1"))
        assert json.loads(listed.stdout)["runs"][0]["total"] == 2
        assert "runs.db: " in project.ahc(program=as_a_user("tag", "1", "a"), code=2).stderr
    finally:
        subprocess.run(["chmod", "-R", "u+w", project.folder / "results"], check=True)


def test_a_full_disk_does_not_stop_reading(project):
    import resource

    project.add_run([7], inputs=str)
    no_room = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    assert json.loads(project.ahc("list", "--json", **no_room).stdout)["runs"][0]["total"] == 7


def test_a_run_whose_store_is_deleted_says_so_and_saves_what_it_held(project):
    project.add_run([5])
    project.contest("mark('going'); wait_for('go'); score(1)")
    process = project.start("--seeds", "0-3", "--no-plot")
    project.marked("going")
    for path in project.folder.glob("results/runs.db*"):
        path.unlink()
    (project.marks / "go").touch()
    stderr = project.finish(process, code=2).stderr
    assert "runs.db: it was deleted" in stderr and "--resume" not in stderr
    follow(stderr, project)
    assert [run["total"] for run in project.json("list")["runs"]] == [5, 1]


def test_imports_at_once_store_each_result_once_and_need_no_steps(project):
    project.write("pahcer_config.toml", test_pahcer.CONFIG.partition("[[test.")[0])
    for day in range(1, 10):
        test_pahcer.write_result(project, day, dict.fromkeys(range(2000), 1))
    both = [project.start("import", "--json") for _ in range(3)]
    imported = [json.loads(project.finish(process).stdout)["imported"] for process in both]
    assert sorted(map(len, imported)) == [0, 0, 9]
    assert "test.test_steps: there must be at least one step" in project.error("run")
