"""A copy of the solver, alone in a folder, and ways to run it."""

import os
import shutil
import subprocess
import sys
import time
import types
from pathlib import Path

import evaluator
from tests.paths import ROOT

FULL_COUNTER = 511 * 100  # no shorter counter gets there within a few steps
AMPLE_SECONDS = 3  # for a good plan, even on a loaded machine
SOURCE_LIMIT = 512 * 1024
ADVICE = "ONLINE_JUDGE"  # on stderr when nothing is built
SMALL = "4 6 3\n....\n.#..\n..#.\n#...\n"


class Submission:
    def __init__(self, folder, python=sys.executable):
        self.folder, self.python = folder, python
        self.file = Path(shutil.copy(ROOT / "solver" / "main.py", folder / "Main.py"))

    def call(self, *words, data=b"", **env):
        env = os.environ | {name: str(value) for name, value in env.items()}
        done = subprocess.run(
            [self.python, *words], input=data, cwd=self.folder, env=env, capture_output=True
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def build(self, **env):
        done = self.call("Main.py", "ONLINE_JUDGE", **env)
        assert done.returncode == 0, done.stderr
        return done

    def solve(self, text, *flags, **env):
        done = self.call(*flags, "Main.py", data=text.encode(), **env)
        assert done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr  # a search that crashes still prints its plan
        return done

    def uses_kernels(self):
        done = self.solve(SMALL, AHC_STEPS=100)
        assert actions(SMALL, done.stdout)
        return ADVICE not in done.stderr

    def edit(self, old, new):
        source = self.file.read_bytes()
        assert old.encode() in source
        self.file.write_bytes(source.replace(old.encode(), new.encode()))

    def load(self):
        module = types.ModuleType("submission")
        module.__file__ = str(self.file)
        exec(compile(self.file.read_bytes(), self.file, "exec"), vars(module))
        return module


def actions(text, output):
    """T by the evaluator, which raises for an illegal plan."""
    maze = evaluator.parse_maze(text)
    return evaluator.evaluate(maze, evaluator.parse_plan(output, maze)).actions


def new_search(solver, text, **parameters):
    maze = solver.make_maze(*solver.read_grid(text.encode()))
    return solver.Search(maze, solver.PARAMETERS | parameters, time.perf_counter())


def printed(solver, search, plan=None):
    return solver.format_plan(plan or search.plan, search.maze.side)
