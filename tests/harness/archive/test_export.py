"""`ahc export`."""

import csv
import io
import json

import pytest

from harness.scores.reader import RunReader
from harness.scores.where import Where


def test_csv_and_json_hold_the_same_cases(here):
    here.contest("print(f'[DATA] kind = =A1,\"{seed}\"', file=sys.stderr); score(seed + 0.5)")
    here.run("0-1", "--comment", "@sum,\nnew")
    rows = list(csv.DictReader(io.StringIO(here.ahc("export").stdout)))
    assert [(row["seed"], row["score"]) for row in rows] == [("0", "0.5"), ("1", "1.5")]
    assert (rows[1]["comment"], rows[1]["data.kind"]) == ("'@sum,\nnew", '\'=A1,"1"')
    here.ahc("export", "--out", "all.json")
    (run,) = json.loads((here.folder / "all.json").read_text())["runs"]
    assert (run["comment"], run["cases"][1]["data"]) == ("@sum,\nnew", {"kind": '=A1,"1"'})


def test_chosen_runs_and_bad_targets(here):
    here.add_run([1])
    here.add_run([2])
    assert [run["run"] for run in here.json("export", "last~1")["runs"]] == [1]
    assert "absent" in here.error("export", "--out", "absent/a.csv")


@pytest.mark.parametrize("name", ["runs.db", "runs.db-wal", "runs.db-shm", "runs.db-journal"])
def test_the_store_is_never_written_over(here, name):
    here.add_run([1, 2])
    assert f"{name}: that is a database's name" in here.error("export", "-o", f"results/{name}")
    assert here.stored_seeds() == [0, 1]


@pytest.mark.parametrize("name", ["main.py", "ahc.toml", "notes.csv", "weights.json", "link.csv"])
@pytest.mark.slow
def test_a_file_that_is_no_export_is_left_alone(here, name):
    here.add_run([1])
    path = here.folder / name
    if name == "link.csv":
        path.hardlink_to(here.folder / "results/runs.db")
    else:
        path.write_text('{"runs": 3}')
    before = path.read_bytes()
    assert f"{name}: it exists and is no export" in here.error("export", "--out", name)
    assert path.read_bytes() == before


@pytest.mark.slow
def test_an_empty_file_or_an_earlier_export_is_replaced(here):
    here.add_run([1])
    here.add_run([2])
    path = here.write("out.txt", "")
    for words in ["1"], ["2", "--json"], ["1", "--json"], ["2"]:
        here.ahc("export", *words, "--out", path)
        assert path.read_bytes().decode() == here.ahc("export", *words).stdout


@pytest.mark.parametrize(
    "words", [[], ["--features", "N M"], ["--features", "N", "--where", "N>1"]]
)
def test_the_text_is_what_the_standard_encoders_write(here, words):
    odd = [{}, {"N": 1, "M": 2, "a": 1.0}, {"a": '%s,"é"\n'}, {"a": 1, "N": 9}, {"b": "=1"}]
    inputs = ["0 x", "1 2", "2.5", "3 4", ""]
    here.add_run([1, 2.0, None, 1e-7, 10**17], inputs=inputs.__getitem__, data=odd.__getitem__)
    here.add_run([3, 4, 5], inputs=inputs.__getitem__, data=odd[::2].__getitem__, comment="5%, 6%")
    here.add_run([3, 4], inputs=inputs.__getitem__, data=lambda seed: {"a": seed})
    text = here.ahc("export", "--json", *words).stdout
    runs = json.loads(text)["runs"]
    assert text == '{"runs": [\n' + ",\n".join(map(json.dumps, runs)) + "\n]}\n"
    with here.store() as store:
        where = Where.parse(words[3:])
        reader = RunReader(store, features=tuple("".join(words[1:2]).split()), where=where)
        cases = [case for run in store.runs() for case in reader.selected(reader.cases(run))]
    expected = [case.to_json() | {"scaled": case.score} for case in cases]
    assert json.dumps([case for run in runs for case in run["cases"]]) == json.dumps(expected)
    rows = list(csv.DictReader(io.StringIO(here.ahc("export", *words).stdout, newline="")))
    assert {row["comment"] for row in rows} == {"", "5%, 6%"}
    for row, case in zip(rows, cases, strict=True):
        cells = {name[5:]: cell for name, cell in row.items() if name[:5] == "data." and cell}
        assert cells == {name: str(value).replace("=1", "'=1") for name, value in case.data.items()}
        assert row["score"] == row["scaled"] == str(case.score)
