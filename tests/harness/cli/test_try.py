"""`ahc try`: the sequences that a contestant types, with solvers in sh."""

import json
import os
import time

import pytest

from tests.harness.contests import test_pahcer
from tests.harness.project import posix_only, scores

pytestmark = posix_only


def configure(here, file="ahc.toml", **keys):
    here.write("in.txt", "1\n")
    usual = {"solve": "sh s.sh {seed}", "input": "in.txt", "seeds": "0-29", "time_limit": 100}
    here.write(file, "".join(f"{k} = {json.dumps(v)}\n" for k, v in (usual | keys).items()))


def edit(here, score, before=""):
    here.write("s.sh", f'{before}\necho "Score = $(({score}))"\n')


def tried(here, score, *words, before="", code=0):
    edit(here, score, before)
    return here.json("try", "--no-plot", "--jobs", "1", *words, code=code)


def last_line(here, score, *words, before="", code=0):
    edit(here, score, before)
    return here.ahc("try", "--no-plot", "--jobs", "1", *words, code=code).stdout.splitlines()[-1]


def champions(here):
    return [run["run"] for run in here.json("list")["runs"] if "champion" in run["tags"]]


@pytest.mark.parametrize("scoring", ["absolute", "relative", "rank", "log"])
@pytest.mark.parametrize("objective", ["max", "min"])
def test_only_the_best_so_far_is_champion(here, scoring, objective):
    configure(here, scoring=scoring, objective=objective)
    sign = "+" if objective == "max" else "-"
    reports = [tried(here, f"5000 {sign} {gain} + $1") for gain in (1000, 2000, 1500, 1800, 2000)]
    assert [report["champion"] for report in reports] == [1, 2, 2, 2, 2]
    verdicts = [report["against"] and report["against"]["verdict"] for report in reports]
    assert verdicts == [None, "better", "worse", "worse", "unclear"]
    assert [report["state"] for report in reports[1:]] == [*["stopped"] * 3, "finished"]
    champion = here.json("export", "champion")["runs"][0]
    assert scores(champion) == [(7000 if objective == "max" else 3000) + seed for seed in range(30)]
    assert champion["state"] == "finished"


def test_the_advice_on_an_unclear_verdict_settles_it(here):
    configure(here)
    tried(here, "1000")
    noisy = "1002 + $1 * 37 % 21 - 10"
    line = last_line(here, noisy)
    assert "unclear" in line and "Run 1 stays champion" in line
    seeds = line.partition("--seeds ")[2].rstrip(".")
    assert "Run 3 is the new champion" in last_line(here, noisy, "--seeds", seeds)
    first = here.json("export", "1")["runs"][0]
    assert len(first["cases"]) > 30 and set(scores(first)) == {1000}
    assert (first["seeds"], first["state"]) == (f"0-{len(first['cases']) - 1}", "finished")


def test_a_store_with_runs_starts_from_its_best_fair_run(here):
    configure(here)
    for score, *words in (
        ("1000",), ("2000",), ("1500",), ("9000", "--unranked"), ("9000", "--time-limit", "999"),
        ("9000", "--seeds", "worst:3"), ("2001", "--seeds", "0"), ("$1 == 4 ? 0 : 9000",),
    ):  # fmt: skip
        edit(here, score)
        here.ahc("run", "--no-plot", *words, code=int("?" in score))
    assert "no champion yet" in here.error("restore", "champion")
    edit(here, "1800")
    done = here.ahc("try", "--no-plot")
    assert "Run 2, the best stored run" in done.stderr and champions(here) == [2]
    assert (
        "Run 9, the best of the others, succeeds run 2"
        in here.ahc("rm", "champion", "7", "-y").stdout
    )
    assert champions(here) == [9]


def test_each_contest_has_its_own_champion_and_a_tag_moves_it(here):
    configure(here, name="a")
    configure(here, "b.toml", name="b")
    tried(here, "10", "-s", "0")
    assert tried(here, "20", "-s", "0", "--config", "b.toml")["champion"] == 2
    tried(here, "30", "-s", "0")
    here.ahc("tag", "3", "champion")
    assert champions(here) == [2, 3]
    assert here.json("restore", "champion", "--config", "b.toml")["run"] == 2
    assert here.json("restore", "champion")["run"] == 3
    assert here.json("gc", "--outputs", "--keep", "0")["outputs_of"] == [1]
    here.ahc("tag", "3", "champion", "--delete")
    assert champions(here) == [2]


def test_a_new_failure_keeps_a_better_run_from_the_title(here):
    configure(here, scoring="relative")
    tried(here, "1000", before="[ $1 = 1 ] && exit 1", code=1)
    line = last_line(here, "9000", before="[ $1 = 2 ] && exit 1", code=1)
    assert "fails on seed 2" in line and "stays champion" in line and champions(here) == [1]
    line = last_line(here, "9000", before="[ $1 = 1 ] && exit 1", code=1)
    assert "is the new champion" in line and "run 3 failed on seed 1" in line


