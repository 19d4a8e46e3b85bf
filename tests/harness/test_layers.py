"""Imports run one way, counting those inside functions and those for types."""

import ast
import graphlib
from collections import Counter

import pytest

from tests.paths import ROOT

FEATURES = {"init", "pack", "tune", "choose", "trace", "debug", "view", "archive"}
# A folder may import only from the rows below its own, so no feature imports another.
LAYERS = [
    {"cli"},
    FEATURES,
    {"play", "plots"},
    {"comparing", "backends"},
    {"scores"},
    {"tunables"},
    {"contest", "store"},
    {"languages"},
    {"supervision"},
    {"core"},
    {"systems"},
]
MOST_FILES = 16
LOOSE = "__main__", "shadowing"
DEPTH = {f"harness.{name}": depth for depth, names in enumerate(LAYERS) for name in names}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("harness", "tools", "gen", "evaluator", "solver")
    for path in (ROOT / package).rglob("*.py")
}


def imports(module):
    found = set()
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module}: a relative import"
            children = (f"{node.module}.{alias.name}" for alias in node.names)
            found.update(child if child in FILES else node.module for child in children)
    return {name for name in found if name.partition(".")[0] in FILES}


IMPORTS = {module: imports(module) for module in FILES}


def folder(module):
    return ".".join(module.split(".")[:2])


def test_every_module_of_the_harness_has_a_layer():
    loose = {folder(name) for name in FILES if name.startswith("harness.")} - DEPTH.keys()
    assert loose == {f"harness.{name}" for name in LOOSE}


@pytest.mark.parametrize("layer", sorted(DEPTH))
def test_a_layer_imports_only_from_below(layer):
    upward = [
        f"{module} imports {name}"
        for module in FILES
        for name in IMPORTS[module]
        if folder(module) == layer != folder(name) and DEPTH.get(folder(name), -1) <= DEPTH[layer]
    ]
    assert upward == []


def test_every_import_is_of_a_file():
    assert {name for names in IMPORTS.values() for name in names} - FILES.keys() == set()


def test_there_is_no_circle():
    assert set(graphlib.TopologicalSorter(IMPORTS).static_order()) >= FILES.keys()


def test_no_folder_but_the_command_lines_holds_many_files():
    modules = (path for name, path in FILES.items() if name.startswith("harness."))
    sizes = Counter(path.parent.name for path in modules if path.name != "__init__.py")
    assert {name for name in sizes if sizes[name] > MOST_FILES} <= {"cli", "wording"}


def test_only_the_command_line_prints():
    printing = {
        folder(module)
        for module, path in FILES.items()
        for node in ast.walk(ast.parse(path.read_bytes()))
        if module.startswith("harness.") and isinstance(node, ast.Name) and node.id == "print"
    }
    assert printing == {"harness.cli"}


def test_only_one_layer_asks_which_system_this_is():
    questions = {"sys.platform", "os.name", "platform.system", "psutil.WINDOWS", "psutil.MACOS"}
    asking = {
        folder(module)
        for module, path in FILES.items()
        for node in ast.walk(ast.parse(path.read_bytes()))
        if module.startswith("harness.")
        and isinstance(node, ast.Attribute)
        and ast.unparse(node) in questions
    }
    assert asking == {"harness.systems"}
