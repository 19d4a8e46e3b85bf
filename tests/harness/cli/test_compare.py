"""`ahc compare`."""

import pytest
from scipy import stats

from harness.comparing.notices import FailedCases

OLD = [100, 200, 300, 400, 500, 600, 700, 800]
NEW = [110, 207, 300, 398, 530, 612, 709, 815]


def test_the_last_two_runs_by_default(here):
    here.add_run([1] * 8)
    here.add_run(OLD, source="a\nb\n")
    here.add_run([*NEW, 5], source="a\nc\n")
    report = here.json("compare")
    interval = stats.ttest_rel(NEW, OLD).confidence_interval()
    assert (report["a"]["run"], report["b"]["run"], report["pairs"]) == (2, 3, 8)
    assert report["interval"] == pytest.approx(list(interval))
    assert (report["wins"], report["ties"], report["losses"]) == (6, 1, 1)
    assert [mover["seed"] for mover in report["movers"]] == [4, 7, 5, 0, 6]
    text = here.ahc("compare").stdout
    assert "-b\n+c\n" in text
    assert text.splitlines()[-1].startswith("BETTER: run 3 scores +10.12 a case against run 2")
    assert here.json("compare", "3", "2")["verdict"] == "worse"


def test_lower_is_better_when_minimising_and_a_failure_is_a_loss(here, told):
    for scores in NEW, OLD, [None] * 8:
        here.add_run(scores, objective="min")
    assert here.json("compare", "1", "2")["verdict"] == "better"
    report = here.json("compare")
    assert (report["verdict"], report["losses"]) == ("worse", 8)
    failed = told.of(FailedCases)[-1]
    assert (failed.run.id, failed.seeds[:2], str(failed)) == (3, [0, 1], report["warnings"][0])


def test_an_unclear_answer_says_how_many_more_seeds(here):
    here.add_run([100] * 20)
    here.add_run([111, 91] * 10)
    report = here.json("compare")
    # A gain of 1 under a deviation of 10 takes about (2.8 * 10)^2 seeds.
    assert report["verdict"] == "unclear" and 780 < report["more_seeds"] < 900
    assert f"about {report['more_seeds']} more seeds" in here.ahc("compare").stdout


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ([5], [6], "unclear"),
        ([5, 5], [6, 6], "unclear"),
        ([5, 5], [4, 6], "unclear"),
        (OLD, OLD, "same"),
    ],
)
@pytest.mark.slow
def test_too_little_to_go_on(here, old, new, verdict):
    here.add_run(old)
    here.add_run(new)
    assert here.json("compare")["verdict"] == verdict
    assert here.ahc("compare").stdout.splitlines()[-1].startswith(verdict.upper())
    assert here.json("compare")["more_seeds"] is None


def test_runs_that_cannot_be_compared(here):
    assert "no runs" in here.error("compare")
    here.add_run([1])
    assert "only one run" in here.error("compare")
    here.add_run([1], contest="other")
    assert "cannot be compared" in here.error("compare")
    assert "no run '9'" in here.error("compare", "1", "9")


@pytest.mark.parametrize("sources", [["main.py"], ["main.py", "ahc.toml"]])
@pytest.mark.slow
def test_a_changed_config_is_in_the_diff_once(here, sources):
    for flag in "-S", "-I", "-I":
        here.contest(solve=f"{{python}} {flag} main.py", sources=sources)
        here.run("0")
    diff = here.json("compare", "1", "2")["diff"]
    assert [line for line in diff.splitlines() if line[0] in "+-"] == [
        "--- a/ahc.toml",
        "+++ b/ahc.toml",
        '-solve = "{python} -S main.py"',
        '+solve = "{python} -I main.py"',
    ]
    assert here.json("compare")["diff"] == ""


def test_a_suggested_command_keeps_the_config(here):
    here.contest()
    (here.folder / "ahc.toml").rename(here.folder / "b.toml")
    for limit in 100, 50:
        here.solver(f"score(seed + {limit})")
        here.run("0-1", "--config", "b.toml", "--time-limit", limit)
    last = here.ahc("compare", "--config", "b.toml").stdout.splitlines()[-1]
    assert last.endswith("`ahc compare 1 2 --play --config b.toml` settles it.")
