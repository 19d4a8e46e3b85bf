"""Joining a Python script and its local modules into one file."""

import ast
import posixpath
import re
from collections.abc import Collection, Mapping

from harness.core import judge
from harness.core.command_line import Command, fill
from harness.languages.bundle import Bundle, SolverSource, as_bytes
from harness.languages.python.commands import INTERPRETER, ScriptCall, script_call
from harness.languages.python.imports import Imports, Module
from harness.languages.python.judge_python import CPYTHON, PYPY, JudgePython
from harness.languages.python.missing import Search

CODING = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
# Each module is compiled under this file's name and at its own lines here, so that tracebacks,
# `inspect` and numba's cache all find its text.
LOADER = '''\
class _PackedModule:
    """Lets `import` find one of the modules that follow."""

    def __init__(self, name, is_package, text):
        import sys
        from importlib.machinery import ModuleSpec

        caller = sys._getframe(1)
        self.file, self.text = caller.f_code.co_filename, "\\n" * (caller.f_lineno - 1) + text
        self.spec = ModuleSpec(name, self, is_package=is_package)
        sys.meta_path.insert(0, self)

    def find_spec(self, name, path=None, target=None):
        return self.spec if name == self.spec.name else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__file__ = self.file
        exec(compile(self.text, self.file, "exec", dont_inherit=True), vars(module))
'''


def bundle(source: SolverSource, ignored: Collection[str]) -> Bundle | None:
    """Join the solver into one file, if it is a Python script."""
    call = script_call(source.solve, source.snapshot)
    if call is None:
        return None
    name = _script_name(source, call)
    root = posixpath.dirname(name)
    for _ in filter(None, call.package.split(".")):
        root = posixpath.dirname(root)
    origin = source.solve.origin
    is_pypy = any(Command((word,), origin).program.startswith("pypy") for word in call.launcher)
    python = PYPY if is_pypy else CPYTHON
    imports = Imports(source.files, [root or "."], ignored, python.numbers)
    text, tree = imports.read_script(name, call.package)
    modules, content = imports.local, source.files[name]
    if modules:
        content = as_bytes(_joined(text, tree, modules, call.package))
    # Only the solver's own interpreter is known to have its packages.
    needs_packages = imports.foreign & {*python.packages, *ignored}
    launcher = _launcher(source, call, None if needs_packages else python.installed(source.project))
    return Bundle(
        "python",
        judge.PYTHON_FILE,
        content,
        list(dict.fromkeys([name, *(each.file for each in modules.values() if each.file)])),
        lambda folder: Command((*launcher, str(folder / judge.PYTHON_FILE)), origin),
        arguments=call.arguments,
        strings=imports.strings - imports.path_strings,
        judge_differences=_missing(imports, python, name, call.package),
    )


def _script_name(source: SolverSource, call: ScriptCall) -> str:
    """Find the script among the files. A pahcer step may start in another folder."""
    name = source.name_of(call.script)
    if name in source.files:
        return name
    name = re.sub(r"^(?:\.\./)+", "", name)
    below = [file for file in source.files if file.endswith(f"/{name}")]
    return below[0] if len(below) == 1 and name not in source.files else name


def _launcher(source: SolverSource, call: ScriptCall, judges: str | None) -> list[str]:
    """Return the words that start the script, with the judge's options and interpreter."""
    origin = source.solve.origin
    words = [fill(word, {"project": source.project}) for word in call.launcher]
    words = [word for word in words if word not in ("-O", "-OO")] or ["{python}"]
    has_interpreter = any(INTERPRETER.fullmatch(Command((w,), origin).program) for w in words)
    if has_interpreter and not any(word.startswith("-m") for word in words):
        words += judge.PYTHON_OPTIONS
        if judges and INTERPRETER.fullmatch(Command(tuple(words), origin).program):
            return [judges, *(word for word in words[1:] if not word.startswith("-3"))]  # `py -3`
    if "{python}" not in words[0]:
        words[:1] = Command((words[0],), origin).argv(source.project, {})
    return words


def _joined(text: str, tree: ast.Module, modules: Mapping[str, Module], package: str) -> str:
    """Put the modules into the script, below its docstring and its `from __future__` lines."""
    end = 0
    for index, node in enumerate(tree.body):
        is_docstring = not index and ast.get_docstring(tree) is not None
        if is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__"):
            end = node.end_lineno or 0
    lines = CODING.sub(r"\1utf-8", text).split("\n")
    head = "".join(f"{line}\n" for line in lines[:end])
    blocks = [head, LOADER] if head else [LOADER]
    for name, module in modules.items():
        label = module.file or f"{module.folder}/"
        start = f"_PackedModule({name!r}, {bool(module.folder)}, {_literal(module.text)})"
        blocks.append(f"# {' '.join(label.split())}\n{start}\n")
    if package:
        blocks.append(f"__package__ = {package!r}\n__import__(__package__)\n")
    rest = "\n".join(lines[end:]).lstrip("\n")
    return "\n\n".join([*blocks, f"# The main script\n{rest}"])


def _literal(text: str) -> str:
    """Write a module as a string with the same lines, and without escapes if that can be done."""
    # `inspect` reads on past a module's last function, and must find the quotes in a comment.
    text = "\n" + text.removesuffix("\n") + "\n# end" if text else ""
    for quotes in "'''", '"""':
        if quotes not in text:
            return f"r{quotes}{text}{quotes}"
    return "'''" + text.replace("\\", "\\\\").replace("'''", r"\'\'\'") + "'''"


def _missing(imports: Imports, python: JudgePython, script: str, package: str) -> dict[str, str]:
    """Explain what the solver uses and the judge lacks, by the name for `--ignore`."""
    packages = set(python.packages)
    if judge.COMPILE_PHASE_ARGUMENT in imports.strings:  # it may write a module that it names
        packages |= {word for text in imports.strings for word in re.findall(r"\w+", text)}
        packages -= python.lacks
    differences = {
        top: f"the solver imports {file}, which cannot be packed"
        for name, file in imports.compiled.items()
        if (top := name.partition(".")[0]) not in packages
    }
    for each in Search(imports, python, packages).in_script(script, package):
        differences.setdefault(each.name, each.reason)
    return differences
