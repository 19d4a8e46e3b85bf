"""What `ahc run` and `ahc try` print at their end."""

import argparse
from pathlib import Path
from typing import Any

from harness.analysis.champion import best_stored, champion_of, run_ahead_of
from harness.analysis.comparison import compare
from harness.analysis.decision import has_longer_limit
from harness.analysis.reader import RunReader
from harness.analysis.standings import standings
from harness.cli import options
from harness.cli.group_tables import counter_table, standings_table
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.terminal import count, note, print_json, printable, table
from harness.execution.recorded_run import Ending
from harness.execution.turns import PlayedRun


def report(
    reader: RunReader, ending: Ending, args: argparse.Namespace, decision: str | None
) -> None:
    """Print the runs. `decision` is the last line of `ahc try`, and None for `ahc run`."""
    runs, first = ending.runs, ending.runs[0]
    champion = champion_of(reader, first.run.kind)
    for played in runs:
        played.run = (
            played.run if ending.error else reader.store.find(played.run.id)
        )  # with its tags
        played.summary.more_warnings += filter(
            None,
            [
                _limit_hint(played.run, champion),
                "" if ending.error or decision else _better_run(reader, played, champion),
                reader.assumption(played.run) if played.challenge else "",
            ],
        )
    if decision and champion and first.challenge:
        since, ours = first.challenge.baseline.run.id, [played.run.id for played in runs]
        if ahead := run_ahead_of(reader, champion, since, ours):
            decision += (
                f" But run {ahead.b.id} is better than the champion; "
                f"`ahc tag {ahead.b.id} champion` takes it."
            )
    decision = decision and options.with_config(decision, args)
    plots = [None if args.no_plot or ending.error else _plot(reader, played) for played in runs]
    if args.json:
        each = [_json(reader, played, plot) for played, plot in zip(runs, plots, strict=True)]
        crowned = {} if decision is None else {"champion": champion and champion.id}
        print_json((each[0] if len(runs) == 1 else {"runs": each}) | crowned)
        if decision:
            note(decision)
        return
    if len(runs) == 1:
        sections = _one_run(reader, first, plots[0], args, is_try=decision is not None)
    else:
        sections = [] if ending.error else _several_runs(reader, runs)
    if text := "\n\n".join(filter(None, [*sections, decision])):
        print(printable(text))


def _plot(reader: RunReader, played: PlayedRun) -> Path | None:
    from harness.plots.run import draw_stored_run

    return draw_stored_run(reader.store, played.run, played.summary.scale)


def _json(reader: RunReader, played: PlayedRun, plot: Path | None) -> dict[str, Any]:
    run, summary, against = played.run, played.summary, None
    if challenge := played.challenge:
        comparison = challenge.comparison()
        against = {
            "run": comparison.a.id,
            "verdict": challenge.verdict,
            "pairs": challenge.pairs,
            "different_inputs": comparison.left_out.different_inputs,
            "data": {name: vars(each) for name, each in comparison.counters.items()},
        }
    places = {"folder": str(reader.store.run_folder(run.id)), "plot": plot and str(plot)}
    cases = [case.to_json() | {"scaled": summary.scale.value(case)} for case in reader.cases(run)]
    return run.to_json() | summary.to_json() | places | {"against": against, "cases": cases}


def _one_run(
    reader: RunReader,
    played: PlayedRun,
    plot: Path | None,
    args: argparse.Namespace,
    *,
    is_try: bool,
) -> list[str]:
    run, challenge = played.run, played.challenge
    if not played.summary.cases:
        return []
    title = " ".join([str(run.id), run.comment, *(f"{n}={v}" for n, v in run.overrides.items())])
    rows = [("Run", title), *played.summary.rows(), ("Files", str(reader.store.run_folder(run.id)))]
    rows += [("Plot", str(plot))] if plot else []
    if challenge is None:
        return [table(rows, "<<")]
    counters = counter_table(challenge.comparison())
    rows = [row for row in rows if row[0] != played.summary.COUNTERS or not counters]
    if is_try:
        return [table(rows, "<<"), counters]
    return [counters, table([*rows, _against(played, args.scoring)], "<<")]


def _against(played: PlayedRun, scoring: str | None = None) -> tuple[str, str]:
    assert played.challenge
    challenge, comparison = played.challenge, played.challenge.comparison()
    early = ", so it stopped early" if played.run.state == "stopped" else ""
    option = f" --scoring {scoring}" if scoring else ""
    more = f"see `ahc compare {comparison.a.id} {played.run.id}{option}`"
    if comparison.no_verdict or challenge.baseline.is_afresh:
        more = comparison.no_verdict or f"run {comparison.a.id} played them afresh"
    answer = f"{challenge.verdict} after {count(challenge.pairs, 'seed')}{early}; {more}"
    failures = comparison.failures_in_words()
    return f"Against run {comparison.a.id}", f"{answer}. {failures}" if failures else answer


def _several_runs(reader: RunReader, runs: list[PlayedRun]) -> list[str]:
    rows = []
    for played in runs:
        name = f"Run {played.run.id}"
        rows += [
            (name, f"seed {c.seed}: {c.verdict}: {c.message}") for c in played.summary.failures
        ]
        rows += [(name, f"Warning: {warning}") for warning in played.summary.warnings()]
        rows += [(name, ": ".join(_against(played)))] if played.challenge else []
    whole = RunReader(reader.store, reader.scoring, reader.features, config=reader.config)
    challenge, baselines = runs[0].challenge, []
    if challenge and not challenge.baseline.is_afresh and not challenge.baseline.no_verdict:
        has_all = len(challenge.comparison().pairs) == len(runs[0].done)
        baselines = [
            r for r in reader.store.runs() if has_all and r.id == challenge.baseline.run.id
        ]
    try:
        found = standings(whole, [*baselines, *(played.run for played in runs)])
    except HarnessError as error:  # such as a score that the scale cannot take
        return [table(rows, "<<"), f"There is no table: {error}."]
    return [
        table(rows, "<<"),
        "\n".join([standings_table(found), *found.warnings, found.sentence()]),
    ]


def _limit_hint(run: Run, champion: Run | None) -> str:
    if (
        run.unranked
        or not champion
        or not champion.recipe
        or not has_longer_limit(run, champion.time_limit)
    ):
        return ""
    return (
        "This run had a longer time limit than the champion, "
        "and sets best scores; --unranked prevents that."
    )


def _better_run(reader: RunReader, played: PlayedRun, champion: Run | None) -> str:
    """Warn if a run beats its baseline, but not the best run."""
    run, challenge = played.run, played.challenge
    if not challenge or challenge.verdict != "better":
        return ""
    best = champion or best_stored(reader, run.kind, run.time_limit, without=[run.id])
    if not best or best.id in (run.id, challenge.baseline.run.id):
        return ""
    try:
        comparison = compare(reader.store, best, run, reader)
    except HarnessError:
        return ""
    if comparison.sign * comparison.estimate.mean >= 0:
        return ""
    return (
        f"Run {best.id} is still ahead of it, by {comparison.size_in_words()}; "
        "`ahc try` tests against the best run."
    )
