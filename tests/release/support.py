"""Making virtual environments, and running their programs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def call(*words, cwd=None):
    done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def new_environment(folder, python=sys.executable):
    """The Python of a new, empty environment."""
    call(python, "-m", "venv", "--without-pip", folder)
    return Path(shutil.which("python", path=folder / ("Scripts" if os.name == "nt" else "bin")))
