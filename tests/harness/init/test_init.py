"""`ahc init`, from a zip and a source file to a first score."""

import shutil
import subprocess
import tomllib
import zipfile
from pathlib import Path

import pytest

from harness.contest.configs.ahc_toml import parse
from harness.init import notices
from tests.harness.init.shapes import SQUARE, USUAL, listing, tools_zip
from tests.harness.project import INIT, needs_cpp, posix_only, scores

needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")
pytestmark = pytest.mark.slow

CARGO = '[package]\nname = "squares"\nversion = "0.1.0"\nedition = "2021"\n'
RUST = """fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    println!("{}", line.split(' ').next().unwrap().parse::<u64>().unwrap().pow(2));
}"""
CPP = '#include <cstdio>\n%s\nint main() { long n; scanf("%%ld", &n); printf("%%ld", square(n)); }'
HEADER = "inline long square(long n) { return n * n; }"
# The programs, and the generator's arguments, the score line and the picture that are to be found.
SHAPES = {
    USUAL: (" {seed_file} --dir={input_dir}", "vis.html"),
    "gen_in vis_stderr": (" {seed_file}", "out.svg"),
    "gen_stdin vis_bare": ("", "out.svg"),
    "gen_in tester_input vis_stderr": (" {seed_file}", "out.svg"),
    "gen_in tester_usual vis_silent": (" {seed_file}", "vis.html"),
    "gen_dir tester_usual": (" {seed_file} --dir={input_dir}", None),
    "gen_in tester_cost vis_cost": (" {seed_file}", "vis.png"),
}


def config(here, name="ahc.toml"):
    return tomllib.loads((here.folder / name).read_text())


@needs_cargo
@needs_cpp
def test_from_the_zip_to_the_submission(here):
    here.write("main.cpp", CPP % '#include "../lib/square.hpp"')
    here.write("../lib/square.hpp", HEADER)
    said = here.ahc(*INIT, tools_zip(here)).stdout
    assert "built with cargo" in said and "score 4" in said and "\nSolver " in said
    assert "An input begins `2 7`" in said
    assert len((here.folder / "ahc.toml").read_text().splitlines()) < 25
    assert scores(here.run("0-2,1000")) == [4, 9, 16, 1002**2]
    assert scores(here.json("pack", "--out", "submit.cpp", "--seeds", "0-2")) == [4, 9, 16]
    names = {"ahc.toml", "main.cpp", "results", "submit.cpp", "tools"}
    assert set(listing(here.folder)) == names
    subprocess.run(["git", "init", "-q"], cwd=here.folder, check=True)
    added = subprocess.check_output(["git", "add", "-An"], cwd=here.folder, text=True)
    assert "tools/Cargo.toml" in added and "target" not in added and "results" not in added


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("has_solver", [True, False])
def test_each_shape_is_found_with_or_without_a_right_answer(here, programs, shape, has_solver):
    if has_solver:
        here.write("main.py", SQUARE)
    found = here.json(*INIT, tools_zip(here, shape, programs, source=not has_solver))
    arguments, picture = SHAPES[shape]
    assert found["config"]["generate"].replace(".exe", "") == f"tools/gen{arguments}"
    assert (found["picture"], found["warnings"]) == (picture, [])
    assert found["case"]["verdict"] == ("AC" if has_solver else "WA")
    here.write("main.py", SQUARE)
    assert scores(here.run("0,7")) == [4, 81]


@posix_only
def test_a_tester_that_starts_no_solver_gives_way_to_the_scorer(here, programs, told):
    here.write("main.py", SQUARE)
    here.write("tools/tester", "#!/bin/sh\necho my own\necho runner\n").chmod(0o755)
    for name, variant in ("gen", "gen_dir"), ("vis", "vis_usual"):
        shutil.copy(programs / variant, here.folder / "tools" / name)
    assert "it said: my own runner" in here.error(*INIT, "--interactive")
    found = here.json(*INIT)
    assert found["case"]["score"] == 4 and told.of(notices.TesterUnused)


