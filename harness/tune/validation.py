"""The best trials against the defaults, on seeds that the study has never run.

A qualifier picks one of the best few, and a final on yet other seeds measures its gain. The final
plays no part in the choice, so its interval needs no correction for luck. If `--where`
chose those seeds, a winner then plays inputs of every kind, where it must do no harm. Last,
it plays the seeds on which any trial has failed.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from itertools import count, islice, takewhile
from pathlib import Path
from typing import Any, Literal

from harness.backends.scheduler import Request
from harness.comparing.judgement import judge
from harness.comparing.match import in_turns
from harness.contest.base import Contest
from harness.contest.space import Values
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.records import Case
from harness.core.seeds import MAX_SEED, format_seeds, parse_seeds
from harness.scores.scales import SCALES, Scale
from harness.store.entrants import Entrants
from harness.tune import failures, notices
from harness.tune.deadline import Deadline
from harness.tune.model import Model
from harness.tune.sampling import has_model
from harness.tune.study import Study, Trial
from harness.tune.trial_builds import DEFAULTS, TrialBuilds

FINALISTS = 3
USUAL_FRESH = 50
LONGEST_CHECK = 3  # times the final's seeds, for a round on all inputs that stays unclear
FEWEST_SEEDS = 8  # for both rounds together
FEWEST_IN_TIME = {"qualifier": 2, "final": 5, "all inputs": 5}  # seeds, whatever the clock says
UNPLAYED = "a [DATA] feature is known only for seeds that a run has played"
SCAN_LIMIT = 100  # seeds scanned for each one that `--where` is to select, or has selected
SCAN_SHARE = 0.25  # of the time that `--timeout` has left

Round = Literal["qualifier", "final", "all inputs", "failed seeds", "formulas"]
Played = tuple[Request, Case]
# Plays a round of these trials and seeds to its end, and returns its cases.
FollowRound = Callable[[Round, list[Trial], list[int], Iterator[Played]], list[Played]]


@dataclass(frozen=True)
class RoundResult:
    """A trial against the defaults, seed by seed. A gain above 0 is always better."""

    trial: int
    parameters: Values
    seeds: str
    gain: float
    interval: list[float]
    failed: int
    defaults_failed: int
    verdict: str  # `better`, `worse`, `unclear`, or `failed` if any of the trial's cases did

    @property
    def harms(self) -> bool:
        """Whether the trial lost on average, clearly or not, or failed more cases."""
        return round(self.gain, 9) < 0 or self.failed > self.defaults_failed


@dataclass(frozen=True)
class Validation:
    """The results, with the defaults and the size of the study at the time."""

    trials: int
    defaults: Values
    heat: list[RoundResult]  # the qualifier, under its name in stored studies and `--json`
    final: RoundResult
    at_large: RoundResult | None = None  # on seeds that `--where` did not choose
    on_failed: RoundResult | None = None  # on the seeds on which any trial has failed
    is_cut_short: bool = False  # the final, by `--timeout`

    @property
    def failed_seeds_played(self) -> set[int]:
        """The seeds of the round on failed seeds."""
        return set(parse_seeds(self.on_failed.seeds)) if self.on_failed else set()

    @property
    def passed(self) -> bool:
        """Whether the winner's values may be written."""
        harms = (self.at_large and self.at_large.harms) or (
            self.on_failed and self.on_failed.failed
        )
        return self.final.verdict == "better" and not harms

    def to_json(self) -> dict[str, Any]:
        """Return the validation as `--json` gives it."""
        heat = [asdict(result) for result in self.heat]
        at_large = self.at_large and asdict(self.at_large) | {"harms": self.at_large.harms}
        others = {"heat": heat, "at_large": at_large}
        others["on_failed"] = self.on_failed and asdict(self.on_failed)
        return asdict(self.final) | others


def kept_validation(
    study: Study, fresh: int | None, first: int | None, *, has_timeout: bool = False
) -> Validation | None:
    """Return the last validation if it still applies, so that none is repeated until it passes."""
    stored = study.stored.user_attrs.get("validation")
    if not stored or stored["trials"] != len(study.trials) or first is not None:
        return None
    final = RoundResult(**stored["final"])
    if final.trial in (trial.number for trial in study.ranked("failed")):  # by a negative score
        return None
    applied = final.verdict == "better" and study.defaults == final.parameters
    if study.defaults != stored["defaults"] and not applied:
        return None
    is_cut_short = stored.get("is_cut_short", False)
    if fresh not in (None, len(parse_seeds(final.seeds))) and not (is_cut_short and has_timeout):
        return None
    heat = [RoundResult(**result) for result in stored["heat"]]
    at_large, on_failed = (
        RoundResult(**stored[key]) if stored.get(key) else None for key in ("at_large", "on_failed")
    )
    trials, defaults = stored["trials"], stored["defaults"]
    return Validation(trials, defaults, heat, final, at_large, on_failed, is_cut_short)


