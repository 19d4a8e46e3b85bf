"""`ahc tag` and `ahc comment`."""

import pytest

pytestmark = pytest.mark.slow


def test_a_tag_works_wherever_a_run_does(here):
    here.contest()
    for _ in range(2):
        here.run("0-4")
    assert here.json("tag", "1", "基準") == {"run": 1, "tags": ["基準"]}
    assert here.json("compare", "基準")["a"]["run"] == here.json("restore", "基準")["run"] == 1
    assert here.run("0", "--against", "基準")["against"]["run"] == 1
    assert "run 1 has the tag" in here.error("tag", "2", "基準")
    here.ahc("tag", "2", "基準", "--move")
    here.ahc("comment", "基準", "it's; [new]")
    assert here.ahc("list").stdout.splitlines()[2].endswith("[基準] it's; [new]")
    assert here.json("tag", "2", "基準", "--delete")["tags"] == []
    for name in "7", "last", "last~1", "a b", "", "\x1b[2J":
        assert "cannot be a tag" in here.error("tag", "1", name)