@pytest.mark.parametrize(
    ("files", "solver"),
    [
        ({"a.cc": CPP % '#include "square.hpp"', "../library/square.hpp": HEADER}, "a.cc"),
        ({"src/x.cpp": CPP % "#include <my/sq.h>", "include/my/sq.h": HEADER}, "src/x.cpp"),
        ({"A.cpp": CPP % '#include "math/sq.h"', "my-cpp/math/sq.h": HEADER}, "A.cpp"),
        ({"Cargo.toml": CARGO, "src/main.rs": RUST}, "src/main.rs"),
        ({"Cargo.toml": CARGO, "src/bin/a.rs": RUST, "src/bin/z.rs": "fn main"}, "src/bin/a.rs"),
        ({"solver/Cargo.toml": CARGO, "solver/src/main.rs": RUST}, "solver/src/main.rs"),
        ({"main.rs": RUST}, "main.rs"),
        ({"my [1].py": f"import lib.x\n{SQUARE}", "lib/x.py": "", "plot.py": ""}, "my [1].py"),
    ],
)
@needs_cpp
def test_the_solver_is_found(here, programs, files, solver):
    for name, text in files.items():
        here.write(name, text)
    found = here.json(*INIT, tools_zip(here, programs=programs))
    assert (found["solver"], found["not_played"]) == (solver, None)
    assert (found["case"]["score"], found["wrote_solver"]) == (4, False)
    assert ("debug_build" in found["config"]) == (found["language"] != "python")


@pytest.mark.parametrize("language", ["python", pytest.param("cpp", marks=needs_cpp), "rust"])
@pytest.mark.usefixtures("starter_without_crates")
def test_a_minimal_solver_is_written_and_its_verdict_explained(here, programs, language):
    said = here.ahc(*INIT, language, tools_zip(here, programs=programs)).stdout
    assert "WA" in said and "that is no square" in said and "prints no answer yet" in said


@pytest.mark.parametrize("reason", ["", "too long"])
def test_a_zero_without_a_reason_may_be_a_legal_score(here, reason):
    here.write("in/0000.txt", "1")
    here.write("main.py", f"print({reason!r}); print('Score = 0')")
    assert ("zero_is_wrong = false" in here.ahc(*INIT, "--inputs", "in").stdout) == (not reason)


def test_a_generator_that_does_not_give_the_ready_made_input_gets_a_warning(here, programs, told):
    here.write("main.py", SQUARE)
    here.write("tools/in/0000.txt", "3 7\n")
    (warning,) = here.json(*INIT, tools_zip(here, programs=programs))["warnings"]
    assert warning == str(told.of(notices.GeneratorDiffers)[0])


def test_without_cargo_the_inputs_are_the_ready_made_ones(here, monkeypatch, told):
    here.write("main.py", "import sys; print('Score =', input().split()[0], file=sys.stderr)")
    monkeypatch.setenv("PATH", str(here.marks))
    done = here.ahc(*INIT, tools_zip(here))
    assert told.of(notices.NoOfficialScore) and "score 2" in done.stdout
    assert scores(here.json("run", "--no-plot")) == [2, 3, 4, 5, 6]


@needs_cargo
def test_tools_that_do_not_build_leave_no_config(here):
    here.write("tools/src/lib.rs", "this is no Rust")
    assert "`cargo build --release` failed" in here.ahc(*INIT, tools_zip(here), code=2).stderr
    assert listing(here.folder) == ["tools"]


@needs_cargo
def test_a_tool_that_does_not_build_is_left_out(here, told):
    here.write("main.py", SQUARE)
    here.write("tools/src/bin/vis.rs", "this is no Rust")
    here.ahc(*INIT, tools_zip(here, "gen_dir tester_usual"))
    assert notices.ToolDoesNotBuild("vis", Path("tools"), False) in told
    assert "visualise" not in config(here) and scores(here.run("0,7")) == [4, 81]
    (here.folder / "ahc.toml").unlink()
    here.write("tools/src/bin/tester.rs", "this is no Rust")
    here.ahc(*INIT)
    assert notices.ToolDoesNotBuild("tester", Path("tools"), True) in told


@needs_cpp
def test_a_header_brings_its_translation_unit(here, programs):
    here.write("main.cpp", CPP % '#include "square.hpp"')
    here.write("square.hpp", "long square(long n);")
    here.write("square.cpp", f'#include "square.hpp"\n{HEADER.removeprefix("inline")}')
    assert here.json(*INIT, tools_zip(here, USUAL, programs))["case"]["score"] == 4
    here.write("square.cpp", (here.folder / "square.cpp").read_text().replace("n * n", "(n * n)"))
    assert scores(here.json("pack", "--out", "submit.cpp", "--seeds", "1")) == [9]
    assert "(n * n)" in (here.folder / "submit.cpp").read_text()


