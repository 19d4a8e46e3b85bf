"""Verdicts on odd scores, cut outputs, and scorers and testers that fail."""

import json
import signal
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from harness import load_contest, open_bench
from harness.supervision.client import Supervisor
from tests.harness.contest import test_pahcer
from tests.harness.project import posix_only, scores, verdicts

pytestmark = pytest.mark.slow


def test_a_negative_score_is_wrong_unless_the_config_allows_it(here):
    here.contest("score(-1)", objective="min")
    (case,) = here.run("0", code=1)["cases"]
    assert case["verdict"] == "WA" and "negative_is_wrong = false" in case["message"]
    here.contest("score(-1)", negative_is_wrong=False)
    assert scores(here.run("0")) == [-1]


@pytest.mark.parametrize(
    ("has_tester", "cpu_seconds", "verdict"),
    [(False, 119, "AC"), (False, 121, "TLE"), (True, 130, "AC"), (True, 200, "TLE")],
)
def test_the_cpu_time_of_all_threads_keeps_to_the_limit(
    here, monkeypatch, has_tester, cpu_seconds, verdict
):
    here.script("tester.py", "subprocess.run(sys.argv[1:]); score(5)")
    here.contest(tester="{python} -S tester.py" if has_tester else None, time_limit=120)
    run = Supervisor.run
    monkeypatch.setattr(Supervisor, "run", lambda *a: replace(run(*a), cpu_seconds=cpu_seconds))
    monkeypatch.chdir(here.folder)
    with open_bench(load_contest(), jobs=1) as bench:
        (case,) = bench.run([0])
    assert case.verdict == verdict and case.seconds < 120


def test_under_pahcer_a_negative_score_is_wrong(here):
    test_pahcer.set_up(here, "print([0, -1, 0.5, 7.9][seed])")
    pattern = r"^Score = (?<score>[-.[:digit:]]+)\s*\z"
    lines = test_pahcer.CONFIG.splitlines()
    lines = [f"score_regex = '{pattern}'" if "score_regex" in line else line for line in lines]
    here.write("pahcer_config.toml", "\n".join(lines))
    report = here.run("1-3", code=1)
    assert (verdicts(report), scores(report)) == (["WA", "WA", "AC"], [0, 0, 7])


@pytest.mark.parametrize("kind", ["scorer", "own score", "tester", "pahcer"])
def test_a_cut_output_is_wrong_and_the_flag_raises_the_limit(here, kind):
    flood = "print(5, ' ' * 3000); score(5)"
    if kind == "pahcer":
        test_pahcer.set_up(here, flood)
    else:
        tester = "{python} -S tester.py"
        here.script("tester.py", "subprocess.run(sys.argv[1:]); score(5)")
        keys = {
            "scorer": {"score": "{python} -S -c \"print('Score = 5')\""},
            "tester": {"tester": tester},
        }
        here.contest(flood, **keys.get(kind, {}))
    (case,) = here.run("1", "--output-limit", "0.001", code=1)["cases"]
    assert case["verdict"] == "WA" and "output limit of 0.001 MiB" in case["message"]
    assert scores(here.run("1", "--output-limit", "0.01")) == [5]


@posix_only
@pytest.mark.parametrize("kind", ["score", "tester", "pahcer"])
def test_a_killed_scorer_gives_no_verdict_and_the_case_is_played_again(here, kind):
    here.contest(**{kind: "{python} -S tools/vis.py"} if kind != "pahcer" else {})
    if kind == "pahcer":
        (here.folder / "ahc.toml").unlink()
        test_pahcer.set_up(here)
    here.script("tools/vis.py", "(marks / 'go').exists() or os.kill(os.getpid(), 9)\nscore(7)")
    done = here.ahc("--seeds", "1", "--no-plot", code=2)
    assert "seed 1: killed by SIGKILL" in done.stderr and "--resume" in done.stderr
    assert here.stored_seeds() == []
    (here.marks / "go").touch()
    assert scores(here.json("--resume", "--no-plot")) == [7]


@posix_only
@pytest.mark.parametrize(
    "scorer", ["{python} -S absent.py", "{python} -m absent", "sh absent.sh", "sh -c ./absent"]
)
def test_a_scorer_that_cannot_start_gives_no_verdict(here, scorer):
    here.contest(score=scorer)
    assert "score: seed 0: it cannot start" in here.ahc("--seeds", "0", code=2).stderr


