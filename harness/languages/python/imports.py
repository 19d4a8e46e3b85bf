"""Following a Python script's imports through the solver's files."""

import ast
import posixpath
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.util import decode_source, resolve_name
from pathlib import PurePosixPath

from harness.core import judge
from harness.core.errors import HarnessError
from harness.languages.paths import joined_path

COMPILED_ENDINGS = re.compile(r"(?:\.[\w-]+)?\.(?:pyx|so|pyd)")
IS_SCRIPT = ("__name__ == '__main__'", "'__main__' == __name__")
NEVER = ("TYPE_CHECKING", "typing.TYPE_CHECKING")
ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)
INSTALLED = sys.stdlib_module_names | judge.CPYTHON_PACKAGES


@dataclass(frozen=True)
class Module:
    """A module of the solver. A package without an `__init__.py` has no `file`."""

    file: str
    folder: str = ""  # of a package
    text: str = ""


@dataclass
class Imports:
    """The modules among `files` that a script may import, looking first in `roots`.

    They must keep to the syntax of the `judged_by` version, if there is one.
    """

    files: Mapping[str, bytes]
    roots: list[str]
    ignored: Collection[str] = ()
    judged_by: tuple[int, int] | None = None
    local: dict[str, Module] = field(default_factory=dict)  # by dotted name
    foreign: set[str] = field(default_factory=set)  # the top-level names of the other modules
    compiled: dict[str, str] = field(default_factory=dict)  # the file of each extension module
    strings: set[str] = field(default_factory=set)
    extends_path: bool = False  # whether a file uses `sys.path`
    path_strings: set[str] = field(default_factory=set)  # those that may name a folder for it

    def read_script(self, file: str, package: str = "") -> tuple[str, ast.Module]:
        """Follow the imports of the main script, which `python -m` may run inside a `package`."""
        text, tree = self.parse(file)
        if package:
            self._import(package)
        self._follow(file, tree, package, is_script=True)
        return text, tree

    def parse(self, file: str) -> tuple[str, ast.Module]:
        """Return a file's text and its tree."""
        version = min(sys.version_info[:2], self.judged_by or sys.version_info[:2])
        if file not in self.files:
            raise HarnessError(f"{file}: the solver needs this file, but it is not in `sources`")
        try:
            text = decode_source(self.files[file])
            return text, ast.parse(text, feature_version=version)
        except SyntaxError as error:
            read = "read as Python {}.{}".format(*version)
            read += "; the judge has {}.{}".format(*self.judged_by) if self.judged_by else ""
            raise HarnessError(f"{file}: line {error.lineno or 1}: {error.msg} ({read})") from None
        except (RecursionError, MemoryError):  # as the parser reports it
            raise HarnessError(f"{file}: the code is nested too deeply") from None
        except ValueError as error:  # a bad encoding, or a null byte
            raise HarnessError(f"{file}: {error}") from None

    def _follow(self, file: str, tree: ast.Module, package: str, is_script: bool = False) -> None:
        nodes = list(nodes_that_run(tree, is_script))
        strings = _strings(nodes)
        self.strings |= strings
        if any(_is_sys_path(node) for node in nodes if isinstance(node, ast.Attribute)):
            self._extend_path(file, strings)
        for node in nodes:
            for name in imported_by(node, package):
                self._import(name)

    def _extend_path(self, file: str, strings: set[str]) -> None:
        """Add the folders above `file`, and those that its strings name."""
        self.extends_path = True
        scripts = (name for name in self.files if name.endswith(".py"))
        folders = sorted({folder for name in scripts for folder in _folders_above(name)})
        for text in sorted(strings):
            last = posixpath.basename(joined_path(".", text))
            if named := [folder for folder in folders if posixpath.basename(folder) == last]:
                self.path_strings.add(text)
                self.roots += named
        self.roots = list(dict.fromkeys([*self.roots, *_folders_above(file)]))

    def _import(self, name: str) -> None:
        parts = name.split(".")
        top = parts[0]
        if top in self.ignored or top in sys.builtin_module_names or top == "__main__":
            self.foreign.add(top)
            return
        for dotted in (".".join(parts[: count + 1]) for count in range(len(parts))):
            if not self._load(dotted):
                break
        if top not in self.local:
            self.foreign.add(top)

    def _load(self, name: str) -> bool:
        """Add the module of this name and those that it imports, if it is a local one."""
        if name in self.local:
            return True
        if not (module := self._find(name)):
            return False
        self.local[name] = module
        if module.file:
            tree = self.parse(module.file)[1]
            self._follow(module.file, tree, name if module.folder else name.rpartition(".")[0])
            for listed in _listed_in_all(tree):
                self._load(f"{name}.{listed}")
        return True

    def _find(self, name: str) -> Module | None:
        parent, _, last = name.rpartition(".")
        folders = filter(None, [self.local[parent].folder]) if parent else self.roots
        stems = [joined_path(folder, last) for folder in folders]
        for stem in stems:
            for file in self.files:
                if file.startswith(stem) and COMPILED_ENDINGS.fullmatch(file, len(stem)):
                    self.compiled[name] = file
            for file, folder in (f"{stem}/__init__.py", stem), (f"{stem}.py", ""):
                if file in self.files:
                    return Module(file, folder, self.parse(file)[0])
        for stem in () if name in INSTALLED else stems:  # Python prefers those to a bare folder
            if any(file.startswith(f"{stem}/") and file.endswith(".py") for file in self.files):
                return Module("", stem)
        return None


def nodes_that_run(node: ast.AST, is_script: bool) -> Iterator[ast.AST]:
    """Yield the nodes that may run, in the main script or in an imported module."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.If) and ast.unparse(node.test) in IS_SCRIPT:
            children = list(node.body if is_script else node.orelse)
        elif isinstance(node, ast.If) and ast.unparse(node.test) in NEVER:
            children = list(node.orelse)
        pending += reversed(children)


def imported_by(node: ast.AST, package: str) -> list[str]:
    """List the dotted names that a node may import."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        try:
            base = resolve_name("." * node.level + (node.module or ""), package)
        except ImportError:  # as when the line runs
            return []
        return [f"{base}.{alias.name}" for alias in node.names]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
        function = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
        if function in ("import_module", "__import__"):
            return [name for name in _strings(node.args[:1]) if name[:1].isidentifier()]
    return []


def _is_sys_path(node: ast.Attribute) -> bool:
    return node.attr == "path" and isinstance(node.value, ast.Name) and node.value.id == "sys"


def _listed_in_all(tree: ast.Module) -> list[str]:
    """List the names in `__all__`, whose modules `from package import *` imports."""
    assignments = (node for node in tree.body if isinstance(node, ASSIGNMENTS))
    lists = (node for node in assignments if ast.unparse(node).startswith("__all__"))
    return sorted(filter(str.isidentifier, _strings(n for each in lists for n in ast.walk(each))))


def _strings(nodes: Iterable[ast.AST]) -> set[str]:
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def _folders_above(file: str) -> list[str]:
    """List the folders that hold `file`, the nearest first."""
    return [folder.as_posix() for folder in PurePosixPath(file).parents]
