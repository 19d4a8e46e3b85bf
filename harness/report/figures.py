"""The figures that the page is handed, in a report or by the server. It judges nothing itself."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from harness.analysis.comparison import compare
from harness.analysis.groups import groups_of_pairs
from harness.analysis.listing import list_runs, mixed_inputs_warning
from harness.analysis.reader import RunReader
from harness.analysis.scales import Scale, mean_value
from harness.analysis.series import Series, is_drawable, restates_score, telling_features
from harness.analysis.stats import Estimate
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.store.entrants import Entrants, RunTable

MOST_BREAKDOWNS = 12  # features
MOST_KNOWN = 24  # runs whose cases stay in memory

Json = dict[str, Any]


@dataclass(frozen=True)
class PageSeries(Series):
    """A run that works its figures out once. `sheet` has the same cases."""

    sheet: RunTable = field(kw_only=True)
    entrants: Entrants = field(kw_only=True)
    _features: dict[str, dict[int, float | str]] = field(default_factory=dict, init=False)

    def feature(self, name: str) -> dict[int, float | str]:
        if name not in self._features:
            self._features[name] = super().feature(name)
        return self._features[name]

    @cached_property
    def figures(self) -> Json:
        """The selected cases, the worst first, and their mean."""
        scale, seeds = self.scale, (seed for seed, _ in self.sheet.keys)
        values = dict(zip(seeds, scale.values(self.sheet), strict=True))
        cases = sorted(self.cases, key=scale.badness)
        rows = [_case_row(case, values[case.seed], scale, self.entrants) for case in cases]
        refused = next((c for c in cases if c.accepted and values[c.seed] is None), None)
        if refused:
            warning = f"Run {self.run.id}: {scale.refusal(refused.seed, refused.score)}."
            return {"cases": rows, **_mean(scale, None), "warning": warning}
        return {"cases": rows, **_mean(scale, mean_value(values[case.seed] for case in cases))}


@dataclass
class PageLens(RunReader):
    """A lens that reads a run only once. `fields` and `known` may be handed in, like `sheets`."""

    fields: dict[tuple[str, str], Entrants] = field(default_factory=dict)  # by kind of run
    known: dict[tuple[int, str], PageSeries] = field(default_factory=dict)  # the latest last

    @classmethod
    def like(cls, reader: RunReader) -> "PageLens":
        """One with the same store and options."""
        return cls(
            reader.store,
            reader.scoring,
            reader.features,
            reader.where,
            reader.config,
            reader.sheets,
        )

    def name(self, run: Run) -> str:
        """A name for how the run is read, which a changed config changes too."""
        return repr((self.scoring_of(run), self._input_numbers(run), self.where))

    def series(self, run: Run) -> PageSeries:
        """The run as this lens shows it."""
        key = run.id, self.name(run)
        self.known[key] = series = self.known.pop(key, None) or PageSeries(
            run,
            list(super().cases(run)),
            self.scale(run),
            self.where,
            sheet=self.sheet(run),
            entrants=self.entrants(run),
        )
        for old in list(self.known)[:-MOST_KNOWN]:
            self.known.pop(old, None)
        return series

    def entrants(self, run: Run) -> Entrants:
        if run.kind not in self.fields:
            self.fields[run.kind] = super().entrants(run)
        return self.fields[run.kind]

    def cases(self, run: Run) -> Iterator[Case]:
        return iter(self.series(run).all_cases)


def setting(reader: RunReader, series: Sequence[Series]) -> Json:
    """The scale and the features of some runs. `by` is the feature to break down by at first."""
    run, scale = series[-1].run, series[-1].scale
    first = reader.contests_features(run)
    features = telling_features(series, first)
    fair = (name for name in features if name in first or not restates_score(series, name))
    return {
        "scale": {
            "name": scale.name,
            "label": scale.label,
            "unit": "%" if scale.has_entrants else "",
            "decimals": 3 if scale.has_entrants else 4,
            "sign": scale.sign,
            "scoreSign": scale.score_sign,
        },
        "features": features,
        "by": next(fair, None),
    }


def listing(reader: RunReader, runs: Sequence[Run]) -> Json:
    """The figures of `ahc list` by run, and its warning."""
    figures = {
        entry.run.id: asdict(entry.totals) | _mean(entry.scale, entry.scaled_mean)
        for entry in list_runs(reader, runs)
        if entry.totals.cases
    }
    return {"figures": figures, "warning": mixed_inputs_warning(reader, runs)}


def comparison(reader: RunReader, a: Run, b: Run, features: Sequence[str]) -> Json:
    """What `ahc compare A B` says, with its `--by` for each feature; or else its `refusal`."""
    try:
        compared = compare(reader.store, a, b, reader)
    except HarnessError as error:
        return {"refusal": f"No comparison: {error}."}
    groups = {}
    for name in features[:MOST_BREAKDOWNS]:
        with suppress(HarnessError):  # too many different texts
            groups[name] = [
                [g.bins[name].label, g.count, g.verdict, *_in_words(compared.scale, g.estimate)]
                for g in groups_of_pairs(compared, [name])
            ]
    mean, interval = _in_words(compared.scale, compared.estimate)
    return {
        "verdict": compared.verdict,
        "sentence": compared.sentence(),
        "cautions": compared.cautions(),
        "mean": mean,
        "interval": interval,
        "wins": compared.wins,
        "losses": compared.losses,
        "pairs": len(compared.pairs),
        "leftOut": str(compared.left_out),
        "groups": list(groups.items()),
        "differences": {str(pair.b.seed): _short(pair.difference) for pair in compared.pairs},
    }


def _in_words(scale: Scale, estimate: Estimate | None) -> list[str]:
    if estimate is None:
        return ["", ""]
    ends = (scale.show(end, signed=True) for end in estimate.interval or ())
    return [scale.show(estimate.mean, signed=True), " to ".join(ends)]


def _mean(scale: Scale, mean: float | None) -> Json:
    return {"mean": mean, "meanText": "" if mean is None else scale.show(mean)}


def _short(value: float) -> float:
    """Without the digits that the page never shows."""
    return round(value) if 1e6 <= abs(value) < 1e15 else float(f"{value:.7g}")


def _case_row(case: Case, value: float | None, scale: Scale, entrants: Entrants) -> Json:
    row: Json = {
        "seed": str(case.seed),  # A JavaScript number holds only 53 bits.
        "verdict": case.verdict,
        "score": case.score,
        "seconds": round(case.seconds, 4),
        "memory": round(case.memory_mib, 1),
        "data": {name: value for name, value in case.data.items() if is_drawable(value)},
    }
    if case.accepted:
        scores = entrants[case.seed, case.input_hash].scores
        row["gap"] = _short(case.score - scores[-1 if scale.objective == "max" else 0])
        if scale.name != "absolute" and value is not None:
            row["value"] = _short(value)
    return row | {"message": case.message} if case.message else row
