"""The decision of `ahc try`: whether a run becomes champion, and a line on what to do next."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.analysis.challenge import Challenge
from harness.analysis.comparison import Comparison, describe_failures, name_seeds
from harness.contests.base import Contest
from harness.core.records import Case, Run
from harness.core.seeds import format_seeds, parse_seeds
from harness.core.terminal import count

MOST_SUGGESTED = 5_000  # seeds; a difference that needs more is not worth finding
LONGEST_SEEDS = 40  # characters of a suggested --seeds


@dataclass(frozen=True)
class Decision:
    """The run that takes the champion's place, if any, and a line on what happened."""

    winner: Run | None
    line: str


def has_longer_limit(run: Run, limit: float | None) -> bool:
    """Whether `run` was allowed more time than `limit`. None is no limit."""
    return (run.time_limit or math.inf) > (limit or math.inf)


def first_decision(run: Run, cases: Iterable[Case], failure_voids: bool) -> Decision:
    """Decide on a run that had no champion to beat."""
    if run.unranked:
        return Decision(
            None,
            f"Run {run.id} is unranked, so there is still no champion; "
            "run `ahc try` without --unranked.",
        )
    failures = describe_failures([(run, [c.seed for c in cases if not c.accepted])], failure_voids)
    step = _keeping_values(run) or "Edit the solver, and run `ahc try` again."
    return Decision(run, _line(f"{_name(run)} is the first champion.", failures, step))


def decide(challenges: Sequence[Challenge], contest: Contest | None = None) -> Decision:
    """Decide on one run, or on the best of several. `contest` only serves the advice."""

    def merit(challenge: Challenge) -> tuple[bool, bool, float]:
        comparison = challenge.comparison()
        gain = comparison.sign * comparison.estimate.mean if comparison.pairs else 0
        return not challenge.new_failures, challenge.verdict == "better", gain

    challenge = max(challenges, key=merit)
    run, comparison, verdict = challenge.run, challenge.comparison(), challenge.verdict
    failures = comparison.failures_in_words()
    if verdict == "unclear":
        lead, step = _unclear(challenge, comparison, contest)
    elif verdict == "worse":
        lead, step = f"{_name(run)} is {_margin(challenge, comparison)}", _after_a_loss(challenge)
    elif obstacle := _obstacle(challenge):
        lead, step = (
            f"{_name(run)} is {_margin(challenge, comparison)}, but {obstacle[0]}",
            obstacle[1],
        )
    else:
        lead = f"{_name(run)} is the new champion: {_margin(challenge, comparison)}."
        return Decision(run, _line(lead, failures, _after_a_win(challenge, contest)))
    if verdict != "better" and comparison.failed[0] and not comparison.failed[1]:
        is_void = challenge.failure_voids and not run.unranked
        is_mended = any(not pair.a.accepted for pair in comparison.pairs) and verdict == "unclear"
        step = (
            f"to take the run that has not failed, use {_adopt(run)}"
            if is_void or is_mended
            else step
        )
    stays = f"Run {comparison.a.id} stays champion" + (f"; {step}." if step else ".")
    return Decision(None, _line(f"{lead}.", failures, stays))


def _obstacle(challenge: Challenge) -> tuple[str, str] | None:
    """Say why a better run does not become champion, and what to do."""
    run, champion, failures = challenge.run, challenge.baseline.run, challenge.new_failures
    if run.unranked:
        return "it is unranked", ""
    if failures:
        step = (
            f"mend that with `ahc debug {failures[0]} --run {run.id}`, "
            f"or accept it with {_adopt(run)}"
        )
        return f"it fails on {name_seeds(failures)} and the champion does not", step
    if champion.recipe and has_longer_limit(run, champion.time_limit):
        return (
            "it had a longer time limit",
            f"use --unranked for such a run, or accept it with {_adopt(run)}",
        )
    if run.selection:
        step = "run `ahc try` on the usual seeds to see that it does no harm on the others"
        return f"its seeds were picked ({run.selection.rule})", step
    return None


def _after_a_win(challenge: Challenge, contest: Contest | None) -> str:
    run = challenge.run
    if step := _keeping_values(run):
        return step
    if contest and (others := set(parse_seeds(contest.seeds)) - set(challenge.seeds)):
        return f"It has not played {count(len(others), 'usual seed')}; play them before you submit."
    if run.state == "stopped":
        return (
            "Go on with your next idea; before you submit, "
            f"`ahc run --resume {run.id}` looks for failures on its other seeds."
        )
    return "Go on with your next idea, or submit it with `ahc pack champion --out FILE`."


