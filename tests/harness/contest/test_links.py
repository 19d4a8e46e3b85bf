"""Private folders and pahcer's copies, where the system allows no links."""

import sys
from pathlib import Path

import pytest

from harness.systems import system
from tests.harness.contest import test_pahcer
from tests.harness.contest.test_pahcer_copies import contest_of, score, write
from tests.harness.project import scores


def refuse(*_):
    raise OSError(22, "A required privilege is not held by the client")


@pytest.fixture(params=["hard links", "plain copies"], autouse=True)
def no_links(request, monkeypatch):
    monkeypatch.setattr(system, "link", refuse)
    if request.param == "plain copies":
        monkeypatch.setattr(Path, "hardlink_to", refuse)


def test_a_private_folder_has_the_tools_and_only_new_inputs_and_pictures(here):
    keys = {"generate": "{python} -S tools/gen.py {seed}", "input": None, "private_folder": True}
    here.contest("print(seed)", score="{python} -S tools/vis.py {output}", **keys)
    here.script("tools/gen.py", "print(int(sys.argv[1]) + 100)")
    body = "open('new.svg', 'w').write('<svg>new</svg>'); score(open(sys.argv[1]).read())"
    here.script("tools/vis.py", body)
    here.write("tools/old.html", "<svg>old</svg>")
    assert scores(here.run("3")) == [103]
    assert "new" in Path(here.json("show", 3)["path"]).read_text()
    assert not Path("new.svg").exists()


def test_a_pahcer_solver_reads_todays_files(here):
    body = "print(open('tools/data').read() if os.path.exists('tools/data') else 9)"
    test_pahcer.set_up(here, body)
    for run, content in enumerate(["1", "22", None], 1):
        Path("tools/data").unlink(missing_ok=True)
        if content:
            here.write("tools/data", content)
        here.run("1")
        assert here.kept("out", 1, run).read_text() == f"{content or 9}\n"


def test_the_file_that_a_pahcer_solver_writes_reaches_its_scorer(here):
    write("tools/in/0000.txt", "0")
    write("tools/vis.py", "print('Score =', open('answer.txt').read())")
    streams = {"stdin": "./tools/in/{SEED04}.txt", "measure_time": True}
    solver = [sys.executable, "-S", "main.py", "answer.txt"], streams
    scorer = [sys.executable, "-S", "tools/vis.py"], {}
    for answer in 5, 66, 5:
        write("main.py", f"import sys; open(sys.argv[1], 'w').write('{answer}')")
        assert score(contest_of([], solver, scorer)) == answer
