"""Stores and studies that the releases themselves write, taken from git, open whole and go on."""

import json
import sys
from functools import partial

import pytest

from tests.harness.contest import test_pahcer
from tests.harness.project import scores, wait_until
from tests.harness.releases import FIRST, SECOND, THIRD

pytestmark = pytest.mark.slow

SOLVER = """
if seed == 3 and os.environ.get("STALL") and not (marks / "go").exists():
    mark("stalled"); time.sleep(1000)
print("[DATA] n =", seed, file=sys.stderr)
score(os.environ.get("HUGE") or 100 + seed + float(os.environ["X"]))
"""
SPACE = '[tune]\nX = {type = "float", low = 0, high = 10, default = 2}\n'


def program(folder):
    return [sys.executable, str(folder / "runner.py")]


def released_json(here, folder, words):
    process = here.start(*words.split(), "--json", program=program(folder))
    return json.loads(here.finish(process).stdout)


def check_that_it_goes_on(here, study, *words):
    assert within(study, here.json("tune", "--trials", "0", "--no-plot", *words))
    again = here.json("tune", "--trials", "1", "--fresh", "5", "--no-plot", *words)
    assert (again["study"], again["trials"]) == (study["study"], study["trials"] + 1)


def within(old, new):
    """Whether `new` holds all of `old`."""
    if isinstance(old, dict):
        advice = "warnings", "more_seeds"
        return all(within(value, new[key]) for key, value in old.items() if key not in advice)
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == pytest.approx(new)


@pytest.mark.parametrize("commit", [FIRST, SECOND, THIRD])
def test_finished_unfinished_and_imported_runs_and_a_study(here, release, commit):
    old, released = partial(released_json, here, release(commit)), program(release(commit))
    here.contest(SOLVER)
    config = here.write("ahc.toml", (here.folder / "ahc.toml").read_text() + SPACE)
    source = (here.folder / "main.py").read_text()
    old("--seeds 0-5 --no-plot -m first")
    stalling = here.start("-s", "0-5", "-j", "1", "--env", "STALL=1", program=released)
    here.marked("stalled")
    wait_until(lambda: len(old("export 2")["runs"][0]["cases"]) == 3)
    stalling.kill()
    test_pahcer.write_result(here, 1, {0: 51, 1: 0})
    old("import pahcer")
    study = old("tune --seeds 0-2 --trials 3 --fresh 5 --no-plot")
    before = {words: old(words) for words in ("export", "list", "compare 3 1")}

    here.write("ahc.toml", "failure_voids = false\n" + config.read_text())  # as it was by default
    for words, answer in before.items():
        assert within(answer, here.json(*words.split()))
    assert here.json("list", "--features", "N", "--where", "N>=4")["runs"][1]["total"] == 213
    check_that_it_goes_on(here, study)

    (here.marks / "go").touch()
    here.solver("score(1)")
    here.run("0")
    config.unlink()
    assert scores(here.json("--resume", "--no-plot")) == [102, 103, 104, 105, 106, 107]
    assert here.json("compare", "1", "2")["verdict"] == "same"
    here.ahc("restore", "1")
    assert (here.folder / "main.py").read_text() == source
    assert here.kept("in", 2, run_id=1).samefile(here.kept("in", 2, run_id=2))


@pytest.mark.parametrize("commit", [SECOND, THIRD])
def test_a_study_of_marked_lines_in_a_pahcer_folder(here, release, commit):
    test_pahcer.set_up(here, "X = 90  # tune [int 1 100]\nprint(X + seed)")
    for seed in range(5, 20):
        here.write(f"tools/in/{seed:04}.txt", f"{seed}\n")
    study = released_json(here, release(commit), "tune --trials 3 --fresh 5 --no-plot")
    check_that_it_goes_on(here, study, "--scoring", "absolute")
    here.ahc("tune", "--trials", "0", "--no-plot", "--apply", "--scoring", "absolute")
    assert "X = 90 " not in (here.folder / "main.py").read_text()


def test_a_minus_one_that_a_release_accepted_is_no_best_and_no_champion(here, release):
    old = partial(released_json, here, release(THIRD))
    for value in 500, -1:
        here.contest(f"score({value})", objective="min", seeds="0-9")
        old("try --no-plot")
    assert [run["accepted"] for run in here.json("list")["runs"]] == [10, 0]
    here.solver("score(500)")
    assert here.json("try")["champion"] == 3
    here.contest(objective="min", negative_is_wrong=False)
    assert [run["mean"] for run in here.json("list")["runs"]] == [500, -1, 500]


def test_a_minus_one_that_a_release_accepted_is_no_best_trial(here, release):
    here.contest("X = 9  # tune [int 1 9]\nscore(X if X > 5 else -1)", objective="min")
    old = released_json(here, release(THIRD), "tune --seeds 0 --trials 4 --fresh 5 --no-plot")
    now = here.json("tune", "--seeds", "0", "--trials", "0", "--no-plot", "--scoring", "absolute")
    assert old["best_mean"] == -1 and now["best_mean"] > 5


def test_scores_that_overflowed_the_first_release_work_again(here, release):
    here.contest("score(1.79e308 if seed else 5)", objective="min")
    here.start("--seeds", "0-2", "--jobs", "1", program=program(release(FIRST))).communicate()
    assert here.json("list")["runs"][0]["mean"] == 5
    assert "1.79e+308" in here.json("export")["runs"][0]["cases"][1]["message"]
    for command in "plot", "report":
        here.ahc(command)


@pytest.mark.parametrize("commit", [FIRST, SECOND, THIRD])
def test_a_released_store_has_a_champion_that_plays_and_known_failures(here, release, commit):
    old = partial(released_json, here, release(commit))
    here.contest("score(0 if seed == 55 else seed + 100)", seeds="0-5")
    old("--seeds 0-2 --no-plot")
    here.finish(here.start("--seeds", "55", "--no-plot", program=program(release(commit))), 1)
    if commit != FIRST:
        old("tag 1 champion")
    here.solver("score(seed + 200)")
    tried = here.json("try")
    assert tried["champion"] == 3
    assert tried["against"] | {"run": 1, "difference": 100, "mended": [55]} == tried["against"]
    assert scores(here.json("export", "1")["runs"][0]) == [100, 101, 102]