@pytest.mark.parametrize(
    ("main", "other", "text", "is_taken"),
    [
        ("input()", "code/solve.py", SQUARE, True),
        ("input()", "code/solve.py", "input()", False),
        ("input()", "greedy.py", SQUARE, False),
        ("input()", "old/main.py", SQUARE, False),
        ("input()", "code/solve.py", f"import subprocess\n{SQUARE}", False),
        ("input() / 0", "code/solve.py", SQUARE, False),
    ],
)
def test_a_wrong_answer_gives_way_to_a_likely_solver(
    here, programs, main, other, text, is_taken, told
):
    here.write("main.py", main)
    here.write(other, text)
    done = here.ahc(*INIT, tools_zip(here, USUAL, programs))
    assert config(here)["solve"].endswith(other if is_taken else " main.py")
    assert [str(each.other) for each in told.of(notices.TookOtherSolver)] == [other] * is_taken
    assert ("If main.py is not your solver" in done.stdout) != is_taken


@pytest.mark.parametrize(
    ("code", "limit", "advice"),
    [("open('in.txt')", "30", "must read stdin"), ("while 1: pass", "0.1", "correct `time_limit`")],
)
def test_a_failed_first_case_gets_advice(here, programs, code, limit, advice):
    here.write("main.py", code)
    assert advice in here.ahc(*INIT, tools_zip(here, USUAL, programs), "--time-limit", limit).stdout


def test_a_solver_that_does_not_build_still_gets_its_config(here, programs):
    here.write("main.rs", "fn main() { oops }")
    assert "the build failed" in here.json(*INIT, tools_zip(here, USUAL, programs))["not_played"]
    here.write("main.rs", RUST)
    assert scores(here.run("0")) == [4]


def test_the_options_say_what_cannot_be_found(here, programs):
    here.write("main.py", SQUARE)
    options = "--objective", "min", "--scoring", "rank", "--time-limit", "30", "--features", "N,K"
    found = here.json(*INIT, tools_zip(here, programs=programs), *options)
    assert found["config"]["features"] == "N K"
    contest = parse((here.folder / "ahc.toml").read_text())
    assert (contest.objective, contest.scoring, contest.time_limit) == ("min", "rank", 30)


@posix_only
@pytest.mark.parametrize(("given", "has_letter"), [("5 B\n", True), ("other\n", False)])
def test_a_generator_gets_the_letter_of_the_problem(here, given, has_letter):
    here.write("main.py", "print('Score =', ord(input()[-1]))")
    here.write("tools/inA/0000.txt", "5 A\n")
    here.write("tools/inB/0000.txt", given)
    script = 'read n < "$1"; echo $((n + 5)) "$2" > "${3#--dir=}/0000.txt"'
    here.write("tools/gen", f"#!/bin/sh\ncase $3 in --dir=*) {script};; esac\n").chmod(0o755)
    found = here.json(*INIT, "--inputs", "tools/inB")
    generate = "tools/gen {seed_file} B --dir={input_dir}" if has_letter else None
    assert found["config"].get("generate") == generate
    assert found["case"]["score"] == ord(given[-2])


@needs_cargo
def test_a_tester_that_does_not_build_gives_way_to_the_scorer(here):
    here.write("main.py", SQUARE)
    here.write("tools/src/bin/tester.rs", "this is no Rust")
    assert "has no tester" in here.ahc(*INIT, tools_zip(here), "--interactive", code=2).stderr
    found = here.json(*INIT)
    assert found["case"]["score"] == 4 and "tester" not in found["config"]


def test_problems_a_and_b_get_a_config_and_a_name_each(here):
    for problem, number in ("A", 3), ("B", 5):
        here.write(f"tools/in{problem}/0000.txt", f"{number}\n")
        here.write(f"{problem.lower()}.py", f"print('Score =', input() + '{number}')")
    assert "tools/inA, tools/inB" in here.error(*INIT).replace("\\", "/")
    for problem, score in ("A", 33), ("B", 55):
        file = f"{problem.lower()}.toml"
        here.ahc(*INIT, "--config", file, "--inputs", f"tools/in{problem}")
        report = here.json("run", "--no-plot", "--config", file)
        assert (scores(report), report["contest"]) == ([score], f"my contest-{file[0]}")


