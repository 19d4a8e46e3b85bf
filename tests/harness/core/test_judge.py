"""`run` and `pack` treat a solver as the judge does."""

import pytest

from tests.harness.pack.support import packed, set_up
from tests.harness.project import scores

COMPILES = """\
import pathlib, sys
built = pathlib.Path(__file__).with_name("built")
if sys.argv[1:] == ["ONLINE_JUDGE"]:
    built.write_text("x")
    sys.exit()
print("Score =", 100 if built.exists() else 1)
"""


@pytest.mark.parametrize(
    "solve", ["{python} -S main.py", "{python} -S -X utf8 main.py {seed}", "{python} -Sm main"]
)
def test_run_and_pack_both_play_the_compile_phase(here, solve):
    set_up(here, {"main.py": COMPILES}, solve=solve)
    assert scores(here.run("1")) == [100]
    assert packed(here, "1", "--ignore", "arguments")[::2] == (100, "")
