"""The store's format, and the text forms that it keeps."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.core.errors import HarnessError
from harness.core.records import Case, Run, Verdict
from harness.core.seeds import MAX_SEED, format_seeds, parse_seeds
from harness.core.snapshot import Snapshot
from harness.store import Store, schema

RUN = Run("contest", "max", "0-1", "2026-01-01T12:00:00+00:00", parameters={"A": "1"})


def test_what_goes_in_comes_out(tmp_path):
    source = Snapshot({"a/b.py": b"\xff\0", "run": b""}, frozenset({"run"}))
    cases = [
        Case(0, Verdict.AC, 2**62 + 1, 1.5, 1.25, 10, data={"n": 3, "kind": "é"}),
        Case(2**63, Verdict.AC, -0.5, 1),
        Case(MAX_SEED, Verdict.RE, 0, 1, message="it's broken"),
    ]
    with Store(tmp_path, create=True) as store:
        run = store.add_run(RUN, source, reversed(cases))
    with Store(tmp_path) as store:
        assert (store.runs(), store.cases(run.id), store.source(run)) == ([run], cases, source)


def test_an_old_store_is_migrated_and_a_newer_one_refused(project, monkeypatch):
    project.add_run([5])
    later = [*schema.MIGRATIONS, ["UPDATE cases SET score = score + 1"]]
    monkeypatch.setattr(schema, "MIGRATIONS", later)
    for _ in range(2):
        with project.store() as store:
            assert store.cases(1)[0].score == 6
    assert "from a newer ahc-harness" in project.error("list")


def test_a_failed_migration_changes_nothing(project, monkeypatch):
    project.add_run([5])
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, ["DELETE FROM cases", "BAD"]])
    with pytest.raises(HarnessError):
        project.store()
    assert project.json("list")["runs"][0]["total"] == 5


def test_a_damaged_store_is_named_and_left_alone(here):
    path = here.write("results/runs.db", "not a database, but someone's notes")
    assert "runs.db: it is damaged" in here.error("--seeds", "0")
    assert path.read_text() == "not a database, but someone's notes"


@pytest.mark.parametrize(
    ("text", "seeds"), [("7", [7]), ("0-2,42", [0, 1, 2, 42]), ("3, 1 - 3,0003", [3, 1, 2])]
)
def test_seed_lists(text, seeds):
    assert parse_seeds(text) == seeds


@given(st.lists(st.integers(0, 20) | st.integers(0, MAX_SEED), min_size=1, unique=True))
def test_seed_lists_survive_being_written(seeds):
    assert parse_seeds(format_seeds(seeds)) == seeds


def test_a_case_added_to_a_finished_run_is_in_its_table(store):
    run = store.set_state(store.add_run(RUN, cases=[Case(0, Verdict.AC, 5, 1)]), "finished")
    assert store.table(run.id).scores == [5]
    store.add_case(run.id, Case(1, Verdict.AC, 7, 1))
    assert store.table(run.id).scores == [5, 7]


def test_a_name_in_the_data_is_found_in_any_case_and_only_as_a_name(store):
    data = [{"steps": 1, "note": '"n": 1', 'a"m': 2}] * 50 + [{"é": "late"}]
    run = store.add_run(RUN, cases=[Case(s, Verdict.AC, 1, 1, data=d) for s, d in enumerate(data)])
    names = "steps", "note", "é", "n", "m", "step", "Steps"
    assert [name for name in names if store.has_data(run, name)] == ["steps", "note", "é"]
    assert [name for name in names if store.has_data(run, name, as_text=True)] == ["note", "é"]
