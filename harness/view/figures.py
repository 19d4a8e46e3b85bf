"""The figures that a report or the server gives the page, which computes no result itself."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from harness.comparing.comparison import Comparison, compare, with_result
from harness.comparing.counters import CounterChange, CounterMeans
from harness.comparing.groups import Group, groups_of_pairs
from harness.comparing.listing import ListedRun, list_runs, mixed_inputs_warning, outside_the_scale
from harness.comparing.notices import MatchResult
from harness.comparing.series import Series, is_drawable, telling_features
from harness.comparing.standings import GroupStanding, SharedCases
from harness.comparing.standings import standings as find_standings
from harness.comparing.stats import Estimate
from harness.core.errors import HarnessError
from harness.core.formats import number
from harness.core.records import Case, MatchRecord, Run
from harness.scores.reader import RunReader
from harness.scores.scales import Scale, mean_value
from harness.view.matches import match_rows

Json = dict[str, Any]


def opponents(matches: Sequence[MatchRecord]) -> dict[int, int]:
    """For each run that was played in a match, the run that it met there."""
    return {match.b.key: match.a.id for match in matches}


def of_run(reader: RunReader, run: Run) -> Json:
    """The run's selected cases, the worst first, their mean, and the means of their counters."""
    return reader.cache.get_large(("page", reader.options_key(run)), lambda: _of_run(reader, run))


def _of_run(reader: RunReader, run: Run) -> Json:
    scale, table = reader.scale(run), reader.table(run)
    seeds = [seed for seed, _ in table.keys]
    values = dict(zip(seeds, scale.values(table), strict=True))
    bests = dict(zip(seeds, reader.entrants(run).bests(table.keys, run.objective), strict=True))
    series = Series.read(reader, run)
    cases = sorted(series.cases, key=scale.badness)
    rows = [_case_row(case, values[case.seed], bests[case.seed], scale) for case in cases]
    means = CounterMeans(reader.contests_features(run), series.counted).means()
    found: Json = {
        "cases": rows,
        "counters": [[name, number(mean)] for name, mean in means.items()],
    }
    found["key"] = run.key
    found["checks"] = [str(case.seed) for case in cases if case.seed in series.checks]
    if warning := outside_the_scale(run, scale, cases):
        return {**found, **_mean(scale, None), "warning": str(warning)}
    return {**found, **_mean(scale, mean_value(values[case.seed] for case in series.counted))}


def setting(reader: RunReader, series: Sequence[Series]) -> Json:
    """The scale and the features of some runs. `by` is the first of the contest's own."""
    run, scale = series[-1].run, series[-1].scale
    first = reader.contests_features(run)
    features = telling_features(series, first)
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
        "by": next((name for name in features if name in first), None),
    }


def listing(reader: RunReader, runs: Sequence[Run]) -> Json:
    """The figures of `ahc list` by run, its warning, and the `seeds` of the means if not all."""
    entries = [entry for entry in list_runs(reader, runs) if entry.own.totals.cases]
    current = (entry for entry in entries if not entry.run.outdated_by)
    return {
        "figures": {entry.run.id: _listed(entry) for entry in entries},
        "seeds": next((e.shared_seeds for e in current if e.shared != e.own), None),
        "matches": match_rows(reader, runs),
        "warning": str(mixed_inputs_warning(reader, runs) or ""),
    }


def _listed(entry: ListedRun) -> Json:
    shared, match = entry.shared, entry.match
    row = asdict(entry.own.totals) | _mean(entry.scale, shared.scaled if shared else None)
    row["relative"] = shared.totals.relative if shared else None
    if match and match.result:
        row |= {"result": match.result, "match": str(MatchResult(match))}
    return row


def comparison(reader: RunReader, a: Run, b: Run, features: Sequence[str]) -> Json:
    """What `ahc compare A B` says, with its `--by` for each feature; or else its `refusal`."""
    a, b = reader.as_met([a, b])
    try:
        compared = compare(reader.store, a, b, reader)
    except HarnessError as error:
        return {"refusal": f"No comparison: {error}."}
    groups, reasons, judgement = {}, dict[str, str](), compared.judgement
    for name in features if judgement.pairs else ():
        with suppress(HarnessError):  # too many different texts
            found = groups_of_pairs(judgement, [name])
            groups[name] = [_group_row(group, name, judgement.scale) for group in found]
            if found and found[0].obstacle:
                reasons[name] = str(found[0].obstacle)
    mean, interval = _in_words(judgement.scale, judgement.estimate if judgement.pairs else None)
    return {
        "verdict": judgement.result,
        "sentence": str(compared.sentence),
        "meeting": _meeting(compared),
        "cautions": list(map(str, compared.warnings)),
        "level": f"{100 * (1 - judgement.alpha):.3g}%",
        "mean": mean,
        "interval": interval,
        "wins": judgement.wins,
        "losses": judgement.losses,
        "pairs": len(judgement.pairs),
        "leftOut": str(judgement.left_out),
        "groups": list(groups.items()),
        "by": next((name for name in groups if name not in judgement.outcomes), None),
        "noVerdicts": list(reasons.items()),
        "counters": [_counter_row(name, each) for name, each in compared.counters.items()],
        "differences": {str(pair.b.seed): _short(pair.difference) for pair in judgement.pairs},
    }


