"""What is tuned: a contest's solver as it is now, and the files that declare its parameters."""

from collections.abc import Sequence
from pathlib import Path

from harness.contest.base import Contest
from harness.contest.configs.command_contest import CommandContest
from harness.contest.space import Parameter, Values, close_names, format_value
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.snapshot import Snapshot, digest, replace_files
from harness.core.text import editable_text, read_text
from harness.store.diffs import source_diff
from harness.supervision.protocol import PARAMETER_PREFIX
from harness.tunables.files import code_only, read_tunables, with_values
from harness.tunables.marks import EXAMPLE, LINE, Tunable
from harness.tunables.names import refuse_shared_name
from harness.tunables.reach import Reach
from harness.tune import notices

HELD = "values that --only holds"  # a key of the identity
PREFIXES = {"table": "", "block": PARAMETER_PREFIX}  # of the variables that carry a trial's values
LONGEST_LINE = 100  # of a parameter block, as ruff checks it in this project


class Target:
    """`source` is frozen, so that edits during a tuning do not reach its trials.

    With `only`, the space has just those parameters, and the others keep their defaults.
    """

    def __init__(self, contest: Contest, project: Path = Path(), only: Sequence[str] = ()) -> None:
        self.contest, self.source = contest, contest.snapshot(project.resolve())
        self._tunables = _in_use(contest, project, self.source)
        self.marked = [each for each in self._tunables if each.way == "mark"]
        self.paths = {t.file: contest.source_path(project, t.file) for t in self._tunables}
        self._saved = {n: self.source.files.get(n) or p.read_bytes() for n, p in self.paths.items()}
        declared = [each.parameter for each in self._tunables if each.parameter]
        names = [parameter.name for parameter in declared]
        for name in names:
            refuse_shared_name([each for each in self._tunables if each.name == name])
        if unknown := [name for name in only if name not in names]:
            advice = close_names(unknown[0], names) or f"those are {', '.join(names)}"
            raise HarnessError(f"--only: {unknown[0]!r:.60} is no parameter with a range; {advice}")
        self.space = [each for each in declared if each.name in (only or names)]
        self.defaults: Values = {parameter.name: parameter.default for parameter in self.space}
        self._held = {each.name: each.default for each in declared if each not in self.space}
        for parameter in self.space:
            for line in self.marked:
                if line.name == parameter.name and not line.parameter:
                    _check_repeat(line, parameter)
        self._code = self._code_digests(project)

    @property
    def name(self) -> str:
        """The files that hold the defaults."""
        return ", ".join(dict.fromkeys(t.file for t in self._tunables if t.name in self.defaults))

    @property
    def only_in_tables(self) -> list[str]:
        """The parameters whose values no line of the source holds."""
        on_lines = {each.name for each in self._tunables if each.constant}
        return [name for name in self.defaults if name not in on_lines]

    def identity(self, fixed: dict[str, str]) -> dict[str, str]:
        """Return named digests of everything that scores depend on, except the defaults."""
        held = {HELD: digest(self._held)} if self._held else {}
        return self._code | {
            "search space": digest({parameter.name: parameter.domain for parameter in self.space}),
            "time limit": digest(self.contest.time_limit),
            "environment": digest(fixed),
            **held,
        }

    def environment(self, values: Values) -> dict[str, str]:
        """Return those of `values` that the solver gets as environment variables."""
        given = (t for t in self._tunables if t.way in PREFIXES and t.name in values)
        return {PREFIXES[each.way] + each.name: format_value(values[each.name]) for each in given}

    def variant(self, values: Values) -> Snapshot | None:
        """Return the source with `values` on its marked lines, or None if none holds any."""
        if not any(line.name in values for line in self.marked):
            return None
        return with_values(self.source, self.marked, values)

    def edited_files(self, project: Path = Path()) -> list[str]:
        """List the files of the source and the config that have changed since they were frozen."""
        paths = {name: self.contest.source_path(project, name) for name in self.source.files}
        paths |= self.paths
        saved = self.source.files | self._saved
        edited = [n for n in saved if not paths[n].is_file() or paths[n].read_bytes() != saved[n]]
        recipe = self.contest.recipe
        if (config := project / recipe.file).is_file() and read_text(config) != recipe.config:
            edited.append(recipe.file)
        return list(dict.fromkeys(edited))

    def apply(self, values: Values) -> str:
        """Make `values` the defaults, and return the diff. No file may have been edited."""
        if names := ", ".join(self.edited_files()):
            raise HarnessError(
                f"{names}: it was edited during the tuning, so --apply wrote nothing"
            )
        edited = with_values(Snapshot(self._saved), self._tunables, values).files
        changed = (name for name in self.paths if edited[name] != self._saved[name])
        replace_files({self.paths[name]: edited[name] for name in changed})
        for name in {each.file for each in self._tunables if each.way == "block"}:
            _warn_of_long_lines(name, self._saved[name], edited[name])
        sides = (
            Snapshot(
                {name: editable_text(data).encode(errors="replace") for name, data in side.items()}
            )
            for side in (self._saved, edited)
        )
        return source_diff(*sides)

    def _code_digests(self, project: Path) -> dict[str, str]:
        """Hash the solver without its parameters' values and ranges, and the contest's rules."""
        declared = {t.name for t in self._tunables if t.parameter and t.way != "block"}
        lines = [t for t in self._tunables if t.constant and (t.parameter or t.name in declared)]
        texts = {
            file: code_only(editable_text(self._saved[file]), (t for t in lines if t.file == file))
            for file in {each.file for each in lines}
        }
        if block := next((each for each in lines if each.way == "block"), None):
            return {"solver": digest(texts[block.file])}  # the built-in contest's only file
        code = Snapshot({file: text.encode(errors="replace") for file, text in texts.items()})
        solver = self.contest.code_digest(project, self.source | code)
        return {"solver": solver, "contest": self.contest.rules_digest(project)}


