"""A copy of a source that reads its marked values at run time, so that trials share a build.

The copy must behave as the real literals do. Where it cannot, it does not compile, or `reading`
raises a `HarnessError` that says why.
"""

from collections.abc import Iterable
from pathlib import Path

from harness.contest.space import Parameter, Values
from harness.core.snapshot import Snapshot
from harness.core.text import editable_text, saved_like
from harness.languages import C_SUFFIXES
from harness.tunables.literals import BOOL_FORMS, NUMBER_FORMS
from harness.tunables.marks import Tunable, read_marks
from harness.tune.runtime_values import cpp, rust
from harness.tune.runtime_values.marked import PREFIX, Marked

LANGUAGES = {cpp: C_SUFFIXES - {".c"}, rust: frozenset({".rs"})}


def readable(source: Snapshot, files: Iterable[str], space: list[Parameter]) -> list[Parameter]:
    """Keep the parameters whose marked lines in `files` can all be read at run time."""
    others = {
        line.name
        for line in _lines(source, files)
        if not (line.constant and line.constant.form in (*NUMBER_FORMS, *BOOL_FORMS))
        or not (Path(line.file).suffix in LANGUAGES[cpp] or rust.is_constant(line))
    }
    return [each for each in space if each.name not in others]


def variables(parameters: list[Parameter], values: Values) -> dict[str, str]:
    """Return the environment from which such a copy reads `values`. A bool is 1 or 0."""
    numbers = {PREFIX + each.name: values[each.name] for each in parameters}
    return {name: str(int(x) if float(x).is_integer() else x) for name, x in numbers.items()}


def reading(source: Snapshot, files: Iterable[str], parameters: list[Parameter]) -> Snapshot:
    """Return the source with the marked lines of `parameters` in `files` read at run time."""
    by_name = {each.name: each for each in parameters}
    marks = [
        Marked(line.file, line.code, line.constant, by_name[line.name])
        for line in _lines(source, files)
        if line.constant and line.name in by_name
    ]
    for language, suffixes in LANGUAGES.items():
        if own := [each for each in marks if Path(each.file).suffix in suffixes]:
            names = (file for file in source.files if Path(file).suffix in suffixes)
            edited = language.reading({f: editable_text(source.files[f]) for f in names}, own)
            source |= Snapshot({f: saved_like(source.files[f], t) for f, t in edited.items()})
    return source


def _lines(source: Snapshot, files: Iterable[str]) -> list[Tunable]:
    found = (line for file in files for line in read_marks(editable_text(source.files[file]), file))
    return [line for line in found if line.constant]