def test_where_one_failure_voids_all_seeds_are_played_before_the_title_passes(here):
    configure(here, failure_voids=True)
    tried(here, "1000")
    report = tried(here, "1100", before="[ $1 = 23 ] && exit 1", code=1)
    assert (report["champion"], report["against"]["verdict"], len(report["cases"])) == (
        1,
        "worse",
        24,
    )
    assert here.json("compare")["verdict"] == "worse"
    assert (
        "seed 23 (one failure makes the submission worth 0)"
        in here.ahc("compare").stdout.splitlines()[-1]
    )
    report = tried(here, "1100")
    assert (report["champion"], report["state"]) == (3, "finished")
    here.ahc("tag", "2", "champion")
    assert tried(here, "1100")["champion"] == 4  # the same score, and no failure


def test_picked_seeds_get_fresh_cases_of_the_baseline(here):
    """The first run is unlucky on 12 seeds, and any later case is not."""
    configure(here)
    luck = '[ -e "$MARKS/$1" ] || [ $1 -ge 12 ] || loss=500; touch "$MARKS/$1"'
    tried(here, "1000 - ${loss:-0}", before=luck)
    report = tried(here, "1000 - ${loss:-0}", "--seeds", "worst:12", before=luck)
    assert (report["against"]["verdict"], report["against"]["pairs"]) == ("unclear", 12)
    assert report["selection"] == {"rule": "worst:12", "runs": [1], "data": []}
    for order in ("1", "2"), ("2", "1"):
        compared = here.json("compare", *order)
        assert (compared["verdict"], abs(compared["mean_difference"])) == ("unclear", 500)
    assert "picked by their outcome" in here.ahc("compare").stdout.splitlines()[-1]
    assert scores(here.json("export", "1")["runs"][0]).count(500) == 12
    line = last_line(here, "2000", "--seeds", "slowest:12")
    assert "better than run 1" in line and "picked (slowest:12)" in line
    assert champions(here) == [1]


def test_a_data_value_picks_by_outcome_only_if_it_differs(here):
    configure(here, seeds="0-11")
    data = "echo [DATA] n = $1 >&2; echo [DATA] steps = $(($1 + {})) >&2"
    tried(here, "1000", before=data.format(0))
    edit(here, "2000", data.format(1))
    for condition, verdict in ("n<8", "better"), ("steps<8", "unclear"):
        run = here.json("run", "--no-plot", "--where", condition)["run"]
        assert here.json("compare", "1", run)["verdict"] == verdict


@pytest.mark.parametrize("cause", ["imported", "absolute path", "build"])
def test_a_baseline_that_cannot_play_says_so_first(here, cause):
    solve = "sh {project}/s.sh" if cause == "absolute path" else "sh s.sh"
    configure(
        here, solve=solve, build=["sh", "-c", '[ ! -e "$MARKS/broken" ] || grep -q 2000 s.sh']
    )
    if cause == "imported":
        here.add_run([1000] * 3)
    else:
        tried(here, "1000", "--seeds", "0-2")
    (here.marks / "broken").touch()
    edit(here, "2000")
    here.ahc("run", "--no-plot", "--seeds", "0", "--unranked")
    here.ahc("gc")
    lines = here.ahc("try", "--no-plot").stderr.splitlines()
    warning = next(i for i, line in enumerate(lines) if "run 1 cannot play more cases" in line)
    assert not any(line.startswith("[") for line in lines[:warning])
    assert here.stored_seeds(1) == [0, 1, 2]
    assert "has none of these seeds" in here.ahc("try", "--seeds", "40", code=2).stderr
    assert len(here.json("list")["runs"]) == 3


def set_up_pahcer(here):
    steps = """
    [[test.test_steps]]
    program = "sh"
    args = ["s.sh"]
    stdin = "tools/in/{SEED04}.txt"
    stdout = "tools/out/{SEED04}.txt"
    measure_time = true
    [[test.test_steps]]
    program = "cat"
    args = ["tools/out/{SEED04}.txt"]
    """
    head = test_pahcer.CONFIG.partition("[[test.compile_steps]]")[0].replace("Min", "Max")
    here.write("pahcer_config.toml", head + steps)
    for seed in range(8):
        here.write(f"tools/in/{seed:04}.txt", f"{seed}\n")


def test_in_a_pahcer_folder_the_champion_plays_in_a_copy(here):
    set_up_pahcer(here)
    start = "read n\nX=100  # tune"
    tried(here, "X + n", "--seeds", "0", before=start)
    report = tried(
        here, "X + n + 10", "--seeds", "0-7", "--jobs", "2", "--set", "X=200,300", before=start
    )
    assert [scores(run)[7] for run in report["runs"]] == [217, 317]
    assert scores(here.json("export", "1")["runs"][0]) == list(range(100, 108))
    assert report["champion"] == 3 and "X=100" in (here.folder / "s.sh").read_text()


