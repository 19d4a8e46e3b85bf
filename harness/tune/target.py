"""What is tuned: a contest's solver as it is now, and the files that declare its parameters."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from harness.contest.base import Contest
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot, digest
from harness.core.terminal import note
from harness.core.text import editable_text, read_text, saved_like
from harness.store.diffs import source_diff
from harness.tunables.files import MarkedSource, ParameterFile, TuneTables, code_texts
from harness.tunables.marks import EXAMPLE
from harness.tunables.reach import Reach
from harness.tunables.space import NothingToTune, Values, close_names

HELD = "values that --only holds"  # a key of the identity


class Target:
    """`source` is frozen, so that edits during a tuning do not reach its trials.

    `code` holds digests of everything that scores depend on, except the parameters' defaults.
    With `only`, the space has just those parameters, and the others keep their defaults.
    """

    def __init__(
        self,
        contest: Contest,
        source: Snapshot,
        files: list[ParameterFile],
        code: dict[str, str],
        only: Sequence[str] = (),
    ) -> None:
        self.contest, self.source, self.files, self._code = contest, source, files, code
        self.marked = [file for file in files if isinstance(file, MarkedSource)]
        self._saved = {f.name: source.files.get(f.name) or f.path.read_bytes() for f in files}
        declared = [parameter for file in files for parameter in file.space]
        names = Counter(parameter.name for parameter in declared)
        if len(names) < len(declared):
            ((name, _),) = names.most_common(1)
            places = (f.name for f in files if any(each.name == name for each in f.space))
            raise HarnessError(
                f"{', '.join(places)}: the parameter {name} stands twice; rename one"
            )
        if unknown := [name for name in only if name not in names]:
            advice = close_names(unknown[0], names) or f"those are {', '.join(names)}"
            raise HarnessError(f"--only: {unknown[0]!r:.60} is no parameter with a range; {advice}")
        self.space = [each for each in declared if each.name in (only or names)]
        self.defaults: Values = {parameter.name: parameter.default for parameter in self.space}
        self._held = {each.name: each.default for each in declared if each not in self.space}
        for file in self.marked:
            for parameter in self.space:
                if parameter.name in file.repeated:
                    file.check_repeats(parameter)

    @property
    def name(self) -> str:
        """The files that hold the defaults."""
        holding = (file for file in self.files if self._names_in(file) & self.defaults.keys())
        return ", ".join(dict.fromkeys(file.name for file in holding))

    @property
    def only_in_tables(self) -> list[str]:
        """The parameters whose values no line of the source holds."""
        tables = [file for file in self.files if isinstance(file, TuneTables)]
        names = {each.name for file in tables for each in file.space}
        names = names.difference(*(file.repeated for file in self.marked))
        return [name for name in self.defaults if name in names]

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
        return {name: text for f in self.files for name, text in f.environment(values).items()}

    def variant(self, values: Values) -> Snapshot | None:
        """Return the source with `values` on its marked lines, or None if none holds any."""
        if not any(self._names_in(file) & values.keys() for file in self.marked):
            return None
        return self.source | Snapshot(self._rewritten(self.marked, values))

    def edited_files(self, project: Path = Path()) -> list[str]:
        """List the files of the source and the config that have changed since they were frozen."""
        paths = {name: self.contest.source_path(project, name) for name in self.source.files}
        paths |= {file.name: file.path for file in self.files}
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
        paths = {file.name: file.path for file in self.files}
        edited = self._rewritten(self.files, values)
        for name, path in paths.items():
            if edited[name] != self._saved[name]:
                mode = path.stat().st_mode
                Snapshot({path.name: edited[name]}).write(path.parent)
                path.chmod(mode)
        sides = (
            Snapshot(
                {name: editable_text(data).encode(errors="replace") for name, data in side.items()}
            )
            for side in (self._saved, edited)
        )
        return source_diff(*sides)

    def _names_in(self, file: ParameterFile) -> set[str]:
        repeated = file.repeated if isinstance(file, MarkedSource) else set()
        return {each.name for each in file.space} | repeated

    def _rewritten(self, files: Sequence[ParameterFile], values: Values) -> dict[str, bytes]:
        contents = {file.name: self._saved[file.name] for file in files}
        for file in files:
            text = file.with_values(editable_text(contents[file.name]), values)
            contents[file.name] = saved_like(self._saved[file.name], text)
        return contents


def load_target(contest: Contest, project: Path = Path(), only: Sequence[str] = ()) -> Target:
    """Freeze the contest's solver, and read its search space."""
    source, tables = contest.snapshot(project.resolve()), contest.default_parameters().keys()
    marked = _marked_in_use(contest, project, source, tables)
    declared = {*tables, *(each.name for file in marked for each in file.space)}
    code = source | Snapshot(
        {file.name: file.code_only(declared).encode(errors="replace") for file in marked}
    )
    try:
        variables = contest.parameter_file(project, code)
    except NothingToTune as error:
        if not marked:
            raise HarnessError(
                f"{error}, and no line of the source is marked like {EXAMPLE}, "
                "so there is nothing to tune"
            ) from None
        solver = contest.code_digest(project, code)
        digests = {"solver": solver, "contest": contest.rules_digest(project)}
        return Target(contest, source, [*marked], digests, only)
    return Target(contest, source, [variables, *marked], variables.code, only)


def _marked_in_use(
    contest: Contest, project: Path, source: Snapshot, tables: Collection[str]
) -> list[MarkedSource]:
    """Find the files in use that hold a parameter, and refuse one reached by an absolute path."""
    found = [
        MarkedSource(contest.source_path(project, name), name, text, tables)
        for name, text in code_texts(source, "tune")
    ]
    if not any(file.space or file.repeated for file in found):
        return []
    reach, ranged = Reach(contest, project, source), [file for file in found if file.space]
    chosen = [file for file in ranged if file.name in reach.used] or ranged
    declared = {*tables, *(each.name for file in chosen for each in file.space)}
    for file in found:
        if file.space and file not in chosen:
            note(
                f"The marks in {file.name} are left alone, since the solver never names that file."
            )
        elif not file.space and file.repeated & declared:
            chosen += [file] if file.name in reach.used or not reach.is_known else []
        if file in chosen and file.name in reach.absolute:
            raise HarnessError(
                f"{file.name}: its marks cannot be tuned, since the solver reaches it by an "
                "absolute path, past a trial's copy; use a relative one, like -I../lib"
            )
    return chosen