@pytest.mark.parametrize("language", ["python", pytest.param("cpp", marks=needs_cpp), "rust"])
def test_with_no_tools_the_config_expects_the_usual_ones(here, programs, language):
    files = {
        "python": {"main.py": SQUARE},
        "cpp": {"main.cpp": CPP % HEADER},
        "rust": {"Cargo.toml": CARGO, "src/main.rs": RUST},
    }
    for name, text in files[language].items():
        here.write(name, text)
    assert here.json(*INIT)["language"] == language
    (here.folder / "tools/target/release").mkdir(parents=True)
    for variant in USUAL.split():
        built = shutil.which(variant, path=programs)
        shutil.copy(built, here.folder / "tools/target/release" / variant[:3])
    assert scores(here.run("0-2", "--time-limit", "60")) == [4, 9, 16]
    text = (here.folder / "ahc.toml").read_text()
    assert "exists already" in here.error(*INIT)
    assert (here.folder / "ahc.toml").read_text() == text


def test_an_interactive_minimising_task_with_a_search_space(here):
    here.ahc(*INIT, "cpp", "--objective", "min", "--interactive")
    head, marker, tail = (here.folder / "ahc.toml").read_text().partition("# [tune.")
    contest = parse(head + (marker + tail).replace("\n#", "\n").removeprefix("#"))
    assert (contest.objective, contest.score, bool(contest.tester)) == ("min", None, True)
    assert contest.tune["MOVE"]["choices"] == ["swap", "insert"]


def test_the_generator_names_the_features(here, programs):
    here.write("main.py", SQUARE)
    found = here.json(*INIT, tools_zip(here, "gen_verbose vis_usual", programs))
    assert (found["config"]["features"], found["config"]["generator_features"]) == ("_ K", "E")
    assert here.run("4")["cases"][0]["data"]["E"] == 18


def test_a_program_named_score_is_the_scorer(here, programs):
    here.write("main.py", f"import sys; print('Score = 999', file=sys.stderr); {SQUARE}")
    here.write("contest tools/inB/0000.txt", "3 7\n")
    for variant, name in ("vis_usual", "score"), ("gen_dir", "gen"):
        shutil.copy(shutil.which(variant, path=programs), here.folder / "contest tools" / name)
    assert here.json(*INIT, "--inputs", "contest tools/inB")["case"]["score"] == 9


@needs_cargo
def test_tools_build_under_a_workspace_that_does_not_list_them(here):
    here.write("Cargo.toml", "[workspace]\n")
    here.write("main.py", SQUARE)
    assert here.json(*INIT, tools_zip(here))["case"]["score"] == 4


def test_a_sample_in_another_language_does_not_keep_the_starter_out(here, programs):
    archive = tools_zip(here, programs=programs, source=False)
    with zipfile.ZipFile(here.folder / archive, "a") as file:
        file.writestr(f"{file.namelist()[0].split('/')[0]}/verify.cc", "int main() {}")
    here.write("sample.cpp", "int main() {}")
    here.ahc(*INIT, archive, "python")
    assert "main.py" in config(here)["solve"] and (here.folder / "tools/verify.cc").exists()


def test_all_candidates_are_named_and_no_starter_joins_them(here):
    names = [f"{letter}.py" for letter in "abcdefgh"]
    for name in names:
        here.write(name, SQUARE)
    assert "there is a.py" in here.error(*INIT, "cpp")
    said = here.ahc(*INIT).stdout
    assert all(name in said for name in names) and "a.py (python)" in said
    assert listing(here.folder) == sorted([*names, "ahc.toml"])


def test_another_language_gets_a_config_with_two_keys_to_fill_in(here):
    here.write("in/0000.txt", "3")
    here.write("code/Main.kt", "print('Score =', input())")
    last = here.ahc(*INIT, "--inputs", "in").stdout.splitlines()[-1]
    assert all(word in last for word in ("Main.kt", "`build`", "`solve`"))
    assert "solve: this key is missing" in here.error("run")
    text = (here.folder / "ahc.toml").read_text()
    here.write("ahc.toml", text.replace("# solve = ", 'solve = "{python} code/Main.kt"  # '))
    assert scores(here.run("0")) == [3]
    assert not (here.folder / "main.py").exists()
