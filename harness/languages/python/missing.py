"""Finding the modules and names that a Python solver uses, and the judge's interpreter lacks."""

import ast
import builtins
import operator
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from harness.languages.python.imports import Imports, imported_by, nodes_that_run
from harness.languages.python.judge_python import JudgePython

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPARISONS: dict[type, Callable[[Any, Any], object]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
# The handlers that make a fallback. A broad one around other code would only hide the failure.
FOR_IMPORT = frozenset({"ImportError", "Exception", "BaseException"})
FOR_MODULE = FOR_IMPORT | {"ModuleNotFoundError"}
FOR_NAME = frozenset({"AttributeError", "NameError"})
FOR_KEYWORD = frozenset({"TypeError"})


@dataclass(frozen=True)
class Missing:
    """A line that would fail on the judge. `name` is for `--ignore`."""

    name: str
    reason: str
    caught_by: frozenset[str] = frozenset()


class Search:
    """Reads a script and its local modules. `packages` may be imported besides the library."""

    def __init__(self, imports: Imports, python: JudgePython, packages: Collection[str]) -> None:
        self.imports, self.python, self.packages = imports, python, packages
        self._found: dict[str, list[Missing]] = {}  # by module

    def in_script(self, file: str, package: str) -> list[Missing]:
        """List what is missing for the main script, which may run inside a `package`."""
        return [*self.in_module(package), *_File(self, file, package, "__main__").missing()]

    def in_module(self, name: str) -> Iterator[Missing]:
        """Yield what is missing for the local modules that an import of `name` runs."""
        parent = name.rpartition(".")[0]
        if name.endswith(".*"):
            for child in (each for each in self.imports.local if each.startswith(name[:-1])):
                yield from self.in_module(child)
        if parent:
            yield from self.in_module(parent)
        if (module := self.imports.local.get(name)) and module.file:
            if name not in self._found:
                self._found[name] = []  # for a circular import
                file = _File(self, module.file, name if module.folder else parent, name)
                self._found[name] = list(dict.fromkeys(file.missing()))
            yield from self._found[name]


class _File:
    def __init__(self, search: Search, file: str, package: str, module: str) -> None:
        self._search, self._python = search, search.python
        self._file, self._package, self._module = file, package, module
        self._tree = search.imports.parse(file)[1]
        self._aliases: dict[str, str] = {}  # the dotted name of each imported one
        self._starred = ["builtins"]
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    top = alias.name.partition(".")[0]
                    self._aliases[alias.asname or top] = alias.name if alias.asname else top
            elif isinstance(node, ast.ImportFrom):
                for alias, name in zip(node.names, imported_by(node, package), strict=False):
                    self._aliases[alias.asname or alias.name] = name
                    self._starred += [name[:-2]] if alias.name == "*" else []
        local = (search.imports.local.get(name) for name in self._starred)
        trees = [self._tree, *(ast.parse(each.text) for each in local if each)]
        self._own = {name for tree in trees for name in _bound(ast.walk(tree))}

    def missing(self) -> Iterator[Missing]:
        yield from self._scan(self._tree.body)
        yield from self._early_annotations()

    def _scan(self, nodes: Iterable[ast.AST]) -> Iterator[Missing]:
        pending = list(nodes)[::-1]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Try):
                yield from self._tried(node)
            elif isinstance(node, ast.With) and (names := self._suppressed(node)):
                yield from (each for each in self._scan(node.body) if not each.caught_by & names)
            elif isinstance(node, FUNCTIONS):  # it runs outside any `try` that holds it
                found = self._scan(ast.iter_child_nodes(node))
                yield from (replace(each, caught_by=frozenset()) for each in found)
            else:
                yield from self._imports(node)
                yield from self._uses(node)
                pending += reversed(self._children(node))

    def _tried(self, node: ast.Try) -> Iterator[Missing]:
        """A fallback counts only if the judge needs it, and then the `else` does not."""
        found, rest = list(self._scan(node.body)), node.orelse
        for handler in node.handlers:
            names = _exceptions([handler.type]) if handler.type else {"BaseException"}
            if any(each.caught_by & names for each in found):
                found, rest = [each for each in found if not each.caught_by & names], []
                yield from self._scan(handler.body)
            elif not names <= {"ImportError", "ModuleNotFoundError"}:
                yield from self._scan(handler.body)
        yield from found
        yield from self._scan([*rest, *node.finalbody])

    def _suppressed(self, node: ast.With) -> set[str]:
        call = node.items[0].context_expr
        if isinstance(call, ast.Call) and "contextlib.suppress" in self._meanings(call.func):
            return _exceptions(call.args)
        return set()

    def _children(self, node: ast.AST) -> list[ast.AST]:
        """Leave out a branch that the judge does not take."""
        if isinstance(node, ast.If | ast.IfExp):
            with suppress(ValueError, TypeError):
                taken = node.body if self._value(node.test) else node.orelse
                return list(taken) if isinstance(taken, list) else [taken]
        return list(ast.iter_child_nodes(node))

    def _value(self, node: ast.expr) -> Any:
        """Evaluate a test of the version or the system as the judge would, or raise ValueError."""
        numbers = self._python.numbers
        known = {
            "sys.version_info": (*numbers, 0),
            "sys.version_info.minor": numbers[1],
            "sys.platform": "linux",
            "os.name": "posix",
            "typing.TYPE_CHECKING": False,
        }
        match node:
            case ast.Name("__name__"):
                return self._module
            case ast.UnaryOp(ast.Not(), operand):
                return not self._value(operand)
            case ast.Compare(left, [kind], [right]) if type(kind) in COMPARISONS:
                return COMPARISONS[type(kind)](self._value(left), self._value(right))
            case ast.Subscript(owner, ast.Slice(None, ast.Constant(2))):
                return self._value(owner)[:2]
            case ast.Call(ast.Name("hasattr"), [owner, ast.Constant(str(name))]):
                if any(f"{each}.{name}" in self._python.lacks for each in self._meanings(owner)):
                    return False
        values = [known[name] for name in self._meanings(node) if name in known]
        return values[0] if values else ast.literal_eval(node)

    def _imports(self, node: ast.AST) -> Iterator[Missing]:
        imports, python = self._search.imports, self._python
        for name in imported_by(node, self._package):
            parts = name.split(".")
            if (top := parts[0]) in imports.local:
                yield from self._search.in_module(name)
            elif top in python.modules:
                names = (".".join(parts[: count + 1]) for count in range(len(parts)))
                for each in filter(python.lacks.__contains__, names):
                    is_module = each != name or not isinstance(node, ast.ImportFrom)
                    yield self._lacks(node, each, FOR_MODULE if is_module else FOR_IMPORT)
            elif top in python.lacks:
                yield self._lacks(node, top, FOR_MODULE)
            elif top not in self._search.packages and top != "__main__":
                reason = (
                    f"{self._place(node)} imports {top}, which is not in `sources`, "
                    f"and which the judge's {python} lacks"
                )
                # Through `sys.path`, the check here might find a module that the judge will not.
                yield Missing(top, reason, frozenset() if imports.extends_path else FOR_MODULE)

    def _uses(self, node: ast.AST) -> Iterator[Missing]:
        if isinstance(node, ast.Call):
            owners, keywords = self._meanings(node.func), [each.arg for each in node.keywords]
            for owner, keyword in ((each, word) for each in owners for word in keywords):
                if f"{owner}.({keyword})" in self._python.lacks:
                    owner = owner.removeprefix("builtins.")
                    reason = f"passes {keyword}= to {owner}, which the judge's {self._python} lacks"
                    yield Missing(owner, f"{self._place(node)} {reason}", FOR_KEYWORD)
        elif isinstance(node, ast.Name | ast.Attribute):
            # The solver may supply the name itself, as with `heapq.heappush_max = ...`.
            last = node.id if isinstance(node, ast.Name) else f".{node.attr}"
            for name in self._meanings(node) if last not in self._own else ():
                if name in self._python.lacks:
                    yield self._lacks(node, name, FOR_NAME)

    def _meanings(self, node: ast.expr) -> list[str]:
        """List the dotted names of the standard library for which an expression may stand."""
        if isinstance(node, ast.Attribute):
            return [f"{owner}.{node.attr}" for owner in self._meanings(node.value)]
        if not isinstance(node, ast.Name):
            return []
        names = [] if node.id in self._own else [f"{each}.{node.id}" for each in self._starred]
        names += [self._aliases[node.id]] if node.id in self._aliases else []
        local = self._search.imports.local
        return [name for name in names if name.partition(".")[0] not in local]

    def _early_annotations(self) -> Iterator[Missing]:
        """Find annotations that name what is defined only later. Python 3.14 allows them."""
        if "__future__.annotations" in self._aliases.values():
            return
        defined = {*dir(builtins)}
        for statement in self._tree.body:
            nodes = list(nodes_that_run(statement, self._module == "__main__"))
            is_named = isinstance(statement, (ast.ClassDef, *FUNCTIONS))
            defined.update(_bound(nodes[1:] if is_named else nodes))
            for name in _annotation_names(statement):
                is_later = name.id in self._own and len(self._starred) == 1
                is_later |= isinstance(statement, ast.ClassDef) and name.id == statement.name
                if is_later and name.id not in defined:
                    yield Missing(
                        "annotations",
                        f"{self._place(name)} names {name.id} before it is defined, which fails in "
                        f"the judge's {self._python}; put the annotation in quotes",
                    )
            defined.update(_bound([statement]))

    def _lacks(self, node: ast.AST, name: str, caught_by: frozenset[str]) -> Missing:
        name = name.removeprefix("builtins.")
        reason = f"{self._place(node)} uses {name}, which the judge's {self._python} lacks"
        return Missing(name, reason, caught_by)

    def _place(self, node: ast.AST) -> str:
        return f"{self._file}: line {getattr(node, 'lineno', 1)}"


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield the names that these nodes define. An attribute's begins with a dot."""
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                yield name
            case ast.Attribute(_, name, ast.Store()):
                yield f".{name}"
            case ast.alias(name, other):
                yield other or name.partition(".")[0]
            case _ if isinstance(defined := getattr(node, "name", None), str):  # a def or a class
                yield defined


def _annotation_names(node: ast.AST) -> Iterator[ast.Name]:
    """Yield the names in the annotations that are evaluated when a statement runs."""
    found: list[ast.expr | None] = []
    if isinstance(node, ast.ClassDef):
        yield from (name for each in node.body for name in _annotation_names(each))
    elif isinstance(node, ast.AnnAssign):
        found = [node.annotation]
    elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        arguments = (each for each in ast.walk(node.args) if isinstance(each, ast.arg))
        found = [node.returns, *(each.annotation for each in arguments)]
    for annotation in filter(None, found):
        yield from (each for each in ast.walk(annotation) if isinstance(each, ast.Name))


def _exceptions(nodes: Iterable[ast.expr]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}
