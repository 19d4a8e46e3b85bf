"""The layouts of real pahcer folders work with the solver in a copy."""

import json
import shutil
from pathlib import Path

import pytest

from harness.backends.bench import Bench, open_bench, open_scheduler
from harness.contest.configs.pahcer import parse
from harness.core.snapshot import Snapshot
from tests.harness.project import posix_only

pytestmark = posix_only

STREAMS = {"stdin": "./tools/in/{SEED04}.txt", "stdout": "./tools/out/{SEED04}.txt"}
SCORER = (["sh", "vis.sh", "./out/{SEED04}.txt"], {"current_dir": "./tools"})


def contest_of(build, *steps):
    """Each step is its words and its other keys."""
    text = '[problem]\nobjective = "Max"\n[test]\nstart_seed = 0\nend_seed = 1\n'
    for table, each in ("compile_steps", build), ("test_steps", steps):
        for (program, *args), keys in each:
            text += f"[[test.{table}]]\n"
            for key, value in {"program": program, "args": args, **keys}.items():
                text += f"{key} = {json.dumps(value)}\n"
    return parse(text)


def solver(*words, **keys):
    return words, {**STREAMS, "measure_time": True, **keys}


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


def score(contest, source=None):
    with open_bench(contest, jobs=1, source=source) as bench:
        (case,) = bench.run([0])
    assert case.accepted, case.message
    return case.score


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("tools/in/0000.txt", "7\n")
    write("tools/vis.sh", 'echo "Score = $(cat $1)"')


def test_an_old_source_has_its_own_program_and_data_and_its_studies_name():
    contest = contest_of([], solver("./a.out"), SCORER)
    write("a.out", "#!/bin/sh\necho 1$(sh ./helper.sh)").chmod(0o755)
    write("helper.sh", "cat data/n.dat")
    write("data/n.dat", "2")
    old = contest.snapshot(Path.cwd())
    write("a.out", "#!/bin/sh\necho 3$(sh ./helper.sh)")
    write("data/n.dat", "4")
    assert (score(contest), score(contest, old)) == (34, 12)
    assert contest.code_digest(Path(), old) == Snapshot({"helper.sh": b"cat data/n.dat"}).hash


@pytest.mark.parametrize(
    ("step", "body"),
    [
        (solver("sh", "main.sh"), "echo $N"),
        (solver("sh", "../main.sh", current_dir="./tools"), "echo $N"),
        (solver("sh", "-c", "sh main.sh > tools/out/{SEED04}.txt", stdout=""), "echo $N"),
        (solver("sh", "main.sh", stdout=""), "echo $N > tools/out/0000.txt"),
    ],
)
def test_two_sides_score_their_own_output_and_only_one_leaves_it(step, body):
    contest = contest_of([], step, SCORER)
    write("main.sh", body)
    write("tools/out/0000.txt", "9\n")
    write("tools/vis.sh", 'sleep 0.02; echo "Score = $(cat $1)"')
    with open_scheduler(contest, jobs=2, cluster=None, pin=False) as scheduler:
        bench = Bench(contest, contest.snapshot(Path.cwd()), {}, scheduler)
        sides = [bench.request(0, {"N": f"{n}"}, tag=n, publishes=n == 1) for n in (1, 2, 1, 2, 2)]
        assert all(case.score == request.tag for request, case in scheduler.play(sides))
    assert Path("tools/out/0000.txt").read_text() == "1\n"


def test_a_scorer_that_the_build_makes_is_todays():
    scorer = ["./scorer", "tools/out/{SEED04}.txt"], {}
    contest = contest_of([(["sh", "build.sh"], {})], solver("sh", "main.sh"), scorer)
    write("build.sh", "cp scorer.sh scorer; chmod +x scorer")
    write("main.sh", "echo 5")
    write("scorer.sh", '#!/bin/sh\necho "Score = 1$(cat $1)"')
    old = contest.snapshot(Path.cwd())
    assert score(contest) == 15
    write("scorer.sh", '#!/bin/sh\necho "Score = 2$(cat $1)"')
    assert score(contest, old) == 25


CARGO = ["cargo", "build", "--offline", "--release"], {}
IN_TOOLS = CARGO[0], {"current_dir": "./tools"}
MOVE = [(["rm", "./x"], {}), (["mv", "./target/release/x", "./x"], {})]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cargo"), reason="no cargo")
@pytest.mark.parametrize(
    ("build", "words", "main"),
    [
        ([IN_TOOLS, CARGO, *MOVE], ["./x"], "src/main.rs"),
        ([CARGO], ["./target/release/x"], "src/main.rs"),
        ([], ["cargo", "run", "--offline", "--release"], "src/main.rs"),
        ([IN_TOOLS], ["./tools/target/release/x"], "tools/src/bin/x.rs"),
    ],
)
def test_each_rust_source_keeps_its_own_program(build, words, main):
    vis = ["cargo", "run", "--offline", "--bin", "vis", "--release"], {"current_dir": "./tools"}
    contest = contest_of(build, solver(*words), vis)
    if main.startswith("src"):
        write("Cargo.toml", '[package]\nname = "x"\nversion = "0.1.0"\n')
    write("tools/Cargo.toml", '[package]\nname = "tools"\nversion = "0.1.0"\n')
    read = 'std::fs::read_to_string("out/0000.txt").unwrap()'
    write("tools/src/bin/vis.rs", f'fn main() {{ print!("Score = {{}}", {read}) }}')
    write(main, 'fn main() { print!("1") }')
    old = contest.snapshot(Path.cwd())
    assert score(contest) == 1
    built = Path("tools/target/release/vis").stat().st_mtime_ns
    write(main, 'fn main() { print!("2") }')
    assert (score(contest), score(contest, old)) == (2, 1)
    assert Path("tools/target/release/vis").stat().st_mtime_ns == built
