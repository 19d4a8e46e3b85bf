"""The champion, a contest's best run so far: finding the first, and who takes its place."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from harness.analysis.challenge import Challenge
from harness.analysis.comparison import Comparison, compare, describe_failures, name_seeds
from harness.analysis.reader import RunReader
from harness.analysis.standings import standings
from harness.core.errors import HarnessError
from harness.core.records import CHAMPION, Objective, Run
from harness.core.seeds import format_seeds
from harness.core.terminal import count, note

MOST_SUGGESTED = 5_000  # seeds; a difference that needs more is not worth finding


def champion_of(reader: RunReader, kind: tuple[str, Objective]) -> Run | None:
    """Return the run of this contest that has the tag."""
    return next((r for r in reader.store.all_runs() if r.kind == kind and CHAMPION in r.tags), None)


def champion_to_beat(
    reader: RunReader, kind: tuple[str, Objective], limit: float | None, resumed: Run | None
) -> Run | None:
    """Return the champion for `ahc try`. If there is none yet, give the tag to a stored run."""
    champion = champion_of(reader, kind)
    if champion and resumed and champion.id == resumed.id:
        raise HarnessError(
            f"run {champion.id} is the champion; "
            f"`ahc run --resume {champion.id}` plays its other seeds"
        )
    if champion is None and (
        best := best_stored(reader, kind, limit, [resumed.id] if resumed else [])
    ):
        champion = reader.store.add_tag(best, CHAMPION)
        note(
            f"There was no champion, so run {best.id}, the best stored run, "
            "is now; `ahc tag RUN champion` names another."
        )
    return champion


def settle(reader: RunReader, runs: Sequence[Run], challenges: Sequence[Challenge]) -> str:
    """Give the tag to the winner of an `ahc try`, if there is one, and say what happened."""
    decision = decide(challenges) if challenges else _first_champion(reader, runs)
    if decision.winner is None:
        return decision.line
    now = champion_of(reader, runs[0].kind)
    if now and (not challenges or now.id != challenges[0].baseline.run.id):
        return (
            f"Run {now.id} became champion meanwhile, and stays so; "
            f"see `ahc compare {now.id} {decision.winner.id}`."
        )
    reader.store.add_tag(decision.winner, CHAMPION)
    return decision.line


def _first_champion(reader: RunReader, runs: Sequence[Run]) -> "Decision":
    run = runs[0]
    if run.unranked:
        return Decision(
            None,
            f"Run {run.id} is unranked, so there is still no champion; "
            "run `ahc try` without --unranked.",
        )
    if len(runs) > 1:
        winner = standings(reader, runs).overall.winner
        run = next((each for each in runs if each.id == winner), run)
    failed = [case.seed for case in reader.cases(run) if not case.accepted]
    step = "Edit the solver, and run `ahc try` again."
    if run.overrides:
        step = "`ahc restore champion` writes its values into your source."
    failures = describe_failures([(run, failed)], reader.failure_voids(run))
    return Decision(run, _line(f"{_name(run)} is the first champion.", failures, step))


def _name(run: Run) -> str:
    return f"Run {run.id} ({' '.join(run.shown_values)})" if run.overrides else f"Run {run.id}"


def best_stored(
    reader: RunReader,
    kind: tuple[str, Objective],
    limit: float | None,
    without: Collection[int] = (),
) -> Run | None:
    """Choose a champion from the stored runs, for a contest with the time limit `limit`.

    Runs that can be played again, that kept to the limit and whose seeds were not picked come
    first. Among them, each is compared with the best before it.
    """
    runs = [
        run
        for run in reader.store.all_runs()
        if run.kind == kind
        and not run.unranked
        and run.id not in without
        and reader.table(run).keys
    ]

    def drawbacks(run: Run) -> tuple[bool, ...]:
        return (
            bool(run.recipe) and has_longer_limit(run, limit),
            not run.recipe,
            bool(run.selection),
        )

    fewest = min(map(drawbacks, runs), default=())
    best, whole = (
        None,
        RunReader(reader.store, reader.scoring, config=reader.config, cache=reader.cache),
    )
    for run in (run for run in runs if drawbacks(run) == fewest):
        best = run if best is None or _beats(whole, run, best) else best
    return best


def _beats(reader: RunReader, run: Run, best: Run) -> bool:
    """A better mean is enough if it does not rest on fewer seeds."""
    has_as_many = len(reader.table(run).keys) >= len(reader.table(best).keys)
    try:
        comparison = compare(reader.store, best, run, reader)
    except HarnessError:  # nothing pairs: the newer inputs are probably the present ones
        return has_as_many
    if any(pair.a.accepted and not pair.b.accepted for pair in comparison.pairs):
        return False
    is_ahead = comparison.sign * comparison.estimate.mean >= 0
    return comparison.verdict == "better" or (is_ahead and has_as_many)


def has_longer_limit(run: Run, limit: float | None) -> bool:
    """Whether `run` was allowed more time than `limit`. None is no limit."""
    return (run.time_limit or math.inf) > (limit or math.inf)


@dataclass(frozen=True)
class Decision:
    """The run that takes the champion's place, if any, and a line on what happened."""

    winner: Run | None
    line: str


