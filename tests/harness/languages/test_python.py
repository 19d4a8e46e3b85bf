"""Which commands get the judge's compile phase, and with which words."""

import pytest

from harness.core.command_line import Command
from harness.core.snapshot import Snapshot
from harness.languages import solver_build

KNOWS = b"if sys.argv[-1] == 'ONLINE_JUDGE': compile_it()"
SOURCE = Snapshot(dict.fromkeys(["main.py", "pkg/__main__.py", "pkg/solve.py"], KNOWS))


def phase(solve, source=SOURCE):
    return solver_build(Command(tuple(solve.split()), "solve"), source)


@pytest.mark.parametrize(
    ("solve", "start"),
    [
        ("{python} main.py", "{python} main.py"),
        (
            "python3.13 -u -X utf8 -Wignore main.py {seed} b.py",
            "python3.13 -u -X utf8 -Wignore main.py",
        ),
        ("/opt/pypy3 --jit off main.py --fast", "/opt/pypy3 --jit off main.py"),
        ("py -3.12 main.py", "py -3.12 main.py"),
        (r".venv\Scripts\python.exe main.py", r".venv\Scripts\python.exe main.py"),
        ("python -m pkg 1", "python -m pkg"),
        ("python -umpkg.solve 1", "python -umpkg.solve"),
        ("python -m cProfile -o out main.py 1", "python -m cProfile -o out main.py"),
        ("./main.py {input}", "./main.py"),
        ("uv run main.py 1", "uv run main.py"),
        ("taskset -c 0 python main.py", "taskset -c 0 python main.py"),
        ("env SEED={SEED} python main.py", "python main.py"),
    ],
)
def test_the_phase_gets_the_judges_argument_alone(solve, start):
    (step,) = phase(solve)
    assert " ".join(step.command.words) == f"{start} ONLINE_JUDGE"


@pytest.mark.parametrize(
    "solve",
    [
        "./a.out main.py",
        "codon run main.py",
        "sh run.sh",
        "python -c pass main.py",
        "python -m",
        "python",
    ],
)
def test_a_command_that_starts_no_script_has_no_phase(solve):
    assert phase(solve) == []


def test_the_macro_in_a_cpp_file_gives_its_python_wrapper_no_phase():
    source = Snapshot({"wrap.py": b"", "main.cpp": b"#ifdef ONLINE_JUDGE"})
    assert phase("python wrap.py ./a.out", source) == []


def test_a_failed_phase_is_reported_only_if_the_script_reads_its_arguments():
    variable = Snapshot({"main.py": b"debug = 'ONLINE_JUDGE' not in os.environ"})
    steps = phase("python main.py") + phase("python main.py", variable)
    assert [step.on_failure for step in steps] == ["warn", "ignore"]