def _keeping_values(run: Run) -> str:
    """Say how a new champion's `--set` values come to stay."""
    if entries := [name for name in run.overrides if name in run.parameters]:
        written = ", and `ahc restore champion` writes those that are on marked lines"
        return (
            f"To keep its values, set the `default` of {', '.join(entries)} "
            f"under [tune] in {run.config_file}{written}."
        )
    return "`ahc restore champion` writes its values into your source." if run.overrides else ""


def _after_a_loss(challenge: Challenge) -> str:
    run, champion = challenge.run, challenge.baseline.run
    if challenge.new_failures:
        return f"`ahc debug {challenge.new_failures[0]} --run {run.id}` shows the failure"
    if champion.source_hash not in (None, run.base_hash or run.source_hash):
        return "`ahc restore champion` brings its source back"
    if champion.parameters != run.parameters and champion.parameters and not run.overrides:
        return f"it has the same source, with {' '.join(champion.settings)}"
    return ""


def _unclear(
    challenge: Challenge, comparison: Comparison, contest: Contest | None
) -> tuple[str, str]:
    run, champion, pairs = challenge.run, challenge.baseline.run, len(comparison.pairs)
    if challenge.baseline.no_verdict:
        return f"There is no verdict: {challenge.baseline.no_verdict}", "try the usual seeds"
    if not pairs:
        lead = f"Runs {run.id} and {champion.id} share no input, so they cannot be compared"
        return lead, f"if the inputs have changed for good, start again with {_adopt(run)}"
    if comparison.is_decided_by_failures:
        return (
            f"{_name(run)} fails nowhere, "
            f"but scores less than run {champion.id} on the other seeds",
            "",
        )
    if comparison.is_same_solver:
        return (
            f"{_name(run)} has the same source and settings as run {champion.id}",
            "edit the solver, and try again",
        )
    if comparison.verdict == "same":
        lead = f"{_name(run)} scores the same as run {champion.id} on all {count(pairs, 'seed')}"
        return lead, "the change has no effect on these seeds"
    side = "ahead" if comparison.sign * comparison.estimate.mean >= 0 else "behind"
    lead = (
        f"It is unclear whether {_name(run, 'run')} is better than run {champion.id}: over "
        f"{count(pairs, 'seed')} it is {side} by {comparison.size_in_words()}, which may be luck"
    )
    more = comparison.more_seeds
    if more is None or more + pairs > MOST_SUGGESTED:
        return lead, "so small a difference would take too many seeds to confirm"
    if pairs < len(challenge.seeds) and not challenge.baseline.to_play:
        return lead, f"it has only these seeds, so to test on more, start again with {_adopt(run)}"
    if run.selection:
        return lead, "try the usual seeds"
    return (
        lead,
        "the same `ahc try` would probably settle it with "
        f"{more_seeds(challenge.seeds, more, contest)}",
    )


def more_seeds(seeds: Sequence[int], more: int, contest: Contest | None) -> str:
    """Words like `--seeds 0-199`, for these seeds and the next `more`."""
    last = max(seeds) + more
    text = format_seeds([*seeds, *range(max(seeds) + 1, last + 1)])
    if len(text) > LONGEST_SEEDS:
        return f"about {count(more, 'more seed')}"
    is_lacking = contest and contest.missing_input(Path(), last)
    return f"--seeds {text}" + (", once you have made their inputs" if is_lacking else "")


def _margin(challenge: Challenge, comparison: Comparison) -> str:
    """Words like `better than run 3 by 25 a case over 12 seeds`."""
    words = f"{challenge.verdict} than run {challenge.baseline.run.id}"
    if comparison.is_decided_by_failures and comparison.verdict == challenge.verdict:
        return f"{words} because of failed cases"
    return f"{words} by {comparison.size_in_words()} over {count(len(comparison.pairs), 'seed')}"


def _name(run: Run, word: str = "Run") -> str:
    return f"{word} {run.id}" + (f" ({' '.join(run.shown_values)})" if run.overrides else "")


def _adopt(run: Run) -> str:
    return f"`ahc tag {run.id} champion`"


def _line(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
