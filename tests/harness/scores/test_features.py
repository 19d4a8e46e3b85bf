"""Input features, `--by` and `--where`."""

import csv
import io
import math
from statistics import fmean

import pytest
from scipy import stats

from harness.comparing.notices import ChosenByOutcome, NotSelected
from harness.core.errors import HarnessError
from harness.scores.notices import LackingValues
from harness.scores.where import Where
from tests.harness.contest import test_pahcer
from tests.harness.project import scores


def first_line(seed):
    return f"1000 {seed % 3} {seed} 0.{seed % 2}5\nmore\n"


def two_runs(here):
    """Run 2 gains about 10 where N is below 30, and loses about 10 elsewhere."""
    here.contest(features="_ D N eps")
    new = [1000 + (10 if seed < 30 else -10) + seed % 4 for seed in range(60)]
    here.add_run([1000] * 60, inputs=first_line, data=lambda seed: {"mode": "ab"[seed % 2]})
    here.add_run(new, inputs=first_line)
    return new


def test_by_gives_each_value_or_range_its_count_mean_and_interval(here):
    new = two_runs(here)
    groups = here.json("compare", "--by", "N")["groups"]
    assert [group["ranges"]["N"] for group in groups] == [[n, n + 11] for n in range(0, 60, 12)]
    assert [g["verdict"] for g in groups] == ["better", "better", "unclear", "worse", "worse"]
    interval = stats.ttest_rel(new[:12], [1000] * 12).confidence_interval()
    assert (groups[0]["count"], groups[0]["interval"]) == (12, pytest.approx(list(interval)))
    rows = [line.split() for line in here.ahc("compare", "--by", "N", "1", "2").stdout.splitlines()]
    assert next(row for row in rows if row[:3] == ["48", "to", "59"])[-2] == "worse"

    groups = here.json("list", "--by", "D")["runs"][1]["groups"]
    assert [(g["labels"], g["mean"]) for g in groups] == [
        ({"D": f"{d}"}, fmean(new[d::3])) for d in range(3)
    ]
    old, new = here.json("list", "--by", "mode")["runs"]
    assert [g["labels"]["mode"] for g in old["groups"] + new["groups"]] == ["a", "b", "unknown"]


@pytest.mark.parametrize("words", [["D", "eps"], ["D,eps"], ["D", "--by", "eps"]])
def test_two_features_give_a_table(here, words):
    new = two_runs(here)
    groups = here.json("compare", "--by", *words)["groups"]
    cell = next(group for group in groups if group["labels"] == {"D": "1", "eps": "0.15"})
    assert (len(groups), cell["mean"]) == (6, pytest.approx(fmean(new[1::6]) - 1000))
    assert ["D", "\\", "eps", "0.05", "0.15"] in map(
        str.split, here.ahc("list", "--by", *words).stdout.splitlines()
    )


def test_the_heat_map_holds_the_figures_of_compare(here):
    from harness.plots.choice import choose_series
    from harness.plots.overview import overview_figure
    from harness.scores.reader import RunReader

    two_runs(here)
    with here.store() as store:
        figure = overview_figure(choose_series(RunReader(store), ["1", "2"]), [], ["D", "N"])
    means = [group["mean"] for group in here.json("compare", "--by", "D", "N")["groups"]]
    assert figure.axes[-1].images[0].get_array().flatten().tolist() == means


def test_where_selects_cases_everywhere(here, told):
    new = two_runs(here)
    where = "--where", "N>=30 and D!=0", "--where", "eps<0.1"
    chosen = [seed for seed in range(30, 60) if seed % 3 and seed % 2 == 0]
    assert here.json("list", *where)["runs"][1]["total"] == sum(new[seed] for seed in chosen)
    report = here.json("compare", *where)
    assert (report["pairs"], report["verdict"]) == (len(chosen), "worse")
    rows = list(csv.DictReader(io.StringIO(here.ahc("export", "2", *where).stdout)))
    assert [int(row["data.N"]) for row in rows] == chosen
    assert here.json("compare", "--where", "mode=a")["pairs"] == 30
    here.ahc("list", "--where", "mode=a")
    assert told.of(NotSelected)[0].lacking == 60
    assert "no case with N>99" in here.error("plot", "--where", "N>99")
    assert "no 'M'; choose from D, N, eps, mode" in here.error("list", "--where", "M>1")
    assert "N has numbers, and '3-5' is none" in here.error("export", "--where", "N!=3-5")
    assert here.json("compare", "--features", "W", "--where", "W==1000")["pairs"] == 60


def test_where_selects_the_seeds_of_a_run_without_playing_the_others(here):
    body = "tally('cases'); print(f'[DATA] half = {seed // 2}', file=sys.stderr); score(seed)"
    here.contest(body, input=None, generate='{python} -S -c "print(2 * {seed})"', features="N")
    report = here.run("0-9", "--where", "10<=N<16")
    assert (report["seeds"], here.tally("cases")) == ("5-7", 3)
    assert report["cases"][0]["data"] == {"N": 10, "half": 5}
    assert scores(here.run("0-9", "--where", "half>5")) == [12, 14]
    assert "none of the 2 seeds has N>99" in here.error("-s", "0-1", "--where", "N>99")
    assert len(here.json("list")["runs"]) == 2


