"""Measure the AHC067 solver's build, start-up, step rate, exact BFS, fallback and hostile mazes."""

import argparse
import importlib
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import evaluator
import gen
from tools.ahc067.hostile import hostile_inputs
from tools.bench.measure import ROOT, seconds_of


@dataclass(frozen=True)
class Answer:
    maze: evaluator.Maze
    plan: evaluator.Plan
    outcome: evaluator.Outcome
    seconds: float
    facts: dict[str, float]


def solve(file: Path, text: str) -> Answer:
    """One case as a process of its own. An illegal plan raises."""
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, file], input=text, capture_output=True, text=True, check=True
    )
    seconds = time.perf_counter() - started
    maze = evaluator.parse_maze(text)
    plan = evaluator.parse_plan(done.stdout, maze)
    facts = {key: float(value) for key, value in re.findall(r"\] (\w+) = (\S+)", done.stderr)}
    return Answer(maze, plan, evaluator.evaluate(maze, plan), seconds, facts)


def plain_bfs(maze: evaluator.Maze, plan: evaluator.Plan) -> int | None:
    """T as one would first write it: a deque and a dict of (row, column, mask)."""
    doors = {(d, i, j): door for d, i, j, door in plan.doors}
    switches = {(i, j): kind for i, j, kind in plan.switches}
    size, rows = maze.size, maze.rows
    actions = {(0, 0, 0): 0}
    queue = deque(actions)
    while queue:
        i, j, mask = state = queue.popleft()
        if i == j == size - 1:
            return actions[state]
        targets = [(i, j, mask ^ 1 << switches[i, j])] if (i, j) in switches else []
        for p, q in (i + 1, j), (i, j + 1), (i - 1, j), (i, j - 1):
            if 0 <= p < size and 0 <= q < size and rows[p][q] == ".":
                door = doors.get((int(p == i), min(i, p), min(j, q)))
                if door is None or mask >> door // 2 & 1 == door % 2:
                    targets.append((p, q, mask))
        for target in targets:
            if target not in actions:
                actions[target] = actions[state] + 1
                queue.append(target)
    return None


def fastest(count: Callable[[], int | None], answer: Answer) -> float:
    """The best of three times of a BFS, which must agree with the evaluator."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        if count() != answer.outcome.actions:
            raise AssertionError("a BFS disagrees with the evaluator")
        times.append(time.perf_counter() - started)
    return min(times)


def bfs_seconds(solver: dict[str, Any], answer: Answer) -> tuple[float, float]:
    """The times of the solver's BFS and of the plain one on a plan."""
    maze, plan = answer.maze, answer.plan
    doors = {2 * (i * maze.size + j) + d: door for d, i, j, door in plan.doors}
    switches = {i * maze.size + j: kind for i, j, kind in plan.switches}
    grid = solver["make_maze"](maze.max_doors, maze.kinds, maze.rows)
    arguments = grid, solver["Plan"](doors, switches), solver["new"](solver["Flood"])
    ours = fastest(partial(solver["count_actions"], *arguments), answer)
    return ours, fastest(partial(plain_bfs, maze, plan), answer)


def report(name: str, answers: list[Answer]) -> None:
    scores = [answer.outcome.score for answer in answers]
    longest = max(answer.seconds for answer in answers)
    print(f"{name}: mean {mean(scores):,.0f}, least {min(scores):,}, longest {longest:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.solver", description=__doc__)
    parser.add_argument("--cases", type=int, default=10, choices=range(1, 1001), metavar="N")
    inputs = [gen.generate(seed) for seed in range(parser.parse_args().cases)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(shutil.copy(ROOT / "solver" / "main.py", folder))
        report("nothing built", [solve(file, text) for text in inputs])
        print(
            f"build: {seconds_of([sys.executable, str(file), 'ONLINE_JUDGE'], file.parent):.1f} s"
        )
        answers = [solve(file, text) for text in inputs]
        report("built", answers)
        facts = [answer.facts for answer in answers]
        print(f"time to the first step: {median(f['first_step'] for f in facts):.2f} s")
        print(f"steps a second: {median(f['steps'] / f['search_seconds'] for f in facts):,.0f}")
        rates = [f["walk_steps"] / f["walk_seconds"] for f in facts]
        print(f"steps a second while annealing walks: {median(rates):,.0f}")
        for name, text in hostile_inputs().items():
            report(name, [solve(file, text)])

        sys.path.insert(0, folder)
        solver = vars(importlib.import_module(file.stem))
        solver["load_kernels"]()
        pairs = [bfs_seconds(solver, answer) for answer in answers]
        ours, plain = (1000 * median(times) for times in zip(*pairs, strict=True))
        least = min(slow / fast for fast, slow in pairs)
        print(f"exact BFS: {ours:.1f} ms, plain Python {plain:.0f} ms; at least {least:.0f} times")


if __name__ == "__main__":
    main()
