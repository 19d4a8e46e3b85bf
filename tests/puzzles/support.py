"""Running a puzzle program as a judge would, and finding the shared cases."""

import subprocess
import sys
import tempfile

import pytest

from tests.paths import ROOT, SHARED, needs

CASES = SHARED / "puzzles"


def shared_cases(pattern):
    """Parametrize `case` over the shared inputs that match, or skip where there is no data."""
    if not CASES.is_dir():
        return pytest.mark.parametrize("case", [pytest.param(None, marks=needs(CASES))])
    cases = sorted(CASES.glob(pattern))
    assert cases, f"no case matches {pattern}"
    return pytest.mark.parametrize("case", cases, ids=lambda p: f"{p.parent.name}/{p.stem}")


def command(program, *flags):
    return [sys.executable, "-I", "-S", str(ROOT / "puzzles" / f"{program}.py"), *flags]


def run(program, data, *flags):
    """(exit status, stdout, stderr) of the program, run away from the repository."""
    data = data.encode() if isinstance(data, str) else data
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command(program, *flags), input=data, capture_output=True, cwd=folder, timeout=300
        )
    return done.returncode, done.stdout.decode().replace("\r\n", "\n"), done.stderr.decode()


def answer(program, data, *flags):
    status, output, errors = run(program, data, *flags)
    assert (status, errors) == (0, "")
    return output


def complaint(program, data, *flags):
    """The one line with which the program refuses."""
    status, output, errors = run(program, data, *flags)
    assert status != 0
    assert output == ""
    (line,) = errors.splitlines()
    assert line.startswith(f"{program}: ")
    return line
