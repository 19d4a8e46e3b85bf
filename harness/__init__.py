"""Run, remember and compare heuristic-contest solvers, for any contest.

The names in `__all__` are the public API. Each is imported when it is first used.
"""

import importlib

from harness import shadowing

_PUBLIC = {
    "Bench": "harness.backends.bench",
    "Case": "harness.core.records",
    "Comparison": "harness.comparing.comparison",
    "Contest": "harness.contest.base",
    "HarnessError": "harness.core.errors",
    "Run": "harness.core.records",
    "Store": "harness.store",
    "Verdict": "harness.core.records",
    "compare": "harness.comparing.comparison",
    "load_contest": "harness.contest.loading",
    "open_bench": "harness.backends.bench",
    "parse_seeds": "harness.core.seeds",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_PUBLIC[name]), name)


shadowing.give_way(__name__)
