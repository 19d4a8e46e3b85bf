"""Which program a plain `python` means: the user's own, and not the one that runs `ahc`."""

import ast
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.interpreters.pins import ANY, Pin, Version, is_file, pin_in

PYTHONS = ("python", "python3")
PYPYS = ("pypy3", "pypy")
VENV = ".venv"
PROBE_SECONDS = 60
PROBE = (
    "import sys; release = getattr(sys, 'pypy_version_info', ())[:3]; "
    "print(ascii((sys.executable, sys.version_info[:3], release)))"
)


@dataclass(frozen=True)
class Interpreter:
    """A Python that starts."""

    program: str
    version: Version


def find_interpreter(name: str, folder: Path) -> Interpreter | None:
    """Find what `name`, one of `PYTHONS` and `PYPYS`, means for a script in `folder`.

    That is the nearest `.venv` or pin; or else the active environment's Python, or PATH's.
    """
    folder, needs_pypy = folder.absolute(), name in PYPYS
    venv, pin = _nearest(folder)
    if pin and (not needs_pypy or (pin.version and pin.version.is_pypy)):
        return _pinned(pin, venv, folder)
    if venv and not needs_pypy:
        if found := next(_working(_programs_in([venv]), folder), None):
            return found
        raise HarnessError(f"{venv}: its Python does not start here; make it again, or delete it")
    names = (name, *(PYPYS if needs_pypy else PYTHONS))
    own = _working(_users_programs(venv, names), folder)
    return next((each for each in own if each.version.is_pypy or not needs_pypy), None)


def python_program(name: str, folder: Path) -> str | None:
    """The program for `name`. Where the user has no Python at all, ours stands in."""
    if found := find_interpreter(name, folder):
        return found.program
    return None if name in PYPYS else sys.executable


def _nearest(folder: Path) -> tuple[Path | None, Pin | None]:
    """Find the nearest `.venv`, and the nearest pin unless that is farther away."""
    venv = pin = None
    for each in folder, *folder.parents:
        pin = pin or pin_in(each)
        if is_file(each / VENV / "pyvenv.cfg"):
            venv = each / VENV
            break
    return venv, None if pin and pin.name in ANY else pin


def _pinned(pin: Pin, venv: Path | None, folder: Path) -> Interpreter:
    """One that the user works with comes first, if it fits, since it has their packages."""
    if wanted := pin.version:
        bare, minor = "pypy" if wanted.is_pypy else "python", wanted.language[:2]
        names = *(PYPYS if wanted.is_pypy else ()), *PYTHONS, bare + ".".join(map(str, minor))
        for found in _working(_users_programs(venv, names), folder, pin):
            if wanted.agrees_with(found.version):
                return found
    for found in _working(_programs_in(pin.installations()), folder):
        if not wanted or wanted.agrees_with(found.version):
            return found
    raise HarnessError(
        f"{pin.file}: found no installed Python {pin.name:.60}; install it, or change that file"
    )


def _users_programs(venv: Path | None, names: Iterable[str]) -> Iterator[str]:
    active = os.environ.get("VIRTUAL_ENV")
    yield from _programs_in(map(Path, filter(None, [venv, active])))
    yield from filter(None, map(shutil.which, dict.fromkeys(names)))


def _programs_in(homes: Iterable[Path]) -> Iterator[str]:
    """Yield the programs of these environments or installations."""
    for home in homes:
        folders = os.pathsep.join(str(home / each) for each in ("bin", "Scripts", "."))
        yield from filter(None, (shutil.which(name, path=folders) for name in (*PYTHONS, *PYPYS)))


def _working(
    programs: Iterable[str], folder: Path, pin: Pin | None = None
) -> Iterator[Interpreter]:
    return filter(None, (_probe(Path(program).absolute(), folder, pin) for program in programs))


@lru_cache(maxsize=64)
def _probe(program: Path, folder: Path, pin: Pin | None) -> Interpreter | None:
    """Ask a program what it is. Python 2 and the stand-in of Windows's Store give no answer.

    A shim's answer depends on `folder` and its `pin`. Its own start would cost each case time.
    """
    try:
        printed = subprocess.check_output(
            [program, "-Ic", PROBE],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=PROBE_SECONDS,
        )
        real, language, release = ast.literal_eval(printed.splitlines()[-1].decode())
    except (OSError, subprocess.SubprocessError, ValueError, SyntaxError, IndexError, TypeError):
        return None
    version = Version(bool(release) or program.name.startswith("pypy"), language, release)
    return Interpreter(real if program.parent.name == "shims" else str(program), version)
