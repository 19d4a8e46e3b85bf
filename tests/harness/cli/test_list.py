"""`ahc list`."""

import pytest


@pytest.mark.parametrize(
    ("objective", "first", "second", "relative"),
    [
        ("max", [100, 50], [50, 100, 7], [75, 250 / 3]),
        ("min", [100, 50], [25, None], [62.5, 50]),
        ("min", [0, 5], [4, 5], [100, 50]),
        ("max", [-10], [-40], [100, 25]),
        ("max", [10], [-40], [100, 0]),
    ],
)
def test_scores_are_relative_to_the_best_on_each_seed(here, objective, first, second, relative):
    here.add_run(first, objective=objective)
    here.add_run(second, objective=objective)
    here.add_run([1000, 1], objective=objective, contest="another")
    runs = here.json("list")["runs"]
    assert [run["relative"] for run in runs] == pytest.approx([*relative, 100])


def test_a_comment_stays_one_line_of_text(here):
    here.add_run([1])
    here.add_run([1234], comment="[red]two\nlines \x1b[2J 焼きなまし")
    _, row = here.ahc("list", "--last", "1").stdout.splitlines()
    assert "1,234" in row and row.endswith("[red]two lines \\x1b[2J 焼きなまし")


def test_an_empty_folder_stays_empty(here):
    assert "no runs yet" in here.ahc("list").stdout
    assert list(here.folder.iterdir()) == []
