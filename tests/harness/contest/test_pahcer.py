"""A folder set up for pahcer runs as it is, and its past results can be imported."""

import json
import sys

import pytest

from harness.contest.configs.pahcer import Step, parse
from harness.core.command_line import Command
from harness.tune.migration import earlier_rules
from tests.harness.project import PRELUDE, posix_only, scores, verdicts, wait_until

pytestmark = pytest.mark.slow

PYTHON = json.dumps(sys.executable)
CONFIG = f"""\
[general]
version = "0.3.1"

[problem]
problem_name = "walk"
objective = "Min"
score_regex = '(?m)^\\s*Score\\s*=\\s*(?<score>\\d+)\\s*$'

[test]
start_seed = 1
end_seed = 4
threads = 1
out_dir = "./pahcer"

[[test.compile_steps]]
program = {PYTHON}
args = ["-c", "import shutil; shutil.copy('main.py', 'a.out')"]

[[test.test_steps]]
program = {PYTHON}
args = ["-S", "./a.out"]
stdin = "./tools/in/{{SEED04}}.txt"
stdout = "./tools/out/{{SEED04}}.txt"
stderr = "./tools/err/{{SEED}}.txt"
measure_time = true

[[test.test_steps]]
program = {PYTHON}
args = ["-S", "vis.py", "./out/{{SEED04}}.txt"]
current_dir = "./tools"
measure_time = false
"""


def set_up(project, body="score(999); print(seed * 10)"):
    project.write("pahcer_config.toml", CONFIG)
    project.solver(body)
    project.write("tools/vis.py", "import sys; print('Score =', open(sys.argv[1]).read())")
    for seed in range(5):
        project.write(f"tools/in/{seed:04}.txt", f"{seed}\n")


def write_result(project, day, cases, **more):
    result = {
        "start_time": f"2025-03-0{day}T10:00:00.123456789+09:00",
        "comment": f"day {day}",
        "cases": [
            {"seed": seed, "score": score, "execution_time": 1.5, "error_message": ""}
            for seed, score in cases.items()
        ],
    }
    project.write(f"pahcer/json/result_2025030{day}_100000.json", json.dumps(result | more))


def test_the_config_runs_with_its_own_seeds_and_paths(here):
    set_up(here)
    report = here.json("--no-plot")
    assert (report["contest"], report["objective"], report["jobs"]) == ("walk", "min", 1)
    assert scores(report) == [10, 20, 30]
    assert (here.folder / "tools/err/2.txt").read_text() == "Score = 999\n"
    assert [here.kept(kind, 2).read_text() for kind in ("in", "out")] == ["2\n", "20\n"]


def test_failures_and_the_time_limit(here):
    set_up(here, "seed == 1 and sys.exit(1); seed == 2 and time.sleep(1000); print(seed)")
    assert verdicts(here.run("0,1,3", "--time-limit", "120", code=1)) == ["WA", "RE", "AC"]
    assert verdicts(here.run("2", "--time-limit", "0.5", code=1)) == ["TLE"]


def set_up_interactive(project, solver, tester):
    set_up(project, solver)
    step = f"""
        [[test.test_steps]]
        program = "./tester"
        args = [{PYTHON}, "-S", "../a.out"]
        current_dir = "./tools"
        stdin = "./tools/in/{{SEED04}}.txt"
        stderr = "./tools/err/{{SEED04}}.txt"
        measure_time = true
    """
    project.write("pahcer_config.toml", CONFIG.partition("[[test.test_steps]]")[0] + step)
    project.write("tools/tester", f"#!{sys.executable}\n{PRELUDE}{tester}").chmod(0o755)


@posix_only
@pytest.mark.parametrize("ending", ["score(0)", "sys.exit(1)"])
def test_an_interactive_solvers_crash_is_named(here, ending):
    tester = f"subprocess.run(sys.argv[1:]); {ending}"
    set_up_interactive(here, "os.kill(os.getpid(), signal.SIGKILL)", tester)
    (case,) = here.run("1", code=1)["cases"]
    assert (case["verdict"], case["message"][:17]) == ("RE", "killed by SIGKILL")


@posix_only
@pytest.mark.parametrize("solver_says", ["", "thinking...", "9", "\nScore = 999\n"])
def test_an_interactive_solver_cannot_spoil_the_testers_score(here, solver_says):
    tester = "os.write(2, b'Score = 4'); subprocess.run(sys.argv[1:]); os.write(2, b'2\\n')"
    set_up_interactive(here, f"sys.stderr.write({solver_says!r})", tester)
    assert scores(here.run("1")) == [42]
    kept = (here.folder / "tools/err/0001.txt").read_text()
    assert kept.splitlines() == [*solver_says.splitlines(), "Score = 42"]


