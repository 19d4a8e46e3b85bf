"""A pahcer config as the keys of an ahc.toml that plays and scores the same cases."""

import glob
import os
from dataclasses import replace
from pathlib import Path

from harness.contests import pahcer
from harness.contests.files import named_files
from harness.contests.pahcer import PahcerContest, Step
from harness.core.command_line import Command, fill, portable_path
from harness.core.errors import HarnessError
from harness.core.text import read_text
from harness.languages.cargo import split_cargo_run
from harness.languages.compilers import CHECKING_FLAGS
from harness.setup import solvers
from harness.setup.new_config import Keys, command
from harness.setup.official_tools import Tools

SEEDS = {"SEED": "{seed}", "SEED04": "{seed04}"}


class Conversion:
    """The config in `file`. With no steps, it gives only `settings`."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.contest: PahcerContest = pahcer.parse(read_text(file), file.as_posix())
        self._steps = self.contest.steps
        if self._steps:
            self._solver, self._before = self.contest.solver_step, self.contest.steps_before
            self._after = self._steps[len(self._before) + 1 :]
            timed = [step for step in self._steps if step.timed]
            if len(timed) > 1 or len(self._before) > 1 or len(self._after) > 1:
                raise self._refusal("an ahc.toml has one generator, one solver and one scorer")

    @property
    def settings(self) -> Keys:
        """What keeps past runs comparable."""
        names = "name", "objective", "seeds", "score_pattern"
        return {name: getattr(self.contest, name) for name in names}

    @property
    def tools_folder(self) -> Path | None:
        """Where a step has cargo run an official tool."""
        for step in self._steps:
            if split_cargo_run(step.command) and any(
                map(step.start_of_arguments, ("vis", "tester"))
            ):
                words = [word.rpartition("=")[2] for word in step.command.words]
                manifest = next(
                    (word for word in words if word.endswith("Cargo.toml")), "Cargo.toml"
                )
                return Path(os.path.normpath(step.folder / portable_path(manifest).parent))
        return None

    def input_keys(self) -> Keys:
        """`input`, or `generate` if a step makes the solver's."""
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
        """`tester` or `score`, or neither if the solver prints its own."""
        (starter, interactive), keys = self._solver.parts, Keys()
        if interactive:
            keys["tester"] = self._tool(replace(self._solver, command=starter), "tester", tools)
        for step in self._after:
            scorer = self._tool(step, "vis", tools)
            log = self._solver.stderr and self._path(".", self._solver.stderr)
            if step.stdin or "{output}" not in scorer or (log and log in scorer):
                # It would go on reading the files that pahcer's last run left.
                raise self._refusal(
                    "the last step must name the solver's output, and no other stream"
                )
            keys["visualise" if interactive else "score"] = scorer
        return keys

    def solver(self) -> solvers.FoundSolver:
        """The solver, built with the config's own commands; a Cargo program with ours."""
        solve = self.contest.solve_command
        own = (step for step in self.contest.compile_steps if Path(step.folder).name != "tools")
        steps = [step for step in own if not any("tools/Cargo" in w for w in step.command.words)]
        cargo = next((step for step in steps if step.command.program == "cargo"), None)
        commands = [step.command for step in steps] + [solve]
        folder = (
            cargo.folder if cargo else self._solver.folder if solve.program == "cargo" else None
        )
        if folder and (package := solvers.package_in(Path(os.path.normpath(folder)))):
            said = [Path(word).name for each in commands[::-1] for word in each.words]
            names = [name for name in [*said, package.usual_binary] if name in package.binaries]
            if names:
                file = Path(package.binaries[names[0] or ""])
                options = _cargo_options((cargo.command if cargo else solve).words)
                keys = solvers.rust_keys(file, options)
                arguments = (split_cargo_run(solve) or (solve, solve.words[1:]))[1]
                keys["solve"] = f"{keys['solve']} {command(self._filled(*arguments))}".strip()
                return solvers.FoundSolver("rust", file, keys)
        if any(os.path.normpath(step.folder) != "." for step in steps):
            raise self._refusal(
                "an ahc.toml builds in the project's top folder, not in current_dir"
            )
        return self._solver_as_it_is(commands[:-1], self._words(self._solver, solve))

    def _solver_as_it_is(self, build: list[Command], solve: list[str]) -> solvers.FoundSolver:
        project, keys = Path().resolve(), Keys(solve=command(solve))
        commands = [*build, Command(tuple(solve), "")]
        named = [
            path.relative_to(project) for each in commands for path in named_files(project, each)
        ]
        files = [path for path in dict.fromkeys(named) if solvers.language_of(path)]
        language = solvers.language_of(files[0]) if files else None
        if build:
            keys["build"] = command(*(each.words for each in build))
        if language == "python" and not build:
            keys["sources"] = solvers.python_sources(files[0])
        elif language == "cpp" and len(build) == 1 and "++" in build[0].program:
            keys["sources"] = [glob.escape(path.as_posix()) for path in files]
            keys["debug_build"] = command([*build[0].words, *CHECKING_FLAGS])
        return solvers.FoundSolver(language or "other", files[0] if files else Path(solve[0]), keys)

    def _tool(self, step: Step, name: str, tools: Tools | None) -> str:
        words = self._words(step, step.command)
        start = step.start_of_arguments(name)
        if start > 1:  # through cargo, whose work `init` has done
            program = tools.word(name) if tools else f"{self.tools_folder}/target/release/{name}"
            words = [program, *words[start:]]
        paths = self._solver.stdin or self.input_keys().get("input"), self._solver.stdout
        places = zip(paths, ("{input}", "{output}"), strict=True)
        ours = {self._path(".", str(path)): place for path, place in places if path}
        return command(ours.get(word, word) for word in words)

    def _words(self, step: Step, each: Command) -> list[str]:
        """A step's words for a command that runs in the project's top folder."""
        words = []
        for index, word in enumerate(each.words):
            is_path = "/" in word or "\\" in word
            is_path = is_path or (index > 0 and os.path.isfile(Path(step.folder, word)))  # noqa: PTH113
            path = self._path(step.folder, word) if is_path and not word.startswith("-") else None
            path = f"./{path}" if path and not index and "/" not in path else path
            words.append(path or self._filled(word)[0])
        return words

    def _path(self, folder: str, path: str) -> str:
        joined = os.path.normpath(portable_path(folder) / portable_path(path))
        return self._filled(Path(joined).as_posix())[0]

    def _filled(self, *words: str) -> list[str]:
        return [fill(word, SEEDS) for word in words]

    def _refusal(self, cause: str) -> HarnessError:
        return HarnessError(f"{self.file}: it cannot be converted, but runs as it is: {cause}")


def _cargo_options(words: tuple[str, ...]) -> list[str]:
    """The options that choose features."""
    return [
        word
        for before, word in zip(("", *words), words, strict=False)
        if before in ("--features", "-F") or word.startswith("-F") or "features" in word
    ]
