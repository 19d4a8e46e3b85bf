"""Trouble of the machine's stops a run, and is stored as no verdict."""

import errno
import os

import pytest

from harness.backends import built_solver
from harness.contest.cases import machine_trouble
from tests.harness.project import posix_only, verdicts

FAIL = "if seed == 1 and (marks / 'full').exists(): sys.exit(101)\n"


def check_stops_and_resumes(here, mend):
    assert "machine's trouble" in here.ahc("-s", "0-2", "-j", 1, "--no-plot", code=2).stderr
    with here.store() as store:
        assert store.known_failures(store.find().contest) == []
    mend()
    assert verdicts(here.json("--resume", "--no-plot")) == ["AC"] * 3


@pytest.mark.parametrize("program", ["solver", "score", "generate"])
def test_a_program_that_fails_in_silence_on_a_full_disk(here, monkeypatch, program):
    def write_into(folder):
        raise OSError(errno.ENOSPC, "no room")

    keys = {
        "score": {"score": "{python} -S tool.py {seed}"},
        "generate": {"generate": "{python} -S tool.py {seed}", "input": None},
    }
    here.contest(FAIL * (program == "solver") + "score(1)", **keys.get(program, {}))
    here.script("tool.py", f"seed = int(sys.argv[1])\n{FAIL}print(seed); score(1)")
    (here.marks / "full").touch()
    monkeypatch.setattr(machine_trouble, "_write_into", write_into)
    check_stops_and_resumes(here, (here.marks / "full").unlink)


def test_a_scorer_that_names_a_shortage_which_is_over(here):
    here.contest(score="{python} -S tool.py")
    here.script("tool.py", f"sys.exit({os.strerror(errno.EMFILE)!r})")
    check_stops_and_resumes(here, lambda: here.script("tool.py", "score(1)"))


def test_a_vanished_temporary_folder(here, monkeypatch):
    here.contest("open(os.environ['TMPDIR'] + '/file', 'w'); score(1)")
    machine_trouble.check_machine("here", [])
    monkeypatch.setenv("TMPDIR", str(here.marks / "gone"))
    check_stops_and_resumes(here, (here.marks / "gone").mkdir)


@posix_only
def test_a_solver_that_is_killed_has_failed_only_if_the_system_had_memory(here, monkeypatch):
    here.contest("(marks / 'room').exists() or os.kill(os.getpid(), 9); score(1)")
    assert verdicts(here.run("5", code=1)) == ["RE"]
    monkeypatch.setattr(built_solver, "kills_for_memory", iter(range(99)).__next__)
    assert "out of memory" in here.ahc("-s", "0", "--no-plot", code=2).stderr
    (here.marks / "room").touch()
    assert verdicts(here.json("--resume", "--no-plot")) == ["AC"]
