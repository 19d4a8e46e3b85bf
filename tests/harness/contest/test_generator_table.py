"""Features that only the generator knows."""

import pytest

from harness.contest.cases.generator_table import generator_features
from harness.contest.loading import load_contest

GENERATOR = """
    import pathlib, sys
    seed = int(input())
    pathlib.Path(sys.argv[1], "0000.txt").write_text(f"{seed}")
    if "--verbose" in sys.argv:
        print(f"file,seed,E,kind\\n0000,{seed},{seed / 2},k{seed}")
"""


@pytest.mark.parametrize(
    "text",
    ["file,seed,E\n0000,7,0.5\n", "file, seed, E \r\n\r\n0000,7, 0.5 \r\ndone\r\n1,2"],
)
def test_the_table_is_read_as_it_may_be_printed(text):
    assert generator_features(text) == [{"E": 0.5}]


def set_up(here, options):
    here.write("gen.py", GENERATOR)
    here.contest(
        "print('[DATA] E = 99', file=sys.stderr); score(1)",
        input=None,
        generate=f"{{python}} -S gen.py {{input_dir}} {options}",
        features="N",
        generator_features="E kind",
    )


def test_its_columns_are_the_cases_features(here):
    set_up(here, "--verbose")
    assert here.run("3")["cases"][0]["data"].items() >= {"E": 1.5, "kind": "k3"}.items()
    assert load_contest().feature_names == ("N", "E", "kind")


def test_they_select_seeds_before_any_is_played(here):
    set_up(here, "--verbose")
    assert [case["seed"] for case in here.run("0-5", "--where", "E>=2")["cases"]] == [4, 5]


def test_an_expression_is_no_column(here):
    here.contest("score(1)", input=None, generate="gen", generator_features="E half=E/2")
    assert "generator_features: an expression belongs in" in here.ahc("run", code=2).stderr


def test_a_missing_column_stops_the_run(here):
    set_up(here, "")
    assert "no table with the column E" in here.ahc("run", "--seeds", "3", code=2).stderr
