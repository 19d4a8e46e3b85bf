"""The figures that a report or the server gives the page, which computes no verdict itself."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from harness.analysis.comparison import compare
from harness.analysis.groups import groups_of_pairs
from harness.analysis.listing import list_runs, mixed_inputs_warning
from harness.analysis.reader import RunReader
from harness.analysis.scales import Scale, mean_value
from harness.analysis.series import Series, informative_features, is_drawable, telling_features
from harness.analysis.stats import Estimate
from harness.core.errors import HarnessError
from harness.core.records import Case, Run

MOST_BREAKDOWNS = 12  # features

Json = dict[str, Any]


def of_run(reader: RunReader, run: Run) -> Json:
    """The run's selected cases, the worst first, and their mean."""
    return reader.cache.get_large(("page", reader.options_key(run)), lambda: _of_run(reader, run))


def _of_run(reader: RunReader, run: Run) -> Json:
    scale, table = reader.scale(run), reader.table(run)
    seeds = [seed for seed, _ in table.keys]
    values = dict(zip(seeds, scale.values(table), strict=True))
    bests = dict(zip(seeds, reader.entrants(run).bests(table.keys, run.objective), strict=True))
    cases = sorted(Series.read(reader, run).cases, key=scale.badness)
    rows = [_case_row(case, values[case.seed], bests[case.seed], scale) for case in cases]
    if refused := next((c for c in cases if c.accepted and values[c.seed] is None), None):
        warning = f"Run {run.id}: {scale.refusal(refused.seed, refused.score)}."
        return {"cases": rows, **_mean(scale, None), "warning": warning}
    return {"cases": rows, **_mean(scale, mean_value(values[case.seed] for case in cases))}


def setting(reader: RunReader, series: Sequence[Series]) -> Json:
    """The scale and the features of some runs. `by` is the feature to break down by at first."""
    run, scale = series[-1].run, series[-1].scale
    first = reader.contests_features(run)
    return {
        "scale": {
            "name": scale.name,
            "label": scale.label,
            "unit": "%" if scale.has_entrants else "",
            "decimals": 3 if scale.has_entrants else 4,
            "sign": scale.sign,
            "scoreSign": scale.score_sign,
        },
        "features": telling_features(series, first),
        "by": next(informative_features(series, first), None),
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
        "cautions": compared.cautions(left_out=False),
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
    """Round off the digits that the page never shows."""
    return round(value) if 1e6 <= abs(value) < 1e15 else float(f"{value:.7g}")


def _case_row(case: Case, value: float | None, best: float | None, scale: Scale) -> Json:
    row: Json = {
        "seed": str(case.seed),  # A JavaScript number holds only 53 bits.
        "verdict": case.verdict,
        "score": case.score,
        "seconds": round(case.seconds, 4),
        "memory": round(case.memory_mib, 1),
        "data": {name: value for name, value in case.data.items() if is_drawable(value)},
    }
    if case.accepted:
        row["gap"] = _short(0 if best is None else case.score - best)
        if scale.name != "absolute" and value is not None:
            row["value"] = _short(value)
    return row | {"message": case.message} if case.message else row
