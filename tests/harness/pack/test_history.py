"""What `pack` takes from the stored runs: seeds, limits, values and the champion."""

import json
import signal

import pytest

from harness.core.inputs import input_hash
from harness.core.records import Case, Run, Verdict
from harness.core.snapshot import Snapshot
from harness.pack import notices
from tests.harness.contest import test_pahcer
from tests.harness.pack.support import packed, refusal, set_up
from tests.harness.project import heed_ctrl_c, posix_only, wait_until

pytestmark = pytest.mark.slow

PLAIN = "print('Score =', int(input()) + 1)"


def add_run(here, cases, source=PLAIN, **fields):
    run = Run("contest", "max", "0-59", "2026-01-01T12:00:00Z", **fields)
    with here.store() as store:
        store.add_run(run, Snapshot({"main.py": source.encode()}), cases)


def passes(seeds, seconds=0.1):
    return [Case(s, Verdict.AC, 1, seconds, input_hash=input_hash(b"%d" % s)) for s in seeds]


def test_a_seed_on_which_the_source_failed_in_any_run_is_played(here):
    set_up(here, {"main.py": "assert input() != '7'; print('Score = 1')", "notes.py": ""})
    here.run("7", code=1)
    here.write("notes.py", "# another snapshot of the same solver")
    here.run("0-1")
    for run in [], ["2"]:
        assert "RE on seed 7" in here.ahc("pack", *run, "--out", "out.txt", code=2).stderr
    assert "RE on seed 7 in run 1, and that seed was not played" in packed(here)[2]


def test_a_failure_of_the_local_solver_alone_is_not_shown_as_a_score(here, told):
    set_up(here, {"main.py": f"import sys; assert sys.argv[0].endswith('Main.py'); {PLAIN}"})
    done = here.ahc("pack", "--out", "out.txt", "--seeds", "1")
    assert done.stdout.splitlines()[1].split()[:3] == ["1", "2", "RE"]
    assert told.of(notices.OnlySolverFailed) and "clock" not in done.stderr


def test_the_slowest_seeds_and_failures_that_do_not_repeat(here, told):
    set_up(here, {"main.py": PLAIN}, name="contest", seeds="0-2")
    add_run(here, [Case(seed, Verdict.AC, 1, seed % 9) for seed in range(10)])
    add_run(here, [Case(20, Verdict.TLE, 0, 0.1)], time_limit=0.1)
    add_run(here, [Case(30, Verdict.WA, 0, 0.1), Case(99, Verdict.AC, 1, 50)])  # 99 has no input
    add_run(here, [Case(40, Verdict.RE, 0, 50)], source="another")
    report = here.json("pack", "--out", "out.txt")
    assert sorted(case["seed"] for case in report["cases"]) == [0, 1, 2, 6, 7, 8, 20, 30, 40]
    assert (report["chosen"]["slowest"], report["chosen"]["failed"][0]) == ([8, 7, 6], 30)
    failure = told.of(notices.EarlierFailure)[0]
    assert (failure.run.id, failure.case.seed, failure.more, failure.was_played) == (3, 30, 0, True)
    assert report["warnings"] == [str(failure)]


def test_only_what_the_file_would_pass_counts_as_played(here):
    source = "import os\nW = 1  # tune\nprint('Score =', os.environ.get('X', W))"
    set_up(here, {"main.py": source}, name="contest", seeds="0-7")
    add_run(here, passes([0, 1]), source)
    add_run(here, passes([2], seconds=121), source, time_limit=500)
    add_run(here, passes([3]), source.replace("1", "2"))
    add_run(here, passes([4]), source, parameters={"X": "3"})
    add_run(here, [Case(5, Verdict.AC, 1, 0, input_hash="an older generator's")], source)
    add_run(here, passes([6]), source)
    assert here.json("pack", "--out", "out.txt")["chosen"]["unplayed"] == [2, 3, 4, 5, 7]
    report = here.json("pack", "--out", "out.txt", "--set", "W=2")
    assert report["chosen"]["unplayed"] == [0, 1, 2, 4, 5, 6, 7]
    assert [case["score"] for case in report["cases"]] == [2] * 8 and len(report["measured"]) == 6
    assert (here.folder / "out.txt").read_text() == source.replace("1", "2")
    assert (here.folder / "main.py").read_text() == source


