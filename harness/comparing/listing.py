"""`ahc list`: each run in a few figures, on its contest's scale."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Any

from harness.comparing.groups import Group, Grouping
from harness.comparing.notices import MixedInputs, NotSelected, OfRun, OutsideTheScale
from harness.core.notices import Notice
from harness.core.records import Case, MatchRecord, Run, Verdict
from harness.core.seeds import format_seeds
from harness.scores.reader import RunReader
from harness.scores.scales import Scale, mean_value
from harness.scores.where import Column
from harness.store.run_table import Key, Keys, RunTable, Totals


@dataclass(frozen=True)
class Means:
    """Some cases of a run. `scaled` is None if the scale cannot give a mean."""

    totals: Totals
    points: float
    scaled: float | None


@dataclass(frozen=True)
class ListedRun:
    """A run's selected cases; and, if it has them all, those on its contest's `shared_seeds`.

    Only the latter rank runs: means over unequal seeds can put a run above one that beats it.
    """

    run: Run
    scale: Scale
    own: Means
    shared: Means | None
    shared_seeds: str
    match: MatchRecord | None  # the one in which it was played
    groups: list[Group] | None
    warnings: list[Notice]

    def to_json(self) -> dict[str, Any]:
        """The run, as `ahc list --json` gives it."""
        groups = {} if self.groups is None else {"groups": [g.to_json() for g in self.groups]}
        totals = self.own.totals
        return self.run.to_json() | {
            "accepted": totals.accepted,
            "failed": totals.cases - totals.accepted,
            "total": totals.total,
            "mean": self.own.points,
            "relative": totals.relative,
            "longest_seconds": totals.longest_seconds,
            "scoring": self.scale.name,
            "scaled_mean": self.own.scaled,
            "shared_mean": self.shared and self.shared.scaled,
            "shared_seeds": self.shared_seeds,
            "match": self.match and self.match.to_json(),
            "warnings": list(map(str, self.warnings)),
            **groups,
        }


def list_runs(reader: RunReader, runs: Sequence[Run], by: Sequence[str] = ()) -> list[ListedRun]:
    """An entry for each run, with groups `by` some features if they are named."""
    if runs:
        reader.check_features("--where", reader.where.names, runs)
        reader.check_features("--by", by, runs)
    parts = {run.id: _selected(reader, run, by) for run in runs}
    grouping = Grouping(by, (columns for _, columns, _ in parts.values())) if by else None
    shared = {
        kind: _SharedInputs(
            parts[run.id][0] for run in runs if run.kind == kind and not run.outdated_by
        )
        for kind in {run.kind for run in runs}
    }
    current = (m for m in reader.matches() if not (m.a.outdated_by or m.b.outdated_by))
    entries, matches = [], {match.b.key: match for match in current}
    for run in runs:
        (table, columns, warnings), scale = parts[run.id], reader.scale(run)
        values = scale.values(table)
        scores = zip(table.keys, table.scores, strict=True) if None in values else ()
        odd = (Case(key[0], Verdict.AC, s, 0) for key, s in scores if s is not None)
        if refused := outside_the_scale(run, scale, odd):
            values, warnings = [None] * len(values), [*warnings, refused]
        own, rows = _means(reader, run, table, values), shared[run.kind].rows(table)
        rows = [] if run.outdated_by else rows
        part = own if rows else None
        if rows and not all(rows):
            part = _means(reader, run, table.only(rows), compress(values, rows))
        groups = grouping.of_values(columns, values) if grouping else None
        seeds, match = shared[run.kind].seeds, matches.get(run.id)
        entries.append(ListedRun(run, scale, own, part, seeds, match, groups, warnings))
    return entries


def _means(reader: RunReader, run: Run, table: RunTable, values: Iterable[float | None]) -> Means:
    totals = table.totals(reader.entrants(run).bests(table.keys, run.objective), run.objective)
    return Means(totals, run.mean(totals.total, totals.cases, totals.accepted), mean_value(values))


class _SharedInputs:
    """The inputs on which most cases of different runs can be set side by side."""

    def __init__(self, tables: Iterable[RunTable]) -> None:
        alike = Counter(_keys(table) for table in tables if table.keys)
        known = {key[0]: key for keys in alike for key in keys if key[1]}  # for imported runs
        sets = {keys: frozenset(k if k[1] else known.get(k[0], k) for k in keys) for keys in alike}

        def merit(inputs: frozenset[Key]) -> tuple[int, int]:
            having = sum(runs for keys, runs in alike.items() if inputs <= sets[keys])
            return (having - 1) * len(inputs), len(inputs)

        choices = [*(x & y for x, y in pairwise(sets.values())), *sets.values()]
        inputs = max(dict.fromkeys(reversed(choices)), key=merit, default=frozenset[Key]())
        seeds = {seed for seed, _ in inputs}
        self.seeds = format_seeds(sorted(seeds))
        self._rows = {k: [seed in seeds for seed, _ in k] for k in alike if inputs <= sets[k]}

    def rows(self, table: RunTable) -> list[bool]:
        """Whether each of the table's rows is among them; empty if it lacks one."""
        return self._rows.get(_keys(table), [])


def _keys(table: RunTable) -> Keys:
    return table.keys if isinstance(table.keys, Keys) else Keys(table.keys)


def mixed_inputs_warning(reader: RunReader, runs: Sequence[Run]) -> MixedInputs | None:
    """A warning if runs of one contest had different inputs for the same seeds."""
    seeds = sum(
        reader.entrants(run).seeds_with_several_inputs for run in {r.kind: r for r in runs}.values()
    )
    return MixedInputs(seeds) if seeds else None


def outside_the_scale(run: Run, scale: Scale, cases: Iterable[Case]) -> Notice | None:
    """A warning about the first score that the scale does not take, if there is one."""
    case = next((case for case in cases if case.accepted and not scale.takes(case.score)), None)
    return OfRun(run.id, OutsideTheScale(scale, case.seed, case.score)) if case else None


def _selected(
    reader: RunReader, run: Run, by: Sequence[str]
) -> tuple[RunTable, list[Column], list[Notice]]:
    table, conditions = reader.table(run), reader.where.conditions
    names = [*by, *(condition.name for condition in conditions)]
    columns = reader.columns(run, names)
    if not conditions:
        return table, columns, []
    asked = columns[len(by) :]
    wanted = reader.where.selects(asked)
    lacking = sum(None in row for row in zip(*asked, strict=True))
    warnings: list[Notice] = []
    if lacking or not any(wanted):
        warnings.append(NotSelected(run.id, reader.where, lacking))
    kept: list[Column] = [list(compress(column, wanted)) for column in columns[: len(by)]]
    return table.only(wanted), kept, warnings
