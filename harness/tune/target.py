"""What is tuned: a contest's solver as it is now, and the files that declare its parameters."""

from collections import Counter
from pathlib import Path

from harness.contests.base import Contest
from harness.contests.parameters.files import MarkedSource, ParameterFile, marked_sources
from harness.contests.parameters.marks import EXAMPLE, MARKS
from harness.contests.parameters.reach import Reach
from harness.contests.parameters.space import NothingToTune, Values
from harness.core.diffs import source_diff
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot, digest
from harness.core.terminal import note
from harness.core.text import editable_text, saved_like


class Target:
    """`source` is frozen, so that edits during a tuning do not reach its trials.

    `code` holds digests of everything that scores depend on, except the parameters' defaults.
    """

    def __init__(
        self, contest: Contest, source: Snapshot, files: list[ParameterFile], code: dict[str, str]
    ) -> None:
        self.contest, self.source, self.files, self._code = contest, source, files, code
        self._saved = {f.name: source.files.get(f.name) or f.path.read_bytes() for f in files}
        self.space = [parameter for file in files for parameter in file.space]
        self.defaults: Values = {parameter.name: parameter.default for parameter in self.space}
        if len(self.defaults) < len(self.space):
            ((name, _),) = Counter(parameter.name for parameter in self.space).most_common(1)
            places = (f.name for f in files if any(each.name == name for each in f.space))
            raise HarnessError(
                f"{', '.join(places)}: the parameter {name} stands twice; rename one"
            )

    @property
    def name(self) -> str:
        """The files that hold the defaults."""
        return ", ".join(self._saved)

    def identity(self, fixed: dict[str, str]) -> dict[str, str]:
        """Return named digests of everything that scores depend on, except the defaults."""
        return self._code | {
            "search space": digest({parameter.name: parameter.domain for parameter in self.space}),
            "time limit": digest(self.contest.time_limit),
            "environment": digest(fixed),
        }

    def environment(self, values: Values) -> dict[str, str]:
        """Return those of `values` that the solver gets as environment variables."""
        return {name: text for f in self.files for name, text in f.environment(values).items()}

    def variant(self, values: Values) -> Snapshot | None:
        """Return the source with `values` on its marked lines, or None if it has none."""
        marked: list[ParameterFile] = [f for f in self.files if isinstance(f, MarkedSource)]
        return self.source | Snapshot(self._rewritten(marked, values)) if marked else None

    def apply(self, values: Values) -> str:
        """Make `values` the defaults, and return the diff."""
        paths = {file.name: file.path for file in self.files}
        for name, path in paths.items():
            if path.read_bytes() != self._saved[name]:
                raise HarnessError(f"{name}: it was edited during the tuning, so it is left alone")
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

    def _rewritten(self, files: list[ParameterFile], values: Values) -> dict[str, bytes]:
        contents = {file.name: self._saved[file.name] for file in files}
        for file in files:
            text = file.with_values(editable_text(contents[file.name]), values)
            contents[file.name] = saved_like(self._saved[file.name], text)
        return contents


def load_target(contest: Contest, project: Path = Path()) -> Target:
    """Freeze the contest's solver, and read its search space."""
    source = contest.snapshot(project.resolve())
    paths = {name: contest.source_path(project, name) for name in source.files}
    marked = _in_use(list(marked_sources(source, paths)), contest, source, project.resolve())
    texts = {f.name: MARKS.code_only(editable_text(source.files[f.name]), f.name) for f in marked}
    code = source | Snapshot({name: text.encode(errors="replace") for name, text in texts.items()})
    try:
        variables = contest.parameter_file(project, code)
    except NothingToTune as error:
        if not marked:
            raise HarnessError(
                f"{error}, and no line of the source is marked like {EXAMPLE}, "
                "so there is nothing to tune"
            ) from None
        digests = {"solver": code.hash, "contest": contest.rules_digest(project)}
        return Target(contest, source, [*marked], digests)
    return Target(contest, source, [variables, *marked], variables.code)


def _in_use(
    marked: list[MarkedSource], contest: Contest, source: Snapshot, project: Path
) -> list[MarkedSource]:
    """Keep the marked files that the solver uses, and refuse one reached by an absolute path."""
    if not marked:
        return []
    reach = Reach(contest, project, source)
    chosen = [file for file in marked if file.name in reach.used] or marked
    for file in marked:
        if file not in chosen:
            note(
                f"The marks in {file.name} are left alone, since the solver never names that file."
            )
        elif file.name in reach.absolute:
            raise HarnessError(
                f"{file.name}: its marks cannot be tuned, since the solver reaches it by an "
                "absolute path, past a trial's copy; use a relative one, like -I../lib"
            )
    return chosen
