"""Finding what a C++ main file needs on its command line."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from harness.core.text import searchable_text
from harness.languages.cpp.compiler import SUFFIXES
from harness.languages.cpp.scanning import ENTRY_POINT, certain_includes, code_only, includes
from harness.languages.paths import is_file, is_skipped, path_from

LIBRARY_FOLDERS = (".", "include", "lib", "library", "src", "ac-library")
USUAL_FOLDERS = [Path(up, name) for up in (".", "..", "../..") for name in LIBRARY_FOLDERS]


def translation_units(main: Path) -> list[Path]:
    """List `main`, and each file such as `graph.cpp` that implements an included `graph.hpp`.

    A header under an `#if` brings none, as it may be a viewer that needs other libraries.
    """
    files, included = [main], set[Path]()
    for file in files:
        text = searchable_text(file)
        included |= _headers(file, includes(code_only(text))).keys()
        for header in _headers(file, certain_includes(text)):
            files += (
                each for each in (header, *_implementation(header, main)) if each not in files
            )
    return [file for file in files if file == main or file not in included]


def include_folders(units: Iterable[Path]) -> list[Path]:
    """List each folder that has a header that the units need; see `_headers`."""
    files, needed = list(units), set[Path | None]()
    for file in files:
        headers = _headers(file, includes(searchable_text(file)))
        needed.update(headers.values())
        files += (header for header in headers if header not in files)
    return [folder for folder in dict.fromkeys(USUAL_FOLDERS + _subfolders()) if folder in needed]


def _headers(file: Path, names: Iterable[tuple[str, bool]]) -> dict[Path, Path | None]:
    """Map the local ones of these headers to a folder for `-I`, or to None if beside `file`.

    A library lies in a usual folder, here or up to two above, or in any folder here.
    """
    found: dict[Path, Path | None] = {}
    for name, is_quoted in names:
        beside = [None] if is_quoted else []
        others = USUAL_FOLDERS if re.search("[./]", name) else []  # not for a name like <vector>
        any_other = _subfolders() if "/" in name or (is_quoted and others) else []
        for folder in *beside, *others, *any_other:
            if is_file(header := path_from(folder or file.parent, name)):
                found[header] = folder or found.get(header)
                break
    return found


def _subfolders() -> list[Path]:
    return [path for path in sorted(Path().iterdir()) if path.is_dir() and not is_skipped(path)]


def _implementation(header: Path, main: Path) -> Iterator[Path]:
    """Yield the file of the header's name that includes it and is no program, if there is one."""
    for folder, suffix in product((header.parent, main.parent, Path("src")), SUFFIXES):
        unit = folder / f"{header.stem}{suffix}"
        code = code_only(searchable_text(unit)) if is_file(unit) else ""
        if header in _headers(unit, includes(code)) and not ENTRY_POINT.search(code):
            yield unit
            return
