"""Finding a folder's tools, solver and pahcer config, and choosing a new config's keys."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.contest.configs import ahc_toml, pahcer
from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.seeds import parse_seeds
from harness.core.text import read_stream
from harness.init import notices, official_tools, probing, solvers
from harness.init.from_pahcer import Conversion
from harness.init.new_config import SEARCH_SPACE, TO_FILL_IN, Keys, command, render, solver_keys
from harness.init.official_tools import Tools, ready_inputs
from harness.init.unpacking import BUILT, bring_tools
from harness.languages import TOOLS
from harness.languages.base import SolverConfig

PROBLEM_INPUTS = re.compile(r"in([A-Z])")  # the folder of one problem among several


@dataclass(frozen=True)
class InitOptions:
    """The user's choices. Whatever is None is detected."""

    file: Path = Path(ahc_toml.FILE)
    tools: Path | None = None
    language: str | None = None
    solver: Path | None = None
    inputs: Path | None = None
    pahcer: Path | None = None
    interactive: bool = False

    def conversion(self) -> Conversion | None:
        """Read the pahcer config, if there is one."""
        file = self.pahcer or Path(pahcer.FILE)
        return Conversion(file) if self.pahcer or file.exists() else None


@dataclass
class Detected:
    """What was found. Keys that are `off` need tools that are not built; `sample` is an input."""

    keys: Keys
    solver: SolverConfig
    other_solvers: list[Path]
    is_starter: bool
    tools: Tools | None
    converted: Path | None
    sample: Path | None = None
    off: set[str] = field(default_factory=set)
    warnings: list[Notice] = field(default_factory=list)
    new_files: list[str] = field(default_factory=list)  # written for the solver's build

    @property
    def text(self) -> str:
        """The config."""
        tail = "" if self.tools or self.sample else SEARCH_SPACE
        hint: Keys = {"failure_voids": False} if self.keys["scoring"] == "absolute" else {}
        return render(self.keys | hint, off={*self.off, *hint}, tail=tail)

    @property
    def first_seed(self) -> int:
        """The seed to try."""
        return parse_seeds(str(self.keys["seeds"]))[0]

    @property
    def first_line(self) -> str:
        """The start of the sample input."""
        text = read_stream(self.sample) if self.sample else ""
        return text.strip().partition("\n")[0].strip()[:60]

    def with_solver(self, solver: SolverConfig) -> "Detected":
        """Return a copy in which one of the other solvers is taken."""
        old = solver_keys(self.solver)
        keys = {key: value for key, value in self.keys.items() if key not in old}
        others = [file for file in (self.solver.file, *self.other_solvers) if file != solver.file]
        return replace(self, keys=keys | solver_keys(solver), solver=solver, other_solvers=others)


def detect(options: InitOptions, stated: Keys, scratch: Path) -> Detected:
    """Unpack and build the tools, and detect the keys that the user has not `stated`.

    Tools are tried in `scratch`.
    """
    conversion = options.conversion()
    steps = conversion if conversion and conversion.contest.steps else None
    files = [solvers.checked_path(options.solver)] if options.solver else []
    inputs = (
        ready_inputs(options.inputs) if options.inputs else steps.input_keys() if steps else None
    )

    folder = bring_tools(options.tools or (steps.tools_folder if steps else None))
    problem = "" if options.file.name == ahc_toml.FILE else options.file.stem
    solver = steps.solver() if steps and not files else None  # a workspace may list the tools
    if not solver and not files:
        files = solvers.candidates(options.language, problem)
    tools = official_tools.prepare(folder) if folder else None
    keys: Keys = {"name": "-".join(filter(None, [Path.cwd().name, problem])), "seeds": "0-49"}
    warnings: list[Notice] = []
    lettered = tools and options.inputs and _problem_generator(tools, options.inputs, scratch)
    keys |= lettered or inputs or _find_inputs(tools, problem, scratch, warnings)
    keys |= stated
    if conversion and keys["objective"] != conversion.contest.objective:
        warnings.append(notices.OtherObjective(conversion.file))

    is_starter = not solver and not files
    if is_starter:
        files = [solvers.write_starter(options.language or "python")]
    solver = solver or solvers.configure(files[0], options.language)
    keys |= solver_keys(solver)
    old = conversion.file if conversion else None
    found = Detected(keys, solver, files[1:], is_starter, tools, old, warnings=warnings)
    found.new_files = solvers.write_missing(solver.new_files)
    found.off |= set() if solver.solve else set(TO_FILL_IN)
    if tools or inputs:
        try:
            (found.sample,) = probing.made_inputs(keys, [found.first_seed], scratch)
        except HarnessError as error:
            warnings.append(notices.NoInputMade(error))
    if steps:
        _add_converted_scoring(found, steps)
    else:
        _add_scoring(found, options.interactive, scratch)
    return found


