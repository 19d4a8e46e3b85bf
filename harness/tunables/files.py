"""The one reader of a source's tunable values, and the one way to rewrite them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.contest.base import Contest
from harness.contest.space import Value, format_value
from harness.core.snapshot import Snapshot
from harness.core.text import editable_text, saved_like
from harness.tunables.marks import LINE, Tunable, read_block, read_marks


def read_tunables(contest: Contest | None, source: Snapshot) -> list[Tunable]:
    """List the contest's `[tune]` entries, and the source's block lines and marked lines."""
    space = contest.table_space() if contest else []
    config, tables = contest.recipe.file if contest else "", {each.name for each in space}
    found = [Tunable("table", config, config, parameter=each) for each in space]
    for file, text in _code_texts(source):
        found += [*read_block(text, file), *read_marks(text, file, tables)]
    return found


def with_values(
    files: Snapshot, tunables: Iterable[Tunable], values: Mapping[str, Value]
) -> Snapshot:
    """Return `files` with `values` in place of those of the `tunables` that they name."""
    named, edited = [each for each in tunables if each.name in values], {}
    for file in dict.fromkeys(each.file for each in named):
        text, own = editable_text(files.files[file]), [each for each in named if each.file == file]
        if own[0].way == "table":
            text = _with_defaults(text, own, values)
        else:
            edits = ((t.constant.span, t.literal(values[t.name])) for t in own if t.constant)
            text = _spliced(text, edits)
        edited[file] = saved_like(files.files[file], text)
    return files | Snapshot(edited)


def code_only(text: str, tunables: Iterable[Tunable]) -> str:
    """Drop the values and ranges of a file's `tunables`, and its trailing blanks."""
    edits = []
    for each in tunables:
        if (constant := each.constant) and each.range:
            kept = constant.form + text[constant.span.stop : each.range.start]
            edits.append((slice(constant.span.start, each.range.stop), kept * (each.way == "mark")))
        elif constant:
            edits.append((constant.span, "0"))
    return "\n".join(line.rstrip() for line in LINE.findall(_spliced(text, edits))).strip("\n")


def _code_texts(source: Snapshot) -> Iterator[tuple[str, str]]:
    for name, content in source.files.items():
        with suppress(UnicodeDecodeError):  # a program, or other data
            text = editable_text(content)
            if "\0" not in text and Path(name).suffix not in (".md", ".toml"):
                yield name, text


def _spliced(text: str, edits: Iterable[tuple[slice, str]]) -> str:
    by_place = {(span.start, span.stop): new for span, new in edits}  # a block line may be marked
    for (start, stop), new in sorted(by_place.items(), reverse=True):
        text = text[:start] + new + text[stop:]
    return text


def _with_defaults(config: str, entries: list[Tunable], values: Mapping[str, Value]) -> str:
    import tomlkit

    document: Any = tomlkit.parse(config)
    for each in entries:
        if each.parameter and (value := values[each.name]) != each.parameter.default:
            literal = value if isinstance(value, str) else tomlkit.value(format_value(value))
            document["tune"][each.name]["default"] = literal
    return tomlkit.dumps(document)
