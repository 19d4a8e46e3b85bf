"""Fill a store with runs, without running a solver."""

import json
from pathlib import Path

from evaluator import evaluate, features
from harness.core.records import Case, Run, Verdict
from harness.supervision.trace_lines import TraceCollector
from tests.evaluator import naive

MARKUP = '</script><img src=x onerror="window.hacked=1"><!-- $x^$ $data'


def add_run(store, scores, *, data=lambda seed: {}, contest="toy", objective="max", **fields):
    """A run with these scores by seed; a score of None is a case that crashed."""
    cases = [
        Case(seed, Verdict.RE, 0, 0.1, message="exit code 1", data=data(seed))
        if score is None
        else Case(seed, Verdict.AC, score, 0.5, data=data(seed))
        for seed, score in scores.items()
    ]
    started = "2025-01-01T00:00:00+00:00"
    return store.add_run(Run(contest, objective, "0", started, 2.0, **fields), cases=cases)


def add_plans(store, plans, **fields):
    """An AHC067 run with this maze and plan for each seed, and their files."""
    scores = {seed: evaluate(*case).score for seed, case in plans.items()}
    run = add_run(
        store, scores, data=lambda seed: features(plans[seed][0]), contest="ahc067", **fields
    )
    for seed, (maze, plan) in plans.items():
        files = store.case_files(run.id, seed)
        write(files.input, naive.maze_text(maze))
        write(files.output, naive.plan_text(plan))
    return run


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


# Draws its two files' text, in the file that its third argument names.
VISUALISER = """\
import os, sys
given, answer = (open(path).read() for path in sys.argv[1:3])
with open(os.environ["CALLS"], "a") as calls:
    calls.write("x")
with open(sys.argv[3], "w") as picture:
    picture.write(f'''<svg xmlns="http://www.w3.org/2000/svg" width="800" height="800">
        <text y="20">{given} {answer}</text></svg>''')
"""


def configure(monkeypatch, program=VISUALISER, picture="vis.html", **keys):
    """Make the working folder that of the contest `toy`, whose scorer is `program`."""
    monkeypatch.setenv("CALLS", str(Path("calls.txt").absolute()))
    write(Path("vis.py"), program)
    usual = {"name": "toy", "solve": "./main", "input": "in/{seed04}.txt"}
    usual["score"] = f"{{python}} -S vis.py {{input}} {{output}} {picture}"
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in (usual | keys).items() if value)
    write(Path("ahc.toml"), "".join(lines))


def add_played(store, scores, **fields):
    """A run whose cases have their files."""
    run = add_run(store, scores, **fields)
    for seed in scores:
        write_case(store, run.id, seed)
    return run


def write_case(store, run_id, seed):
    files = store.case_files(run_id, seed)
    write(files.input, f"in{seed}")
    write(files.output, f"out{seed}-{run_id}")
    write(files.stderr, f"err{seed}-{run_id}")


def write_stderr(files, text):
    """Keep a solver's stderr as a run does, with its [TRACE] lines in a file of their own."""
    collector = TraceCollector()
    collector.feed(f"{text}\n".encode())
    files.stderr.parent.mkdir(parents=True, exist_ok=True)
    with files.stderr.open("a") as stderr:
        stderr.write(text)
    if trace := collector.result():
        files.trace.parent.mkdir(exist_ok=True)
        files.trace.write_text(json.dumps(trace._asdict()))
