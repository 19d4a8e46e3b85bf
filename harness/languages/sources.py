"""Finding the source files in a folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

SOURCE_SUFFIXES = frozenset(
    {".py", ".pyx", ".rs", ".go", ".java", ".kt", ".cs", ".csproj", ".nim", ".zig", ".d", ".jl"}
    | {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".inc"}
    | {".rb", ".js", ".ts", ".hs", ".ml", ".swift", ".sh", ".bat", ".ps1"}
)
BUILD_FILES = frozenset(
    {"Cargo.toml", "Cargo.lock", "rust-toolchain", "rust-toolchain.toml"}
    | {"Makefile", "CMakeLists.txt", "go.mod", "go.sum"}
)
GENERATED = frozenset({"results", "target", "node_modules", "__pycache__"})
TOOLS = "tools"  # where the official tools unpack


def source_files(folder: Path, *, skip: Iterable[str] = (TOOLS,)) -> Iterator[Path]:
    """The source code under `folder`, leaving out hidden, generated and `skip` folders."""
    unwanted = GENERATED.union(skip)
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if name not in unwanted
            and not name.startswith(".")
            and not Path(parent, name, "pyvenv.cfg").exists()
        ]
        for name in names:
            path = Path(parent, name)
            if (path.suffix in SOURCE_SUFFIXES or name in BUILD_FILES) and path.is_file():
                yield path