def _in_use(contest: Contest, project: Path, source: Snapshot) -> list[Tunable]:
    """List what declares a parameter or repeats its value. Refuse a fault, or an empty space."""
    found = [t for t in read_tunables(contest, source) if t.way != "block" or contest.reads_block]
    for each in found:
        if each.fault:
            raise HarnessError(f"{each.place}: {each.fault}")
    variables = [each for each in found if each.way != "mark" and each.parameter]
    lines = [each for each in found if each.way == "mark" and each.constant]
    files = _files_in_use(Reach(contest, project, source), lines, variables) if lines else []
    if variables or files:
        return [*variables, *(each for each in lines if each.file in files)]
    lack = "the config has no search space"
    if contest.reads_block:
        lack = (
            f"{contest.recipe.solver}: no line of a parameter block has a range like `# [log 1 8]`"
        )
    elif isinstance(contest, CommandContest):
        lack = f"{contest.file}: there is no [tune.NAME] table"
    raise HarnessError(
        f"{lack}, and no line of the source is marked like {EXAMPLE}, so there is nothing to tune"
    )


def _files_in_use(reach: Reach, lines: list[Tunable], variables: list[Tunable]) -> list[str]:
    """Choose the files whose marked `lines` count, and refuse one reached by an absolute path."""
    ranged = list(dict.fromkeys(each.file for each in lines if each.parameter))
    chosen = [file for file in ranged if file in reach.used] or list(ranged)
    declared = {each.name for each in variables if each.way == "table"}
    declared |= {each.name for each in lines if each.parameter and each.file in chosen}
    repeating = (each.file for each in lines if each.name in declared and each.file not in ranged)
    chosen += (file for file in repeating if file in reach.used or not reach.is_known)
    for file in ranged:
        if file not in chosen:
            tell(notices.MarksLeftAlone(file))
    for file in chosen:
        if file in reach.absolute:
            raise HarnessError(
                f"{file}: its marks cannot be tuned, since the solver reaches it by an "
                "absolute path, past a trial's copy; use a relative one, like -I../lib"
            )
    return chosen


def _check_repeat(line: Tunable, parameter: Parameter) -> None:
    """Refuse a line that repeats `parameter`, but cannot hold all its values."""
    try:
        for value in parameter.choices or (parameter.low if parameter.is_whole else 0.5,):
            line.literal(value)
    except HarnessError:
        raise HarnessError(
            f"{line.file}: the line that is marked for {parameter.name} cannot hold the values "
            f"of [{parameter.domain}]; give its literal that type"
        ) from None


def _warn_of_long_lines(file: str, before: bytes, after: bytes) -> None:
    sides = (LINE.findall(editable_text(side)) for side in (before, after))
    for number, (old, new) in enumerate(zip(*sides, strict=True), 1):
        if len(old.rstrip()) <= LONGEST_LINE < len(new.rstrip()):
            tell(notices.LineTooLong(f"{file}: line {number}", LONGEST_LINE))
