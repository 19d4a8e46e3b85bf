"""`ahc export`."""

import csv
import io
import json


def test_csv_and_json_hold_the_same_cases(project):
    project.contest("print(f'[DATA] kind = =A1,\"{seed}\"', file=sys.stderr); score(seed + 0.5)")
    project.run("0-1", "--comment", "@sum,\nnew")
    rows = list(csv.DictReader(io.StringIO(project.ahc("export").stdout)))
    assert [(row["seed"], row["score"]) for row in rows] == [("0", "0.5"), ("1", "1.5")]
    assert (rows[1]["comment"], rows[1]["data.kind"]) == ("'@sum,\nnew", '\'=A1,"1"')
    project.ahc("export", "--out", "all.json")
    (run,) = json.loads((project.folder / "all.json").read_text())["runs"]
    assert (run["comment"], run["cases"][1]["data"]) == ("@sum,\nnew", {"kind": '=A1,"1"'})


def test_chosen_runs_and_bad_targets(project):
    project.add_run([1])
    project.add_run([2])
    assert [run["run"] for run in project.json("export", "last~1")["runs"]] == [1]
    assert "absent" in project.error("export", "--out", "absent/a.csv")
    assert "the store itself" in project.error("export", "--out", "results/runs.db")