def test_a_pahcer_folder_takes_the_options(here):
    test_pahcer.set_up(here)
    report = here.run("0-4", "--features", "N", "--where", "N>2", "--scoring", "rank")
    assert (scores(report), report["scaled_mean"]) == ([30, 40], 100)


@pytest.mark.parametrize(
    ("text", "selected"),
    [
        ("N>=3", [3, 4]),
        (" 1 < N <= 3 ", [2, 3]),
        ("N>0 N<3&&N!=1", [2]),
        ("3>N, seed=11", [1]),
        ("N==2e0", [2]),
        ("kind='a b'", [0, 1, 2, 3, 4]),
        ("N=text", []),
        ("N*seed>24", [3, 4]),
        ("N * seed >= 24 and 2 < max(N, (seed - 9) / 2) <= 3", [3]),
        ("12/N>3, (N+1)^2 != 9", [1, 3]),
        ("N>0 -3<N-5", [3, 4]),
        ("seed > 5*N, seed>N", [0, 1, 2]),
        ("seed = 6 * N", [2]),
        ("kind!='a (b', sqrt (N)<1", [0]),
    ],
)
def test_conditions(text, selected):
    where = Where.parse([text])
    assert [n for n in range(5) if where.holds(n + 10, {"N": n, "kind": "a b"})] == selected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "N",
        "N>",
        "N>='x'",
        "N*>1",
        "(N>1",
        "N>exp(2)",
        "(" * 999 + "N" + ")" * 999 + ">1",
        "N>1 or N<0",
        "N=>3",
        "__import__('os').system('x')>0",
        "N<M<3",
        "N>1" * 999,
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_condition_is_refused(text):
    with pytest.raises(HarnessError, match=r"^--where: "):
        Where.parse([text])


def test_where_takes_an_expression_of_inputs_and_data_and_a_feature_of_that_name_wins(here):
    def data(seed):
        return {"turns": seed % 4, "N/turns": 1}

    for _ in range(2):
        here.add_run([5] * 10, data=data, inputs=lambda seed: f"{seed + 1}")

    def exported(where):
        found = here.json("export", "1", "--format", "json", "--features", "N", "--where", where)
        return [case["seed"] for case in found["runs"][0]["cases"]]

    assert exported("N*turns>8") == [s for s in range(10) if (s + 1) * (s % 4) > 8]
    assert exported("N/turns=1") == list(range(10))
    assert "there is no 'M'" in here.error("compare", "--features", "N", "--where", "N*M>8")


def test_the_default_plot_leaves_out_what_restates_the_score(here):
    def data(seed):
        turns = 100 + seed * 37 % 101
        return {"turns": turns, "copy": worth(turns), "steps": seed % 4}

    def worth(turns):
        return round(1e6 * math.log2(turns / 20))

    here.add_run(
        [data(s)["copy"] for s in range(10)], data=data, inputs=lambda s: f"{data(s)['turns']}"
    )
    assert here.json("plot", "--features", "N")["features"] == ["N", "steps"]


def test_an_expression_serves_on_stored_runs_and_counts_the_cases_without_a_value(here):
    new = two_runs(here)
    features = "--features", "_ D N ratio = N / D, twice=2*ratio"
    chosen = [seed for seed in range(60) if seed % 3 and seed / (seed % 3) < 10]
    done = here.ahc("compare", *features, "--where", "twice<20")
    assert done.stderr.count("twice=2*ratio has no value in 40 of 120 cases") == 1
    listed = here.json("list", *features, "--where", "twice<20")["runs"][1]
    assert listed["mean"] == pytest.approx(fmean(new[seed] for seed in chosen))
    groups = here.json("compare", *features, "--by", "ratio")["groups"]
    assert (groups[-1]["labels"], groups[-1]["count"]) == ({"ratio": "unknown"}, 20)
    done = here.ahc("export", "2", *features)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [row["data.ratio"] for row in rows[3:6]] == ["", "4", "2.5"]
    assert done.stderr.count(str(LackingValues("ratio=N/D", 20, 60))) == 1


def test_an_expression_reads_each_runs_own_data(here, told):
    here.contest(features="_ _ N load=steps/N")
    for steps in (10, 20):
        here.add_run([1] * 6, inputs=first_line, data=lambda seed, n=steps: {"steps": n})
    listed = here.json("list", "--where", "load>=5")["runs"]
    assert [run["accepted"] for run in listed] == [2, 4]
    here.ahc("compare", "--where", "load>=5")
    assert ChosenByOutcome("load") in told


def test_an_expression_selects_the_seeds_to_play(here):
    here.contest(features="N inverse=12/N")
    done = here.ahc("--seeds", "0-5", "--no-plot", "--where", "inverse>=4")
    assert here.stored_seeds() == [1, 2, 3]
    assert "left out 1 seed with no known value" in done.stderr


@pytest.mark.parametrize(
    "words",
    [["list", "--by", "b"], ["compare", "--where", "b>1"], ["run", "--where", "b>1"]],
    ids=lambda w: w[0],
)
def test_an_unknown_name_in_an_expression_gets_one_line(here, words):
    two_runs(here)
    line = here.error(*words, "--features", "_ D N a=N/M b=a+1")
    assert "the feature a=N/M: there is no 'M'" in line
