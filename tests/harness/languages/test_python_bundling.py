"""Packing a Python solver's modules into one file."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.harness.pack.support import packed, refusal, set_up
from tests.harness.project import INIT, posix_only

pytestmark = pytest.mark.slow

MODULES = {
    "main.py": '''\
"""Mine."""
from __future__ import annotations
import importlib, pickle
import pkg.deep.leaf, bare.part, ping, quotes, old
from pkg import *
from pkg.kinds import Point as P
NAME = 1_000_000
def late(x: Missing):
    import lazy
    return lazy.V
if __name__ == "__main__":
    total = pkg.deep.leaf.V + bare.part.V + ping.go() + listed.V + late(0) + len(quotes.TEXT)
    total += pickle.loads(pickle.dumps(P(7))).x + importlib.import_module("named").V
    print("Score =", total + len(__doc__) + len(old.TEXT))
''',
    "pkg/__init__.py": "from . import kinds\n__all__ = ['listed']\nBASE = 10",
    "pkg/listed.py": "V = 100",
    "pkg/kinds.py": "import dataclasses\n@dataclasses.dataclass\nclass Point:\n    x: int\n",
    "pkg/deep/__init__.py": "",
    "pkg/deep/leaf.py": b"\xef\xbb\xbffrom .. import BASE\r\nfrom ..kinds import *\r\nV = BASE",
    "bare/part.py": "def f(x: int): pass\nV = 1000 * (f.__annotations__['x'] is int)",
    "ping.py": "import pong\nV = 20000\ndef go(): return pong.go()",
    "pong.py": "import ping\ndef go(): return ping.V\n"
    "if __name__ == '__main__':\n    import unused\n    raise SystemExit(1)",
    "quotes.py": "TEXT = '''a\\n''' + \"\"\"\\\\\n\"\"\" + r'\\d'",
    "old.py": "# coding: shift_jis\nTEXT = 'あい'".encode("shift_jis"),
    "lazy.py": "from main import NAME as V",
    "named.py": "V = 300000",
    "unused.py": "raise SystemExit('never')",
}


@pytest.mark.parametrize("python", ["{python} -S", "pypy3"])
def test_modules_and_packages_in_all_their_forms(here, python):
    if python == "pypy3" and not shutil.which(python):
        pytest.skip("PyPy is not installed")
    set_up(here, MODULES, solve=f"{python} main.py")
    score, text, warnings = packed(here)
    assert (score, warnings) == (10 + 1000 + 20000 + 100 + 1000000 + 6 + 7 + 300000 + 5 + 2, "")
    assert "never" not in text and f"\n{MODULES['ping.py']}\n" in text


def test_a_traceback_shows_the_modules_own_line(here):
    files = {"main.py": "import lib\nprint('Score =', lib.f(int(input())))"}
    set_up(here, files | {"lib.py": "\n\ndef f(n):\n    return 6 // n\n"})
    text = packed(here, out="out.py")[1]
    done = subprocess.run([sys.executable, "out.py"], input="0", capture_output=True, text=True)
    line = text.splitlines().index("    return 6 // n") + 1
    assert f'out.py", line {line}, in f\n    return 6 // n' in done.stderr


def test_a_package_that_is_run_with_m(here):
    files = {"pkg/__main__.py": "from .a import V\nimport top\nprint('Score =', V + top.V)"}
    files |= {"pkg/a.py": "V = 1", "top.py": "V = 2"}
    set_up(here, files, solve="{python} -S -m pkg")
    assert packed(here)[::2] == (3, "")


def test_init_and_pack_follow_imports_through_packages_and_sys_path(here):
    here.write("in/0001.txt", "1\n")
    here.write("in/0000.txt", "1\n")
    head = "import sys\nsys.path.append('common/lib')\nimport math, a.x, far\ninput()\n"
    here.write("main.py", head + "print('Score =', a.x.V + far.V, file=sys.stderr)")
    here.write("a/x.py", "from b.c.d import V")
    here.write("b/c/d.py", "V = 1")
    here.write("common/lib/far.py", "V = 20")
    here.write("common/lib/other.py", "")
    here.ahc(*INIT, "--inputs", "in")
    assert packed(here)[::2] == (21, "")


def test_the_judge_converts_long_numbers(here):
    set_up(here, {"main.py": "print('Score =', len(str(10**5000)))"})
    assert packed(here)[0] == 5001


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"main.py": "import a", "a.py": "\nimport optuna"}, "a.py: line 2 imports optuna, which"),
        ({"main.py": "import sys\nsys.path += ['/x']\ntry: import y\nexcept: 0"}, "--ignore y"),
        ({"main.py": "import fast", "fast.cpython-311.so": ""}, "imports fast.cpython-311.so"),
        ({"main.py": "import a", "a.py": "\n\ndef"}, "a.py: line 3"),
        ({"main.py": "import a", "a.py": b"\n\n\n'\xff'"}, "a.py: "),
        ({"main.py": "import a", "a.py": "open('w.bin')", "w.bin": ""}, "w.bin: the source names"),
    ],
)
def test_what_the_judge_lacks_is_refused(here, files, cause):
    set_up(here, files)
    assert cause in refusal(here)


def test_an_import_that_no_played_case_reaches_is_refused_unless_it_is_tried(here):
    text = "try: import rich\nexcept ImportError: pass\ndef f(): import optuna\nprint('Score = 1')"
    set_up(here, {"main.py": text})
    assert refusal(here).endswith("harm, add --ignore optuna\n")
    assert packed(here, "--ignore", "optuna")[::2] == (1, "")


@posix_only
def test_the_judges_version_plays_the_file_if_it_is_installed(here, monkeypatch):
    stand_in = here.write("bin/python3.13", "#!/bin/sh\nexit 127\n")  # as an unused shim does
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(stand_in.parent), prepend=os.pathsep)
    set_up(here, {"main.py": "print('Score = 1')"})
    assert packed(here)[0] == 1
    here.write("out.txt", "").unlink()
    stand_in.write_text('#!/bin/sh\n[ "$2" = -c ] && echo "$0"\n')
    assert "RE on seed 1, though the solver passed it" in refusal(here)


@pytest.mark.parametrize("phase", ["if sys.argv[-1] == 'ONLINE_JUDGE': sys.exit()", ""])
def test_a_modules_numba_cache_is_filled_in_the_compile_phase(here, phase):
    kernel = "import numba\n@numba.njit('i8(i8)', cache=True)\ndef f(n): return n + 1"
    score = "kernel.f(int(input())) + 10 * len(kernel.f.stats.cache_hits)"
    files = {"main.py": f"import sys, kernel\n{phase}\nprint('Score =', {score})"}
    set_up(here, files | {"kernel.py": kernel}, solve="{python} main.py")
    assert packed(here)[0] == 12
