"""Options that several commands share: `--config`, `--seeds` and `--pin`."""

import psutil
import pytest

from harness.cli import COMMANDS
from harness.core.machine import cpus_by_core
from tests.harness.contest import test_pahcer
from tests.harness.project import scores


def test_each_config_has_its_own_last_run_in_either_format(here):
    test_pahcer.set_up(here)
    (here.folder / "pahcer_config.toml").rename(here.folder / "b.toml")
    here.contest("score(seed + 1); print(seed * 10)", name="a", scoring="rank")
    (here.folder / "ahc.toml").rename(here.folder / "a.toml")
    for name in "abab":
        here.run("1-2", "--config", f"{name}.toml")
    report = here.json("compare", "--config", "a.toml")
    assert (report["a"]["run"], report["b"]["run"], report["scoring"]) == (1, 3, "rank")
    assert [run["total"] for run in here.json("list", "--config", "b.toml")["runs"]] == [30, 30]
    assert [run["scoring"] for run in here.json("list")["runs"]] == ["rank", "relative"] * 2
    here.write("a.toml", "solv = 1")
    assert "a.toml: solv: unknown key" in here.error("--config", "a.toml")
    assert "ahc: c.toml: " in here.error("list", "--config", "c.toml")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_config(here, command, capsys):
    with pytest.raises(SystemExit):
        here.ahc(command, "--help")
    assert "--config FILE" in capsys.readouterr().out


def test_seeds_from_a_file_and_from_the_last_run(here):
    here.contest("seed % 4 == 3 and sys.exit(1); score(100 - seed)")
    assert "needs a run of contest" in here.error("--seeds", "failed")
    (here.folder / "seeds.txt").write_bytes("\ufeff7\r\n\r\n0002 # small\r\n5 \r\n3\r\n7".encode())
    assert here.run("seeds.txt", code=1)["seeds"] == "7,2,5,3"
    assert here.run("worst:3", code=1)["seeds"] == "3,7,5"
    assert here.run("failed", code=1)["seeds"] == "3,7"
    here.run("0")
    here.write("seeds.txt", "1\n2 10 5\n")
    for seeds, message in [
        ("failed", "run 4 has no failed case"),
        ("worst:0", "like worst:20"),
        ("seeds.txt", "seeds.txt: line 2: expected one seed"),
        ("absent.txt", "is no seed or range, and no file"),
    ]:
        assert message in here.error("--seeds", seeds)


@pytest.mark.skipif(len(cpus_by_core()) < 2, reason="needs two cores, and a system that can pin")
def test_pinned_jobs_never_share_a_core(here):
    meet = "import psutil; mark(str(seed)); wait_for(str(seed ^ 1))"
    mask = "sum(1 << n for n in psutil.Process().cpu_affinity())"
    here.contest(f"{meet}; score({mask})", solve="{python} main.py")
    first, second = scores(here.run("0-1", "--jobs", "2", "--pin"))
    assert not first & second
    assert set(scores(here.run("0-1", "--jobs", "2"))) == {
        sum(1 << n for n in psutil.Process().cpu_affinity())
    }
    assert "--pin: 999 jobs need" in here.error("--pin", "--jobs", "999")