def test_set_leaves_the_file_alone_until_restore(here):
    configure(here)
    line = "W=10  # tune"
    tried(here, "1000 + W + $1", before=line)
    edit(here, "1001 + W + $1", line)
    saved = (here.folder / "s.sh").read_text()
    lines = here.ahc("try", "--no-plot", "--set", "W=5,50,20").stdout.splitlines()
    assert [row.split()[:3] for row in lines if "W=" in row][:3] == [
        ["2", "1,020", "."], ["3", "1,066", "*"], ["4", "1,036", "."]
    ]  # fmt: skip
    assert "Run 3 (W=50) is the new champion" in lines[-1]
    assert (here.folder / "s.sh").read_text() == saved
    here.ahc("restore", "champion")
    assert (here.folder / "s.sh").read_text() == saved.replace("W=10", "W=50")
    assert "did you mean W?" in here.error("try", "--set", "w=1")
    assert "limit is 32" in here.error("try", "--set", f"W={','.join(map(str, range(33)))}")
    assert "use --set W=7" in here.ahc("run", "-s", "0", "--no-plot", "--env", "W=7").stderr
    assert "is set too" in here.error("run", "--env", "W=7", "--set", "W=8")


@pytest.mark.parametrize(("scoring", "above"), [("relative", 150), ("rank", 150)])
def test_an_unranked_run_sets_no_best_and_takes_no_title(here, scoring, above):
    configure(here, scoring=scoring)
    tried(here, "1000")
    report = tried(here, "2000", "--unranked")
    assert (report["champion"], report["against"]["verdict"]) == (1, "better")
    assert [run["scaled_mean"] for run in here.json("list")["runs"]] == [100, above]
    tried(here, "3000", "--unranked")
    assert here.json("compare", "2", "3")["verdict"] == "better"
    assert "unranked" in here.error("tag", "2", "champion")
    line = last_line(here, "2000", "--time-limit", "200")
    assert "longer time limit" in line and "--unranked" in line and champions(here) == [1]


def test_an_interrupted_try_goes_on_against_the_champion(here):
    configure(here, score="sh score.sh {output} {seed}")
    here.write("score.sh", '[ $2 = 3 ] && [ -e "$MARKS/stop" ] && kill -9 $$; cat "$1"')
    tried(here, "1000")
    (here.marks / "stop").touch()
    edit(here, "2000")
    assert "ahc try --resume" in here.ahc("try", "--no-plot", "-j", "1", code=2).stderr
    assert champions(here) == [1]
    (here.marks / "stop").unlink()
    assert tried(here, "5", "--resume")["champion"] == 2


def test_against_a_loser_names_the_run_that_is_ahead(here):
    configure(here)
    for score in "2000", "1000":
        edit(here, score)
        here.run("0-29")
    edit(here, "1500")
    assert "Run 1 is still ahead of it, by 500" in here.ahc("--no-plot", "--against", "last").stdout


def test_restore_leaves_configs_that_are_among_the_sources(here):
    configure(here, sources=["."])
    configure(here, "b.toml")
    tried(here, "1", "-s", "0")
    configure(here, sources=["."], scoring="rank")
    configure(here, "b.toml", scoring="rank")
    tried(here, "2", "-s", "0")
    assert here.json("restore", "1")["written"] == ["s.sh"]


@pytest.mark.parametrize("name", ["level.txt", "data/level.txt"])
def test_a_pahcer_champion_plays_only_with_the_data_that_it_had(here, name):
    set_up_pahcer(here)
    path, read = here.write(name, "100"), f"level=$(cat {name})"
    tried(here, "level", "--seeds", "0", before=read)
    assert tried(here, "level + 0", "--seeds", "0-3", before=read)["champion"] == 1
    path.write_text("200")
    os.utime(path, (time.time() + 60,) * 2)
    here.ahc("try", "--no-plot", "--seeds", "0-7")
    assert scores(here.json("export", "1")["runs"][0]) == [100] * 8


def test_the_champions_failed_seeds_are_tried_too(here):
    configure(here, failure_voids=True)
    crash = "[ $1 = 33 ] && exit 1"
    tried(here, "1000", "--seeds", "0-39", before=crash, code=1)
    line = last_line(here, "900")
    assert "Run 1 failed on seed 33" in line and "`ahc tag 2 champion`" in line
    assert tried(here, "1000")["champion"] == 3


def test_after_the_scorer_changes_the_champion_plays_afresh(here):
    configure(here, score="sh judge.sh", sources=["s.sh"])
    here.write("judge.sh", "echo Score = 100")
    tried(here, "1")
    here.write("judge.sh", "echo Score = 1000")
    report = tried(here, "1")
    assert (report["champion"], report["against"]["verdict"]) == (1, "unclear")
    assert set(scores(here.json("export", "1")["runs"][0])) == {100}
    assert "The scorer or its command changed" in here.ahc("compare").stdout


def test_the_last_line_names_a_better_run_and_keeps_the_config(here):
    configure(here, "b.toml")
    tried(here, "100", "--config", "b.toml")
    edit(here, "300")
    here.run("0-29", "--config", "b.toml")
    line = last_line(here, "200", "--config", "b.toml")
    assert "Run 3 is the new champion" in line and "`ahc tag 2 champion --config b.toml`" in line
