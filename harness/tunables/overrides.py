"""Other values for one run: `--set NAME=VALUE`, written into a copy of the source."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.contest.base import Contest
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.core.terminal import note, printable
from harness.core.text import editable_text, saved_like
from harness.tunables.block import BEGIN, block_constants
from harness.tunables.files import code_texts, with_literals
from harness.tunables.literals import Constant, parse_number
from harness.tunables.marks import MarkedLine, marked_lines
from harness.tunables.reach import Reach
from harness.tunables.space import Parameter, close_names, format_value


def with_overrides(
    contest: Contest, project: Path, source: Snapshot, values: dict[str, str]
) -> tuple[Snapshot, dict[str, str]]:
    """Return the source with `values` on their lines, and the variables for `[tune]` entries."""
    variables: dict[str, str] = {}
    if not values:
        return source, variables
    has_tables = bool(contest.default_parameters())
    space = contest.parameter_file(project, source).space if has_tables else []
    tables, reach = {each.name: each for each in space}, Reach(contest, project, source)
    for name, text in values.items():
        try:
            if name in tables:
                text = variables[name] = _variable(tables[name], text)
            _check_name(name, source, reach, set(tables))
            source = _written(source, reach, name, text)
        except HarnessError as error:
            raise HarnessError(printable(f"--set {' '.join(name.split()):.60}: {error}")) from None
    return source, variables


def source_names(contest: Contest, project: Path, source: Snapshot) -> set[str]:
    """Return the names on the source's marked lines, with or without a range."""
    return {line.constant.name for _, line in _marked(source) if line.constant}


def marked_numbers(source: Snapshot) -> dict[str, float]:
    """Return the values of the source's marked lines that hold a number."""
    found = {}
    for _, constant in _constants(source):
        with suppress(HarnessError):
            found[constant.name] = parse_number(constant.written.replace("'", ""), whole=False)
    return found


def with_variables_written(
    contest: Contest, project: Path, source: Snapshot, variables: dict[str, str]
) -> tuple[Snapshot, dict[str, str]]:
    """Write `[tune]` variables on the marked lines of their names. Return the others too."""
    left = dict(variables)
    held = source_names(contest, project, source) & contest.default_parameters().keys()
    if names := sorted(held & left.keys()):
        reach = Reach(contest, project, source)
        reach.absolute.clear()  # this source is the one to keep, not a copy to build beside it
        for name in names:
            with suppress(HarnessError):  # the line cannot hold the value, so it stays a variable
                source = _written(source, reach, name, left[name])
                del left[name]
    return source, left


def _marked(source: Snapshot) -> Iterator[tuple[str, MarkedLine]]:
    for file, text in code_texts(source, "tune"):
        yield from ((file, line) for line in marked_lines(text, file))


def _constants(source: Snapshot) -> Iterator[tuple[str, Constant]]:
    yield from ((file, line.constant) for file, line in _marked(source) if line.constant)
    for file, text in code_texts(source, BEGIN):
        with suppress(HarnessError):  # no whole block
            yield from ((file, constant) for constant in block_constants(text, file))


def _check_name(name: str, source: Snapshot, reach: Reach, tables: set[str]) -> None:
    """Refuse a name that is unknown, or that has a marked line which cannot be rewritten."""
    known = tables | {constant.name for _, constant in _constants(source)}
    for file, line in _marked(source):
        code = line.code.partition("=")[0] if name in known else line.code
        matters = name not in tables and (file in reach.used or not reach.is_known)
        if not line.constant and matters and name in re.findall(r"\w+", code):
            raise HarnessError(line.fault)
    if name not in known:
        advice = close_names(name, known) or "end its line with `// tune`"
        raise HarnessError(f"no marked line or [tune] entry has this name; {advice}")


def _written(source: Snapshot, reach: Reach, name: str, text: str) -> Snapshot:
    """Write one value on every line of that name in the files that the solver uses."""
    found: dict[str, list[Constant]] = {}
    for file, constant in _constants(source):
        if constant.name == name:
            found.setdefault(file, []).append(constant)
    edited = {}
    for file in [file for file in found if file in reach.used] or found:
        if file in reach.absolute:
            raise HarnessError(
                f"{file}: the solver reaches it by an absolute path, past the run's copy; "
                "use a relative one, like -I../lib"
            )
        if file not in reach.used and reach.is_known:
            note(f"Warning: {name} is marked in {file}, but the solver never names that file.")
        is_char = any(each.form == "'" and len(each.written) == 3 for each in found[file])
        if is_char and len(text) != 1 and not file.endswith(".py"):
            raise HarnessError(f"expected one character, not {text!r:.60}")
        saved = source.files[file]
        rewritten = with_literals(editable_text(saved), found[file], {name: text})
        edited[file] = saved_like(saved, rewritten)
    return source | Snapshot(edited)


def _variable(parameter: Parameter, text: str) -> str:
    """Check a value for a `[tune]` entry, and write it as a trial would."""
    if not parameter.choices:
        return format_value(parse_number(text, whole=parameter.is_whole))
    choices = [format_value(choice) for choice in parameter.choices]
    if text in choices:
        return text
    for choice, written in zip(parameter.choices, choices, strict=True):
        with suppress(HarnessError):
            if isinstance(choice, bool):
                if text.lower() == written:
                    return written
            elif parse_number(text, whole=False) == choice:
                return written
    raise HarnessError(f"expected one of {', '.join(choices)}, not {text!r:.60}")
