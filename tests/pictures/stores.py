"""Fill a store with runs, without running a solver."""

from evaluator import evaluate, features
from harness.core.records import Case, Run, Verdict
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