def decide(challenges: Sequence[Challenge]) -> Decision:
    """Decide on one run, or on the best of several that were played together."""

    def merit(challenge: Challenge) -> tuple[bool, bool, float]:
        comparison = challenge.comparison()
        gain = comparison.sign * comparison.estimate.mean if comparison.pairs else 0
        return not challenge.new_failures, challenge.verdict == "better", gain

    challenge = max(challenges, key=merit)
    run, champion, comparison = challenge.run, challenge.baseline.run, challenge.comparison()
    stays, failures = f"Run {champion.id} stays champion", comparison.failures_in_words()
    adopt = f"`ahc tag {run.id} {CHAMPION}`"
    obstacle = _obstacle(challenge, adopt)
    if challenge.verdict == "better" and not obstacle:
        step = "Go on with your next idea, or submit it with `ahc pack champion --out FILE`."
        if run.state == "stopped":
            step = (
                "Go on with your next idea; before you submit, "
                f"`ahc run --resume {run.id}` looks for failures on its other seeds."
            )
        if run.overrides:
            step = "`ahc restore champion` writes its values into your source."
        lead = f"{_name(run)} is the new champion: {_lead(challenge, comparison)}."
        return Decision(run, _line(lead, failures, step))
    if challenge.verdict == "better" and obstacle:
        lead = f"{_name(run)} is {_lead(challenge, comparison)}, but {obstacle[0]}."
        return Decision(None, _line(lead, failures, f"{stays}; {obstacle[1]}."))
    if challenge.verdict == "worse":
        step = "" if run.overrides else "; `ahc restore champion` brings its source back"
        if challenge.new_failures:
            step = f"; `ahc debug {challenge.new_failures[0]} --run {run.id}` shows the failure"
        lead = f"{_name(run)} is {_lead(challenge, comparison)}."
        return Decision(None, _line(lead, failures, f"{stays}{step}."))
    lead, step = _unclear(challenge, comparison, adopt)
    return Decision(None, _line(lead, failures, f"{stays}; {step}."))


def _obstacle(challenge: Challenge, adopt: str) -> tuple[str, str] | None:
    """Say why a better run does not become champion, and what to do."""
    run, champion = challenge.run, challenge.baseline.run
    if run.unranked:
        return "it is unranked", "only a ranked run can take its place"
    if challenge.new_failures:
        debug = f"`ahc debug {challenge.new_failures[0]} --run {run.id}`"
        cause = f"it fails on {name_seeds(challenge.new_failures)} and the champion does not"
        return cause, f"mend that with {debug}, or accept it with {adopt}"
    if champion.recipe and has_longer_limit(run, champion.time_limit):
        return (
            "it had a longer time limit",
            f"use --unranked for such a run, or adopt it with {adopt}",
        )
    if run.selection:
        cause = f"only the seeds with {run.selection.rule} were played"
        return cause, "run `ahc try` on the usual seeds to see that it does no harm on the others"
    return None


def _lead(challenge: Challenge, comparison: Comparison) -> str:
    """Words like `better than run 3 by 25 a case over 12 seeds`."""
    words = f"{challenge.verdict} than run {challenge.baseline.run.id}"
    if comparison.is_decided_by_failures:
        return f"{words} because of failed cases"
    return f"{words} by {comparison.size_in_words()} over {count(len(comparison.pairs), 'seed')}"


def _unclear(challenge: Challenge, comparison: Comparison, adopt: str) -> tuple[str, str]:
    run, champion, pairs = challenge.run, challenge.baseline.run, len(comparison.pairs)
    if challenge.baseline.no_verdict:
        return f"There is no verdict: {challenge.baseline.no_verdict}.", "try the usual seeds"
    if not pairs:
        lead = f"Runs {run.id} and {champion.id} share no input, so they cannot be compared."
        return lead, f"if the inputs have changed for good, start again with {adopt}"
    if comparison.verdict == "same":
        lead = f"Run {run.id} scores the same as run {champion.id} on all {count(pairs, 'seed')}."
        return lead, "the change has no effect on these seeds"
    side = "ahead" if comparison.sign * comparison.estimate.mean >= 0 else "behind"
    lead = (
        f"It is unclear whether run {run.id} is better than run {champion.id}: over "
        f"{count(pairs, 'seed')} it is {side} by {comparison.size_in_words()}, which may be luck."
    )
    more = comparison.more_seeds
    if more is None or more + pairs > MOST_SUGGESTED:
        return lead, "any difference is too small to measure, so go on with another idea"
    if pairs < len(challenge.seeds) and not challenge.baseline.to_play:
        return lead, f"it has only these seeds, so to test on more, start again with {adopt}"
    seeds = "" if run.selection else f" --seeds {with_more_seeds(challenge.seeds, more)}"
    return lead, f"the same `ahc try` with{seeds or ' more seeds'} would probably settle it"


def with_more_seeds(seeds: Sequence[int], more: int) -> str:
    """Write `seeds` and the next `more` for --seeds; a long list gives way to a plain range."""
    text = format_seeds([*seeds, *range(max(seeds) + 1, max(seeds) + 1 + more)])
    return text if len(text) <= 40 else f"0-{len(seeds) + more - 1}"


def _line(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
