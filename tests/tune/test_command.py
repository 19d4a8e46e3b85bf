"""`ahc tune` on a noisy contest whose optimum is X = 7, and where X above 9 crashes."""

import json
from pathlib import Path

from harness.cli import main
from tools.tune.block import code_only, with_values

SOLVER = """import os, random, sys
x, seed = float(os.environ["X"]), int(sys.argv[1])
assert x <= 9
print("Score =", 1000 + 500 * seed - 10 * (x - 7) ** 2 + random.Random(f"{x} {seed}").gauss(0, 1))
"""
CONFIG = """solve = "{python} -S s.py {seed}"
generate = "{python} -S -c print(1)"
time_limit = 60
[tune]
X = {type = "float", low = 0, high = 10, default = 2}
"""


def test_finds_the_optimum_prunes_applies_and_notices_changes(tmp_path, monkeypatch, capsys):
    def tune(options):
        assert main(["tune", "--json", "-j1", "--fresh=6", *options.split()]) == 0
        return json.loads(capsys.readouterr().out)

    monkeypatch.chdir(tmp_path)
    Path("s.py").write_text(SOLVER)
    Path("ahc.toml").write_text(CONFIG)
    found = tune("--seeds 0-15 --trials 20")
    best = found["best_parameters"]["X"]
    assert abs(best - 7) < 0.7
    assert found["cases"] <= 20 * 16 / 2
    assert found["failed"] > 0
    assert tune("--trials 0 --apply --no-plot")["validation"] == found["validation"]
    assert Path("ahc.toml").read_text() == CONFIG.replace("= 2}", f"= {best}}}")
    assert tune("--trials 1 --no-plot")["trials"] == 21
    Path("s.py").write_text(SOLVER + "pass\n")
    assert tune("--seeds 0-15 --trials 1 --no-plot")["trials"] == 1


def test_a_block_changes_in_its_values_alone():
    old = '# BEGIN PARAMETERS\r\n "A": 1,\r\n "B": 2.6,  # [log 1 8] b\r\n# END PARAMETERS'
    new = with_values(old, "main.py", {"B": 3.125})
    assert new == old.replace("2.6", "3.125")
    assert code_only(new, "main.py") == code_only(old, "main.py")
