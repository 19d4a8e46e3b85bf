"""Reading a search space, and writing values back into it."""

import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.contests.loading import load_contest
from harness.contests.parameters.block import read_block
from harness.contests.parameters.space import Parameter
from harness.core.errors import HarnessError
from harness.tune.target import load_target
from tools.ahc067.contest import PACKAGED_SOLVER

BLOCK = """# BEGIN PARAMETERS
PARAMETERS = {
    "SECONDS": 2.6,  # [seconds]
    "HEAT": 2.6,  # [log 1 8] 温度
    # "OLD": 1,  # [int 0 3]
}
# END PARAMETERS
"""
CONFIG = """solve = "solver"
input = "in.txt"
sources = ["ahc.toml"]
[tune.OTHER]
type = "int"
low = 1
high = 3
default = 2
[tune.HEAT]
type = "log"
low = 1
high = 8
default = 2.6  # 温度
"""


def test_the_solvers_block_reads_as_python_reads_it():
    truth = runpy.run_path(str(PACKAGED_SOLVER))["PARAMETERS"]
    entries = read_block(PACKAGED_SOLVER.read_text(encoding="utf-8"), "main.py")
    defaults = {entry.parameter.name: entry.parameter.default for entry in entries}
    assert len(defaults) > 5
    assert defaults.items() <= truth.items()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", " \r\n"])
@pytest.mark.parametrize(
    ("name", "text", "old"),
    [("solver/main.py", BLOCK, 'T": 2.6'), ("ahc.toml", CONFIG, "= 2.6")],
    ids=["block", "toml"],
)
def test_apply_changes_the_values_alone(tuner, name, text, old, newline, encoding):
    def saved(text):
        return text.strip().replace("\n", newline).encode(encoding)

    path = tuner.project.write(name, text)
    clean = load_target(load_contest()).identity({})
    path.write_bytes(saved(text))
    target = load_target(load_contest())
    target.apply(target.defaults | {"HEAT": 3.125})
    assert path.read_bytes() == saved(text.replace(old, old.replace("2.6", "3.125")))
    assert load_target(load_contest()).identity({}) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# END PARAMETERS", "", "tuning needs one block"),
        ("[log 1 8]", "", "no line of the parameter block has a range"),
        ("log 1 8", "log 1", "line 4: expected"),
        ("log 1 8", "lgo 1 8", "line 4: expected"),
        ("log 1 8", "log 1 x", "line 4: 'x' is no number"),
        ("log 1 8", "log 0 8", "line 4: HEAT: a log range must start above 0"),
        ("log 1 8", "log 8 1", "line 4: HEAT: low (8) must be below high (1)"),
        ("log 1 8", "log 1 nan", "line 4: HEAT: high must be a number"),
        ("log 1 8", "log 3 8", "line 4: HEAT: the default 2.6 is outside"),
        ("log 1 8", "int 1 8", "line 4: HEAT: the default of an int must be a whole number"),
        ('# "OLD"', '"HEAT"', "line 5: HEAT stands twice"),
    ],
)
def test_a_bad_block_is_named_with_its_line(old, new, message):
    with pytest.raises(HarnessError) as error:
        read_block(BLOCK.replace(old, new), "main.py")
    assert str(error.value).startswith(f"main.py: {message}")


@pytest.mark.parametrize(
    ("space", "message"),
    [
        ("", "there is no [tune.NAME] table"),
        ("X = 3", "tune.X: expected a table"),
        ('X = {type = "real"}', "tune.X.type: expected float, log, int or categorical"),
        ('X = {type = "int", low = 1, hihg = 2}', "tune.X.hihg: unknown key; did you mean high?"),
        ('X = {type = "int", low = 1, high = 2}', "tune.X.default: this key is missing"),
        ('"A=B" = {type = "int", low = 1, high = 2, default = 1}', "tune.A=B: the name must be"),
        ('X = {type = "categorical", choices = [], default = 1}', "tune.X: there must be at least"),
        ('X = {type = "categorical", choices = [1, [2]], default = 1}', "tune.X: a choice is a"),
        ('X = {type = "categorical", choices = [1, 2], default = 3}', "tune.X: the default 3 is"),
        ('X = {type = "categorical", choices = [0, 1], default = true}', "tune.X: the default T"),
    ],
)
def test_a_bad_table_is_named_with_its_key(tuner, space, message):
    tuner.contest("", space)
    assert tuner.error().startswith(f"ahc: ahc.toml: {message}")


@given(st.sampled_from(["float", "log"]), st.floats(1e-9, 1e9), st.floats(1e-6, 1e5), st.data())
def test_rounding_stays_in_the_range_and_close(kind, low, growth, data):
    high = low * (1 + growth)
    value = data.draw(st.floats(low, high))
    rounded = Parameter("X", kind, low, low, high).rounded(value)
    assert low <= rounded <= high
    assert abs(rounded - value) <= min(high - low, value if kind == "log" else high) / 1000


def test_rounded_values_are_short():
    reward, heat = Parameter("X", "float", 0, -1, 1.5), Parameter("X", "log", 1, 0.001, 100)
    assert [repr(reward.rounded(x)) for x in (-0.00001, 0.0123456)] == ["0.0", "0.012"]
    assert [heat.rounded(x) for x in (0.00123456, 12.3456)] == [0.001235, 12.35]