def _find_inputs(tools: Tools | None, problem: str, scratch: Path, warnings: list[Notice]) -> Keys:
    if not tools:
        return {"generate": f"{TOOLS}/{BUILT}/gen {{seed_file}} --dir={{input_dir}}"}
    folders = tools.input_folders
    if len(folders) > 1:
        raise HarnessError(
            f"there are inputs for several problems: {', '.join(map(str, folders))}; "
            f"choose one, as in `ahc init --inputs {folders[0]} --config a.toml`"
        )
    if folders and (keys := _problem_generator(tools, folders[0], scratch)):
        return keys
    letter = problem.upper() if PROBLEM_INPUTS.fullmatch(f"in{problem.upper()}") else "A"
    for words in ([], [letter]) if "gen" in tools.programs else ():
        if generate := probing.find_generator(tools, scratch, words):
            if not folders or probing.makes_input(generate, folders[0] / "0000.txt", scratch):
                return _generator_keys(tools, generate, scratch, words)
            if not words:
                warnings.append(notices.GeneratorDiffers(folders[0] / "0000.txt"))
                return _generator_keys(tools, generate, scratch)
    if not folders:
        cause = "gen made no input in any usual way" if "gen" in tools.programs else tools.status
        raise HarnessError(f"{tools.folder}: {cause}, and there is no in/; name one with --inputs")
    if "gen" in tools.programs:
        warnings.append(notices.GeneratorUnused(folders[0]))
    return ready_inputs(folders[0])


def _problem_generator(tools: Tools, inputs: Path, scratch: Path) -> Keys | None:
    """For a folder like `inB`, return the keys of `gen SEEDS B` if that makes the same input."""
    named, first = PROBLEM_INPUTS.fullmatch(inputs.name), inputs / "0000.txt"
    if not named or "gen" not in tools.programs or not first.is_file():
        return None
    generate = probing.find_generator(tools, scratch, named.groups())
    if not generate or not probing.makes_input(generate, first, scratch):
        return None
    return _generator_keys(tools, generate, scratch, named.groups())


def _generator_keys(
    tools: Tools, generate: str, scratch: Path, problem: Sequence[str] = ()
) -> Keys:
    keys: Keys = {"generate": generate}
    if "{input_dir}" not in generate:  # the older generators print no table
        return keys
    leading, derived = probing.find_features(tools, scratch, problem)
    if leading:
        keys["features"] = " ".join(leading)
    if derived:
        keys["generate"] = f"{generate} {probing.VERBOSE}"
        keys["generator_features"] = " ".join(derived)
    return keys


def _scorer_command(tools: Tools) -> str:
    return command([tools.word(tools.scorer or "vis"), "{input}", "{output}"])


def _add_scoring(found: Detected, interactive: bool, scratch: Path) -> None:
    tools = found.tools or Tools(Path(TOOLS), {}, "")
    if interactive and tools.programs and not tools.has("tester"):
        raise HarnessError(f"--interactive: {tools.folder}/ has no tester that runs")
    if "tester" in tools.programs and found.sample:
        try:
            found.keys["tester"] = probing.find_tester(tools, found.sample, scratch)
        except HarnessError as error:  # it may be the user's own batch runner
            if interactive or not tools.scorer:
                raise
            found.warnings.append(notices.TesterUnused(error))
    elif interactive or tools.has("tester"):
        found.keys["tester"] = command([tools.word("tester")])
    if "tester" in found.keys:
        draws = "vis" in tools.programs if tools.programs else tools.has("vis")
        found.keys |= {"visualise": _scorer_command(tools)} if draws else {}
    elif tools.scorer or not (found.tools or found.sample):
        found.keys["score"] = _scorer_command(tools)
    if found.tools and not tools.programs:
        found.off |= {"score", "tester", "visualise"}
        found.warnings.append(notices.NoOfficialScore(tools.folder, tools.status))


def _add_converted_scoring(found: Detected, conversion: Conversion) -> None:
    tools = found.tools
    found.keys |= conversion.scoring_keys(tools)
    if tools and "vis" in tools.programs and not found.keys.keys() & {"score", "visualise"}:
        found.keys["visualise"] = _scorer_command(tools)
    if tools and not tools.programs and conversion.tools_folder:
        found.warnings.append(notices.NothingCanBeScored(tools.folder, tools.status))
