"""Writing values back into the files that declare them."""

import pytest

from harness.contest.loading import load_contest
from harness.tune.target import Target
from tests.harness.tunables.test_block import BLOCK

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
    clean = Target(load_contest()).identity({})
    path.write_bytes(saved(text))
    target = Target(load_contest())
    target.apply(target.defaults | {"HEAT": 3.125})
    assert path.read_bytes() == saved(text.replace(old, old.replace("2.6", "3.125")))
    assert Target(load_contest()).identity({}) == clean
