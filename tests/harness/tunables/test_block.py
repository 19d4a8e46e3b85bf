"""Reading a parameter block."""

import runpy

import pytest

from harness.contest.loading import load_contest
from harness.core.errors import HarnessError
from harness.tunables.marks import read_block
from harness.tune.target import Target
from tools.ahc067.contest import PACKAGED_SOLVER

BLOCK = """# BEGIN PARAMETERS
PARAMETERS = {
    "SECONDS": 2.6,  # [seconds]
    "HEAT": 2.6,  # [log 1 8] 温度
    # "OLD": 1,  # [int 0 3]
}
# END PARAMETERS
"""


def test_the_solvers_block_reads_as_python_reads_it():
    truth = runpy.run_path(str(PACKAGED_SOLVER))["PARAMETERS"]
    entries = read_block(PACKAGED_SOLVER.read_text(encoding="utf-8"), "main.py")
    defaults = {
        entry.parameter.name: entry.parameter.default for entry in entries if entry.parameter
    }
    assert len(defaults) > 5
    assert defaults.items() <= truth.items()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# END PARAMETERS", "", "tuning needs one block"),
        ("[log 1 8]", "", "no line of a parameter block has a range"),
        ("log 1 8", "log 1", "line 4: expected"),
        ("log 1 8", "lgo 1 8", "line 4: expected"),
        ("log 1 8", "log 1 x", "line 4: HEAT: 'x' is no number"),
        ("log 1 8", "log 0 8", "line 4: HEAT: a log range must start above 0"),
        ("log 1 8", "log 8 1", "line 4: HEAT: low (8) must be below high (1)"),
        ("log 1 8", "log 1 nan", "line 4: HEAT: high must be a number"),
        ("log 1 8", "log 3 8", "line 4: HEAT: the default 2.6 is outside"),
        ("log 1 8", "int 1 8", "line 4: HEAT: the default of an int must be a whole number"),
        ('# "OLD"', '"HEAT"', "line 4, solver/main.py: line 5: the parameter HEAT stands twice"),
    ],
)
def test_a_bad_block_is_named_with_its_line(here, old, new, message):
    here.write("solver/main.py", BLOCK.replace(old, new))
    with pytest.raises(HarnessError) as error:
        Target(load_contest())
    assert str(error.value).startswith(f"solver/main.py: {message}")
