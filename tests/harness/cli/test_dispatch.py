"""The command line as a whole."""

import sys

import pytest

from harness.cli import COMMANDS
from tests.harness.project import AHC


@pytest.mark.parametrize(
    "words", [["--help"], *([name, "--help"] for name in COMMANDS), ["list"], ["compare"]], ids=str
)
def test_help_has_an_example_and_quick_commands_import_nothing_heavy(project, words):
    project.add_run([1, 2])
    project.add_run([2, 4])
    done = project.ahc(*words, program=[sys.executable, "-X", "importtime", AHC[1]])
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "harness.cli" in imported
    assert not imported & {"numpy", "numba", "scipy", "matplotlib", "optuna", "distributed"}
    assert "urllib.request" not in imported
    assert "--help" not in words or "harness.contest.loading" not in imported
    assert "--help" not in words or "example" in done.stdout.lower()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["lsit"], "no command 'lsit'"),
        (["--seeds", ""], "'' is no seed"),
        (["--seeds", "1,,2"], "'' is no seed"),
        (["--seeds", "5-1"], "runs backwards"),
        (["--seeds", str(2**64)], "over the largest seed"),
        (["--seeds", f"0-{2**64 - 1}"], "at most 1,000,000 seeds"),
        (["--jobs", "0"], "--jobs"),
        (["--time-limit", "nan"], "--time-limit"),
        (["--cluster", ""], "--cluster: expected an address"),
        (["tune", "--cluster", ""], "--cluster: expected an address"),
        (["--env", "X"], "NAME=VALUE"),
        (["--against", "1"], "no runs"),
        (["--cluster", "tcp://127.0.0.1:1", "--jobs", "2"], "--jobs is for local runs"),
    ],
)
def test_bad_arguments_get_one_line_and_write_nothing(here, words, message):
    assert message in here.error(*words)
    assert list(here.folder.iterdir()) == []
