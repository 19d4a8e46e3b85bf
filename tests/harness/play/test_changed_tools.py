"""A scorer or generator that changes between runs, before a resume, or during a run."""

import shutil

import pytest

from harness.comparing.notices import OldScorer
from harness.play import notices, rescoring
from tests.harness.project import posix_only

pytestmark = posix_only
CONFIG = """\
seeds = "0-5"
scoring = "relative"
sources = ["main.sh"]
solve = "sh main.sh"
generate = "sh tools/gen.sh {seed}"
"""
SCORE = 'score = "sh tools/vis.sh {input} {output}"\n'
PAHCER = """\
[problem]
objective = "Max"
[test]
start_seed = 0
end_seed = 3
[[test.test_steps]]
program = "sh"
args = ["main.sh"]
stdin = "tools/in/{SEED04}.txt"
stdout = "tools/out/{SEED04}.txt"
measure_time = true
[[test.test_steps]]
program = "sh"
args = ["tools/vis.sh", "tools/in/{SEED04}.txt", "tools/out/{SEED04}.txt"]
"""


def scorer(here, value="a", more=""):
    line = f'read a < "$2"; printf x >> "$MARKS/scored"; echo "Score = $(({value}))"'
    here.write("tools/vis.sh", f"{line}\n{more}")


def solver(here, base, more=""):
    here.write("main.sh", f"read s\n{more}\necho $(({base} + s))\n")


def set_up(here, *bases, tool=SCORE):
    here.write("ahc.toml", CONFIG + tool)
    here.write("tools/gen.sh", "echo $1")
    scorer(here)
    for base in bases:
        solver(here, base)
        here.run("0-5")


def totals(here):
    return [run["total"] for run in here.json("list")["runs"]]


def test_a_corrected_scorer_decides_the_bests_and_the_stored_match(here, told):
    set_up(here)
    for base in 100, 200:
        solver(here, base)
        here.json("try")
    scorer(here, "1000 - a")
    first, second = here.json("list")["runs"]
    assert (first["total"], first["relative"]) == (6 * 900 - 15, 100)
    assert second["match"]["result"] == here.json("compare")["result"] == "worse"
    assert len(told.of(notices.TitleInDoubt)) == len(told.of(notices.ScoredAgain)) == 1


def test_a_changed_rule_or_command_scores_again(here):
    set_up(here, 100)
    here.write("tools/new.sh", 'read a < "$2"; echo "Score = $((2 * a))"; echo Other = 7')
    here.write("ahc.toml", config := CONFIG + SCORE.replace("vis.sh", "new.sh"))
    assert totals(here) == [1230]
    here.write("ahc.toml", config + "score_pattern = 'Other = (?P<score>\\d+)'")
    assert totals(here) == [42]


@pytest.mark.parametrize("broken", ["exit 1", "exit 127"])
def test_a_broken_scorer_loses_nothing_even_if_the_outputs_go(here, broken):
    set_up(here, 100)
    scorer(here, more=broken)
    totals(here)
    shutil.rmtree(here.kept("out").parent)
    scorer(here)
    assert totals(here) == [615]
    with here.store() as store:
        assert store.known_failures(store.find().contest) == []


def test_a_run_without_outputs_sets_no_bests_until_its_scorer_is_back(here, told):
    set_up(here, 200, 100)
    shutil.rmtree(here.kept("out").parent)
    scorer(here, "a / 2")
    old, new = here.json("list")["runs"]
    assert (old["outdated"], old["shared_mean"], new["relative"]) == (True, None, 100)
    assert here.json("compare", 1, 2)["result"] == "unclear" and told.of(OldScorer)
    assert told.of(notices.OutdatedRuns) == [notices.OutdatedRuns([1])]
    assert here.json("compare", 1, 2, "--play")["result"] == "worse"
    scorer(here)
    assert [run["outdated"] for run in here.json("list")["runs"]] == [False, False]


def test_a_rebuild_is_checked_on_a_sample_and_keeps_runs_without_outputs(here, monkeypatch):
    monkeypatch.setattr(rescoring, "SAMPLE", 1)
    here.write("tools/lib", "\0one")
    set_up(here, 100, 200, 300, tool=SCORE.replace("{output}", "{output} tools/lib"))
    shutil.rmtree(here.kept("out").parent)
    here.write("tools/lib", "\0two")
    assert not any(run["outdated"] for run in here.json("list")["runs"])
    assert 18 + 6 <= here.tally("scored") <= 18 + 7


def test_an_interactive_run_stays_for_as_long_as_the_tester_agrees(here):
    tester = 'read s; a=$(echo $s | "$@"); echo $a; echo "Score = $((a * {}))" >&2\n'
    here.write("tools/tester.sh", tester.format(1))
    set_up(here, 100, tool='tester = "sh tools/tester.sh"')
    for factor, is_outdated in ("1 + 0", False), ("2", True), ("1", False):
        here.write("tools/tester.sh", tester.format(factor))
        (run,) = here.json("list")["runs"]
        assert (run["total"], run["outdated"]) == (615, is_outdated)


def test_a_pahcer_config_is_scored_again_and_keeps_its_files(here):
    here.write("pahcer_config.toml", PAHCER)
    scorer(here)
    for seed in range(3):
        here.write(f"tools/in/{seed:04}.txt", f"{seed}\n")
    for base in 100, 200:
        solver(here, base)
        here.run("0-2")
    scorer(here, "2 * a")
    assert totals(here) == [606, 1206]
    assert (here.folder / "tools/out/0000.txt").read_text() == "200\n"


def interrupted_by(here, change):
    """Play a run whose solver makes the change on seed 3."""
    set_up(here)
    once = f'[ $s = 3 ] && mkdir "$MARKS/once" && cd "{here.folder}" && sleep 0.2 && {change}'
    solver(here, 100, once)
    assert "it has changed" in here.ahc("--jobs", 1, "--no-plot", code=2).stderr
    assert 3 not in here.stored_seeds()


def test_a_scorer_that_changes_stops_the_run_and_the_resumed_one_has_only_the_new(here):
    interrupted_by(here, """echo 'echo "Score = 5"' > tools/vis.sh""")
    here.write("tools/new.sh", 'echo "Score = 7"')
    here.write("ahc.toml", CONFIG + SCORE.replace("vis.sh", "new.sh"))
    assert here.json("--resume", "--no-plot")["total"] == 42


def test_a_run_resumes_only_under_a_generator_that_gives_its_inputs(here):
    interrupted_by(here, "echo 'echo 9$1' > tools/gen.sh")
    assert "the inputs have changed" in here.error("--resume")
    here.write("tools/gen.sh", "echo $1 # as it was")
    assert here.json("--resume", "--no-plot")["total"] == 615


def test_runs_with_no_record_of_their_scorer_are_checked(here):
    set_up(here, 100)
    with here.store() as store:
        store.rescored.narrow(store.find(), "")
    scorer(here, "2 * a")
    assert totals(here) == [1230]
