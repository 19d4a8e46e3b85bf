"""Streams that are closed or take nothing."""

import json

import pytest

from tests.harness.project import AHC, posix_only

pytestmark = [posix_only, pytest.mark.slow]


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
def test_a_stdout_that_takes_nothing_gets_one_line_and_loses_no_case(project, redirection):
    project.contest()
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *AHC]
    project.ahc("--seeds", "0-1", "--no-plot", program=shell, code=2)
    assert project.stored_seeds() == [0, 1]
    for words in ["list"], ["export"], ["--help"]:
        assert project.ahc(*words, program=shell, code=2).stderr.count("\n") == 1


def test_a_closed_stderr_and_stdin_do_no_harm(project):
    project.contest()
    shell = ["sh", "-c", 'exec "$@" 2>&- <&-', "sh", *AHC]
    assert (
        json.loads(project.ahc("-s", "0", "--no-plot", "--json", program=shell).stdout)["total"]
        == 1
    )
