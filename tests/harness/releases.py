"""The released versions of the project, taken from git. As a script, it lists what one offers."""

import ast
import importlib
import inspect
import io
import json
import subprocess
import sys
import tarfile

FIRST, SECOND = "61493f9", "1e66568"


def unpack(checkout, commit, folder):
    """Write the commit's files into `folder`, and say whether the checkout has that commit."""
    archive = subprocess.run(["git", "archive", commit], cwd=checkout, capture_output=True)
    if not archive.returncode:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
            tar.extractall(folder, filter="data")
    return not archive.returncode


def offered(paths):
    """Names like `module:name`, `module:Class.method` and `module:function(parameter)`."""
    found = set()
    for path in paths:
        try:
            module = importlib.import_module(path)
        except ImportError:
            continue
        for name in getattr(module, "__all__", None) or vars(module).keys() - _imported(
            module, path
        ):
            value = getattr(module, name)
            home = getattr(value, "__module__", "") or ""
            if name[0] != "_" and (name.isupper() or home.startswith(("harness", "tools"))):
                found |= _described(f"{path}:{name}", value)
    return found


def _imported(module, path):
    """The names that a plain module only imports for its own use."""
    if module.__name__ != path or hasattr(module, "__path__") or not hasattr(module, "__file__"):
        return set()
    nodes = ast.walk(ast.parse(inspect.getsource(module)))
    return {each.name for node in nodes if isinstance(node, ast.ImportFrom) for each in node.names}


def _described(name, value):
    found, value = {name}, inspect.unwrap(value) if callable(value) else value
    if inspect.isfunction(value) or inspect.ismethod(value):
        found |= {f"{name}({parameter})" for parameter in inspect.signature(value).parameters}
    elif inspect.isclass(value):
        for member in [*dir(value), *getattr(value, "__dataclass_fields__", ())]:
            if member[0] != "_" or member == "__init__":
                found |= _described(f"{name}.{member}", getattr(value, member, None))
    return found


if __name__ == "__main__":
    sys.path[0] = sys.argv[1]
    print(json.dumps(sorted(offered(sys.argv[2:]))))
