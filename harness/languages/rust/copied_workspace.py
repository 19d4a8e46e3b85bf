"""Making the Cargo workspaces in a copy of a source list the members that the copy has.

The copy lacks the members that the solver does not use, and its project folder has another name.
An excluded package becomes its own workspace, or cargo would search on, above the copy.
A build runs this file as a script, so it imports nothing of the harness.
"""

import glob
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomlkit


def fit_members(home: Path, manifests: Iterable[str]) -> None:
    """Rewrite those of the `manifests` that have a workspace. Their names start from `home`."""
    paths = [Path(os.path.normpath(home / name)) for name in manifests]
    documents: dict[Path, Any] = {
        path: tomlkit.parse(path.read_text("utf-8-sig")) for path in paths
    }
    roots = [path for path in paths if "workspace" in documents[path]]
    for path in sorted(set(paths) - set(roots)):
        if any(_excludes(root, documents[root]["workspace"], path) for root in roots):
            inner = (other.parent for other in paths if path.parent in other.parent.parents)
            names = [folder.relative_to(path.parent).as_posix() for folder in inner]
            documents[path]["workspace"] = {"exclude": names}
            path.write_text(tomlkit.dumps(documents[path]), encoding="utf-8")
            roots.append(path)
    for path in roots:
        table, root = documents[path]["workspace"], path.parent
        stated = map(str, table.get("members", ()))
        members = [name for name in stated if glob.glob(f"{name}/{path.name}", root_dir=root)]  # noqa: PTH207
        for other in paths if root in home.parents else ():
            above = (folder / path.name for folder in other.parents)
            if home in other.parents and next(filter(roots.__contains__, above)) == path:
                members.append(other.parent.relative_to(root).as_posix())
        if members != table.get("members", []):
            table["members"] = members
            table.pop("default-members", None)
            path.write_text(tomlkit.dumps(documents[path]), encoding="utf-8")


def _excludes(root: Path, workspace: Any, manifest: Path) -> bool:
    """Tell whether the workspace leaves the package out. As in cargo, `members` wins."""
    excluded, member = (
        any(root.parent / str(name) in manifest.parents for name in workspace.get(key, ()))
        for key in ("exclude", "members")
    )
    return excluded and not member


if __name__ == "__main__":
    project, *names = sys.argv[1:]
    if not Path.cwd().samefile(project):  # never the user's own files
        fit_members(Path.cwd(), names)
