import pytest
from matplotlib.image import imread

from harness.core.formats import number
from harness.plots import style
from harness.plots.run import run_figure
from harness.plots.style import ScoreFormatter
from tests.harness.stores import MARKUP


def figure_of(seeds, scores, verdicts=None, time_limit=2.0):
    verdicts = verdicts or ["AC"] * len(seeds)
    times = [1.5] * len(seeds)
    figure = run_figure(seeds, scores, times, verdicts, time_limit=time_limit, title="")
    figure.draw_without_rendering()
    return figure


def test_each_score_stands_over_its_seed_even_when_floats_cannot_tell_seeds_apart():
    scores = {2**64 - 1: 30, 5: 10, 2**64 - 2: 20}
    above, below = figure_of(list(scores), list(scores.values())).axes
    labels = {tick.get_position()[0]: tick.get_text() for tick in below.get_xticklabels()}
    assert {int(labels[x]): y for x, y in above.collections[0].get_offsets()} == scores


def test_failures_are_named_and_leave_the_scale_and_the_mean_alone():
    above, _ = figure_of(range(4), [1000, 0, 1010, 0], ["AC", "WA", "AC", "TLE"]).axes
    legend = [text.get_text() for text in above.get_legend().get_texts()]
    assert legend == ["mean of\naccepted\n1,005", "WA: 1", "TLE: 1"]
    assert above.get_ylim()[0] > 990
    assert "lowest 1,000 (seed 0)" in above.get_title("left")


def test_a_far_off_score_is_pinned_to_the_edge_but_still_counts():
    above, _ = figure_of(range(100), [1, *range(1001, 1100)]).axes
    assert above.get_ylim()[0] > 980
    (arrow,) = [line for line in above.lines if line.get_marker() == "v"]
    assert list(arrow.get_xdata()) == [0]
    assert "1 off the scale   ·   lowest 1 (seed 0)" in above.get_title("left")
    assert above.get_legend().get_texts()[0].get_text() == f"mean\n{number(1039.51)}"


@pytest.mark.parametrize(
    "scores",
    [[1, 1000, 1001], [1] + [1000] * 99, [1] * 10 + list(range(1000, 1090))],
    ids=["few cases", "no spread", "many far off"],
)
def test_scores_stay_on_the_scale_otherwise(scores):
    assert figure_of(range(len(scores)), scores).axes[0].get_ylim()[0] < 1


@pytest.mark.parametrize(("limit", "lines"), [(2.0, [2.0]), (None, []), (600, [])])
def test_the_time_limit_is_drawn_when_it_is_near(limit, lines):
    _, below = figure_of([0], [1], time_limit=limit).axes
    assert [line.get_ydata()[0] for line in below.lines] == lines


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("count", "failed"), [(0, 0), (1, 0), (1, 1), (10_000, 0), (10_000, 1)])
@pytest.mark.slow
def test_one_failure_shows_in_red_at_any_size(tmp_path, count, failed):
    verdicts = ["RE"] * failed + ["AC"] * (count - failed)
    path = tmp_path / "new" / "run.png"
    title = MARKUP + "焼きなまし\x1b\n"
    figure = run_figure(
        range(count), range(count), [0] * count, verdicts, time_limit=None, title=title
    )
    style.save(figure, path)
    left = imread(path)[:, :800]  # Without the legend.
    red = (left[..., 0] > 0.8) & (left[..., 1] < 0.2)
    assert (red.sum() > 40) == bool(failed)


@pytest.mark.parametrize(
    ("ticks", "labels"),
    [
        ([12_600_000, 12_650_000], ["12.60 M", "12.65 M"]),
        ([-20_000, 0, 20_000], ["-20 k", "0", "20 k"]),
        ([1_000_000_001, 1_000_000_002], ["1.000000001 G", "1.000000002 G"]),
        ([0.1, 0.2, 0.30000000000000004], ["0.1", "0.2", "0.3"]),
        ([2000, 4000], ["2,000", "4,000"]),
        ([1e18, 2e18], ["1e+18", "2e+18"]),
    ],
)
def test_ticks_are_short_and_distinct(ticks, labels):
    assert ScoreFormatter().format_ticks(ticks) == labels
