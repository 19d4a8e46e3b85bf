"""`ahc list`: each run in a few figures, on its contest's scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from harness.analysis.groups import Group, Grouping
from harness.analysis.reader import RunReader
from harness.analysis.scales import Scale, mean_value
from harness.analysis.where import Column
from harness.core.records import Run
from harness.core.terminal import count
from harness.store.run_table import RunTable, Totals


@dataclass(frozen=True)
class ListedRun:
    """The figures of a run's selected cases. `scaled_mean` is None if the scale cannot give one."""

    run: Run
    totals: Totals
    scale: Scale
    scaled_mean: float | None
    groups: list[Group] | None
    warnings: list[str]

    @property
    def mean(self) -> float:
        """The mean score."""
        return self.run.mean(self.totals.total, self.totals.cases, self.totals.accepted)

    def to_json(self) -> dict[str, Any]:
        """The run, as `ahc list --json` gives it."""
        groups = {} if self.groups is None else {"groups": [g.to_json() for g in self.groups]}
        return self.run.to_json() | {
            "accepted": self.totals.accepted,
            "failed": self.totals.cases - self.totals.accepted,
            "total": self.totals.total,
            "mean": self.mean,
            "relative": self.totals.relative,
            "longest_seconds": self.totals.longest_seconds,
            "scoring": self.scale.name,
            "scaled_mean": self.scaled_mean,
            "warnings": self.warnings,
            **groups,
        }


def list_runs(reader: RunReader, runs: Sequence[Run], by: Sequence[str] = ()) -> list[ListedRun]:
    """An entry for each run, with groups `by` some features if they are named."""
    if runs:
        reader.check_features("--where", reader.where.names, runs)
        reader.check_features("--by", by, runs)
    parts = [_selected(reader, run, by) for run in runs]
    grouping = Grouping(by, (columns for _, columns, _ in parts)) if by else None
    entries = []
    for run, (table, columns, warnings) in zip(runs, parts, strict=True):
        scale = reader.scale(run)
        values = scale.values(table)
        if None in values and (refusal := scale.first_refusal(table)):
            values, warnings = [None] * len(values), [*warnings, f"Run {run.id}: {refusal}."]
        totals = table.totals(reader.entrants(run).bests(table.keys, run.objective), run.objective)
        groups = grouping.of_values(columns, values) if grouping else None
        entries.append(ListedRun(run, totals, scale, mean_value(values), groups, warnings))
    return entries


def mixed_inputs_warning(reader: RunReader, runs: Sequence[Run]) -> str:
    """A warning if runs of one contest had different inputs for the same seeds."""
    seeds = sum(
        reader.entrants(run).seeds_with_several_inputs for run in {r.kind: r for r in runs}.values()
    )
    if not seeds:
        return ""
    return (
        f"The inputs of {count(seeds, 'seed')} differ between runs. Only cases with the same input "
        "share a best score, and means over different inputs cannot be compared."
    )


def _selected(
    reader: RunReader, run: Run, by: Sequence[str]
) -> tuple[RunTable, list[Column], list[str]]:
    table, conditions = reader.table(run), reader.where.conditions
    names = [*by, *(condition.name for condition in conditions)]
    columns = reader.columns(run, names)
    if not conditions:
        return table, columns, []
    asked = columns[len(by) :]
    wanted = reader.where.selects(asked)
    lacking = sum(None in row for row in zip(*asked, strict=True))
    warnings = [] if any(wanted) else [f"Run {run.id} has no case with {reader.where}."]
    if lacking:
        warnings = [f"Run {run.id}: left out {count(lacking, 'case')} with no value for --where."]
    kept: list[Column] = [list(compress(column, wanted)) for column in columns[: len(by)]]
    return table.only(wanted), kept, warnings
