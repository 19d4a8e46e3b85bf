"""A contest folder for tests, and the real command run in it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import suppress

import psutil
import pytest

from harness.cli import main
from harness.core.records import Case, Run, Verdict
from harness.core.snapshot import Snapshot
from harness.store import Store
from tests.paths import ROOT

AHC = [sys.executable, str(ROOT / "runner.py")]
PATIENCE = 600  # Only ends a hang. A slow machine may need minutes to build the real solver.
INIT = "init", "--objective", "max", "--scoring", "absolute", "--time-limit", "100"

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell, signals or links")
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")
needs_cpp = pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

# Every test solver starts with this. `marks` is a folder in which it can leave traces.
PRELUDE = """\
import os, pathlib, signal, subprocess, sys, time
marks = pathlib.Path(os.environ["MARKS"])
def mark(name, text=None):
    draft = marks / f".{os.getpid()}"
    draft.write_text(str(os.getpid() if text is None else text))
    draft.replace(marks / name)
def tally(name):
    with open(marks / name, "a") as file:
        file.write("x")
def wait_for(name):
    while not (marks / name).exists():
        time.sleep(0.01)
def score(value):
    print(f"Score = {value}", file=sys.stderr)
"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def follow(message, project):
    """Run the command that a message gives in backticks."""
    subprocess.run(message.split("`")[-2], shell=True, cwd=project.folder, check=True)


def heed_ctrl_c():
    """A test run in the background inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.marks = folder.parent / "marks"
        self.folder.mkdir()
        self.marks.mkdir(exist_ok=True)
        self.env = {"MARKS": str(self.marks)}
        self._started = []

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def script(self, name, body):
        return self.write(name, PRELUDE + textwrap.dedent(body))

    def solver(self, body):
        """Write main.py, in which `seed` is the input."""
        self.script("main.py", "seed = int(input())\n" + textwrap.dedent(body))

    def contest(self, body="score(seed + 1)", **keys):
        """A contest whose input is the seed, and whose solver prints its own score."""
        self.solver(body)
        for seed in range(60):
            self.write(f"in/{seed:04}.txt", f"{seed}\n")
        usual = {"solve": "{python} -S main.py", "input": "in/{seed04}.txt", "time_limit": 120}
        lines = (f"{k} = {json.dumps(v)}\n" for k, v in (usual | keys).items() if v is not None)
        self.write("ahc.toml", "".join(lines))

    def start(self, *words, program=AHC, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [*program, *map(str, words)],
            cwd=self.folder,
            env=os.environ | self.env,
            encoding="utf-8",
            **streams | options,
        )
        self._started.append(process)
        return process

    def finish(self, process, code=0):
        stdout, stderr = process.communicate(timeout=PATIENCE)
        assert process.returncode == code, stderr
        assert "harness" not in (stderr or "").partition("Traceback")[2], stderr
        return subprocess.CompletedProcess(process.args, code, stdout, stderr)

    def ahc(self, *words, code=0, **options):
        return self.finish(self.start(*words, **options), code)

    def json(self, *words, code=0):
        return json.loads(self.ahc(*words, "--json", code=code).stdout)

    def run(self, seeds, *words, code=0):
        return self.json("--seeds", seeds, "--no-plot", *words, code=code)

    def error(self, *words):
        """The one line with which the command refuses."""
        done = self.ahc(*words, code=2)
        assert done.stdout == ""
        (line,) = done.stderr.splitlines()
        return line

    def store(self):
        return Store(self.folder / "results", create=True)

    def stored_seeds(self, run_id=1):
        with Store(self.folder / "results") as store:
            return [case.seed for case in store.cases(run_id)]

    def add_run(self, scores, source="print()\n", inputs=None, data=None, **fields):
        """Store a run without running it; a score of None is a failure.

        `inputs` and `data` give each seed's kept input and its [DATA].
        """
        cases = [
            Case(
                seed,
                Verdict.WA if score is None else Verdict.AC,
                score or 0,
                0.5,
                data=data(seed) if data else {},
            )
            for seed, score in enumerate(scores)
        ]
        usual = {"contest": "contest", "objective": "max", "state": "finished"}
        run = Run(seeds=f"0-{len(cases) - 1}", started="2026-01-01T12:00:00Z", **usual | fields)
        with self.store() as store:
            run = store.add_run(
                run, Snapshot({"main.py": source.encode()}), () if inputs else cases
            )
            for case in cases if inputs else ():
                self.kept("in", case.seed, run.id).parent.mkdir(parents=True, exist_ok=True)
                self.kept("in", case.seed, run.id).write_bytes(inputs(case.seed).encode())
                store.add_case(run.id, case)
        return run

    def kept(self, kind, seed=0, run_id=1):
        return self.folder / "results" / "runs" / f"{run_id:04}" / kind / f"{seed:04}.txt"

    def marked(self, name):
        """The number that a solver leaves as the mark `name`, once it has."""
        wait_until((self.marks / name).exists)
        return int((self.marks / name).read_text())

    def tally(self, name):
        return len((self.marks / name).read_text())

    def stop_everything(self):
        for process in self._started:
            with process, suppress(psutil.Error):
                if process.poll() is None:
                    process.kill()


def scores(report):
    return [case["score"] for case in report["cases"]]


def verdicts(report):
    return [case["verdict"] for case in report["cases"]]


class InProcess(Project):
    """The same, with `ahc` called in this process, which is far quicker. No signals, no stdin."""

    def __init__(self, folder, monkeypatch, capsys):
        super().__init__(folder)
        self._capsys = capsys
        monkeypatch.chdir(folder)
        monkeypatch.setenv("MARKS", str(self.marks))

    def ahc(self, *words, code=0):
        status = main(list(map(str, words)))
        stdout, stderr = self._capsys.readouterr()
        assert status == code, stderr
        return subprocess.CompletedProcess(words, code, stdout, stderr)