def fresh_seeds(
    study: Study,
    fresh: int | None,
    first: int | None,
    deadline: Deadline,
    matching: Callable[[list[int]], list[int]] | None = None,
) -> tuple[list[int], list[int]]:
    """Pick seeds for the qualifier and the final, from `first` or after all the study has used.

    If ready-made inputs run out, reuse earlier rounds' seeds, or take fewer than usual.
    `matching` keeps the seeds that `--where` selects.
    """
    wanted, tuned = math.ceil(1.5 * (fresh or USUAL_FRESH)), set(study.seeds)
    earliest = max(tuned) + 1 if first is None else first
    unseen = study.stored.user_attrs.get("next_fresh_seed", earliest) if first is None else first
    contest, has_timeout = study.target.contest, math.isfinite(deadline.seconds)
    fewest = wanted if fresh and not (matching and has_timeout) else FEWEST_SEEDS
    for start in dict.fromkeys([unseen, earliest]):
        untried = (seed for seed in count(start) if seed not in tuned)
        seeds, scanned, reason = playable_seeds(contest, untried, wanted, deadline, matching)
        if len(seeds) >= (wanted if reason else fewest):
            break
    if len(seeds) < fewest:
        which = "those that --where selects among " if matching else ""
        limit = "--timeout limits the search for more, and " if has_timeout else ""
        raise HarnessError(
            f"the gain is measured on {which}the fresh seeds {format_seeds(scanned)}, but "
            f"{reason or f'they are only {len(seeds)} ({limit}{UNPLAYED})'}; "
            "leave some out of --seeds, or see --fresh and --fresh-from"
        )
    if start != unseen or len(seeds) < wanted:
        tell(notices.FewFreshSeeds(seeds, start != unseen))
    third = math.ceil(len(seeds) / 3)
    return seeds[:third], seeds[third:]


def playable_seeds(
    contest: Contest,
    untried: Iterator[int],
    wanted: int,
    deadline: Deadline,
    matching: Callable[[list[int]], list[int]] | None = None,
) -> tuple[list[int], list[int], str]:
    """Return up to `wanted` seeds, all the seeds scanned, and why the next cannot be played."""
    seeds: list[int] = []
    scanned: list[int] = []
    end = deadline.elapsed + SCAN_SHARE * deadline.left
    while len(seeds) < wanted and len(scanned) < SCAN_LIMIT * (wanted + len(seeds)):
        scanned += (more := list(islice(untried, wanted)))
        playable = list(takewhile(lambda seed: not _why_unplayable(contest, seed), more))
        seeds += matching(playable) if matching else playable
        if playable != more:
            return seeds[:wanted], scanned, _why_unplayable(contest, more[len(playable)])
        if deadline.elapsed > end:
            break
    return seeds[:wanted], scanned, ""


def _why_unplayable(contest: Contest, seed: int) -> str:
    """Say why the seed cannot be played; return the empty string if it can."""
    if seed > MAX_SEED:
        return f"the largest seed is {MAX_SEED}"
    return contest.missing_input(Path(), seed)


def finalists(study: Study) -> list[Trial]:
    """Pick the best few that differ from the defaults and each other.

    One is the best by its own mean, in case the model is wrong. The model picks the others.
    """
    trials = study.ranked("complete") + study.ranked("pruned")
    if has_model(study):
        expected = Model(study).ranked(trials)
        trials = [expected[0], trials[0], *expected]
    seen = [study.defaults, *(trial.values for trial in study.ranked("failed"))]
    chosen: list[Trial] = []
    for trial in trials:
        if len(chosen) < FINALISTS and trial.values not in seen:
            seen.append(trial.values)
            chosen.append(trial)
    return chosen


def validate(
    study: Study,
    builds: TrialBuilds,
    entrants: Callable[[], Entrants],
    follow: FollowRound,
    qualifier: list[int],
    final: list[int],
    deadline: Deadline,
) -> Validation | None:
    """Run both rounds, and store the result. None if no trial differs from the defaults."""
    candidates, results = finalists(study), []
    if not candidates:
        return None
    fewest_cases = (FINALISTS + 1) * FEWEST_IN_TIME["qualifier"] + 2 * FEWEST_IN_TIME["final"]
    if len(candidates) > 1 and deadline.allows(fewest_cases):
        deadline.planned -= (FINALISTS - len(candidates)) * len(qualifier)
        cases = _play_round(study, builds, follow, candidates, qualifier, "qualifier", deadline)
        results = list(_results(study, entrants, candidates, cases))
        winner = max(results, key=lambda result: (-result.failed, result.gain))
        candidates = [candidates[results.index(winner)]]
    else:
        deadline.planned -= (FINALISTS + 1) * len(qualifier)
    cases = _play_round(study, builds, follow, candidates[:1], final, "final", deadline)
    (result,) = _results(study, entrants, candidates[:1], cases)
    found = Validation(len(study.trials), study.defaults, results, result)
    return _keep(study, replace(found, is_cut_short=len(cases[DEFAULTS]) < len(final)), final)


