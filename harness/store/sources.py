"""The sources and configs that runs keep: how two differ."""

from harness.core.records import Run
from harness.core.snapshot import Snapshot
from harness.store.diffs import source_diff
from harness.store.runs import Store


def config_of(run: Run) -> Snapshot:
    """The config file that `run` ran with; empty for the built-in contest or an imported run."""
    recipe = run.recipe
    return Snapshot({recipe.file: recipe.config.encode()} if recipe and recipe.file else {})


def run_diff(store: Store, a: Run, b: Run) -> str:
    """How two runs' sources differ, and their configs, which hold build flags and defaults."""
    old, new = store.source(a), store.source(b)
    diffs = [source_diff(old, new)]
    if (
        not config_of(b).files.keys() & old.files.keys() & new.files.keys()
    ):  # or it is shown already
        diffs.append(source_diff(config_of(a), config_of(b)))
    return "\n".join(filter(None, diffs))
