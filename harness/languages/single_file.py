"""The base of the compiled languages in which `pack` takes one file, and joins none."""

import posixpath
import re
from abc import abstractmethod
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import ClassVar

from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.languages.base import Language, Words
from harness.languages.bundle import BUILD_FAILED, Bundle, SolverSource, as_bytes
from harness.supervision.tools import run_tool

STRING = re.compile(r'"([^"\\\n]{1,300})"')


class SingleFileLanguage(Language):
    """A language whose main file is submitted as it is."""

    compiler: ClassVar[str]
    judge_file: ClassVar[str]

    @abstractmethod
    def prepare_judge_build(self, folder: Path, compiler: str) -> tuple[Words, Words]:
        """Write what the judge has beside the file in `folder`. Return the build and the run."""

    def judge_text(self, name: str, text: str) -> str:
        """Return the text to submit for the main file."""
        return text

    def bundle(
        self, source: SolverSource, scratch: Path, ignored: Collection[str]
    ) -> Bundle | None:
        step = next((step for step in source.steps if step.command.program == self.compiler), None)
        if step is None:
            return None
        name = self._main_file(source, step)
        text = self.judge_text(name, source.text(name))
        return Bundle(
            self.name,
            self.judge_file,
            as_bytes(text),
            [name],
            partial(self._build, source, step, name),
            arguments=self.program_arguments(source.solve),
            strings=STRING.findall(text),
        )

    def program_arguments(self, solve: Command) -> Words:
        """Return the arguments that the solver's own code gets."""
        return solve.words[1:]

    def _main_file(self, source: SolverSource, step: BuildStep) -> str:
        """Find the file that the build names, or else the program in the folder that it names."""
        own = [name for name in source.files if name.endswith(self.suffixes)]
        programs = [name for name in own if self.entry_point.search(source.text(name))]
        words = (word for word in step.command.words[1:] if not word.startswith("-"))
        named = [source.name_of(word, step.folder) for word in (*words, ".")]
        folders = {posixpath.dirname(name) if name in source.files else name for name in named}
        for found in (
            [name for name in programs if name in named],
            [name for name in own if name in named],
            [name for name in programs if posixpath.dirname(name) in folders - {""}],
            [name for name in programs if not posixpath.dirname(name)],
            programs,
        ):
            if len(found) == 1:
                return found[0]
        raise HarnessError(
            f"{step.command.origin}: which file is the solver? "
            f"Let `sources` hold only one of: {', '.join(programs or own)}"
        )

    def _build(self, source: SolverSource, step: BuildStep, name: str, folder: Path) -> Command:
        origin = step.command.origin
        compiler = step.command.argv(source.project / step.folder, {"project": source.project})[0]
        build, run = self.prepare_judge_build(folder, compiler)
        done = run_tool([compiler, *build[1:]], folder)
        if done.failure:
            advice = f"pack joins no other files to {name}, so paste in what it needs"
            has_others = sum(other.endswith(self.suffixes) for other in source.files) > 1
            raise HarnessError(done.explained(advice if has_others else BUILD_FAILED))
        return Command(tuple(Command(tuple(run), origin).argv(folder, {})), origin)
