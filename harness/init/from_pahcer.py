"""Converting a pahcer config into an ahc.toml that plays and scores the same cases."""

import os
from dataclasses import replace
from pathlib import Path

from harness.contest.configs import pahcer
from harness.contest.configs.pahcer import PahcerContest, Step
from harness.contest.configs.pahcer_build import moved_tools, of_official_tools
from harness.contest.files import named_files
from harness.core.command_line import BuildStep, Command, fill
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.text import read_text
from harness.init.new_config import Keys, command
from harness.init.official_tools import Tools
from harness.languages import LANGUAGES, language_of, split_cargo_run
from harness.languages.base import OTHER_LANGUAGE, SolverConfig
from harness.languages.bundle import option_values
from harness.languages.finding import TOOL_PROGRAMS
from harness.languages.paths import is_file, joined_path
from harness.languages.rust.cargo import MANIFEST

SEEDS = {"SEED": "{seed}", "SEED04": "{seed04}"}


class Conversion:
    """Converts the config in `file`. One with no steps gives only `settings`."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.contest: PahcerContest = pahcer.parse(read_text(file), file.as_posix())
        self._steps = self.contest.steps
        self._moved_tools = moved_tools(self.contest.compile_steps)
        if self._steps:
            self._solver, self._before = self.contest.solver_step, self.contest.steps_before
            self._after = self._steps[len(self._before) + 1 :]
            timed = [step for step in self._steps if step.timed]
            if len(timed) > 1 or len(self._before) > 1 or len(self._after) > 1:
                raise self._refusal("an ahc.toml has one generator, one solver and one scorer")

    @property
    def settings(self) -> Keys:
        """The keys that keep past runs comparable; the objective only if the file states it."""
        problem = Table.from_toml(self.contest.recipe.config, self.file.name).table("problem")
        names = ["name", "seeds", "score_pattern", *problem.values.keys() & {"objective"}]
        return {name: getattr(self.contest, name) for name in names}

    @property
    def tools_folder(self) -> Path | None:
        """The folder of the official tools, if a step runs one through cargo."""
        for step in self._steps:
            runs_tool = any(map(step.start_of_arguments, TOOL_PROGRAMS))
            if runs_tool and split_cargo_run(step.command):
                return _package_folder(step)
        return None

    def input_keys(self) -> Keys:
        """Return the key `input`, or `generate` if a step makes the solver's input."""
        if self._before:
            if self._before[0].stdout != self._solver.stdin or self._before[0].stdin:
                raise self._refusal("the step before the solver does not just print its input")
            return {"generate": command(self._words(self._before[0], self._before[0].command))}
        named = (
            word for word in self._words(self._solver, self._solver.command) if "{seed" in word
        )
        path = self._path(".", self._solver.stdin) if self._solver.stdin else next(named, None)
        if path is None:
            raise self._refusal("the solver's step reads no input file")
        return {"input": path}

    def scoring_keys(self, tools: Tools | None) -> Keys:
        """Return the key `tester` or `score`, or neither if the solver prints its own score."""
        (starter, interactive), keys = self._solver.parts, Keys()
        if interactive:
            keys["tester"] = self._tool(replace(self._solver, command=starter), tools)
        for step in self._after:
            scorer = self._tool(step, tools)
            log = self._solver.stderr and self._path(".", self._solver.stderr)
            if step.stdin or "{output}" not in scorer or (log and log in scorer):
                # It would go on reading the files that pahcer's last run left.
                raise self._refusal(
                    "the last step must name the solver's output, and no other stream"
                )
            keys["visualise" if interactive else "score"] = scorer
        return keys

    def solver(self) -> SolverConfig:
        """Describe the solver, with the config's own commands unless its language replaces them."""
        solve = self.contest.solve_command
        of_tools = of_official_tools(self.contest.compile_steps)
        steps = [step for step in self.contest.compile_steps if step not in of_tools]
        with_seeds = replace(solve, words=tuple(fill(word, SEEDS) for word in solve.words))
        for each in LANGUAGES.values():
            if config := each.convert(steps, BuildStep(with_seeds, self._solver.folder)):
                return config
        if any(os.path.normpath(step.folder) != "." for step in steps):
            raise self._refusal(
                "an ahc.toml builds in the project's top folder, not in current_dir"
            )
        project, words = Path().resolve(), tuple(self._words(self._solver, solve))
        commands = [*(step.command for step in steps), replace(solve, words=words)]
        named = (path for each in commands for path in named_files(project, each))
        files = [path.relative_to(project) for path in dict.fromkeys(named) if language_of(path)]
        main, build = files[0] if files else Path(words[0]), [step.command.words for step in steps]
        language = language_of(main) if files else None
        config = SolverConfig(
            language.name if language else OTHER_LANGUAGE, main, words, build=build
        )
        return language.complete(config, files) if language else config

    def _tool(self, step: Step, tools: Tools | None) -> str:
        words, cargo = self._words(step, step.command), split_cargo_run(step.command)
        if built := self._moved_tools.get(joined_path(words[0])):
            name = Path(built).stem
            words[0] = tools.word(name) if tools and name in tools.programs else built
        if tools and cargo and _package_folder(step) == self.tools_folder:
            for name in filter(step.start_of_arguments, tools.programs):  # `init` has built it
                arguments = replace(step.command, words=("", *cargo[1]))
                words = [tools.word(name), *self._words(step, arguments)[1:]]
        paths = self._solver.stdin or self.input_keys().get("input"), self._solver.stdout
        places = zip(paths, ("{input}", "{output}"), strict=True)
        ours = {self._path(".", str(path)): place for path, place in places if path}
        return command(ours.get(word, word) for word in words)

    def _words(self, step: Step, each: Command) -> list[str]:
        """Rewrite a step's command to run in the project's top folder."""
        words = []
        for index, word in enumerate(each.words):
            is_path = "/" in word or "\\" in word
            is_path = is_path or (index > 0 and is_file(Path(step.folder, word)))
            path = self._path(step.folder, word) if is_path and not word.startswith("-") else None
            path = f"./{path}" if path and not index and "/" not in path else path
            words.append(path or fill(word, SEEDS))
        if split_cargo_run(each) and os.path.normpath(step.folder) != ".":
            start = 3 if words[1].startswith("+") else 2
            own = [word for word in words if not word.startswith("--manifest-path=")]
            stated = (_package_folder(replace(step, command=each)) / MANIFEST).as_posix()
            added = [] if "--manifest-path" in own else ["--manifest-path", stated]
            return [*own[:start], *added, *own[start:]]
        return words

    def _path(self, folder: str, path: str) -> str:
        return fill(joined_path(folder, path), SEEDS)

    def _refusal(self, cause: str) -> HarnessError:
        return HarnessError(f"{self.file}: it cannot be converted, but runs as it is: {cause}")


def _package_folder(step: Step) -> Path:
    """Return the folder of the manifest that a step's `cargo run` reads."""
    stated = [*option_values(step.command.words, "--manifest-path"), MANIFEST][0]
    return Path(joined_path(step.folder, stated)).parent