@posix_only
def test_a_scorer_that_crashes_on_an_output_calls_it_wrong_but_one_with_a_typo_does_not(here):
    here.contest(score="{python} -S vis.py")
    here.script("vis.py", "os.kill(os.getpid(), signal.SIGSEGV)")
    assert here.run("0", code=1)["cases"][0]["message"] == "the scorer failed: killed by SIGSEGV"
    here.script("vis.py", "score(")
    assert "it cannot start" in here.ahc("--seeds", "0", code=2).stderr


@posix_only
def test_nor_does_a_pahcer_tester_that_cannot_start(here):
    test_pahcer.set_up_interactive(here, "", "sys.exit(127)")
    assert "it cannot start" in here.ahc("--seeds", "1", code=2).stderr


def test_a_file_between_two_pahcer_steps_is_not_scored_in_part(here):
    test_pahcer.set_up(here)
    head, mark, tail = test_pahcer.CONFIG.rpartition("[[test.test_steps]]")
    step = f"""program = {test_pahcer.PYTHON}\nargs = ["-c", "print(7, ' ' * 3000)"]"""
    step += '\nstdout = "tools/out/{SEED04}.txt"'
    here.write("pahcer_config.toml", f"{head}{mark}\n{step}\n{mark}{tail}")
    assert "output limit" in here.run("1", "--output-limit", "0.001", code=1)["cases"][0]["message"]


@posix_only
def test_a_tester_that_takes_the_input_first_and_its_solvers_crash(here):
    tester = "score(0 if subprocess.call(sys.argv[2:], stdin=open(sys.argv[1])) else 9)"
    test_pahcer.set_up_interactive(here, "assert seed == 1, 'lost'", tester)
    config = (here.folder / "pahcer_config.toml").read_text()
    config = config.replace('stdin = "./tools/in/{SEED04}.txt"', "")
    head, mark, tail = config.rpartition("args = [")
    here.write("pahcer_config.toml", f'{head}{mark}"in/{{SEED04}}.txt", {tail}')
    good, bad = here.run("1-2", code=1)["cases"]
    assert (good["score"], bad["verdict"], here.kept("in", 2).read_text()) == (9, "RE", "2\n")
    assert bad["message"].startswith("exit code 1: AssertionError: lost")
    assert bad["message"].endswith("; see results/runs/0001/err/0002.txt")


@posix_only
def test_a_case_that_froze_with_the_machine_is_played_again(project):
    project.contest("tally('tries'); mark('solver'); wait_for('go'); score(1)", time_limit=4)
    process = project.start("--seeds", "0", "--no-plot", "--json")
    project.marked("solver")
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    for member in family:
        member.send_signal(signal.SIGSTOP)
    time.sleep(4.5)
    (project.marks / "go").touch()
    for member in family:
        with suppress(psutil.NoSuchProcess):  # a supervisor that is awake may have killed it
            member.send_signal(signal.SIGCONT)
    done = project.finish(process)
    assert (verdicts(json.loads(done.stdout)), project.tally("tries")) == (["AC"], 2)
    assert "stood still" in done.stderr


def test_scores_near_the_largest_float(here):
    body = "score([1.79e308, 1e300, 1e300, -1e300][seed + int(os.environ['AT'])])"
    here.contest(body, negative_is_wrong=False)
    assert verdicts(here.run("0-2", "--env", "AT=0", code=1)) == ["WA", "AC", "AC"]
    here.run("0-2", "--env", "AT=1")
    for words in ["list"], ["compare"], ["plot", "1", "2"], ["list", "--by", "seed"]:
        assert "Infinity" not in here.ahc(*words, "--json").stdout


def test_a_solver_cannot_overrule_the_scorer(project):
    project.contest("print('Score = 999'); score(999)", score="{python} -c \"print('Score = 7')\"")
    assert scores(project.run("0")) == [7]


@posix_only
def test_commands_written_for_windows_run_here_from_a_path_with_spaces(project):
    project.contest(
        solve=r'py "my code\main.py"',
        input=r"in\{seed04}.txt",
        score=r'".\my tools\vis.exe" {input} {output}',
    )
    project.write("my code/main.py", "print(int(input()) + 5)")
    project.write("my tools/vis", '#!/bin/sh\necho "Score = $(cat "$2")"\n').chmod(0o755)
    assert scores(project.run("0-1")) == [5, 6]
