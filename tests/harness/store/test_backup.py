"""A damaged store is refused, and the command in the refusal brings it back."""

import gc
import sqlite3
from contextlib import closing

import pytest

from harness.cli import main
from harness.store.notices import RunsMissing
from tests.harness.project import follow, posix_only

pytestmark = posix_only


@pytest.fixture
def database(here):
    for number in range(2):
        here.add_run([number + 1] * 100, source=f"# {number}\n" * 2000)
        (here.folder / f"results/runs/{number + 1:04}").mkdir(parents=True)
    return here.folder / "results/runs.db"


def totals(here):
    return [run["total"] for run in here.json("list")["runs"]]


def execute(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


DAMAGES = {
    "half": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "last bytes": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "empty": lambda path: path.write_bytes(b""),
    "missing": lambda path: path.unlink(),
    "text": lambda path: path.write_text("<<<<<<< HEAD\n" * 999),
    "no cases": lambda path: execute(path, "DELETE FROM cases WHERE run = 2"),
    "one case less": lambda path: execute(path, "DELETE FROM cases WHERE seed = 7"),
    "no run": lambda path: execute(path, "DELETE FROM runs WHERE id = 1"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_is_refused_and_mended(here, database, damage):
    DAMAGES[damage](database)
    here.error("tag", "2", "a")
    follow(here.error("list"), here)
    assert totals(here) == [100, 200]


def test_no_zeroed_page_gives_a_wrong_answer_or_reaches_the_backup(here, database, capsys):
    backup = here.folder / "results/backup/runs.db"
    whole, right = database.read_bytes(), here.ahc("export").stdout
    for start in range(0, len(whole), 4096):
        gc.collect()  # as a process's end does: a failed query's cursor keeps the log open
        database.write_bytes(whole[:start] + bytes(4096) + whole[start + 4096 :])
        backup.write_bytes(whole)
        database.with_name("runs.db-damaged").unlink(missing_ok=True)
        status, (out, err) = main(["export"]), capsys.readouterr()
        assert (status, out) == (0, right) or (status == 2 and "cp results/backup" in err), err
        status, (_, err) = main(["comment", "1", "x"]), capsys.readouterr()
        assert status == 2 and backup.read_bytes() == whole, start


def test_another_file_under_a_stale_log(here, database):
    older = database.read_bytes()
    here.add_run([3] * 300)
    with closing(sqlite3.connect(database)) as db:
        db.executescript("PRAGMA application_id = 9; UPDATE cases SET seconds = 1 WHERE run = 3")
        log = database.with_name("runs.db-wal").read_bytes()
    database.write_bytes(older)
    database.with_name("runs.db-wal").write_bytes(log)
    here.error("list")
    follow(here.error("list"), here)
    assert totals(here) == [100, 200, 900]


def test_a_damaged_backup_is_never_offered_and_is_replaced(here, database):
    backup = here.folder / "results/backup/runs.db"
    backup.write_bytes(backup.read_bytes()[:68] + b"\x7f" * 9000)
    here.ahc("tag", "1", "a")
    database.unlink()
    follow(here.error("list"), here)
    assert here.json("export", "a")["runs"][0]["run"] == 1
    backup.write_bytes(backup.read_bytes()[:9000])
    database.write_bytes(b"")
    assert "has no backup" in here.error("list")


def test_the_folders_of_lost_runs_are_told_of_and_not_used_again(here, database, told):
    (here.folder / "results/runs/0005").mkdir()
    here.ahc("list")
    assert told.of(RunsMissing) == [RunsMissing(2, 5)]
    assert here.add_run([1]).id == 6


def test_a_store_with_a_log_works_without_shared_memory(here, database):
    database.with_name("runs.db-shm").mkdir()  # SQLite cannot open it
    here.ahc("tag", "1", "a")
    assert here.add_run([3]).id == 3 and totals(here) == [100, 200, 3]


def test_damaged_studies(here):
    here.contest("X = 5  # tune [int 1 9]\nscore(X)")
    words = "tune", "--seeds", "0", "--fresh", "5", "--no-plot", "--trials"
    here.ahc(*words, "1")
    (here.folder / "results/tune/studies.db").write_bytes(b"")
    follow(here.error(*words, "0"), here)
    assert here.json(*words, "0")["trials"] == 1
