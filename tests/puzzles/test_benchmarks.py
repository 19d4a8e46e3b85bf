import csv
import json
import sys

import pytest
from scipy import ndimage

from harness.core.errors import HarnessError
from puzzles import tilepaint
from tools.bench import puzzles as bench_all
from tools.bench import tilepaint as bench
from tools.bench import tilepaint_peer as peer

pytestmark = pytest.mark.slow

CASES = {
    "fruit/a.in": "1\nGLMS\nLMSG\nMSGL\nSGLM\n",
    "fruit/a.ans": "5\n",
    "numble/own/a.in": "1 2\n1 -\n1\n2\n",
    "numble/own/a.ans": "3\n",
    "sheep/knuth/a.in": "2 2\nS.\n..\n",
    "sheep/knuth/a.fence": "0,1 1,1 1,0\n",
    "sheep/knuth/a.count": "1\n",
    "tilepaint/a.in": "1 2\n1 0\n1\n1 2\n",
    "tilepaint/a.sol": "1 0\n",
}


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr(bench_all, "PATIENCE", 1000)
    for name, text in CASES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_every_suite_gets_a_row(data, capsys):
    bench_all.measure(data)
    slowest = [line.split()[-1] for line in capsys.readouterr().out.splitlines()[1:]]
    assert [name[:5] for name in slowest] == ["fruit", "numbl", "sheep", "sheep", "tilep"]


@pytest.mark.parametrize("answer", [name for name in CASES if not name.endswith(".in")])
def test_a_wrong_answer_stops_the_benchmark(data, answer):
    (data / answer).write_text("0 1\n")
    with pytest.raises(HarnessError, match="gave a wrong answer"):
        bench_all.measure(data)


def test_a_folder_without_cases_is_named(tmp_path):
    with pytest.raises(HarnessError, match="no case matches fruit"):
        bench_all.measure(tmp_path)


def test_a_generated_puzzle_has_connected_tiles_and_a_solution():
    puzzle = tilepaint.parse(bench.generate(8, 15, seed=1))
    assert len(puzzle.numbers) == 15
    assert [ndimage.label(puzzle.cells(1 << tile))[1] for tile in range(15)] == [1] * 15
    assert list(tilepaint.solutions(puzzle, "brute"))


def test_the_experiment_writes_a_row_for_each_case_and_method(data, monkeypatch, capsys):
    monkeypatch.setattr(bench, "GENERATED_TILES", {6: (9,)})
    (data / "tilepaint/b.in").write_bytes(bench.generate(6, 33, seed=0))
    bench.run(data, data / "out", cap=600, seeds=2)
    rows = list(csv.DictReader((data / "out/tilepaint.csv").read_text().splitlines()))
    assert [row["method"] for row in rows] == [*bench.METHODS * 2, "propagate", "propagate"]
    assert [row["outcome"] for row in rows] == ["solved"] * 5 + ["refused"] + ["solved"] * 2
    assert (data / "out/tilepaint.png").read_bytes().startswith(b"\x89PNG")
    assert "6 x 6 brute 0 0 1 - - -" in " ".join(capsys.readouterr().out.split())


def test_a_case_that_runs_out_of_time_is_capped():
    assert bench.time_case("a", bench.generate(8, 30, 0), "brute", -1).outcome == "capped"


@pytest.mark.parametrize("painting", [None, 0b10])
def test_a_solver_that_fails_within_the_cap_stops_the_benchmark(painting):
    with pytest.raises(HarnessError, match="a: other found no valid solution"):
        bench.time_case("a", CASES["tilepaint/a.in"].encode(), "other", 600, lambda *_: painting)


def test_the_comparison_reads_puzzlekit_and_runs_without_its_peer(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, peer.CP_MODEL, None)
    problems = {"a": "1 2\n1 -\n1\n1 2", "b": "1 1\n-\n0\n1", "c": "1 2\n- -\n2\n1 1"}
    file = tmp_path / "set.json"
    file.write_text(json.dumps({"data": {k: {"problem": text} for k, text in problems.items()}}))
    rows = peer.compare(peer.puzzlekit_cases(file), cap=600).splitlines()[1:]
    assert [" ".join(row.split()[:-2]) for row in rows] == [
        "1 x 1 propagate 1 of 1",
        "1 x 2 propagate 2 of 2",
        "all propagate 3 of 3",
    ]
    assert "needs the package ortools" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["", "[]", '{"data": {}}', '{"data": {"a": {"problem": 1}}}'])
def test_a_file_that_is_not_puzzlekits_is_named(tmp_path, text):
    (tmp_path / "set.json").write_text(text)
    with pytest.raises(HarnessError, match=r"set\.json: expected JSON"):
        peer.puzzlekit_cases(tmp_path / "set.json")


def test_cp_sat_solves_a_small_puzzle_and_is_stopped_on_a_hard_one():
    pytest.importorskip(peer.CP_MODEL)
    for data, cap, outcome in (((8, 30, 0), 600, "solved"), ((30, 225, 0), 0.1, "capped")):
        timing = bench.time_case("a", bench.generate(*data), "CP-SAT", cap, peer.cp_sat)
        assert timing.outcome == outcome
