"""What `ahc run` and `ahc try` print at their end."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.cli.group_tables import standings_table
from harness.cli.match_report import MatchReport
from harness.cli.printer import tell_all
from harness.cli.summary_report import summary_rows
from harness.cli.terminal import note, print_json
from harness.comparing.champion import champion_of
from harness.comparing.comparison import Comparison
from harness.comparing.judgement import Judgement
from harness.comparing.notices import FailedCases, OfRun, SmallShareOfCore
from harness.comparing.standings import standings
from harness.core.errors import HarnessError
from harness.core.formats import printable, table
from harness.core.notices import Notice
from harness.play.plan import Plan
from harness.play.session import Ending
from harness.play.turns import Side
from harness.scores.reader import RunReader
from harness.scores.where import Where


def report(plan: Plan, ending: Ending, args: argparse.Namespace) -> None:
    """Print a match's few lines, or else the runs' summary."""
    reader, sides = ending.reader, ending.sides
    match = MatchReport(plan, ending, args.solver) if plan.for_title or plan.baseline else None
    has_plots = not (args.no_plot or ending.error or match)
    plots = [_plot(reader, side) if has_plots else None for side in sides]
    tell_all(_warnings(sides))
    if match:
        warnings = (each for comparison in ending.comparisons for each in comparison.warnings)
        tell_all(each for each in warnings if not isinstance(each, FailedCases))
    if args.json:
        each = [_json(plan, ending, side, plot) for side, plot in zip(sides, plots, strict=True)]
        champion = champion_of(reader.store, sides[0].run.kind)
        crowned = {"champion": champion and champion.id} if plan.for_title else {}
        print_json((each[0] if len(sides) == 1 else {"runs": each}) | crowned)
        if match:
            note(match.last_line)
    elif match:
        print(printable(f"{match.rows()}\n{match.last_line}"))
    elif len(sides) == 1 and sides[0].summary.cases:
        print(printable(_one_run(reader, sides[0], plots[0])))
    elif len(sides) > 1 and not ending.error:
        print(printable("\n\n".join(filter(None, _several_runs(reader, sides)))))


def _warnings(sides: list[Side]) -> list[Notice]:
    """Each run's warnings. A busy machine slows all the runs, and is named once."""
    found = [(side.run.id, each) for side in sides for each in side.summary.warnings()]
    shares = [each.share for _, each in found if isinstance(each, SmallShareOfCore)]
    shared: list[Notice] = []
    if shares and len(shares) == len(sides):
        found = [(run, each) for run, each in found if not isinstance(each, SmallShareOfCore)]
        shared = [SmallShareOfCore(sum(shares) / len(shares))]
    return [OfRun(run, each) if len(sides) > 1 else each for run, each in found] + shared


def _plot(reader: RunReader, side: Side) -> Path | None:
    from harness.plots.run import draw_stored_run

    return draw_stored_run(reader.store, side.run, side.summary.scale)


def _json(plan: Plan, ending: Ending, side: Side, plot: Path | None) -> dict[str, Any]:
    reader, summary = ending.reader, side.summary
    run = side.run if ending.error else reader.store.find(side.run.id)  # with its tags
    against = None
    if plan.baseline:
        met = (each for each in ending.comparisons if each.b.id == run.id)
        unplayed = Comparison(plan.baseline, run, Judgement([], summary.scale), None, [], ())
        against = _against(next(met, unplayed))
    places = {"folder": str(reader.store.run_folder(run.id)), "plot": plot and str(plot)}
    cases = [case.to_json() | {"scaled": summary.scale.value(case)} for case in reader.cases(run)]
    return run.to_json() | summary.to_json() | places | {"against": against, "cases": cases}


def _against(comparison: Comparison) -> dict[str, Any]:
    judgement = comparison.judgement
    estimate = judgement.estimate if judgement.pairs else None
    return {
        "run": comparison.a.id,
        "verdict": judgement.standing,
        "result": judgement.result,
        "difference": estimate and estimate.mean,
        "interval": estimate and estimate.interval,
        "pairs": len(judgement.pairs),
        "new_failures": judgement.new_failures,
        "mended": judgement.mended,
        "different_inputs": judgement.left_out.different_inputs,
        "data": {name: vars(each) for name, each in comparison.counters.items()},
    }


def _one_run(reader: RunReader, side: Side, plot: Path | None) -> str:
    run = side.run
    title = " ".join([str(run.id), run.comment, *(f"{n}={v}" for n, v in run.overrides.items())])
    rows = [
        ("Run", title),
        *summary_rows(side.summary),
        ("Files", str(reader.store.run_folder(run.id))),
    ]
    return table(rows + ([("Plot", str(plot))] if plot else []), "<<")


def _several_runs(reader: RunReader, sides: list[Side]) -> list[str]:
    rows = []
    for side in sides:
        name = f"Run {side.run.id}"
        rows += [(name, f"seed {c.seed}: {c.verdict}: {c.message}") for c in side.summary.failures]
    try:
        found = standings(replace(reader, where=Where()), [side.run for side in sides])
    except HarnessError as error:  # such as a score that the scale cannot take
        return [table(rows, "<<"), f"There is no table: {error}."]
    lines = standings_table(found), *found.warnings, found.sentence
    return [table(rows, "<<"), "\n".join(map(str, lines))]
