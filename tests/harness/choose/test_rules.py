"""Finding a rule, its thresholds, and its code."""

import random
import shutil
import subprocess
import sys

import numpy as np
import pytest

from harness.choose.rule_code import write_code
from harness.choose.rule_search import find_rule
from harness.choose.rules import Branch, region_of, round_threshold, rule_text
from harness.core.inputs import derived_features, parse_feature_names
from harness.scores.where import Condition
from harness.tunables.code import PLAIN, SYNTAXES


@pytest.mark.parametrize(
    ("below", "above", "expected"),
    [(5.93, 6.02, 6), (29, 30, 30), (30, 31, 31), (0.12, 0.19, 0.15), (-3, 2, 0), (0.2, 0.3, 0.3)],
)
def test_a_threshold_is_round(below, above, expected):
    assert repr(round_threshold(below, above)) == repr(expected)


def test_a_threshold_splits_as_the_two_values_do():
    rng = random.Random(0)
    for _ in range(2000):
        below = rng.uniform(-1, 1) * 10 ** rng.randint(-30, 30)
        above = float(np.nextafter(below + abs(below) * 10 ** rng.uniform(-18, 2), np.inf))
        assert below < round_threshold(below, above) <= above


def test_a_band_in_the_middle_is_found_though_no_single_test_gains():
    rng, xs = np.random.default_rng(0), [seed % 10 for seed in range(300)]
    values = rng.normal(size=(300, 2)) + [[0, 3 if x in (4, 5) else -3] for x in xs]
    found = find_rule(values, {"noise": rng.random(300).tolist(), "x": xs}, [1, 2])
    tests = rule_text(found.rule).removeprefix("run 2 if ").removesuffix(", else run 1")
    assert set(tests.split(" and ")) == {"x >= 4", "x < 6"}
    assert found.low < 0.2 * 3 < found.high


def test_noise_with_many_features_gives_no_rule_and_no_gain():
    rng = np.random.default_rng(1)
    findings = [
        find_rule(
            rng.normal(size=(50, 2)), {f"x{i}": rng.random(50).tolist() for i in range(30)}, [1, 2]
        )
        for _ in range(20)
    ]
    assert sum(found.is_clear for found in findings) <= 1
    assert np.mean([found.gain for found in findings]) < 0.08  # fitted seeds would show about 0.3


ENTRIES = parse_feature_names(
    "N Q unused=N r=Q/N s=min(N,r,9)-(1-log(Q))/(sqrt(N)*2)+max(-(N-Q)//7,2)^0.5", "test"
)
RULE = Branch(
    Condition("r", "<", 2.5),
    Branch(Condition("N", "<", 20), 1, 2),
    Branch(Condition("s", "<", 8), 3, Branch(Condition("Q", "<", 70.5), 2, 1)),
)
INPUTS = [(n, q) for n in range(1, 40, 3) for q in range(1, 120, 7)]
PROGRAMS = {
    "python": ("main.py", "for N, Q in INPUTS:\n    CODE\n    print(MODE)", None),
    "cpp": (
        "main.cpp",
        "#include <algorithm>\n#include <cmath>\n#include <cstdio>\nint main() {\n"
        "int all[][2] = INPUTS;\nfor (auto a : all) { int N = a[0], Q = a[1];\n"
        'CODE\nprintf("%d\\n", MODE); } }',
        ["g++", "-std=c++17"],
    ),
    "rust": (
        "main.rs",
        "fn main() { let all: &[[usize; 2]] = &INPUTS;\n"
        'for &[N, Q] in all {\nCODE\nprintln!("{}", MODE); } }',
        ["rustc"],
    ),
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_the_code_compiles_and_chooses_as_the_rule_does(tmp_path, language):
    name, program, compiler = PROGRAMS[language]
    if compiler and not shutil.which(compiler[0]):
        pytest.skip(f"{compiler[0]} is not installed")
    code = write_code(RULE, ENTRIES, {"MODE": {1: "10", 2: "20", 3: "30"}}, SYNTAXES[language])
    inputs = str([list(each) for each in INPUTS])
    inputs = inputs.replace("[", "{").replace("]", "}") if language == "cpp" else inputs
    source = tmp_path / name
    source.write_text(
        program.replace("INPUTS", inputs).replace("CODE", code.replace("\n", "\n    "))
    )
    if compiler:
        subprocess.run([*compiler, source, "-o", tmp_path / "main"], check=True)
    printed = subprocess.check_output([tmp_path / "main"] if compiler else [sys.executable, source])
    features = ({"N": n, "Q": q} for n, q in INPUTS)
    leaves = [region_of(RULE, each | derived_features(ENTRIES, each)) for each in features]
    assert set(leaves) == set(range(5))
    assert list(map(int, printed.split())) == [[10, 20, 30, 20, 10][leaf] for leaf in leaves]
    assert "unused" not in code


def test_the_words_and_the_plain_code_keep_the_nesting():
    rule = Branch(RULE.test, RULE.yes, 3)
    assert rule_text(rule) == "run 3 if r >= 2.5, else run 1 if N < 20, else run 2"
    assert rule_text(RULE).startswith("(run 1 if N < 20, else run 2) if r < 2.5, else run 3 if s")
    assert write_code(rule, ENTRIES, {}, PLAIN).splitlines()[1:] == [
        "r = real(Q) / real(N)",
        "run = if r < 2.5 then (if N < 20 then 1 else 2) else 3",
    ]
