"""Which contest a folder holds: `ahc.toml`, else `pahcer_config.toml`, else the built-in one."""

from dataclasses import replace
from pathlib import Path

from harness.contests import configured, pahcer
from harness.contests.base import Contest
from harness.contests.table import read_text
from harness.errors import HarnessError
from harness.records import Run
from harness.terminal import note
from tools.ahc067 import adapter

PARSERS = {configured.FILE: configured.parse, pahcer.FILE: pahcer.parse}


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
        PARSERS[config](read_text(project / config)) if config else adapter.load(project, solver)
    )
    return replace(contest, time_limit=time_limit) if time_limit else contest


def _config_above(project: Path) -> Path | None:
    """The nearest config in a folder that holds `project`."""
    paths = (folder / name for folder in project.resolve().parents for name in PARSERS)
    return next((path for path in paths if path.is_file()), None)


def reload_contest(run: Run) -> Contest:
    """The contest as it was when `run` started, whatever the folder holds now."""
    parse = PARSERS.get(run.recipe["kind"])
    contest: Contest = parse(run.recipe["config"]) if parse else adapter.reload(run.recipe)
    return replace(contest, time_limit=run.time_limit)