def test_an_extreme_input_that_fails_is_remembered(here):
    source = "n = int(input()); assert n < 900; print('Score =', n + 1)"
    set_up(here, {"main.py": source}, name="contest", seeds="0-1", features="N")
    here.write("in/0003.txt", "999")
    said = here.ahc("pack", "--out", "out.txt", code=2).stderr
    assert "RE on seed 3" in said and "`ahc debug 3`" in said
    assert not (here.folder / "out.txt").exists()
    with here.store() as store:
        assert store.known_failures("contest") == [3]


def test_the_failure_rate_counts_distinct_inputs_that_were_not_picked(here):
    set_up(here, {"main.py": PLAIN}, seeds="0-1")
    for seed, text in {2: "0", 4: "3"}.items():
        here.write(f"in/{seed:04}.txt", text)
    (here.folder / "in/0007.txt").unlink()
    report = here.json("pack", "--out", "out.txt", "--timeout", "600")
    assert (len(report["cases"]), report["new_inputs"]) == (7, 3)  # those of seeds 3, 5 and 6
    assert (1 - report["failure_rate_bound"]) ** 3 == pytest.approx(0.05)


@posix_only
def test_ctrl_c_ends_the_new_seeds_and_writes_the_file(here):
    here.contest("seed == 1 and (mark('waits'), time.sleep(600)); score(1)", seeds="0")
    words = "pack", "--out", "out.txt", "--timeout", "600", "--json"
    process = here.start(*words, preexec_fn=heed_ctrl_c)
    wait_until((here.marks / "waits").exists)
    process.send_signal(signal.SIGINT)
    assert json.loads(here.finish(process).stdout)["new_inputs"] == 0  # none past seed 1
    assert (here.folder / "out.txt").exists()


def test_a_run_is_packed_under_the_contests_limit_and_not_its_own(here):
    set_up(here, {"main.py": PLAIN}, seeds="1")
    here.run("1", "--time-limit", "500")
    report = here.json("pack", "1", "--out", "ok.txt")
    assert report["time_share"] == max(case["seconds"] for case in report["cases"]) / 120
    set_up(here, {"main.py": PLAIN}, seeds="1", time_limit=0.0001)
    said = refusal(here, "1")
    assert "TLE on seed 1" in said and "correct `time_limit`" in said
    assert "% of the limit of 0.0001 s. The judge would give TLE" in (
        here.ahc("pack", "1", "--out", "out.txt", "--time-limit", "120").stdout
    )


def test_the_values_of_a_run_with_set_are_packed_only_with_that_run(here):
    source = "import os\nW = 5  # tune\nprint('Score =', os.environ.get('W', W))"
    set_up(here, {"main.py": source})
    table = '[tune.W]\ntype = "int"\nlow = 1\nhigh = 99\ndefault = 6\n'
    here.write("ahc.toml", (here.folder / "ahc.toml").read_text() + table)
    here.run("1", "--set", "W=40")
    here.run("1", "--set", "W=5")
    assert packed(here, "1") == (40, source.replace("5", "40"), "")
    assert packed(here) == (6, source.replace("5", "6"), "")


def test_packing_the_champion_names_a_later_run_that_beats_it(here):
    set_up(here, {"main.py": "W = 5  # tune\nprint('Score =', W)"}, seeds="1-10")
    here.ahc("try", "--seeds", "1-8", "--no-plot")
    here.run("1-8", "--set", "W=40")
    assert packed(here, "champion")[::2] == (5, "")
    here.run("1-9", "--set", "W=40", "--against", "champion")
    assert "Run 3 beat the champion" in packed(here, "champion")[2]
    assert here.json("pack", "--out", "out.txt")["chosen"]["unplayed"] == [10]  # 9 was a replay's


def test_the_champion_of_a_pahcer_folder_whose_source_has_changed(here, told):
    test_pahcer.set_up(here)
    config = (here.folder / "pahcer_config.toml").read_text()
    here.write("pahcer_config.toml", config.replace('"./a.out"', '"main.py"'))
    here.write("main.py", "print(int(input()) * 10)")
    here.run("2")
    here.ahc("tag", "1", "champion")
    assert packed(here)[::2] == (10, "")
    here.write("main.py", "print(3)")
    assert packed(here)[0] == 3 and told.of(notices.ChampionDiffers)
    report = here.json("pack", "champion", "--out", "out.txt", "--seeds", "1")
    assert [report[key][0]["score"] for key in ("cases", "measured")] == [10, 10]
    assert (report["warnings"], (here.folder / "main.py").read_text()) == ([], "print(3)")
