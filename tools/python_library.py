"""Write the table of what the judge's Pythons lack, by comparing real interpreters on Linux.

    python -m tools.python_library PYTHON3.9 PYTHON3.10 ... PYTHON3.15

Each interpreter lists its modules and, for those in `SEARCHED`, their public names, the members of
their classes and the keywords of their functions.
The table keeps what one has and the judge's version does not.
"""

import importlib
import inspect
import json
import pkgutil
import re
import subprocess
import sys
import sysconfig
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import EnumMeta
from pathlib import Path
from types import ModuleType

TABLE = Path(__file__).parent.parent / "harness/languages/python/library.toml"
# Importing these does something, or they belong to a build and not to a version.
SKIPPED = re.compile(
    r"antigravity|this|idlelib|turtledemo|_?xx.*|__p?hello.*|_sysconfig.+|(.*[._])?test.*"
)
INNER = ("collections.abc", "os.path")  # these have no file of their name
# The modules in which a solver may look for a function. The others count only as a whole.
SEARCHED = """
    abc argparse array ast base64 binascii bisect builtins bz2 calendar cmath codecs collections
    collections.abc concurrent.futures configparser contextlib copy csv ctypes dataclasses datetime
    decimal difflib enum faulthandler fileinput fnmatch fractions functools gc glob graphlib gzip
    hashlib heapq importlib importlib.util inspect io itertools json locale logging lzma marshal
    math mmap multiprocessing numbers operator os os.path pathlib pickle platform pprint queue
    random re resource secrets select shutil signal statistics string struct subprocess sys tempfile
    textwrap threading time timeit traceback types typing unicodedata uuid warnings weakref zlib
"""
RESOLVES = """
import contextlib, pkgutil, sys
for name in sys.argv[1:]:
    with contextlib.suppress(ImportError, AttributeError, ValueError):
        pkgutil.resolve_name(name)
        print(name)
"""
ANY_KEYWORD = "(*)"


def own_names() -> Iterator[str]:
    """Yield this interpreter's names, as `heapq`, `heapq.merge` and `heapq.merge.(key)`."""
    home = Path(sysconfig.get_path("stdlib"))
    found = pkgutil.iter_modules([str(home), str(home / "lib-dynload")])
    names = [*sys.builtin_module_names, *(each.name for each in found), *INNER]
    for name in (name for name in names if not SKIPPED.fullmatch(name)):
        try:
            module = importlib.import_module(name)
        except ImportError:  # it is for another system
            continue
        yield name
        if not name.startswith("_"):
            below = pkgutil.iter_modules(getattr(module, "__path__", []))
            names += (f"{name}.{each.name}" for each in below if each.name[0] != "_")
        if name in SEARCHED.split():
            yield from _members(name, module)


def _members(path: str, owner: object) -> Iterator[str]:
    """Mark with `?` the names that are there, but that their module does not offer."""
    offered = getattr(owner, "__all__", None)
    for name in (name for name in {*dir(owner), *(offered or ())} if name[0] != "_"):
        value, full = getattr(owner, name, None), f"{path}.{name}"
        is_offered = name in offered if offered else not isinstance(value, ModuleType)
        names = [full, *_keywords(full, value)]
        if isinstance(value, type) and isinstance(owner, ModuleType):
            names += _members(full, value)
        yield from (each if is_offered else f"?{each.lstrip('?')}" for each in names)


def _keywords(path: str, value: object) -> list[str]:
    with suppress(Exception):  # many built-in functions have no signature
        found = inspect.signature(value).parameters.values()  # type: ignore[arg-type]
        if not isinstance(value, EnumMeta) and all(p.kind != p.VAR_KEYWORD for p in found):
            named = (p for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY))
            return [f"{path}.({each.name})" for each in named if each.name != "self"]
    if inspect.isbuiltin(value):
        try:
            value(no_such_keyword=0)
        except Exception as error:
            if "takes no keyword arguments" in str(error):
                return []
    return [f"?{path}.{ANY_KEYWORD}"]


def lacking(judges: Iterable[str], others: Iterable[str]) -> list[str]:
    """List the names that the judge lacks, except those whose owner it also lacks."""
    has, found = {name.lstrip("?") for name in judges}, []
    for name in sorted({name for name in others if name[0] not in "?_"} - has):
        owner = name.rpartition(".")[0]
        is_taken = name.endswith(")") and f"{owner}.{ANY_KEYWORD}" in has
        if (not owner or owner in has) and not is_taken:
            found.append(name)
    return found


def _unresolved(python: str, names: list[str]) -> list[str]:
    """Drop the names that this interpreter has, though `dir` does not show them."""
    found = subprocess.check_output([python, "-IS", "-Wignore", "-c", RESOLVES, *names], text=True)
    return sorted({*names} - {*found.split()})


def _text(key: str, words: Iterable[str]) -> str:
    return f'{key} = """\n{textwrap.fill(" ".join(words), 100, break_long_words=False)}\n"""\n'


def main(interpreters: list[str]) -> None:
    """Ask each interpreter, and write the table."""
    from harness.core import judge

    answers = (subprocess.check_output([each, "-I", "-Wignore", __file__]) for each in interpreters)
    names = dict(map(json.loads, answers))
    parts = [f"# Written by tools/python_library.py, from CPython {', '.join(names)}.\n"]
    for numbers in judge.CPYTHON_VERSION, judge.PYPY_VERSION:
        version = ".".join(map(str, numbers))
        own = next(each for each in names if each.startswith(f"{version}."))
        modules = sorted(name for name in names[own] if name.isidentifier())
        lacks = lacking(names[own], (name for each in names.values() for name in each))
        lacks = _unresolved(interpreters[list(names).index(own)], lacks)
        parts.append(f'["{version}"]\n{_text("modules", modules)}{_text("lacks", lacks)}')
    TABLE.write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1:])
    else:
        print(json.dumps([sys.version.split()[0], list(own_names())]))
