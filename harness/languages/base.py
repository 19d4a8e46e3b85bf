"""What the harness asks of a language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from harness.core.command_line import BuildStep, Command
from harness.core.snapshot import Snapshot
from harness.core.text import searchable_text
from harness.languages.bundle import Bundle, SolverSource

Words = Sequence[str]
Reached = tuple[Path, bool]  # a file or folder, and whether an absolute path leads to it
MAIN_NAMES = ("main", "program")  # such a file is a program, whatever it holds
OTHER_LANGUAGE = "other"  # stands for the name of one that has no module here
STARTER_COMMENT = "Read the rest of the input, and print an answer."


@dataclass(frozen=True)
class SolverConfig:
    """A solver's main file, and the values of the keys that describe it in an ahc.toml."""

    language: str
    file: Path
    solve: Words
    sources: Sequence[str] = ()
    build: Sequence[Words] = ()
    debug_build: Sequence[Words] = ()
    new_files: Mapping[str, str] = field(default_factory=dict)  # `init` writes those not there
    interpreter: str = ""  # the program that `solve` starts on this machine


class Language(ABC):
    """A language. The methods that are not abstract suit one that needs nothing special."""

    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]  # of a main file
    other_sources: ClassVar[tuple[str, ...]] = ()  # suffixes and whole file names
    entry_point: ClassVar[re.Pattern[str]]  # tells a program from a library
    starter: ClassVar[dict[str, str]]  # the files of a minimal solver, the main one first

    # Recognising a solver, for `init`. Paths start from the current folder.

    def programs(self, folder: Path) -> list[Path]:
        """List the files in `folder` that may be a solver's main file."""
        files = (file for file in sorted(folder.glob("*.*")) if file.suffix in self.suffixes)
        return [
            file
            for file in filter(Path.is_file, files)
            if file.stem.lower() in MAIN_NAMES or self.entry_point.search(searchable_text(file))
        ]

    def claims(self, file: Path) -> bool:
        """Tell whether `file` asks for this language, though an earlier one has its suffix."""
        return False

    @abstractmethod
    def configure(self, file: Path) -> SolverConfig:
        """Choose the sources and commands for the solver with this main file."""

    def finish_starter(self, folder: Path) -> None:  # noqa: B027
        """Add what a tool must make to the starter's files in `folder`."""

    def convert(self, build: list[BuildStep], solve: BuildStep) -> SolverConfig | None:
        """Replace another runner's commands with ours, if they would not work in a copy."""
        return None

    def complete(self, config: SolverConfig, named: list[Path]) -> SolverConfig:
        """Add sources and a debug build to another runner's commands, which name these files."""
        return config

    # Listing its sources. Paths are absolute.

    def search_folders(self, project: Path, words: Words, files: Iterable[Path]) -> list[Reached]:
        """List the folders that a build with these words and files searches for dependencies."""
        return []

    def dependencies(self, file: Path, absolute: bool, folders: list[Reached]) -> Iterable[Reached]:
        """Find the files, and whole folders of source, that `file` may need."""
        return ()

    def companions(self, file: Path) -> Iterable[Path]:
        """Find the files around the project without which a copy of `file` does not build."""
        return ()

    # Building it.

    def build_before(self, command: Command) -> list[BuildStep]:
        """List the steps that do in advance whatever compiling `command` would do."""
        return []

    def prepare_copy(self, source: Snapshot) -> list[BuildStep]:
        """List the steps that let a copy of `source` build as the original does."""
        return []

    def compile_phase(self, solve: Command, source: Snapshot) -> list[BuildStep]:
        """List the runs that the judge gives this solver before the cases."""
        return []

    def file_commands(self, name: str, checked: bool) -> tuple[list[Command], Command] | None:
        """Return the build and solve commands of a one-file solver for a built-in contest."""
        return None

    # Bundling it, for `pack`.

    @abstractmethod
    def bundle(
        self, source: SolverSource, scratch: Path, ignored: Collection[str]
    ) -> Bundle | None:
        """Join the solver into one file. Return None if it is in another language."""
