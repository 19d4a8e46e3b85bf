"""Telling the solver from the other code in a contestant's folder."""

import os
from pathlib import Path

import pytest

from harness.languages.finding import find_solvers
from harness.languages.packed_files import record_packed

CPP = "int main() {}"
PYTHON = "print(input())"
BATCH = 'import subprocess\nsubprocess.run("./a.out", stdin=open("input"))'
TOOLS = {f"tools/src/bin/{name}.rs": "fn main() {}" for name in ("gen", "vis")}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpp/main.cpp": CPP, "run.py": BATCH, "main.py": BATCH}, "cpp/main.cpp"),
        (
            {"vs/solver/src/solver.cpp": CPP, "vs/sandbox/src/sandbox.cpp": CPP},
            "vs/solver/src/solver.cpp vs/sandbox/src/sandbox.cpp",
        ),
        ({"x.cpp": CPP, "main.py": PYTHON}, "x.cpp main.py"),
        ({"main.py": PYTHON, "old/main.cpp": CPP}, "main.py old/main.cpp"),
        ({"ahc031.py": PYTHON, "tester.cpp": CPP}, "ahc031.py tester.cpp"),
        ({"x.py": PYTHON, "y.py": f"import optuna\n{PYTHON}"}, "x.py y.py"),
        ({"x.py": f"{PYTHON}\nif 0:\n  import matplotlib", "v/y.py": PYTHON}, "x.py v/y.py"),
        ({"main.go": "", "script/main.go": ""}, "main.go script/main.go"),
        ({"main.cr": "", "calc.py": PYTHON, "view.js": ""}, "main.cr calc.py"),
        ({"A.java": "void main() {}", "Graph.java": "class Graph {}"}, "A.java"),
        ({"a.cs": "var n = Console.ReadLine();", "obj/Program.cs": ""}, "a.cs"),
        ({"build/CMakeFiles/id.cpp": CPP, ".git/a.py": PYTHON, "results/main.cpp": CPP}, ""),
        ({"env/pyvenv.cfg": "", "env/main.py": PYTHON, "plot.py": "print('input')"}, ""),
        ({"sample.py": PYTHON, "scripts/sa.py": PYTHON}, "scripts/sa.py sample.py"),
        (TOOLS, ""),
        (TOOLS | {"tools/src/bin/a.rs": "fn main() {}", "x.py": PYTHON}, "tools/src/bin/a.rs x.py"),
        ({"submissions/main.cpp": CPP, "vs/x/a.cpp": CPP}, "vs/x/a.cpp submissions/main.cpp"),
        ({"a.cs": "\ufeffvar n = Console.ReadLine();\r\n", "main.py": f"\ufeff{BATCH}"}, "a.cs"),
    ],
)
def test_the_likeliest_comes_first(tmp_path, monkeypatch, files, expected):
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())
    assert [file.as_posix() for file in find_solvers()] == expected.split()


def test_the_problems_name_wins_and_a_packed_file_is_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "main.cpp", "b.cpp", "a.cpp":
        Path(name).write_text(CPP)
    record_packed(tmp_path, Path("a.cpp"), CPP.encode())
    assert find_solvers("B") == [Path("b.cpp"), Path("main.cpp")]


@pytest.mark.parametrize(
    ("old", "new", "text", "wins"),
    [
        ("Main.cpp", "Main.java", "", True),
        ("main.cpp", "a.cs", "var n = Console.ReadLine();", True),
        ("main.cpp", "main.py", PYTHON, True),
        ("x.cpp", "main.kt", "", True),
        ("main.cpp", "main.py", "print('Hello')", False),
        ("x.cpp", "calc.py", PYTHON, False),
        ("main.cpp", "old/main.go", "", False),
        ("main.cpp", "a.cpp", CPP, False),
    ],
)
def test_a_newer_solver_outranks_a_commoner_language(here, old, new, text, wins):
    os.utime(here.write(old, CPP), (0, 0))
    here.write(new, text)
    assert find_solvers() == [Path(name) for name in ((new, old) if wins else (old, new))]


def test_among_equals_the_latest_wins_and_then_the_highest_number(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, time in ("beam", 103), ("v10_sa", 99), ("v2", 101), ("v9_dp", 102), ("v11", 50):
        Path(f"{name}.cpp").write_text(CPP)
        os.utime(f"{name}.cpp", (time, time))
    assert [file.stem for file in find_solvers()] == ["v10_sa", "v9_dp", "v2", "beam", "v11"]
