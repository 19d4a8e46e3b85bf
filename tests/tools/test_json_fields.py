"""The reference's JSON fields are those that the commands print: none more, and none fewer."""

import os
import re
import shutil

import pytest

from harness.cli.dispatch import COMMANDS, parser_of
from tests.harness.contest import test_pahcer as pahcer
from tests.harness.debug.test_profiling import PY_SAMPLES, PY_SPY
from tests.harness.project import INIT, posix_only
from tools import json_fields

ROWS = json_fields.PARTS | json_fields.COMMANDS
ANY = "any name"
SOLVER = """\
HEAT = 1.0  # tune [float 0 9]
KIND = 0  # tune
assert not (seed == 58 or (seed == 3 and HEAT > 7))
print("[DATA] steps = 5", file=sys.stderr)
for t in range(12):
    print(f"[TRACE] t={t} best={t}", file=sys.stderr)
    print("move", t)
score(100 + 5 * HEAT + KIND * (seed - 12) + seed % 3)
"""
VISUALISER = """\
shapes = "".join(f'<rect id="{line.strip()}"/>' for line in open(sys.argv[1]))
pathlib.Path("vis.svg").write_text(f"<svg>{shapes}</svg>")
"""


class Reference:
    """Each row as a tree of dicts, whose fields are ticked off as they are printed."""

    def __init__(self):
        self.rows, self._printed = {}, set()
        for name, text in ROWS.items():
            tokens = re.findall(r"`\w+`|\*.+?\*|[{}]|(?<={)[A-Z]+", re.sub(r"\(.*?\)", "", text))
            self._read(iter(tokens), self.rows.setdefault(name, {}))

    def _read(self, tokens, fields):
        """Braces that hold only a row give that row itself, so a row can hold its own kind."""
        items = []
        for token in iter(lambda: next(tokens, "}"), "}"):
            if token == "{":
                fields[items[-1]] = self._read(tokens, {})
            elif token[0] == "*":
                items.append(token)
                fields |= self.rows[token.strip("*")]
            else:
                items.append(token.strip("`") if token[0] == "`" else ANY)
                fields[items[-1]] = {}
        return self.rows.get(" ".join(items).strip("*"), fields) if items[0][0] == "*" else fields

    def tick(self, value, fields, path):
        if isinstance(value, list):
            for each in value:
                self.tick(each, fields, path)
        for key, inner in value.items() if isinstance(value, dict) else ():
            name = ANY if ANY in fields else key
            assert name in fields, f"tools/json_fields.py lacks {path}.{key}"
            self._printed.add((id(fields), name))
            self.tick(inner, fields[name], f"{path}.{key}")

    def unprinted(self, fields, path, outer=()):
        for name, inner in fields.items() if id(fields) not in outer else ():
            if (id(fields), name) in self._printed:
                yield from self.unprinted(inner, f"{path}.{name}", (*outer, id(fields)))
            elif name != ANY:
                yield f"{path}.{name}"


def test_each_command_with_json_has_a_row():
    having = {name for name in COMMANDS if "--json" in parser_of(name).format_help()}
    assert having == set(re.findall("[a-z]+", " ".join(json_fields.COMMANDS)))


@posix_only
@pytest.mark.slow
def test_the_fields_are_those_that_the_commands_print(here, tmp_path, monkeypatch):
    reference = Reference()

    def ahc(*lines, row=None, code=0):
        for words in map(str.split, lines):
            name = row or ("run, try" if words[0] in ("run", "try") else words[0])
            reference.tick(here.json(*words, code=code), reference.rows[name], words[0])

    def start_anew():
        for path in here.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    here.script("vis.py", VISUALISER)
    keys = {"features": "N", "seeds": "0-5", "sources": ["main.py"], "failure_voids": False}
    here.contest(SOLVER, visualise="{python} -S vis.py {output}", **keys)
    ahc("try", "try --set HEAT=2", "run --seeds 0-23 --set KIND=0,1", "run --seeds worst:2")
    ahc("list --by N", "compare 1 2 --by N", "choose 3 4 --no-plot", "plot 1 2 --by N")
    ahc("compare 1 2 3 --by N", row="compare A B C")
    ahc("trace --seed 0", "show 0 --turn 3", "report 1")
    ahc("pack --out out.py", "pack --out out.py --seeds 0")
    ahc("restore 2 --to old", "tag 1 old", "comment 1 old", "export", "rm 5 --yes", "gc")
    ahc("tune --seeds 0-9 --where N<40 --trials 12 --fresh 5 --by N --no-plot --jobs 1")

    (profiler := tmp_path / "py-spy").write_text(f"#!/bin/sh\n{PY_SPY}")
    profiler.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (here.marks / "samples").write_text(PY_SAMPLES)
    here.solver("mark('pid'); mark('home', os.getcwd()); score(1)")
    ahc("debug 0 --profile")

    start_anew()
    here.write("main.py", "import sys; print('Score = 1', file=sys.stderr)")
    here.write("in/0000.txt", "0\n")
    ahc(f"{' '.join(INIT)} --inputs in")

    start_anew()
    pahcer.set_up(here)
    pahcer.write_result(here, 1, {1: 20})
    ahc("import")

    start_anew()
    here.write("no_doors.py", "print(0, 0)")
    ahc("run --solver no_doors.py --seeds 0 --time-limit 100 --no-plot", "show 0")

    rows = json_fields.COMMANDS
    assert [path for row in rows for path in reference.unprinted(reference.rows[row], row)] == []
