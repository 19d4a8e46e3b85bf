"""`ahc tune --by`: what is found, what is played, and the lines to paste."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.contest.loading import load_contest
from harness.core.expressions import Expression
from harness.tune.formulas.check import Dependence
from harness.tune.formulas.code import formula_code
from harness.tune.formulas.formula import Formula, Slope
from harness.tune.target import Target

pytestmark = pytest.mark.usefixtures("fake_backend")

# The best HEAT is 10 ** (SLOPE * (N / 10 - 1)), and the best WIDTH 30 whatever the input.
SOLVER = """import math, random
N = seed * 7 % 21
HEAT = 5.0  # tune [log 0.01 100]
WIDTH = 10  # tune [int 0 50]
with open(marks / "played", "a") as file:
    print(seed, HEAT, WIDTH, file=file)
loss = (math.log10(HEAT) - SLOPE * (N / 10 - 1)) ** 2 + ((WIDTH - 30) / 20) ** 2
noise = random.Random(f"{seed} {HEAT} {WIDTH}").gauss(0, 0.05)
score(10 ** (seed % 4) * (100 + 10 * (loss + noise)))"""
KEYS = {"features": "S N=S*7-S*7//21*21 odd=S-S//2*2 one=S**0", "objective": "min"}
BY = "--seeds 0-19 --scoring relative --fresh 12 --by odd N one"


def set_up(tuner, slope=1, more=""):
    tuner.project.contest(f"{SOLVER.replace('SLOPE', str(slope))}\n{more}", **KEYS)


def value(text, **features):
    return Expression.parse(f"x={text}").value(features)


def test_a_dependence_is_found_played_as_it_is_printed_and_not_applied(tuner):
    set_up(tuner)
    source = Path("main.py").read_text()
    found = tuner.json(f"{BY} --trials 30 --apply")
    ((name, text),) = found["formulas"].items()
    assert (name, "odd" in text) == ("HEAT", False)
    assert [value(text, N=n) for n in (0, 14)] == pytest.approx([0.1, 10**0.4], rel=0.35)
    assert (width := found["best_parameters"]["WIDTH"]) == pytest.approx(30, abs=3)
    measured = found["dependence"]
    assert 0 < measured["interval"][0] < measured["gain"] < measured["interval"][1]
    assert (measured["seeds"], found["validation"]["seeds"]) == ("38-49", "26-37")
    played = (tuner.project.marks / "played").read_text().splitlines()
    for seed in range(38, 50):
        assert f"{seed} {float(value(text, N=seed * 7 % 21))} {width}" in played
    assert (found["applied"], Path("main.py").read_text()) == (False, source)

    shown = tuner.ahc(f"tune {BY} --trials 0")  # asking again is no second chance
    assert found["code"] in shown and f"set WIDTH = {width}" in shown
    assert (tuner.project.marks / "played").read_text().splitlines() == played
    assert len(list(Path("results/tune").glob("*/formulas.png"))) == 1


def test_without_a_dependence_the_constants_are_applied(tuner):
    set_up(tuner, slope=0)
    found = tuner.json(f"{BY} --trials 20 --apply")
    assert (found["formulas"], found["code"], found["applied"]) == ({}, None, True)
    assert "so the result is constants" in tuner.text(f"{BY} --trials 0")


@pytest.mark.parametrize(
    ("fresh", "verdicts"),
    [
        ("score(100 + math.log10(HEAT) ** 2)", {"worse", "unclear"}),
        ("assert seed < 38 or N or HEAT > 0.2", {"failed"}),
    ],
)
def test_a_plain_study_serves_and_the_fresh_seeds_decide(tuner, fresh, verdicts):
    solver = SOLVER.replace("SLOPE", "1").replace("score(", "if seed < 20: score(")
    other = fresh if "score" in fresh else f"score(100 + loss); {fresh}"
    tuner.project.contest(f"{solver}\nelse: {other}", **KEYS)
    plain = tuner.json(f"{BY.partition(' --by')[0]} --trials 25")
    assert (plain["formulas"], plain["dependence"]) == ({}, None)
    found = tuner.json(f"{BY} --trials 0")
    assert (found["study"], found["cases"]) == (plain["study"], plain["cases"])
    assert "HEAT" in found["dependence"]["formulas"]
    assert found["dependence"]["verdict"] in verdicts
    assert (found["formulas"], found["best_parameters"]) == ({}, plain["best_parameters"])


def test_a_failure_of_the_formulas_is_in_the_last_line_with_the_values_that_it_had(tuner):
    set_up(tuner, more="assert seed < 38 or N or HEAT > 0.2")
    last = tuner.text(f"{BY} --trials 25").splitlines()[-1]
    found = tuner.json(f"{BY} --trials 0")
    failure = found["failures"][-1]
    assert {(each["side"], each["seed"] % 3) for each in found["failures"]} == {("formulas", 0)}
    assert failure["parameters"]["HEAT"] == value(found["dependence"]["formulas"]["HEAT"], N=0)
    assert "the formulas got RE" in last and last.endswith(f"`{failure['command']}`")
    assert (found["formulas"], found["validation"]["on_failed"]["failed"]) == ({}, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--by steps", "'steps' is no feature"),
        ("--by seed", "'seed' is no feature"),
        ("--by r --features S,r=S/steps", "'steps' is no feature"),
        ("--by one", "all have the same one"),
        ("--by r --features S,r=1/S", "seed 0 has no number for r"),
    ],
)
def test_what_is_no_varying_number_of_the_input_is_refused_before_any_trial(tuner, options, cause):
    set_up(tuner)
    assert cause in tuner.error(f"--seeds 0-9 {options}")
    assert not (tuner.project.marks / "played").exists()


def test_where_takes_an_expression(tuner):
    set_up(tuner)
    found = tuner.json("--seeds 0-9 --trials 1 --where S*odd>2")
    assert found["seeds"] == "3,5,7,9"


INPUTS = [[n, q] for n in range(1, 90, 7) for q in range(1, 120, 17)]
PROGRAMS = {  # the file, its marked lines, the rest, and the compiler
    "python": (
        "main.py",
        "HEAT = 1.0  # tune [log 0.5 90]\nWIDTH = 5  # tune [int 1 40]\n",
        "for N, Q in INPUTS:\n    CODE\n    print(HEAT, len(range(WIDTH)))",
        None,
    ),
    "cpp": (
        "main.cpp",
        "constexpr double HEAT = 1.0;  // tune [log 0.5 90]\n"
        "static const long long WIDTH = 5;  // tune [int 1 40]\n",
        "#include <algorithm>\n#include <cmath>\n#include <cstdio>\nint main() {\n"
        "int all[][2] = INPUTS;\nfor (auto a : all) { int N = a[0], Q = a[1];\nCODE\n"
        'printf("%.9f %lld\\n", HEAT, WIDTH); } }',
        ["g++", "-std=c++17", "-Wall", "-Werror"],
    ),
    "rust": (
        "main.rs",
        "const HEAT: f32 = 1.0;  // tune [log 0.5 90]\n"
        "const WIDTH: usize = 5;  // tune [int 1 40]\n",
        "fn main() { let all: &[[usize; 2]] = &INPUTS;\nfor &[N, Q] in all {\nCODE\n"
        'println!("{} {}", HEAT.abs(), WIDTH.pow(1)); } }',
        ["rustc", "-Awarnings"],
    ),
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_the_pasted_lines_compute_the_formulas_and_can_be_tuned_again(tuner, language):
    name, marked, program, compiler = PROGRAMS[language]
    if compiler and not shutil.which(compiler[0]):
        pytest.skip(f"{compiler[0]} is not installed")
    config = {"solve": f"run {name}", "sources": [name], "generate": "x", "features": "N Q r=Q/N"}
    tuner.config.write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in config.items()))
    Path(name).write_text(marked)
    target = Target(load_contest())
    heat, width = target.space
    formulas = [
        Formula(heat, 7.0, [Slope("N", 1, 40, 80, 0.001), Slope("r", -9, -2.5, 90, 3.0)]),
        Formula(width, 20.5, [Slope("Q", 1, 60, 100, -55.0)]),
    ]
    inputs = str(INPUTS).replace("[", "{").replace("]", "}") if language == "cpp" else str(INPUTS)
    code = formula_code(formulas, target).replace("\n", "\n    ")
    Path(name).write_text(program.replace("INPUTS", inputs).replace("CODE", code))
    if compiler:
        subprocess.run([*compiler, name, "-o", "main"], check=True)
    printed = subprocess.check_output(
        [Path("main").resolve()] if compiler else [sys.executable, name]
    )
    expected = [
        each
        for n, q in INPUTS
        for each in (
            min(max(7 * 0.001 ** ((n - 40) / 79) * 3 ** ((q / n + 2.5) / 99), 0.5), 90),
            round(min(max(20.5 - 55 * (q - 60) / 99, 1), 40)),
        )
    ]
    assert list(map(float, printed.split())) == pytest.approx(expected)
    texts = Dependence([], formulas).to_json()["formulas"].values()
    computed = [value(text, N=n, Q=q, r=q / n) for n, q in INPUTS for text in texts]
    assert computed == pytest.approx(expected)
    again = {
        "HEAT_MID": 7,
        "HEAT_BY_N": 0.001,
        "HEAT_BY_r": 3,
        "WIDTH_MID": 20.5,
        "WIDTH_BY_Q": -55,
    }
    assert Target(load_contest()).defaults == again
