"""`ahc pack` in any language: what it checks, and where it writes. The solvers are in Python."""

import os

import pytest

from harness.cli import main
from harness.contest.step_contest import StepContest
from harness.core.judge import SOURCE_KIB
from harness.core.records import Case, Verdict
from harness.core.snapshot import MAX_MIB
from harness.pack import notices
from tests.harness.contest import test_pahcer
from tests.harness.pack.support import packed, refusal, set_up
from tests.harness.project import scores

pytestmark = pytest.mark.slow

READS = "import os\nprint('Score =', os.environ.get('HEAT', 32))\n"
TUNE = '[tune.HEAT]\ntype = "int"\nlow = 1\nhigh = 99\ndefault = 81\n'


def test_the_present_source_or_a_runs(here):
    set_up(here, {"main.py": "print('Score =', int(input()) + 10)\r\n"}, seeds="5-7")
    here.run("5-7")
    here.write("main.py", "print('Score = 3')")
    assert packed(here) == (3, "print('Score = 3')", "")
    assert here.ahc("pack", "--out", "out.txt").stdout.split()[:3] == ["Seed", "Score", "Measured"]
    report = here.json("pack", "1", "--out", "out.txt")
    assert scores(report) == [case["score"] for case in report["measured"]]
    assert scores(report)[:3] == [15, 16, 17]
    assert (here.folder / "out.txt").read_bytes().endswith(b"+ 10)\r\n")


@pytest.mark.parametrize("way", ["tune", "env", "prefix", "shell"])
def test_variables_that_the_judge_lacks_are_named(here, monkeypatch, way):
    name = "AHC_HEAT" if way == "prefix" else "HEAT"
    set_up(here, {"main.py": READS.replace("HEAT", name)})
    if way == "tune":
        here.write("ahc.toml", (here.folder / "ahc.toml").read_text() + TUNE)
    if way in ("prefix", "shell"):
        monkeypatch.setenv(name, "81")
    assert scores(here.run("1", *(["--env", "HEAT=81"] if way == "env" else []))) == [81]
    assert f"{name}=81" in refusal(here)
    assert f"{name}=81" in refusal(here, "1")
    if way != "shell":
        assert f"{name}=81" in here.ahc("restore", "1").stderr
    report = here.json("pack", "1", "--out", "out.txt", "--seeds", "1", "--ignore", name)
    assert (scores(report), report["comparison"]["mean_difference"]) == ([32], 32 - 81)


def test_a_variable_that_is_never_read_is_only_a_warning(here):
    set_up(here, {"main.py": "print('Score = 3')"})
    here.run("1", "--env", "HEAT=2")
    assert "HEAT=2" in packed(here, "1")[2]
    assert here.ahc("restore", "1").stderr == ""


@pytest.mark.parametrize(
    ("files", "keys", "cause"),
    [
        ({"main.py": "open('./w.bin')", "w.bin": ""}, {}, "./w.bin: the source names this file"),
        ({"main.py": ""}, {"solve": "{python} main.py 0.5"}, "gets `0.5`"),
        ({"main.py": "#" * (512 << 10)}, {}, "524,288 bytes"),
        ({"main.py": "def"}, {}, "main.py: line 1"),
        ({"main.py": "print('Score = 0')"}, {}, "WA on seed 1, as the solver does"),
        ({"main.py": "1 / 0"}, {}, "(see `ahc debug 1`)"),
        ({"main.rb": ""}, {"solve": "ruby main.rb"}, "pack takes a Python script, or"),
        (
            {"main.py": "import os; print('Score =', 1 + os.path.exists('w' * 2))", "ww": ""},
            {},
            "always scores 1, and the measured solver 2",
        ),
    ],
)
def test_what_would_not_be_the_measured_solver_is_refused(here, files, keys, cause):
    set_up(here, files, **keys)
    assert cause in refusal(here)


def test_a_solver_whose_scores_vary_is_packed_and_judged_in_turns(here, told):
    source = "import os, time; print('Score =', time.time() + 1e9 * os.path.exists('w' * 2))"
    set_up(here, {"main.py": source, "ww": ""})
    assert packed(here)[2] == ""
    done = here.ahc("pack", "--out", "out.txt", "--seeds", "0-4")
    assert "WORSE: played in turns" in done.stdout and told.of(notices.FileScoresOtherwise)


