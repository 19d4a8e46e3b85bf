"""`ahc try`: the sequences that a contestant types, with solvers in sh."""

import json
import re
import signal

import pytest

from tests.harness.contest import test_pahcer
from tests.harness.project import heed_ctrl_c, posix_only, scores, wait_until

pytestmark = posix_only


def configure(here, file="ahc.toml", **keys):
    usual = {"solve": "sh s.sh {seed}", "generate": "echo {seed}", "seeds": "0-11"}
    keys = usual | {"time_limit": 100} | keys
    here.write(file, "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items() if v))


def edit(here, score, before=""):
    here.write("s.sh", f'{before}\necho "Score = $(({score}))"\n')


def tried(here, score, *words, before="", code=0):
    edit(here, score, before)
    return here.json("try", *words, code=code)


def last_line(here, score, *words, before="", code=0):
    edit(here, score, before)
    *rows, line = here.ahc("try", *words, code=code).stdout.splitlines()
    assert len(rows) <= 9 and len(line) <= 200 and line.count("`") == 2
    assert re.match("BETTER|WORSE|SAME|UNCLEAR|FAILED", line)
    return line


def champions(here):
    return [run["run"] for run in here.json("list")["runs"] if "champion" in run["tags"]]


def seeds_of(report):
    return [case["seed"] for case in report["cases"]]


NOISE = "($1 * 37 % 21 - 10) * 10"


@pytest.mark.parametrize(("scoring", "objective"), [("absolute", "min"), ("rank", "max")])
def test_only_the_best_so_far_is_champion(here, scoring, objective):
    configure(here, scoring=scoring, objective=objective, seeds="0-19")
    sign = "+" if objective == "max" else "-"
    reports = [tried(here, f"5000 {sign} {gain} + $1") for gain in (1000, 2000, 1500, 2000)]
    assert [report["champion"] for report in reports] == [1, 2, 2, 4]
    verdicts = [report["against"] and report["against"]["verdict"] for report in reports]
    assert verdicts == [None, "better", "worse", "same"]
    assert [report["state"] for report in reports] == [
        "finished",
        "finished",
        "stopped",
        "finished",
    ]
    assert seeds_of(reports[1]) == list(range(30)) and not list(here.folder.rglob("*.png"))
    listed = here.json("list")["runs"]
    assert [run["match"] and run["match"]["result"] for run in listed] == verdicts
    assert [run["shared_mean"] is None for run in listed] == [False, False, True, False]
    assert here.json("compare", "3")["met"] is False
    here.ahc("rm", "4", "-y")
    assert champions(here) == [2]
    assert [here.json("compare")[side]["run"] for side in "ab"] == [2, 3]
    assert sorted(path.name for path in (here.folder / "results/replays").iterdir()) == [
        "0001",
        "0002",
    ]


def test_a_stopped_run_is_unfinished_again_when_it_resumes(here):
    configure(here, seeds="0-1")
    edit(here, 5)
    here.json("--no-plot")
    with here.store() as store:
        store.set_state(store.set_seeds(store.find(), range(3)), "stopped")
    here.kept("out", seed=2).mkdir()  # the next case cannot be kept
    here.ahc("--resume", code=2)
    assert here.json("list")["runs"][0]["state"] == "unfinished"


def test_only_the_cases_of_the_match_decide(here):
    """The file `speed` stands for the machine's load."""
    configure(here, scoring="relative")
    speed = 'read speed < "$MARKS/speed"'
    for load, gain, champion in (80, 100, 1), (50, 103, 2), (120, 97, 2):
        (here.marks / "speed").write_text(f"{load}\n")
        assert tried(here, f"(1000 + $1) * speed * {gain}", before=speed)["champion"] == champion
    pairs = ("1", "2"), ("2", "1"), ("2", "3"), ("3", "2"), ("1", "3")
    verdicts = [here.json("compare", *pair)["verdict"] for pair in pairs]
    assert verdicts == ["better", "worse", "worse", "better", "better"]
    assert here.json("compare", "1", "3", "--play")["verdict"] == "worse"
    assert here.json("compare", "3", "1")["verdict"] == "better"
    assert [run["run"] for run in here.json("list")["runs"]] == [1, 2, 3] and champions(here) == [2]
    assert scores(here.json("export", "1")["runs"][0])[0] == 1000 * 80 * 100


def test_luck_on_the_usual_seeds_wins_no_title_and_new_seeds_are_new(here):
    configure(here)
    tried(here, "1000")
    here.run("12-29")
    report = tried(here, "$1 < 30 ? 2000 : 1000")
    assert (report["champion"], report["against"]["result"]) == (1, "unclear")
    assert seeds_of(report)[11:13] == [11, 30]


def test_the_advice_on_an_unclear_result_settles_it(here):
    configure(here, seeds="0-5")
    tried(here, "1000")
    line = last_line(here, f"1022 + {NOISE}")
    assert line.startswith("UNCLEAR") and champions(here) == [1]
    assert last_line(here, f"1022 + {NOISE}", *line.split("`")[1].split()[2:]).startswith("BETTER")


def test_a_tie_wins_only_if_it_is_declared_or_has_the_same_answers(here):
    configure(here, seeds="0-20")
    tried(here, "1000")
    assert "--keep" in last_line(here, "1000", before="echo another answer")
    assert "--keep" in last_line(here, f"1000 + {NOISE}") and champions(here) == [1]
    line = last_line(here, f"800 + {NOISE}", "--keep")
    assert line.startswith("WORSE") and "undecided edits (run 3)" in line
    assert "undecided" not in last_line(here, "800") and champions(here) == [1]
    assert tried(here, f"1000 + {NOISE}", "--keep")["champion"] == 6


def test_two_sides_that_fail_everywhere_do_not_have_the_same_answers(here):
    configure(here, seeds="0-5")
    tried(here, "1000", before="exit 1", code=1)
    line = last_line(here, "2000", before="exit 1", code=1)
    assert "Both fail on every seed. Next: `ahc debug" in line and champions(here) == [1]


def test_both_sets_a_value_on_each_side_and_moves_nothing(here):
    configure(here, scoring="relative")
    assert "needs a champion" in here.error("try", "--both", "T=2")
    tried(here, "1000 * T", before="T=1  # tune")
    report = tried(here, "1100 * T + U", "--both", "T=5", before="T=1  # tune\nU=0  # tune")
    assert (report["champion"], report["against"]["result"]) == (1, "better")
    assert here.json("compare")["mean_difference"] == 500
    assert here.json("list")["runs"][0]["scaled_mean"] == 100
    assert "in run 1's source" in here.error("try", "--both", "U=2")
    assert "--against" in here.error("run", "--both", "T=2")


def test_a_longer_clock_is_named_with_the_value_that_evens_it_out(here):
    configure(here, seeds="0-5")
    clock = "T=0.01  # tune\nsleep $T; [ $T = 0.01 ] || more=500"
    tried(here, "1000 + ${more:-0}", "--set", "T=0.2", before=clock)
    line = last_line(here, "1010 + ${more:-0}", before=clock)
    assert "times the time" in line and "`ahc try --both T=0.01`" in line


def test_seeds_mean_those_alone_and_a_few_win_no_title(here):
    configure(here)
    tried(here, "1000")
    for words in ("--seeds", "worst:6"), ("--where", "seed<6"):
        report = tried(here, "2000", *words)
        assert (report["against"]["result"], report["champion"]) == ("better", 1)
        assert seeds_of(report) == list(range(6))
    report = tried(here, "2000", "--seeds", "0-13")
    assert report["champion"] == 4 and seeds_of(report) == list(range(14))


def test_a_late_case_that_had_no_core_is_played_again(here):
    configure(here, time_limit=1, seeds="0-5")
    stall = '[ $1 = 2 ] && mkdir "$MARKS/$0-{}" 2>/dev/null && sleep 9'
    tried(here, "1000", before=stall.format(1))
    (here.marks / "s.sh-1").rmdir()
    report = tried(here, "990", before=stall.format(2))
    assert (report["against"]["result"], report["against"]["mended"]) == ("worse", [])


def test_any_versions_failures_are_remembered_and_do_not_tilt_the_mean(here):
    configure(here, scoring="relative")
    crash = "[ $1 = 77 ] && exit 1"
    tried(here, "1000", before=crash)
    here.run("77", code=1)
    edit(here, "0")
    here.run("100-139", code=1)
    here.ahc("rm", "2", "-y")
    assert "`ahc debug 77`" in last_line(here, "1001", before=crash, code=1)
    report = tried(here, "1001")
    assert (report["champion"], len(report["cases"])) == (5, 12 + 20)
    assert report["against"] | {"mended": [77], "difference": 0} == report["against"]
    assert last_line(here, "2000", "-j", "1", before=crash, code=1).startswith("FAILED")
    assert here.json("compare")["result"] == "failed"


def test_runs_that_never_met_get_no_verdict_under_unlike_conditions(here):
    configure(here)
    for score, *words in ("1", "-j", "1"), ("2", "-j", "2"), ("3", "-j", "1", "--time-limit", "9"):
        edit(here, score)
        here.run("0-5", *words)
    for names in ("1", "2"), ("1", "3"):
        assert here.json("compare", *names)["verdict"] == "unclear"
    assert here.json("compare", "1", "2", "3")["winner"] is None
    assert "`ahc compare 1 2 --play`" in here.ahc("compare", "1", "2").stdout.splitlines()[-1]
    assert here.json("compare", "1", "2", "--play")["verdict"] == "better"


def test_ctrl_c_gives_the_standing_so_far_and_the_match_goes_on(project):
    configure(project)
    tried(project, "1000")
    edit(project, "2000", '[ $1 = 7 ] && [ ! -e "$MARKS/go" ] && echo 1 > "$MARKS/at" && sleep 999')
    process = project.start("try", "-j", "1", preexec_fn=heed_ctrl_c)
    wait_until(lambda: (project.marks / "at").exists() and len(project.stored_seeds(2)) == 7)
    process.send_signal(signal.SIGINT)
    line = project.finish(process, 130).stdout.splitlines()[-1]
    assert line.startswith("UNCLEAR so far") and "+1,000" in line and champions(project) == [1]
    (project.marks / "go").touch()
    report = tried(project, "5", "--resume")
    assert (report["champion"], report["against"]["difference"]) == (2, 1000)
    assert report["against"]["pairs"] >= 21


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


def test_a_stored_run_that_fails_does_not_become_champion(here):
    configure(here, scoring="rank")
    for score, code in ("1000", 0), ("$1 == 4 ? 0 : 9000", 1):
        edit(here, score)
        here.run("0-11", code=code)
    assert tried(here, "500")["against"]["run"] == 1


def test_rm_keeps_the_source_that_another_runs_values_were_written_into(here):
    configure(here)
    edit(here, "W", "W=1  # tune")
    saved = (here.folder / "s.sh").read_text()
    here.run("0")
    here.run("0", "--set", "W=2")
    here.ahc("rm", "1", "-y")
    with here.store() as store:
        assert store.holds(saved.encode())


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
    line = last_line(here, "9000", before="[ $1 = 11 ] && exit 1", code=1)
    assert line.startswith("FAILED") and "`ahc debug 11`" in line and champions(here) == [1]
    assert tried(here, "9000", before="[ $1 = 1 ] && exit 1", code=1)["champion"] == 3


def test_where_one_failure_voids_a_run_that_fails_loses(here):
    configure(here, failure_voids=True)
    tried(here, "1000")
    report = tried(here, "1100", before="[ $1 = 15 ] && exit 1", code=1)
    assert (report["champion"], report["against"]["verdict"]) == (1, "worse")
    assert here.json("compare")["verdict"] == "worse"
    here.ahc("tag", "2", "champion")
    assert "`ahc tag 3 champion`" in last_line(here, "900")
    assert tried(here, "1100")["champion"] == 4  # the same score, and no failure


def test_seeds_that_a_runs_luck_picked_give_no_verdict_without_a_match(here):
    """The first run is unlucky on 6 seeds, and any later case is not."""
    configure(here)
    luck = '[ -e "$MARKS/$1" ] || [ $1 -ge 6 ] || loss=500; touch "$MARKS/$1"'
    tried(here, "1000 - ${loss:-0}", before=luck)
    assert here.run("worst:6")["selection"] == {"rule": "worst:6", "runs": [1], "data": []}
    for order in ("1", "2"), ("2", "1"):
        compared = here.json("compare", *order)
        assert (compared["verdict"], abs(compared["mean_difference"])) == ("unclear", 500)
    assert here.run("worst:6", "--against", "1")["against"]["verdict"] == "same"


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
    here.ahc("tag", "1", "champion")
    done = here.ahc("try")
    assert "run 1 cannot play" in done.stderr.partition("[")[0] and champions(here) == [1]
    assert done.stdout.splitlines()[-1].endswith("`ahc tag 3 champion`")
    assert "run 1 cannot play" in here.ahc("compare", "1", "3", "--play", code=2).stderr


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
    assert here.json("compare", "1", "3")["mean_a"] == 103.5
    assert report["champion"] == 3 and "X=100" in (here.folder / "s.sh").read_text()


def test_set_leaves_the_file_alone_until_restore(here):
    configure(here)
    line = "W=10  # tune"
    tried(here, "1000 + W + $1", before=line)
    edit(here, "1001 + W + $1", line)
    saved = (here.folder / "s.sh").read_text()
    done = here.ahc("try", "--no-plot", "--set", "W=5,50,20")
    assert "best difference +41 on" in done.stderr
    lines = done.stdout.splitlines()
    assert [row.split()[2:4] for row in lines[:-1]] == [
        ["W=50", "BETTER"], ["W=20", "BETTER"], ["W=5", "WORSE"]
    ]  # fmt: skip
    assert lines[-1].startswith("BETTER: run 3") and champions(here) == [3]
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
    assert [run["shared_mean"] for run in here.json("list")["runs"]] == [100, above]
    tried(here, "3000", "--unranked")
    assert here.json("compare", "2", "3")["verdict"] == "better"
    assert "unranked" in here.error("tag", "2", "champion")


def test_a_run_that_needs_more_than_the_contests_limit_takes_no_title(here):
    configure(here, time_limit=1, seeds="0-5")
    tried(here, "1000")
    slow = "[ $1 = 0 ] && sleep 1.1"
    assert tried(here, "2000", "--time-limit", "99", before=slow)["champion"] == 1
    assert tried(here, "2000", "--time-limit", "99")["champion"] == 3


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
    path.write_text("200")
    assert tried(here, "level", before=read)["against"]["difference"] == 100


def test_the_champion_plays_under_todays_scorer_and_limit(here):
    configure(here, score="sh judge.sh", sources=["s.sh"], seeds="0-5")
    here.write("judge.sh", "echo Score = 100")
    tried(here, "1", before="[ $1 = 0 ] && sleep 1.2")
    here.write("other.sh", "echo Score = 1000")
    configure(here, score="sh other.sh", sources=["s.sh"], seeds="0-5", time_limit=1)
    against = tried(here, "1")["against"]
    assert against["mended"] == [0] and here.json("compare")["ties"] == against["pairs"] - 1
    assert set(scores(here.json("export", "1")["runs"][0])) == {1000}


def test_the_next_command_keeps_the_config(here):
    configure(here, "b.toml")
    tried(here, "200", "--config", "b.toml")
    line = last_line(here, "100", "--config", "b.toml")
    assert line.endswith("`ahc restore champion --config b.toml`")
