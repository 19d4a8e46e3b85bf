"""`ahc init` in a pahcer folder: the new config plays and scores as the old one did."""

import json
import shutil
import zipfile

import pytest

from tests.harness.contest.test_pahcer import set_up, write_result
from tests.harness.init.shapes import SQUARE, tools_zip
from tests.harness.init.test_init import CARGO, CPP, HEADER, RUST, config
from tests.harness.project import needs_cpp, scores

pytestmark = pytest.mark.slow

CONVERT = "init", "--scoring", "relative", "--time-limit", "100"
HEAD = """
[problem]
problem_name = "old"
objective = "Min"
[test]
start_seed = 1
end_seed = 3
"""
STREAMS = {"stdin": "./tools/in/{SEED04}.txt", "stdout": "./tools/out/{SEED04}.txt"}


def step(kind, words, **keys):
    program, *args = words.replace("PYTHON", "python3").split()
    lines = (
        f"{k} = {json.dumps(v)}\n" for k, v in (keys | {"program": program, "args": args}).items()
    )
    return f"[[test.{kind}_steps]]\n{''.join(lines)}"


VIS = step(
    "test", "cargo run --bin vis --release in/{SEED04}.txt out/{SEED04}.txt", current_dir="./tools"
)
TESTER = "cargo run --bin tester --release --manifest-path ./tools/Cargo.toml"
FOLDERS = {
    "cpp": (
        {"main.cpp": CPP % f"#ifdef MINE\n{HEADER}\n#endif"},
        step("compile", "g++ -DMINE -O2 main.cpp")
        + step("test", "./a.out", measure_time=True, **STREAMS)
        + VIS,
    ),
    "rust": (
        {
            "Cargo.toml": CARGO + "[features]\nx = []",
            "src/main.rs": f'#[cfg(feature = "x")] {RUST}',
        },
        step("compile", "cargo build --release --features x")
        + step("compile", "mv ./target/release/squares ./old")
        + step("test", f"{TESTER} ./old", measure_time=True, **STREAMS),
    ),
    "python": (
        {"main.py": SQUARE},
        step("test", "cargo run -r --bin tester PYTHON ../main.py", current_dir="tools", **STREAMS),
    ),
    "moved tester": (
        {"main.py": SQUARE},
        step("compile", "cargo build --release --bin tester", current_dir="./tools")
        + step("compile", "rm -f ./tester")
        + step("compile", "mv ./tools/target/release/tester ./tester")
        + step("test", "./tester PYTHON main.py", measure_time=True, **STREAMS),
    ),
    "copied scorer": (
        {"main.py": SQUARE},
        step("compile", "cp tools/target/release/vis .")
        + step("test", "PYTHON main.py", measure_time=True, **STREAMS)
        + step("test", "./vis tools/in/{SEED04}.txt tools/out/{SEED04}.txt"),
    ),
    "no steps": ({"main.py": SQUARE}, "compile_steps = []\n"),
}


def test_the_name_the_objective_and_the_past_runs_are_kept(here):
    set_up(here)
    write_result(here, 1, {1: 20, 2: 40})
    before = here.json("run", "--no-plot")
    found = here.json(*CONVERT)
    assert (found["case"]["seed"], found["case"]["score"]) == (1, 10)
    after = here.json("run", "--no-plot")
    for key in "contest", "objective", "seeds":
        assert after[key] == before[key]
    assert scores(after) == scores(before) == [10, 20, 30]
    assert here.json("import")["imported"] == [3]
    here.ahc("compare", "3", "2")


@needs_cpp
@pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")
@pytest.mark.parametrize("name", FOLDERS)
def test_the_usual_templates(here, programs, name):
    files, steps = FOLDERS[name]
    for file, text in files.items():
        here.write(file, text)
    prebuilt = None if name == "cpp" else programs  # building the tools once is enough
    with zipfile.ZipFile(tools_zip(here, "gen_dir vis_usual tester_usual", prebuilt)) as archive:
        archive.extractall(here.folder)
    here.write("b.toml", HEAD + steps)
    assert here.json(*CONVERT, "--pahcer", "b.toml")["case"]["score"] == 9
    report = here.json("run", "--no-plot")
    assert (report["contest"], report["objective"], scores(report)) == ("old", "min", [9, 16])
    assert "cargo run" not in (here.folder / "ahc.toml").read_text()


def test_a_solver_that_prints_its_score_and_a_generating_step(here):
    here.write("main.py", "print('cost', input())")
    here.write("make.py", "import sys; print(int(sys.argv[1]) * 3)")
    steps = step("test", "PYTHON make.py {SEED}", stdout="in/{SEED}")
    steps += step("test", "PYTHON main.py", stdin="in/{SEED}", measure_time=True)
    head = HEAD.replace("[test]", "score_regex = 'cost (?<score>[[:digit:]]+)'\n[test]")
    here.write("pahcer_config.toml", head + steps)
    here.ahc(*CONVERT)
    assert "score" not in config(here)
    assert scores(here.json("run", "--no-plot")) == [3, 6]


@pytest.mark.parametrize(
    "second",
    [
        step("test", "PYTHON more.py", measure_time=True),
        step("test", "PYTHON judge.py {SEED}"),
        step("test", "PYTHON judge.py tools/out/{SEED04}.txt err/{SEED}"),
    ],
)
def test_what_cannot_be_converted_is_left_alone(here, second):
    here.write("tools/in/0001.txt", "1")
    steps = (
        step("test", "PYTHON main.py", measure_time=True, stderr="err/{SEED}", **STREAMS) + second
    )
    here.write("pahcer_config.toml", HEAD + steps)
    assert "cannot be converted, but runs as it is" in here.error(*CONVERT)
    assert not (here.folder / "ahc.toml").exists()


@pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")
@pytest.mark.parametrize(("folder", "name"), [("tools", "score"), ("judging", "check")])
def test_any_scorer_that_cargo_runs_in_its_folder(here, folder, name):
    here.write("main.py", SQUARE)
    here.write("tools/in/0001.txt", "3")
    here.write(f"{folder}/Cargo.toml", CARGO)
    reads = "std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap()"
    here.write(f"{folder}/src/bin/{name}.rs", f'fn main() {{ print!("Score = {{}}", {reads}); }}')
    scorer = f"cargo run -r --bin {name} ../tools/out/{{SEED04}}.txt"
    steps = step("test", "PYTHON main.py", measure_time=True, **STREAMS)
    here.write("pahcer_config.toml", HEAD + steps + step("test", scorer, current_dir=folder))
    assert here.json(*CONVERT)["case"]["score"] == 9