def check_on_all_inputs(
    study: Study,
    builds: TrialBuilds,
    entrants: Callable[[], Entrants],
    follow: FollowRound,
    validation: Validation,
    deadline: Deadline,
) -> Validation:
    """Play the final's winner on seeds of every kind, and on more of them if that is unclear."""
    contest, final = study.target.contest, parse_seeds(validation.final.seeds)
    first = study.stored.user_attrs.get("next_fresh_seed", final[-1] + 1)
    untried = (seed for seed in count(first) if seed not in study.seeds)
    seeds = playable_seeds(contest, untried, LONGEST_CHECK * len(final), deadline)[0]
    if len(seeds) < len(final):
        earlier = {*parse_seeds(contest.seeds), *range(max(0, first - SCAN_LIMIT), first)}
        seeds = sorted({*seeds, *(seed for seed in earlier if not _why_unplayable(contest, seed))})
        tell(notices.FewSeedsOfAllInputs())
    winner = [next(trial for trial in study.trials if trial.number == validation.final.trial)]
    some, others = seeds[: len(final)], seeds[len(final) :]
    cases = _play_round(study, builds, follow, winner, some, "all inputs", deadline)
    (result,) = _results(study, entrants, winner, cases)
    if others and result.verdict == "unclear" and deadline.allows(2 * FEWEST_IN_TIME["all inputs"]):
        more = _play_round(study, builds, follow, winner, others, "all inputs", deadline)
        cases = {tag: cases[tag] + more[tag] for tag in cases}
        (result,) = _results(study, entrants, winner, cases)
    return _keep(study, replace(validation, at_large=result), parse_seeds(result.seeds))


def check_on_failed_seeds(
    study: Study,
    builds: TrialBuilds,
    entrants: Callable[[], Entrants],
    follow: FollowRound,
    validation: Validation,
) -> Validation:
    """Play the final's winner on all seeds on which any values have failed, whatever the time."""
    seeds = failures.failed_seeds(study)
    winner = [next(trial for trial in study.trials if trial.number == validation.final.trial)]
    cases = _play_round(study, builds, follow, winner, seeds, "failed seeds", Deadline())
    (result,) = _results(study, entrants, winner, cases)
    return _keep(study, replace(validation, on_failed=result), seeds)


def _keep(study: Study, validation: Validation, played: list[int]) -> Validation:
    used = study.stored.user_attrs.get("next_fresh_seed", 0)
    study.stored.set_user_attr("next_fresh_seed", max(used, played[-1] + 1))
    study.stored.set_user_attr("validation", asdict(validation))
    return validation


def _play_round(
    study: Study,
    builds: TrialBuilds,
    follow: FollowRound,
    candidates: list[Trial],
    seeds: list[int],
    kind: Round,
    deadline: Deadline,
) -> dict[int, list[Case]]:
    """Return the cases by tag. All sides play a seed back to back, under the same load."""
    sides = [(DEFAULTS, study.defaults), *((t.number, t.values) for t in candidates)]
    plan = (
        builds.request(tag, values, seed)
        for place, seed in enumerate(
            deadline.in_time(seeds, len(sides), FEWEST_IN_TIME.get(kind, 0))
        )
        for tag, values in map(sides.__getitem__, in_turns(range(len(sides)), place))
    )
    cases: dict[int, list[Case]] = {tag: [] for tag, _ in sides}
    with closing(builds.scheduler.play(plan)) as played:
        for request, case in follow(kind, candidates, seeds, played):
            cases[request.tag].append(case)
    for tag in cases:
        builds.release(tag)
    failed = [
        failures.of_case(case, values, "defaults" if tag == DEFAULTS else tag)
        for tag, values in sides
        for case in cases[tag]
        if not case.accepted
    ]
    failures.keep(study, failed)
    if len(cases[DEFAULTS]) < len(seeds):
        tell(notices.RoundCutShort(kind, len(cases[DEFAULTS]), len(seeds)))
    return cases


def round_scale(
    study: Study, entrants: Callable[[], Entrants], sides: Iterable[list[Case]]
) -> Scale:
    """Return the contest's scale, with the cases of a round's sides among its entrants."""
    contest = study.target.contest
    scale = SCALES[contest.scoring](
        contest.objective, entrants() if study.scale.has_entrants else None
    )
    for side in sides:
        for case in side:
            scale.add(case)
    return scale


def _results(
    study: Study,
    entrants: Callable[[], Entrants],
    candidates: list[Trial],
    cases: dict[int, list[Case]],
) -> Iterator[RoundResult]:
    scale = round_scale(study, entrants, cases.values())
    for trial in candidates:
        old, new = cases[DEFAULTS], cases[trial.number]
        judgement = judge(old, new, scale)
        if judgement.left_out.different_inputs:
            raise HarnessError(
                "the generator gives different inputs for one seed, so no gain can be measured"
            )
        change = judgement.estimate
        yield RoundResult(
            trial.number,
            trial.values,
            format_seeds(sorted(case.seed for case in new)),
            judgement.gain,
            sorted(study.sign * end for end in change.interval or [change.mean] * 2),
            failed=sum(not case.accepted for case in new),
            defaults_failed=sum(not case.accepted for case in old),
            verdict="failed"
            if judgement.failed[1]
            else judgement.result.replace("same", "unclear"),
        )
