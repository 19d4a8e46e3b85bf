"""Released import paths, which keep working although their modules have moved."""

import importlib
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from harness.shadowing import holds_code

# An old module, and the modules that hold its names now.
MOVED = {
    "harness.analysis.lens": "harness.analysis.reader",
    "harness.bench": "harness.execution.scheduler harness.execution.bench",
    "harness.command": "harness.core.command_line",
    "harness.comparison": "harness.analysis.comparison harness.store.sources",
    "harness.contests.configured": "harness.contests.ahc_toml",
    "harness.contests.table": "harness.core.config_reader harness.core.text",
    "harness.errors": "harness.core.errors",
    "harness.git": "harness.core.git",
    "harness.lines": "harness.core.score_lines",
    "harness.locks": "harness.core.locks",
    "harness.machine": "harness.core.machine",
    "harness.options": "harness.cli.options",
    "harness.pahcer_results": "harness.store.pahcer_import",
    "harness.records": "harness.core.records",
    "harness.schema": "harness.store.schema",
    "harness.seeds": "harness.core.seeds",
    "harness.sequential": "harness.analysis.early_stopping harness.released_names",
    "harness.snapshot": "harness.core.snapshot",
    "harness.stats": "harness.analysis.stats",
    "harness.summary": "harness.analysis.summary",
    "harness.terminal": "harness.core.terminal",
    "tools.ahc067.adapter": "tools.ahc067.contest",
    "tools.plots": "harness.plots.run",
    "tools.plots.overview": "harness.plots.overview",
    "tools.plots.run": "harness.plots.run",
    "tools.plots.series": "harness.analysis.series",
    "tools.plots.style": "harness.plots.style",
    "tools.report": "harness.report.contents harness.report.page",
    "tools.report.contents": "harness.report.contents",
    "tools.report.page": "harness.report.page",
    "tools.tune": "",
    "tools.tune.advice": "harness.tune.sampling",
    "tools.tune.block": "harness.contests.parameters.block",
    "tools.tune.space": "harness.contests.parameters.space",
    "tools.tune.subject": "harness.tune.target",
}
RENAMED = {
    "harness.analysis.lens": {"Lens": "RunReader"},
    "harness.errors": {"Mishap": "TransientError"},
    "harness.lines": {"last_words": "last_line"},
    "harness.options": {"add_lens": "add_reading_options"},
    "tools.tune.space": {"spell": "format_value"},
    "harness.contests.configured": {"ConfiguredContest": "CommandContest"},
    "tools.tune.subject": {"Subject": "Target", "load_subject": "load_target"},
}


class _Finder:
    """Imports an old path as the new module itself, or else as a view of the new ones."""

    def find_spec(
        self, name: str, path: list[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        real = PathFinder.find_spec(name, path)
        if real and (real.origin or any(map(holds_code, real.submodule_search_locations or ()))):
            return None  # a contestant's own, such as tools/report.py
        is_package = any(old.startswith(f"{name}.") for old in MOVED)
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        homes = [importlib.import_module(new) for new in MOVED[module.__name__].split()]
        renamed = RENAMED.get(module.__name__, {})
        if len(homes) == 1 and not renamed and not hasattr(module, "__path__"):
            sys.modules[module.__name__] = homes[0]
            return
        names = {key: value for home in homes for key, value in vars(home).items()}
        names |= {old: names[new] for old, new in renamed.items()}
        vars(module).update({key: value for key, value in names.items() if key[0] != "_"})


def install() -> None:
    """Answer imports of the old paths, ahead of the empty folders that an upgrade may leave."""
    sys.meta_path.insert(0, _Finder())  # type: ignore[arg-type]