@pytest.mark.parametrize(
    ("starter", "solver"),
    [
        ("./tools/target/release/tester", "./a.out"),
        ("tools\\tester.exe", "python main.py --fast"),
        ("cargo run --bin tester --release", "../a.out"),
        ("cargo run -r --bin tester --", "python ../main.py"),
        ("cargo run --bin tester --manifest-path tools/Cargo.toml ./a.out", ""),
        ("cargo run --bin vis --release in.txt out.txt", ""),
        ("./tester --seed 1 ./a.out", ""),
        ("./tester", ""),
        ("python tester", ""),
    ],
)
def test_the_solver_is_told_from_the_official_tester_only(starter, solver):
    step = Step(Command(tuple(f"{starter} {solver}".split()), ""), ".", True, "", "", "")
    assert [" ".join(part.words) if part else "" for part in step.parts] == [starter, solver]


def test_two_runs_at_once_read_their_own_streams(project):
    set_up(project, "mark(os.environ['ME']); wait_for('1'); wait_for('2'); print(os.environ['ME'])")
    slow_reader = "import sys, time; time.sleep(0.1); print('Score =', open(sys.argv[1]).read())"
    project.write("tools/vis.py", slow_reader)
    runs = [project.start("--no-plot", "--json", "--env", f"ME={me}") for me in (1, 2)]
    reports = [json.loads(project.finish(process).stdout) for process in runs]
    assert list(map(scores, reports)) == [[1] * 3, [2] * 3]


def test_a_resume_plays_the_stored_source(project):
    set_up(project, "seed == 2 and wait_for('go'); print(seed)")
    process = project.start()
    assert any(" AC " in line for line in process.stderr)
    process.kill()
    wait_until(lambda: process.poll() is not None)
    (project.marks / "go").touch()
    project.solver("print(100)")
    project.run("0")
    assert scores(project.json("--resume", "--no-plot")) == [1, 2, 3]


def test_import_is_in_time_order_and_repeatable(here):
    set_up(here)
    here.run("1-2")
    write_result(here, 1, {1: 20, 2: 0}, tag_name="pahcer/first")
    write_result(here, 2, {1: 5, 2: 40}, tag_name=None)
    assert here.json("import") == {"imported": [2, 3], "skipped": 0}
    assert here.json("import", "pahcer") == {"imported": [], "skipped": 2}
    runs = here.json("list")["runs"]
    assert [run["comment"] for run in runs] == ["day 1 [pahcer/first]", "day 2", ""]
    assert [run["relative"] for run in runs] == [12.5, 75, 75]
    assert here.json("compare")["diff"] is None
    assert "no source" in here.error("restore", "2")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start_time": "noon"}, "start_time: 'noon' is no RFC 3339 time"),
        ({"cases": [{"seed": 1, "score": "9"}]}, "cases[1].score: expected a number"),
        ({"cases": []}, "cases: expected at least one"),
    ],
)
def test_a_bad_result_is_named_and_nothing_is_imported(here, change, message):
    set_up(here)
    write_result(here, 1, {1: 20})
    write_result(here, 2, {1: 20})
    path = here.folder / "pahcer/json/result_20250302_100000.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert f"result_20250302_100000.json: {message}" in here.error("import")
    assert here.json("list") == {"runs": []}


def test_a_config_error_names_the_key(here):
    here.write("pahcer_config.toml", CONFIG.replace("measure_time = false", "measure_time = 0"))
    assert "pahcer_config.toml: test.test_steps[2].measure_time: " in here.error()


def test_the_digest_that_names_stored_studies_is_the_released_one(here):
    config = """
    problem = {problem_name = "it's", objective = "Min"}
    [test]
    start_seed = 0
    end_seed = 3
    compile_steps = [{program = "g++", args = ["a.cpp"]}, {program = "make", current_dir = "sub"}]
    [[test.test_steps]]
    program = "cargo"
    args = ["run", "--bin", "tester", "../a.out"]
    current_dir = "tools"
    stdin = "in/{SEED04}.txt"
    stdout = "out/{SEED}"
    measure_time = true
    """
    assert earlier_rules(parse(config)) == "a345200986a1a5f9"  # as 1e66568 computes it
