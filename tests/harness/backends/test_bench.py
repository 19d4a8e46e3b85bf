"""The Python interface that the tuner uses."""

from contextlib import closing

import psutil

from harness.backends.bench import open_bench
from harness.contest.loading import load_contest
from tests.harness.project import alive


def test_batches_share_one_build_stop_early_and_store_nothing(project, monkeypatch):
    body = """
    if os.environ["X"] == "9":
        wait_for("slow") if seed == 0 else (mark("slow"), time.sleep(1000))
    score(os.environ["X"])
    """
    project.contest(body, build="{python} -S build.py")
    project.script("build.py", "tally('builds')")
    monkeypatch.setenv("MARKS", str(project.marks))
    before = psutil.Process().children()
    with open_bench(load_contest(project.folder), jobs=2, project=project.folder) as bench:
        with closing(bench.run([0, 1], env={"X": "9"})) as cases:
            assert next(cases).score == 9
        assert not alive(project.marked("slow"))
        assert [case.score for case in bench.run(range(3), env={"X": "2"})] == [2, 2, 2]
    assert psutil.Process().children() == before
    assert project.tally("builds") == 1
    assert {path.name for path in (project.folder / "results").iterdir()} == {
        ".gitignore",
        "builds",
    }
