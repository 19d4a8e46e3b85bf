"""`ahc run`: verdicts, the summary, kept files and builds."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from harness.comparing.notices import SmallShareOfCore
from tests.harness.project import needs_git, posix_only, scores, verdicts


def test_each_verdict_and_the_exit_code(project):
    project.contest(
        """
        if seed == 1: sys.exit()
        if seed == 2: sys.exit(3)
        if seed == 3: hog = b"x" * 300_000_000
        score(0 if seed == 4 else 10)
        """,
        memory_limit=100,
    )
    report = project.run("0-4", code=1)
    assert verdicts(report) == ["AC", "WA", "RE", "MLE", "WA"]
    assert (scores(report), report["mean"], report["failed"]) == ([10, 0, 0, 0, 0], 2, 4)
    assert report["cases"][2]["message"] == "exit code 3"


def test_summary_files_and_plot(here):
    here.contest("print('answer'); print('[DATA] n = 7', file=sys.stderr); score(seed + 1000)")
    done = here.ahc("--seeds", "0-2,9", "-m", r"[bold]$\frac{ costs $")
    summary = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert {"Accepted 4 of 4", "Total 4,012", "Mean 1,003"} <= set(summary)
    assert "Worst seeds 0 (1,000), 1 (1,001), 2 (1,002), 9 (1,009)" in summary
    assert "[4/4]" in done.stderr and "\x1b" not in done.stderr
    kept = [here.kept(kind, 9).read_text() for kind in ("in", "out", "err")]
    assert kept == ["9\n", "answer\n", "[DATA] n = 7\nScore = 1009\n"]
    assert (here.folder / "results/runs/0001/scores.png").read_bytes().startswith(b"\x89PNG")
    assert here.json("export")["runs"][0]["cases"][0]["data"] == {"n": 7}


@posix_only
def test_a_terminal_gets_a_bar_with_the_mean_and_no_markup(project):
    project.contest("sys.exit('[/bold] oops') if seed == 2 else score(30)")
    project.env |= {"TERM": "xterm", "COLUMNS": "120"}
    ours, theirs = os.openpty()
    process = project.start("--seeds", "0-2", "--no-plot", stderr=theirs)
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, pytest.raises((OSError, EOFError)):
        while chunk := terminal.read(4096):
            shown += chunk
        raise EOFError
    project.finish(process, code=1)
    assert b"mean 20, 1 failed" in shown and b"3/3" in shown and b"[/bold] oops" in shown


@pytest.mark.slow
def test_builds_once_and_again_only_for_new_source(here):
    here.contest(build="{python} -S build.py")
    here.script("build.py", "tally('builds')")
    here.run("0-3", "--jobs", "2")
    here.run("0")
    assert here.tally("builds") == 1
    here.solver("score(5)")
    assert scores(here.run("0")) == [5]
    assert here.tally("builds") == 2


def test_a_failed_build_shows_its_log_and_leaves_no_run(here):
    here.contest(build="{python} -c \"raise SystemExit('missing semicolon')\"")
    stderr = here.ahc("--seeds", "0", code=2).stderr
    assert "ahc.toml: build: the build failed" in stderr and "missing semicolon" in stderr
    assert here.json("list") == {"runs": []}


@needs_git
def test_parameters_commit_and_comment_are_kept(project):
    project.contest("score(int(os.environ['AHC_A']) + int(os.environ['B']))")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in ["init"], ["commit", "--allow-empty", "-m", "start"], ["rev-parse", "HEAD"]:
        done = subprocess.run(git + words, cwd=project.folder, check=True, capture_output=True)
    project.env["AHC_A"] = "40"
    assert scores(project.run("0", "--env", "B=2", "--comment", "it's; DROP")) == [42]
    (run,) = project.json("list")["runs"]
    assert run["parameters"] == {"AHC_A": "40", "B": "2"}
    assert (run["git_commit"], run["comment"]) == (done.stdout.decode().strip(), "it's; DROP")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"input": "typo/{seed04}.txt"}, "ahc.toml: input: there is no"),
        ({"input": None, "generate": "{python} -c 1/0"}, "ZeroDivisionError"),
        ({"score": "./typo"}, "ahc.toml: score: cannot find"),
        ({"score": "./in/0000.txt"}, "0000.txt: "),  # a file, but no program
    ],
)
@pytest.mark.slow
def test_a_run_that_cannot_begin_is_not_kept(here, keys, message):
    here.contest()
    here.run("0")
    here.contest(**keys)
    done = here.ahc("--seeds", "0", "--json", code=2)
    assert message in done.stderr.splitlines()[-1]
    assert (done.stdout, "--resume" in done.stderr) == ("", False)
    assert [run["run"] for run in here.json("list")["runs"]] == [1]
    assert [path.name for path in (here.folder / "results/runs").iterdir()] == ["0001"]
    assert here.json("restore", "last", "--to", "old")["written"] == [str(Path("old/main.py"))]


def test_the_source_of_a_run_that_was_not_kept_counts_as_unsaved(here):
    here.add_run([1])
    here.contest(input="typo/{seed04}.txt")
    here.ahc("--seeds", "0", code=2)
    assert "main.py: unsaved work" in here.error("restore", "1")


def test_memory_of_several_processes_adds_up(project):
    hog = "import time; hog = b'x' * 70_000_000; time.sleep(100)"
    body = f"[p.wait() for p in [subprocess.Popen([sys.executable, '-c', {hog!r}]) for _ in 'abc']]"
    project.contest(body, memory_limit=150)
    assert verdicts(project.run("0", code=1)) == ["MLE"]


def test_a_short_spike_of_memory_is_seen(project):
    linger = "; time.sleep(1)" * (os.name == "nt")  # Wine forgets a process's peak at its exit
    project.contest(f"b'x' * (100_000_000 + seed); score(1){linger}")
    assert 95 < project.run("0")["peak_memory_mib"] < 130


def test_time_runs_from_start_to_exit(here):
    here.contest("score(1); os.close(1); os.close(2); time.sleep(0.3); os._exit(0)")
    assert here.run("0")["cases"][0]["seconds"] >= 0.3


def test_two_runs_at_once_in_one_folder(project):
    project.contest(
        """
        me = os.environ["ME"]
        (marks / me).touch(); wait_for("1"); wait_for("2"); score(me)
        """,
        build="{python} -S build.py",
    )
    project.script("build.py", "tally('builds')")
    both = [project.start("-s", "0-9", "--no-plot", "--json", "--env", f"ME={i}") for i in (1, 2)]
    first, second = (json.loads(project.finish(process).stdout) for process in both)
    assert (scores(first), scores(second)) == ([1] * 10, [2] * 10)
    assert {first["run"], second["run"]} == {1, 2}
    assert project.tally("builds") == 1


def test_editing_during_a_run_does_not_change_it(project):
    project.contest("mark('started'); wait_for('edited'); score(1)")
    process = project.start("--seeds", "0-3", "--jobs", "1", "--no-plot", "--json")
    project.marked("started")
    project.solver("score(2)")
    (project.marks / "edited").touch()
    assert scores(json.loads(project.finish(process).stdout)) == [1] * 4


@pytest.mark.parametrize(
    ("objective", "change", "verdict"),
    [("max", 5, "better"), ("max", -5, "worse"), ("min", 5, "worse")],
)
@pytest.mark.slow
def test_against_stops_early_once_the_answer_is_clear(here, objective, change, verdict):
    here.contest("score(100 + seed)", objective=objective)
    here.run("0")
    here.solver(f"score(100 + seed + {change})")
    report = here.json("run", "--against", "last", "--jobs", "1")
    assert here.json("list")["runs"][1]["tags"] == []
    assert (report["against"]["verdict"], report["state"]) == (verdict, "stopped")
    assert len(report["cases"]) < 20


@posix_only
def test_load_on_the_machine_is_reported(here, told):
    here.contest("time.sleep(0.15); score(1)")
    here.ahc("--seeds", "0", "--no-plot")
    assert told.of(SmallShareOfCore)


@posix_only
def test_load_is_reported_once_for_several_runs(here, told):
    here.contest("WAIT = 0.15  # tune\ntime.sleep(WAIT); score(1)")
    here.ahc("--seeds", "0", "--no-plot", "--jobs", "1", "--set", "WAIT=0.15,0.16")
    assert len(told.of(SmallShareOfCore)) == 1


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_jobs_default_to_the_usable_cores_and_more_get_a_warning(project):
    project.contest()
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    assert "1 at a time" in project.ahc("-s", "0-1", "--no-plot", **one_core).stderr
    crowded = project.ahc("-s", "0-1", "--no-plot", "--jobs", "2", **one_core)
    assert "more jobs than fast physical cores" in crowded.stderr
