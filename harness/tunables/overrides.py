"""Other values for one run: `--set NAME=VALUE`, written into a copy of the source."""

import re
from contextlib import suppress
from pathlib import Path

from harness.contest.base import Contest
from harness.contest.space import Parameter, close_names, format_value
from harness.core.errors import HarnessError
from harness.core.formats import printable
from harness.core.notices import tell
from harness.core.snapshot import Snapshot
from harness.tunables.files import read_tunables, with_values
from harness.tunables.literals import parse_number
from harness.tunables.marks import NO_LITERAL, Tunable
from harness.tunables.names import lines_to_set, refuse_shared_name
from harness.tunables.notices import SetInUnusedFile
from harness.tunables.reach import Reach


def with_overrides(
    contest: Contest, project: Path, source: Snapshot, values: dict[str, str]
) -> tuple[Snapshot, dict[str, str]]:
    """Return the source with `values` on their lines, and the variables for `[tune]` entries."""
    variables: dict[str, str] = {}
    if not values:
        return source, variables
    tables = {each.name: each for each in contest.table_space()}
    reach = Reach(contest, project, source)
    for name, text in values.items():
        try:
            if name in tables:
                text = variables[name] = _variable(tables[name], text)
            tunables = read_tunables(contest, source)
            _check_name(name, tunables, reach)
            source = _written(source, tunables, reach, name, text)
        except HarnessError as error:
            raise HarnessError(printable(f"--set {' '.join(name.split()):.60}: {error}")) from None
    return source, variables


def source_names(contest: Contest, project: Path, source: Snapshot) -> set[str]:
    """Return the names on the source's marked lines, with or without a range."""
    return {t.name for t in read_tunables(contest, source) if t.way == "mark" and t.constant}


def marked_numbers(source: Snapshot) -> dict[str, float]:
    """Return the values of the source's marked lines that hold a number."""
    found = {}
    for constant in filter(None, (each.constant for each in read_tunables(None, source))):
        with suppress(HarnessError):
            found[constant.name] = parse_number(constant.digits, whole=False)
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
                source = _written(source, read_tunables(contest, source), reach, name, left[name])
                del left[name]
    return source, left


def _check_name(name: str, tunables: list[Tunable], reach: Reach) -> None:
    """Refuse a name that is unknown, or that has a marked line which cannot be rewritten."""
    known = {each.name for each in tunables if each.name}
    in_table = any(each.way == "table" and each.name == name for each in tunables)
    for line in (each for each in tunables if each.way == "mark" and not each.constant):
        code = line.code.partition("=")[0] if name in known else line.code
        matters = not in_table and (line.file in reach.used or not reach.is_known)
        if matters and name in re.findall(r"\w+", code):
            raise HarnessError(f"{line.place}: {line.fault or NO_LITERAL}")
    if name not in known:
        advice = close_names(name, known) or "end its line with `// tune`"
        raise HarnessError(f"no marked line or [tune] entry has this name; {advice}")


def _written(
    source: Snapshot, tunables: list[Tunable], reach: Reach, name: str, text: str
) -> Snapshot:
    """Write one value on every line of that name in the files that the solver uses."""
    lines = lines_to_set(tunables, reach, name)
    refuse_shared_name(lines)
    for line in lines:
        file, constant = line.file, line.constant
        if file in reach.absolute:
            raise HarnessError(
                f"{file}: the solver reaches it by an absolute path, past the run's copy; "
                "use a relative one, like -I../lib"
            )
        if file not in reach.used and reach.is_known:
            tell(SetInUnusedFile(name, file))
        is_char = constant and constant.form == "'" and len(constant.written) == 3
        if is_char and len(text) != 1 and not file.endswith(".py"):
            raise HarnessError(f"expected one character, not {text!r:.60}")
    return with_values(source, lines, {name: text})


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
