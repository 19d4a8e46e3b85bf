"""What the judge's Python lacks. The expected names follow each version's "What's new"."""

import subprocess
from pathlib import Path

import pytest

from harness.core.errors import HarnessError
from harness.languages.python.imports import Imports
from harness.languages.python.judge_python import CPYTHON, PYPY
from harness.languages.python.missing import Search


def missing(text, python=CPYTHON, **modules):
    files = {f"{name}.py": code.encode() for name, code in {"main": text, **modules}.items()}
    imports = Imports(files, ["."], (), python.numbers)
    imports.read_script("main.py")
    found = Search(imports, python, python.packages).in_script("main.py", "")
    return " ".join(sorted({each.name for each in found}))


LACKING = [
    ("import cgi, imp, distutils.core, compression.zstd", "cgi compression distutils imp"),
    ("def f():\n import msvcrt, string.templatelib", "msvcrt string.templatelib"),
    ("import heapq as h\nf = lambda: h.heappush_max", "heapq.heappush_max"),
    ("from heapq import heappop_max as pop, heappop", "heapq.heappop_max"),
    ("from heapq import *\nheapify_max([])", "heapq.heapify_max"),
    ("from fractions import Fraction as F\nF.from_number(1)", "fractions.Fraction.from_number"),
    ("float.from_number(1)", "float.from_number"),
    ("import locale\nlocale.resetlocale()", "locale.resetlocale"),
    ("import functools\nfunctools.reduce(max, [], initial=0)", "functools.reduce"),
    ("map(abs, [], strict=True)", "map"),
    ("import importlib\nimportlib.import_module('cgi')", "cgi"),
    ("try: import cgi\nexcept ValueError: pass", "cgi"),
    ("try: import cgi\nexcept ImportError: import imp", "imp"),
    ("try:\n def f(): import cgi\nexcept ImportError: pass", "cgi"),
    ("import heapq\ntry: heapq.heappop_max([])\nexcept ImportError: pass", "heapq.heappop_max"),
    ("import sys\nif sys.version_info >= (3, 12): import cgi", "cgi"),
    ("class Node:\n def copy(self) -> Node: ...", "annotations"),
    ("def f(a: list[Late]): ...\nclass Late: ...", "annotations"),
]
FINE = [
    "import heapq, itertools, math, numba\nitertools.batched, math.fma, heapq._heappop_max",
    "from _collections import deque\nfrom collections.abc import Mapping\nimport os.path",
    "try: import cgi\nexcept ImportError: pass\nelse: import imp",
    "try: import tomllib\nexcept ModuleNotFoundError: import tomli as tomllib",
    "try: from heapq import heappush_max\nexcept: heappush_max = None\nheappush_max()",
    "import heapq\ntry: push = heapq.heappush_max\nexcept AttributeError: pass",
    "import contextlib\nwith contextlib.suppress(ImportError): import cgi",
    "import heapq\nf = heapq.heappop_max if hasattr(heapq, 'heappop_max') else None",
    "import heapq\nheapq.heappop_max = print\nheapq.heappop_max()",
    "from heapq import *\ndef heappush_max(): ...\nheappush_max()",
    "import sys\nif sys.version_info[:2] >= (3, 14): import compression",
    "import os\nif os.name == 'nt': import msvcrt",
    "from __future__ import annotations\nclass Node:\n def copy(self) -> Node: ...",
    "class Node:\n T = int\n def copy(self, a: T) -> 'Node':\n  b: Node = self",
    "import typing\nclass A: ...\ndef f(a: A, b: typing.Any) -> int: ...",
]


@pytest.mark.parametrize(("text", "names"), LACKING + [(text, "") for text in FINE])
def test_cpython(text, names):
    assert missing(text) == names


def test_pypy_is_older():
    text = "import cgi, itertools, math\nitertools.batched, math.sumprod, math.cbrt"
    assert missing(text, PYPY) == "itertools.batched math.sumprod"


def test_a_local_module_counts_where_it_is_imported():
    assert missing("import a", a="import b", b="import a, cgi") == "cgi"
    assert missing("try: import a\nexcept ImportError: pass", a="import cgi") == ""
    assert missing("import cgi, heapq\nheapq.heappop_max", cgi="", heapq="") == ""


@pytest.mark.parametrize(
    ("text", "python"),
    [("t'{1}'", CPYTHON), ("try: 1\nexcept A, B: 2", CPYTHON), ("type A = int", PYPY)],
)
def test_newer_syntax(text, python):
    with pytest.raises(HarnessError, match=f"main.py: line .* the judge has {python.version}"):
        missing(text, python)


def test_the_table_against_the_real_interpreter():
    if not (real := CPYTHON.installed(Path.cwd())):
        pytest.skip("the judge's version of Python is not installed")
    script = (
        "import pkgutil, sys\nfor name in sys.stdin.read().split():\n"
        " try: pkgutil.resolve_name(name); print(name)\n except (ImportError, AttributeError): pass"
    )
    names = " ".join(["heapq.heappush", *(name for name in CPYTHON.lacks if "(" not in name)])
    found = subprocess.check_output([real, "-IS", "-c", script], input=names, text=True)
    assert found.split() == ["heapq.heappush"]
