"""Which contest a folder holds: `ahc.toml`, else `pahcer_config.toml`, else the built-in one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from harness.contest import built_in
from harness.contest.base import Contest
from harness.contest.configs import ahc_toml, pahcer
from harness.contest.notices import ConfigAbove
from harness.contest.viewer import Viewer
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.records import Recipe, Run
from harness.core.text import read_text
from harness.languages.finding import (
    folders_below,
    is_official_tools,
    is_tools_zip,
    possible_solvers,
)

PARSERS: dict[str, Callable[[str, str], Contest]] = {
    ahc_toml.FILE: ahc_toml.parse,
    pahcer.FILE: pahcer.parse,
}


@dataclass(frozen=True)
class Project:
    """A contestant's folder, with the config that `--config` names. A command loads it once."""

    folder: Path = Path()
    config: Path | None = None

    @cached_property
    def configured(self) -> Contest | None:
        """The contest of the config, if there is one."""
        return configured_contest(self.folder, self.config)

    def today(self, recipe: Recipe) -> Contest:
        """A run's contest as its config is now, or as it was if that is gone; without options."""
        then = _from_recipe(recipe)
        with suppress(HarnessError, OSError):
            now = self.configured
            if recipe.file and not (now and now.name == then.name):
                now = configured_contest(self.folder, Path(recipe.file))
            if now and (now.name, now.objective) == (then.name, then.objective):
                return now
        return then

    def playable(
        self,
        solver: Path | None = None,
        time_limit: float | None = None,
        output_limit: float | None = None,
    ) -> Contest:
        """The contest, ready to play. The arguments are the options."""
        contest = self.configured
        if contest and solver:
            name = contest.recipe.file
            raise HarnessError(
                f"--solver is for the built-in contest; here {name} names the solver"
            )
        if not contest and not solver:
            _check_built_in_is_meant(self.folder)
        contest = contest or built_in.module(built_in.DEFAULT).load(self.folder, solver)
        contest.check_playable()
        if output_limit:
            recipe = replace(contest.recipe, output_limit=output_limit)
            contest = replace(contest, output_limit=output_limit, recipe=recipe)
        return replace(contest, time_limit=time_limit) if time_limit else contest


def load_contest(
    project: Path = Path(),
    *,
    solver: Path | None = None,
    time_limit: float | None = None,
    output_limit: float | None = None,
    config: Path | None = None,
) -> Contest:
    """The contest of the folder `project`, ready to play. The keywords are the options."""
    return Project(project, config).playable(solver, time_limit, output_limit)


def configured_contest(project: Path = Path(), config: Path | None = None) -> Contest | None:
    """The contest of `config`, in either format, or else of the folder's own config file."""
    if config is None:
        name = next((name for name in PARSERS if (project / name).exists()), None)
        return PARSERS[name](read_text(project / name), name) if name else None
    text, name = read_text(project / config), config.as_posix()
    is_pahcers = Table.from_toml(text, name).values.keys() & {"general", "problem", "test"}
    return PARSERS[pahcer.FILE if is_pahcers else ahc_toml.FILE](text, name)


def _check_built_in_is_meant(project: Path) -> None:
    """Refuse a folder that holds another contest's tools or solver, or lies in its folder."""
    above = _config_above(project)
    if not (project / built_in.OWN_SOLVER).exists():
        tools = filter(is_official_tools, folders_below(project, depth=1))
        archives = filter(is_tools_zip, project.glob("*.zip"))
        if found := next(chain(possible_solvers(project), tools, archives), None):
            name = project.resolve().name if found == project else found
            advice = f"run ahc in the folder of {above}, or " if above else "run "
            raise HarnessError(
                f"there is {name}, but no {ahc_toml.FILE}; {advice}`ahc init` here. "
                "For the built-in AHC067, name a solver with --solver"
            )
        if above:
            raise HarnessError(
                f"there is no {ahc_toml.FILE} here; run ahc in the folder of {above}"
            )
    if above:
        tell(ConfigAbove(above))


def _config_above(project: Path) -> Path | None:
    """The nearest config in a folder that holds `project`."""
    paths = (folder / name for folder in project.resolve().parents for name in PARSERS)
    return next((path for path in paths if path.is_file()), None)


def reload_contest(run: Run) -> Contest:
    """The contest as it was when `run` started, whatever the folder holds now."""
    if not run.recipe:
        raise HarnessError(f"run {run.id} was imported, and has no config")
    contest = _from_recipe(run.recipe)
    output_limit = run.recipe.output_limit or contest.output_limit
    return replace(contest, time_limit=run.time_limit, output_limit=output_limit)


def _from_recipe(recipe: Recipe) -> Contest:
    if recipe.kind in PARSERS:
        return PARSERS[recipe.kind](recipe.config, recipe.file)
    return built_in.module(recipe.kind).reload(recipe)


def viewer_of(run: Run) -> Viewer | None:
    """The viewer of the run's contest. A config that bears a built-in one's name gets that."""
    name = run.contest.lower()
    return built_in.module(name).load(Path()).viewer() if name in built_in.MODULES else None
