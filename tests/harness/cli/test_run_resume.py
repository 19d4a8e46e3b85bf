"""Nothing is lost to a kill or a full disk, and `--resume` runs only the rest."""

import sys

import pytest

from tests.harness.project import alive, scores, wait_until

pytestmark = pytest.mark.slow

STALLS_ON_3 = """
tally(f"seed{seed}")
if seed == 3 and not (marks / "go").exists():
    mark("stalled"); time.sleep(1000)
score(os.environ.get("AHC_BONUS", "?") + os.environ.get("AHC_LATER", ""))
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's ways to fail writes")


def stalled_run(project):
    project.contest(STALLS_ON_3)
    process = project.start("--seeds", "0-5", "--jobs", "1", "--env", "AHC_BONUS=7")
    project.marked("stalled")
    wait_until(lambda: len(project.stored_seeds()) == 3)
    return process


def test_after_a_kill_the_rest_runs_with_the_same_source_config_and_parameters(project):
    stalled_run(project).kill()
    wait_until(lambda: not alive(project.marked("stalled")))
    assert project.json("list")["runs"][0]["state"] == "unfinished"
    project.solver("score(1)")
    project.write("ahc.toml", "broken")
    project.env |= {"AHC_BONUS": "1", "AHC_LATER": "1"}
    (project.marks / "go").touch()
    report = project.json("run", "--resume", "--no-plot")
    assert (report["run"], report["state"], scores(report)) == (1, "finished", [7] * 6)
    assert [project.tally(f"seed{seed}") for seed in range(6)] == [1, 1, 1, 2, 1, 1]
    assert "no unfinished run" in project.error("run", "--resume")


def test_a_live_run_cannot_be_resumed_and_a_resume_cannot_change_a_run(project):
    stalled_run(project)
    assert "still going" in project.error("--resume", "--seeds", "0-5")
    assert "leave out --seeds" in project.error("--resume", "--seeds", "0-9")


@linux_only
def test_a_full_disk_under_a_case_is_no_verdict(project):
    full = project.kept("out", seed=2)
    project.contest(f"seed == 1 and os.symlink('/dev/full', {str(full)!r}); print(1); score(1)")
    done = project.ahc("--seeds", "0-4", "--jobs", "1", code=2)
    assert done.stderr.splitlines()[-1].endswith("0002.txt: No space left on device")
    assert project.stored_seeds() == [0, 1]
    full.unlink()
    assert scores(project.json("--resume", "--no-plot")) == [1] * 5


@linux_only
def test_a_store_that_cannot_grow_keeps_what_it_has(project):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    project.contest()
    done = project.ahc("--seeds", "0-59", code=2, preexec_fn=limit_files)
    assert "runs.db" in done.stderr.splitlines()[-1]
    assert 0 < len(project.stored_seeds()) == done.stderr.count(" AC ") < 60
    assert scores(project.json("--resume", "--no-plot")) == list(range(1, 61))
