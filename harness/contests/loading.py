"""Which contest a folder holds: `ahc.toml`, else `pahcer_config.toml`, else the built-in one."""

from dataclasses import replace
from pathlib import Path

from harness.contests import ahc_toml, built_in, pahcer
from harness.contests.base import Contest
from harness.contests.viewer import Viewer
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.terminal import note
from harness.core.text import read_text

PARSERS = {ahc_toml.FILE: ahc_toml.parse, pahcer.FILE: pahcer.parse}


def load_contest(
    project: Path = Path(), *, solver: Path | None = None, time_limit: float | None = None
) -> Contest:
    """The contest of the folder `project`; `solver` and `time_limit` are the options."""
    config = next((name for name in PARSERS if (project / name).exists()), None)
    if config and solver:
        raise HarnessError(f"--solver is for the built-in contest; here {config} names the solver")
    if not config and not solver and (above := _config_above(project)):
        note(f"Warning: this is the built-in AHC067. For {above}, run ahc in that folder.")
    contest: Contest = (
        PARSERS[config](read_text(project / config))
        if config
        else built_in.module(built_in.DEFAULT).load(project, solver)
    )
    return replace(contest, time_limit=time_limit) if time_limit else contest


def _config_above(project: Path) -> Path | None:
    """The nearest config in a folder that holds `project`."""
    paths = (folder / name for folder in project.resolve().parents for name in PARSERS)
    return next((path for path in paths if path.is_file()), None)


def reload_contest(run: Run) -> Contest:
    """The contest as it was when `run` started, whatever the folder holds now."""
    kind = run.recipe["kind"]
    contest: Contest
    if kind in PARSERS:
        contest = PARSERS[kind](run.recipe["config"])
    else:
        contest = built_in.module(kind).reload(run.recipe)
    return replace(contest, time_limit=run.time_limit)


def viewer_of(run: Run) -> Viewer | None:
    """The viewer of the run's contest. A config that bears a built-in one's name gets that."""
    if run.contest.lower() in built_in.MODULES:
        return built_in.module(run.contest.lower()).load(Path()).viewer()
    return reload_contest(run).viewer() if run.recipe else None


def input_features() -> tuple[str, ...]:
    """The features of this folder's contest, which lead those that a solver prints."""
    try:
        config = next((name for name in PARSERS if Path(name).exists()), None)
        contest = load_contest() if config else built_in.module(built_in.DEFAULT).load(Path())
    except HarnessError:  # that is for `ahc run` to report
        return ()
    return contest.feature_names