def _meeting(compared: Comparison) -> str:
    if not (match := compared.match):
        return "They did not meet in a match."
    both = "".join(f", with {name}={value}" for name, value in match.both.items())
    said = f"They met in a match{both}{'' if match.result else ', which has not ended'}."
    judgement = compared.judgement
    is_alike = match.scoring == judgement.scale.name and not judgement.left_out.not_selected
    if match.result and is_alike and not (judgement.rules.is_swapped or judgement.obstacle):
        then, now = (str(MatchResult(each)) for each in (match, with_result(match, judgement)))
        if then != now:
            return f"{said} It ended {then}; the figures here are today's."
    return said


def _group_row(group: Group, name: str, scale: Scale) -> list[object]:
    result = "" if group.obstacle else group.result
    return [group.bins[name].label, group.count, result, *_in_words(scale, group.estimate)]


def _counter_row(name: str, counter: CounterChange) -> list[str]:
    a, b = ("-" if mean is None else number(mean) for mean in (counter.a, counter.b))
    return [name, a, b, "" if counter.change is None else f"{counter.change:+.1%}"]


def standings(reader: RunReader, runs: Sequence[Run], by: str | None = None) -> Json:
    """What `ahc compare A B C --by BY` says, or else its `refusal`.

    If `by` is none of the `features`, it is the first that is no outcome.
    """
    try:
        series = [Series.read(reader, run) for run in runs]
        features = telling_features(series, reader.contests_features(runs[-1]))
        if by not in features:
            outcomes = SharedCases.read(reader, runs).outcomes
            by = next((name for name in features if name not in outcomes), None)
        found = find_standings(reader, runs, [by] if by else [])
    except HarnessError as error:
        return {"refusal": f"No table: {error}."}
    scale, columns = found.shared.scale, [found.overall, *found.groups]

    def cell(run: Run, group: GroupStanding) -> list[str]:
        mean = group.means[run.id]
        place = "winner" if run.id == group.winner else "tied" if run.id in group.tied else ""
        return ["-" if mean is None else scale.show(mean), place]

    return {
        "features": features,
        "by": by,
        "sentence": str(found.sentence),
        "warnings": list(map(str, found.warnings)),
        "columns": [[_heading(group), group.count] for group in columns],
        "rows": [[run.id, [cell(run, group) for group in columns]] for run in runs],
    }


def _heading(group: GroupStanding) -> str:
    return ", ".join(each.label for each in group.bins.values()) or group.label


def _in_words(scale: Scale, estimate: Estimate | None) -> list[str]:
    if estimate is None:
        return ["", ""]
    ends = (scale.show(end, signed=True) for end in estimate.interval or ())
    return [scale.show(estimate.mean, signed=True), " to ".join(ends)]


def _mean(scale: Scale, mean: float | None) -> Json:
    return {"mean": mean, "meanText": "" if mean is None else scale.show(mean)}


def _short(value: float) -> float:
    """Round off the digits that the page never shows."""
    return round(value) if 1e6 <= abs(value) < 1e15 else _unless_halfway(value, f"{value:.7g}")


def _unless_halfway(value: float, rounded: str) -> float:
    """Keep a value whole if it rounds to a last digit of 5, which the page would round again."""
    return value if rounded.partition("e")[0].rstrip("0").endswith("5") else float(rounded)


def _case_row(case: Case, value: float | None, best: float | None, scale: Scale) -> Json:
    row: Json = {
        "seed": str(case.seed),  # A JavaScript number holds only 53 bits.
        "verdict": case.verdict,
        "score": case.score,
        "seconds": _unless_halfway(case.seconds, f"{case.seconds:.4f}"),
        "memory": round(case.memory_mib, 1),
        "data": {name: value for name, value in case.data.items() if is_drawable(value)},
    }
    if case.accepted:
        row["gap"] = _short(0 if best is None else case.score - best)
        if scale.name != "absolute" and value is not None:
            row["value"] = _short(value)
    return row | {"message": case.message} if case.message else row