def test_what_the_contest_adds_counts_towards_the_size_limit(here, monkeypatch):
    monkeypatch.setattr(
        StepContest, "for_judge", lambda _, file: file.ljust(SOURCE_KIB << 10, b"#")
    )
    set_up(here, {"main.py": "print('Score = 3')"})
    assert f"the file would have {SOURCE_KIB << 10:,} bytes" in refusal(here)


def test_a_late_case_that_had_little_cpu_time_is_played_again(here, monkeypatch):
    play, late = StepContest.play, [Case(1, Verdict.TLE, 0, 121, cpu_seconds=30)]
    monkeypatch.setattr(StepContest, "play", lambda *args: late.pop() if late else play(*args))
    set_up(here, {"main.py": "print('Score = 3')"})
    monkeypatch.chdir(here.folder)
    assert main(["pack", "--out", "out.txt", "--seeds", "1"]) == 0 and not late
    late += [Case(1, Verdict.TLE, 0, 121, cpu_seconds=121)]
    assert main(["pack", "--out", "out.txt", "--seeds", "1"]) == 2


def test_only_an_untouched_packed_file_is_ever_replaced(here):
    set_up(here, {"main.py": "print('Score = 3')"})
    for name in "main.py", "ahc.toml", "in/0001.txt", "in", "no/such.py":
        assert "--out" in here.error("pack", "--out", name)
    good = packed(here)[1]
    here.write("main.py", "print('Score = 0')")
    here.ahc("pack", "--out", "out.txt", code=2)
    assert (here.folder / "out.txt").read_text() == good
    here.write("main.py", "print('Score = 4')")
    assert packed(here)[0] == 4
    here.write("out.txt", "edited")
    assert "may be your work" in here.error("pack", "--out", "out.txt")


@pytest.mark.parametrize("name", ["a.cpp", "a.RS", "a.c", "a.kt", "a.go"])
def test_the_ending_of_another_language_is_refused(here, told, name):
    set_up(here, {"main.py": "print('Score = 3')", "viewer.go": ""})
    assert f"--out: {name} ends in" in here.error("pack", "--out", name)
    assert not (here.folder / name).exists() and not told.of(notices.BuildingAlone)


def test_in_a_pahcer_folder_the_file_does_not_see_the_project(here):
    test_pahcer.set_up(here)
    config = (here.folder / "pahcer_config.toml").read_text()
    here.write("pahcer_config.toml", config.replace('"./a.out"', '"main.py"'))
    here.write("main.py", "print(int(input()) * 10)")
    here.run("1")
    here.write("main.py", "import os; print(1 + os.path.exists('tools'))")
    assert "always scores 1" in refusal(here)
    assert packed(here, "1", out="ok.txt")[0] == 10
    here.write("weights.bin", "7")
    here.write("main.py", "print(open('weights' + '.bin').read())")
    assert "RE on seed 1, though the solver passed it" in refusal(here)
    here.write("data/table.txt", "7")
    for name in "big/a.bin", "big/b.bin":  # too much for a snapshot
        os.truncate(here.write(name, ""), MAX_MIB << 20)
    for name in "data/table.txt", "big/a.bin":
        here.write("main.py", f"import os, time; print(time.time_ns() + os.path.exists('{name}'))")
        assert f"{name}: the source names this file" in refusal(here)


def test_ahc067_is_packed_with_its_kernels(here):
    source = """\
        import sys
        print("#|kernels" if sys.argv[1:] == ["PRINT_PACKED_KERNELS"] else "0 0")
    """
    here.write("tiny.py", source)
    text = packed(here, "--solver", "tiny.py", "--time-limit", "120")[1]
    assert text.endswith('"0 0")\n\n#|kernels\n')


@pytest.mark.parametrize("config", ["ahc", "pahcer"])
def test_a_packed_file_is_no_source_and_is_never_restored(here, config):
    if config == "ahc":
        here.contest(sources=["*.py"])
    else:
        test_pahcer.set_up(here)
        text = (here.folder / "pahcer_config.toml").read_text()
        here.write("pahcer_config.toml", text.replace('"./a.out"', '"main.py"'))
    solver = "print('Score = {}')" if config == "ahc" else "print({})"
    here.write("main.py", solver.format(5))
    here.write("submit.py", "")
    here.run("1")
    (here.folder / "submit.py").unlink()
    before = here.run("1")["source_hash"]
    text = packed(here, out="submit.py")[1]
    assert here.run("1")["source_hash"] == before
    here.write("main.py", solver.format(6))
    here.run("1")
    here.ahc("restore", "1")
    assert (here.folder / "submit.py").read_text() == (here.folder / "main.py").read_text() == text
