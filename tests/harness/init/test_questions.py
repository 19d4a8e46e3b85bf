"""What only the task's statement says: `init` asks for it, and the configs' defaults."""

import os
import signal
import tomllib

import pytest

from harness.contest.configs import ahc_toml, pahcer
from tests.harness.init.shapes import listing, tools_zip
from tests.harness.init.test_from_pahcer import HEAD
from tests.harness.project import INIT, heed_ctrl_c, posix_only

FLAGS = "--objective", "--scoring", "--time-limit"
BARE = 'solve = "a"\ninput = "b"\n'


@pytest.fixture
def terminal():
    ours, theirs = os.openpty()
    yield ours, {"stdin": theirs, "stderr": theirs}
    os.close(ours), os.close(theirs)


@pytest.mark.parametrize(
    ("words", "old", "missing"),
    [
        ([], None, FLAGS),
        (["--objective", "min", "--time-limit", "3"], None, FLAGS[1:2]),
        ([], HEAD, FLAGS[1:]),
        ([], HEAD.replace('objective = "Min"', ""), FLAGS),
    ],
)
def test_without_a_terminal_it_names_the_flags_and_writes_nothing(here, words, old, missing):
    if old:
        here.write(pahcer.FILE, old)
    before = listing()
    said = here.error("init", tools_zip(here), *words)
    assert tuple(flag for flag in FLAGS if flag in said) == missing
    assert listing() == before


@posix_only
@posix_only
def test_on_a_terminal_it_asks_until_it_has_the_rest(project, terminal):
    ours, streams = terminal
    os.write(ours, b"least\n\n\xff\nm\nmi\nnan\n0\n\n3\n")
    project.ahc("init", "--scoring", "rank", **streams)
    config = tomllib.loads((project.folder / "ahc.toml").read_text())
    assert [config[key] for key in ("objective", "scoring", "time_limit")] == ["min", "rank", 3]


@posix_only
@pytest.mark.parametrize("code", [2, 130])
@posix_only
def test_the_end_of_input_and_ctrl_c_write_nothing(project, terminal, code):
    ours, streams = terminal
    process = project.start("init", tools_zip(project), preexec_fn=heed_ctrl_c, **streams)
    os.read(ours, 1)  # the first question
    if code == 2:
        os.write(ours, b"max\n\x04")
    else:
        process.send_signal(signal.SIGINT)
    project.finish(process, code)
    assert listing(project.folder) == []


@posix_only
def test_a_config_that_is_cut_short_is_not_kept(project):
    import resource

    project.write("main.py", "input()")
    project.ahc(
        *INIT, code=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert listing(project.folder) == ["main.py"]


@pytest.mark.parametrize(
    ("keys", "scoring", "voids"),
    [
        ("", "absolute", True),
        ('objective = "min"', "relative", False),
        ('objective = "min"\nscoring = "absolute"', "absolute", True),
        ('scoring = "rank"', "rank", False),
        ("failure_voids = false", "absolute", False),
        ('scoring = "relative"\nfailure_voids = true', "relative", True),
        ('objective = "max"  # assumed: change it, or delete this comment', "absolute", True),
    ],
)
def test_the_scale_follows_the_objective_and_voiding_the_scale(keys, scoring, voids):
    contest = ahc_toml.parse(BARE + keys)
    assert (contest.scoring, contest.failure_voids) == (scoring, voids)


def test_a_pahcer_config_has_the_same_defaults():
    low, high = pahcer.parse(HEAD), pahcer.parse(HEAD.replace("Min", "Max"))
    assert (low.scoring, low.failure_voids) == ("relative", False)
    assert (high.scoring, high.failure_voids) == ("absolute", True)


@pytest.mark.parametrize(("own", "view"), [("absolute", "relative"), ("relative", "absolute")])
def test_a_view_on_another_scale_does_not_change_what_a_failure_costs(here, own, view):
    here.contest("score(0)", scoring=own)
    said = here.ahc("--seeds", "0", "--no-plot", "--scoring", view, code=1).stdout
    assert ("voids the submission" in said) == (own == "absolute")
