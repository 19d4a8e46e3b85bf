"""Which contest a folder without a config holds."""

import zipfile

import pytest

from harness.contest.loading import load_contest
from tests.paths import ROOT


@pytest.mark.parametrize("command", ["run", "try", "tune", "debug 0", "pack --out a.txt"])
def test_a_solver_without_a_config_stops_each_command(here, command):
    here.write("cpp/main.cpp", "int main() {}")
    line = here.error(*command.split()).replace("\\", "/")
    assert "cpp/main.cpp" in line and "`ahc init`" in line


def test_so_do_the_official_tools_and_their_zip(here):
    with zipfile.ZipFile(here.folder / "abc.zip", "w") as archive:
        archive.writestr("tools/src/bin/gen.rs", "")
        archive.writestr("tools/src/bin/score.rs", "")
    assert "abc.zip, but no ahc.toml" in here.error("run")
    zipfile.main(["-e", "abc.zip", "."])
    (here.folder / "abc.zip").unlink()
    assert "tools, but no ahc.toml" in here.error("run")


def test_the_built_in_contest_is_left_where_it_is_meant(here):
    built_in = load_contest(ROOT).name
    here.write("study.py", "import harness")
    assert load_contest().name == built_in
    assert load_contest(solver=here.write("a.py", "input()")).name == built_in
    here.write("solver/main.py", "input()")
    assert load_contest().name == built_in
