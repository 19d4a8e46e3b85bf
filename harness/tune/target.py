"""What is tuned: a contest's solver as it is now, and the file that declares its parameters."""

from pathlib import Path

from harness.contests.base import Contest
from harness.contests.parameters.files import ParameterFile
from harness.contests.parameters.space import Values
from harness.core.snapshot import Snapshot, digest


class Target:
    """`source` is frozen, so that edits during a tuning do not reach its trials."""

    def __init__(self, contest: Contest, source: Snapshot, file: ParameterFile) -> None:
        self.contest, self.source, self.file, self.space = contest, source, file, file.space
        self.defaults: Values = {parameter.name: parameter.default for parameter in self.space}

    def identity(self, fixed: dict[str, str]) -> dict[str, str]:
        """All that a trial's scores depend on, which the defaults are not, as a digest by name."""
        return self.file.code | {
            "search space": digest({parameter.name: parameter.domain for parameter in self.space}),
            "time limit": digest(self.contest.time_limit),
            "environment": digest(fixed),
        }

    def apply(self, values: Values) -> str:
        """Make `values` the defaults, and return the diff."""
        return self.file.apply(values)


def load_target(contest: Contest, project: Path = Path()) -> Target:
    """Freeze the contest's solver, and read its search space."""
    source = contest.snapshot(project.resolve())
    return Target(contest, source, contest.parameter_file(project, source))
