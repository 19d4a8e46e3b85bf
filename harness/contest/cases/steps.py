"""The steps that play a case. Both config formats are turned into these."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from harness.contest.cases.score_rule import ScoreRule
from harness.core.command_line import Command, fill, portable_path
from harness.languages.paths import joined_path

CASE_FILE = re.compile(r"\{SEED.*[./\\]|[./\\].*\{SEED|\.txt$")


@dataclass(frozen=True)
class CaseStep:
    """One program of a case. The generators come first.

    `folder` starts from the workspace for a solver, and from the project for the others.
    """

    role: Literal["generate", "solve", "score"]
    command: Command
    tester: Command | None = None  # starts the solver, which is `command`
    folder: str = "."
    timed: bool = False  # counts toward the case's time, and has its limits
    holds_score: bool = True  # what it prints may hold the score
    redirections: "Redirections | None" = None
    other_solver: "CaseStep | None" = None  # of another config; gives the command and its folder

    @property
    def tool(self) -> Command | None:
        """The contest's own program in this step."""
        return self.tester if self.role == "solve" else self.command

    @property
    def named_files(self) -> list[str]:
        """The case's files that a pahcer step's command names, even in a line for a shell."""
        words = re.findall(r"""[^\s<>|;&="']+""", " ".join(self.command.words[1:]))
        found = filter(CASE_FILE.search, words if self.redirections else ())
        return [joined_path(self.folder, word) for word in found]

    @property
    def shared_files(self) -> list[str]:
        """The files in the project that the step may write."""
        streams = (self.redirections.stdout, self.redirections.stderr) if self.redirections else ()
        return [*filter(None, streams), *self.named_files]


@dataclass(frozen=True)
class Redirections:
    """Files in the project that a step reads, and that get a copy of its streams; each may be "".

    A step with none is connected to the case's own files.
    """

    stdin: str
    stdout: str
    stderr: str


@dataclass(frozen=True)
class CasePlan:
    """How a case is played. `input` is where the input lies in the project, if the config says."""

    steps: tuple[CaseStep, ...]
    input: str
    input_origin: str  # names the input's key in errors
    rule: ScoreRule
    seed_names: tuple[str, str] = ("seed", "seed04")  # the placeholders for 7 and 0007
    private_folder: bool = False
    generator_features: tuple[str, ...] = ()  # columns of the table that the generator prints

    @property
    def is_interactive(self) -> bool:
        """Whether a tester talks to the solver."""
        return any(step.tester for step in self.steps)

    def seed_values(self, seed: int) -> dict[str, object]:
        """What the seed's two placeholders stand for."""
        return dict(zip(self.seed_names, (seed, f"{seed:04}"), strict=True))

    def path(self, folder: Path, text: str, seed: int) -> Path:
        """A path of the config, for one seed."""
        return folder if text == "." else folder / portable_path(fill(text, self.seed_values(seed)))
