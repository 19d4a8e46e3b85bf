"""`ahc pack` in any language: what it checks, and where it writes. The solvers are in Python."""

import pytest

from tests.harness.contests import test_pahcer
from tests.harness.packing.support import packed, refusal, set_up
from tests.harness.project import scores

pytestmark = pytest.mark.slow

READS = "import os\nprint('Score =', os.environ.get('HEAT', 32))\n"
TUNE = '[tune.HEAT]\ntype = "int"\nlow = 1\nhigh = 99\ndefault = 81\n'


def test_the_present_source_or_a_runs(project):
    set_up(project, {"main.py": "print('Score =', int(input()) + 10)\r\n"})
    project.run("5-9")
    project.write("main.py", "print('Score = 3')")
    assert packed(project) == (3, "print('Score = 3')", "")
    report = project.json("pack", "1", "--out", "out.txt")
    assert scores(report) == [case["score"] for case in report["measured"]] == [15, 16, 17]
    assert (project.folder / "out.txt").read_bytes().endswith(b"+ 10)\r\n")


@pytest.mark.parametrize("way", ["tune", "env", "prefix", "shell"])
def test_variables_that_the_judge_lacks_are_named(project, way):
    name = "AHC_HEAT" if way == "prefix" else "HEAT"
    set_up(project, {"main.py": READS.replace("HEAT", name)})
    if way == "tune":
        project.write("ahc.toml", (project.folder / "ahc.toml").read_text() + TUNE)
    project.env |= {name: "81"} if way in ("prefix", "shell") else {}
    assert scores(project.run("1", *["--env", "HEAT=81"] * (way == "env"))) == [81]
    assert f"{name}=81" in refusal(project)
    assert f"{name}=81" in refusal(project, "1")
    if way != "shell":
        assert f"{name}=81" in project.ahc("restore", "1").stderr
    score, _, warnings = packed(project, "1", "--ignore", name)
    assert score == 32 and "not the measured ones" in warnings


def test_a_variable_that_is_never_read_is_only_a_warning(project):
    set_up(project, {"main.py": "print('Score = 3')"})
    project.run("1", "--env", "HEAT=2")
    assert "HEAT=2" in packed(project, "1")[2]
    assert project.ahc("restore", "1").stderr == ""


@pytest.mark.parametrize(
    ("files", "keys", "cause"),
    [
        ({"main.py": "import lib.a", "lib/a.py": ""}, {}, "imports lib/a.py"),
        ({"main.py": "try:\n from b import c\nexcept: 0", "b.py": ""}, {}, "imports b.py"),
        ({"main.py": "import sys; sys.path.append('../x')"}, {}, "sys.path"),
        ({"main.py": "open('./w.bin')", "w.bin": ""}, {}, "./w.bin: the source names this file"),
        ({"main.py": ""}, {"solve": "{python} main.py 0.5"}, "gets `0.5`"),
        ({"main.py": "#" * (512 << 10)}, {}, "524,288 bytes"),
        ({"main.py": "def"}, {}, "main.py: line 1"),
        ({"main.py": "print('Score = 0')"}, {}, "WA on seed 1, as the solver does"),
        ({"main.rb": ""}, {"solve": "ruby main.rb"}, "pack takes a Python script, or"),
        (
            {"main.py": "import os; print('Score =', 1 + os.path.exists('w' * 2))", "ww": ""},
            {},
            "always scores 1, and the measured solver 2",
        ),
    ],
)
def test_what_would_not_be_the_measured_solver_is_refused(project, files, keys, cause):
    set_up(project, files, **keys)
    assert cause in refusal(project)


def test_a_solver_whose_scores_vary_is_packed_with_a_warning(project):
    set_up(project, {"main.py": "import time; print('Score =', time.time_ns())"})
    assert "watches the clock" in packed(project)[2]


def test_only_an_untouched_packed_file_is_ever_replaced(project):
    set_up(project, {"main.py": "print('Score = 3')"})
    for name in "main.py", "ahc.toml", "in/0001.txt", "in", "no/such.py":
        assert "--out" in project.error("pack", "--out", name)
    good = packed(project)[1]
    project.write("main.py", "print('Score = 0')")
    project.ahc("pack", "--out", "out.txt", code=2)
    assert (project.folder / "out.txt").read_text() == good
    project.write("main.py", "print('Score = 4')")
    assert packed(project)[0] == 4
    project.write("out.txt", "edited")
    assert "may be your work" in project.error("pack", "--out", "out.txt")


def test_in_a_pahcer_folder_the_file_does_not_see_the_project(project):
    test_pahcer.set_up(project)
    config = (project.folder / "pahcer_config.toml").read_text()
    project.write("pahcer_config.toml", config.replace('"./a.out"', '"main.py"'))
    project.write("main.py", "print(int(input()) * 10)")
    project.run("1")
    project.write("main.py", "import os; print(1 + os.path.exists('tools'))")
    assert "always scores 1" in refusal(project)
    assert packed(project, "1")[0] == 10
