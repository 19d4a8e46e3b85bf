"""The best trials against the defaults, on seeds that the study has never run.

A qualifier picks one of the best few, and a final on yet other seeds measures its gain. The final
plays no part in the choice, so its interval needs no correction for luck.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import count, islice, takewhile
from pathlib import Path
from typing import Any

from harness.analysis.pairing import pair_cases
from harness.analysis.scales import SCALES
from harness.contests.base import Contest
from harness.contests.parameters.space import Values
from harness.core.errors import HarnessError
from harness.core.progress import progress_bar
from harness.core.records import Case
from harness.core.seeds import MAX_SEED, format_seeds, parse_seeds
from harness.core.terminal import note
from harness.store.entrants import Entrants
from harness.tune.study import Study, Trial
from harness.tune.trial_builds import DEFAULTS, TrialBuilds

FINALISTS = 3
USUAL_FRESH = 50
FEWEST_SEEDS = 8  # for both rounds together
UNPLAYED = "a [DATA] feature is known only for seeds that a run has played"
PATIENCE = 100  # seeds that are looked at, for each one that `--where` is to select


@dataclass(frozen=True)
class Result:
    """A trial against the defaults, seed by seed. A gain above 0 is always better."""

    trial: int
    parameters: Values
    seeds: str
    gain: float
    interval: list[float]
    failed: int
    defaults_failed: int

    @property
    def verdict(self) -> str:
        """`better`, `worse`, `unclear`, or `failed` if any of the trial's cases did."""
        if self.failed:
            return "failed"
        return "better" if self.interval[0] > 0 else "worse" if self.interval[1] < 0 else "unclear"


@dataclass(frozen=True)
class Validation:
    """The results, with the defaults and the size of the study at the time."""

    trials: int
    defaults: Values
    heat: list[Result]  # of the qualifier
    final: Result

    def to_json(self) -> dict[str, Any]:
        """The validation, as `--json` gives it."""
        heat = [asdict(result) for result in self.heat]
        return asdict(self.final) | {"verdict": self.final.verdict, "heat": heat}


def kept_validation(study: Study, fresh: int | None, first: int | None) -> Validation | None:
    """The last validation, if it still answers: to repeat one until it passes would be cheating."""
    kept = study.stored.user_attrs.get("validation")
    if not kept or kept["trials"] != len(study.trials) or first is not None:
        return None
    final = Result(**kept["final"])
    applied = final.verdict == "better" and study.target.defaults == final.parameters
    if study.target.defaults != kept["defaults"] and not applied:
        return None
    if fresh not in (None, len(parse_seeds(final.seeds))):
        return None
    heat = [Result(**result) for result in kept["heat"]]
    return Validation(kept["trials"], kept["defaults"], heat, final)


def fresh_seeds(
    study: Study,
    fresh: int | None,
    first: int | None,
    matching: Callable[[list[int]], list[int]] | None = None,
) -> tuple[list[int], list[int]]:
    """Seeds for the qualifier and the final: from `first`, or after all that the study has used.

    Ready-made inputs run out. Then earlier rounds' seeds serve again, and fewer than usual will do.
    `matching` leaves those of some seeds that `--where` selects.
    """
    wanted, tuned = math.ceil(1.5 * (fresh or USUAL_FRESH)), set(study.seeds)
    earliest = max(tuned) + 1 if first is None else first
    unseen = study.stored.user_attrs.get("next_fresh_seed", earliest) if first is None else first
    for start in dict.fromkeys([unseen, earliest]):
        untried = (seed for seed in count(start) if seed not in tuned)
        seeds, looked, lack = _playable(study.target.contest, untried, wanted, matching)
        if len(seeds) == wanted:
            break
    if len(seeds) < (wanted if fresh else FEWEST_SEEDS):
        which = "those that --where selects among " * bool(matching)
        raise HarnessError(
            f"the gain is measured on {which}the fresh seeds {format_seeds(looked)}, but "
            f"{lack or f'they are only {len(seeds)} ({UNPLAYED})'}; "
            "leave some out of --seeds, or see --fresh and --fresh-from"
        )
    if start != unseen or len(seeds) < wanted:
        again = ", some used by an earlier round" if start != unseen else ""
        note(f"The inputs run out, so the fresh seeds are {format_seeds(seeds)}{again}.")
    third = math.ceil(len(seeds) / 3)
    return seeds[:third], seeds[third:]


def _playable(
    contest: Contest,
    untried: Iterator[int],
    wanted: int,
    matching: Callable[[list[int]], list[int]] | None,
) -> tuple[list[int], list[int], str]:
    """Up to `wanted` seeds, all those that were looked at, and why the next cannot be played."""
    seeds: list[int] = []
    looked: list[int] = []
    while len(seeds) < wanted and len(looked) < PATIENCE * wanted:
        looked += (more := list(islice(untried, wanted)))
        there = list(takewhile(lambda seed: not _lack(contest, seed), more))
        seeds += matching(there) if matching else there
        if there != more:
            return seeds[:wanted], looked, _lack(contest, more[len(there)])
    return seeds[:wanted], looked, ""


def _lack(contest: Contest, seed: int) -> str:
    """Why the seed cannot be played, or the empty string."""
    if seed > MAX_SEED:
        return f"the largest seed is {MAX_SEED}"
    return contest.missing_input(Path(), seed)


def finalists(study: Study) -> list[Trial]:
    """The best few that differ from the defaults and each other; complete trials come first."""
    seen = [study.target.defaults, *(trial.values for trial in study.ranked("failed"))]
    chosen: list[Trial] = []
    for trial in study.ranked("complete") + study.ranked("pruned"):
        if len(chosen) < FINALISTS and trial.values not in seen:
            seen.append(trial.values)
            chosen.append(trial)
    return chosen


def validate(
    study: Study,
    builds: TrialBuilds,
    entrants: Callable[[], Entrants],
    qualifier: list[int],
    final: list[int],
) -> Validation | None:
    """Run both rounds, and keep the result. None if the defaults have no rival."""
    rivals, results = finalists(study), []
    if not rivals:
        return None
    if len(rivals) > 1:
        results = list(_round(study, builds, entrants, rivals, qualifier, "Qualifier"))
        winner = max(results, key=lambda result: (-result.failed, result.gain))
        rivals = [rivals[results.index(winner)]]
    (result,) = _round(study, builds, entrants, rivals, final, "Final")
    validation = Validation(len(study.trials), study.target.defaults, results, result)
    used = study.stored.user_attrs.get("next_fresh_seed", 0)
    study.stored.set_user_attr("next_fresh_seed", max(used, final[-1] + 1))
    study.stored.set_user_attr("validation", asdict(validation))
    return validation


def _round(
    study: Study,
    builds: TrialBuilds,
    entrants: Callable[[], Entrants],
    rivals: list[Trial],
    seeds: list[int],
    title: str,
) -> Iterator[Result]:
    """All sides play a seed at about the same time, so that a change of load hits them alike."""
    sides = [(DEFAULTS, study.target.defaults), *((each.number, each.values) for each in rivals)]
    plan = [
        builds.request(tag, values, seed)
        for seed in seeds
        for tag, values in (sides[::-1] if seed % 2 else sides)
    ]
    cases: dict[int, list[Case]] = {tag: [] for tag, _ in sides}
    names = ", ".join(f"trial {trial.number}" for trial in rivals)
    note(f"{title}: {names} and the defaults on the fresh seeds {format_seeds(seeds)}.")
    with progress_bar() as show, closing(builds.scheduler.play(plan)) as played:
        for done, (request, case) in enumerate(played, 1):
            cases[request.tag].append(case)
            show(done / len(plan), f"{done}/{len(plan)} cases")
    contest = study.target.contest
    scale = SCALES[contest.scoring](
        contest.objective, entrants() if study.scale.has_entrants else None
    )
    for tag, side in cases.items():
        builds.release(tag)
        for case in side:
            scale.add(case)
    for trial in rivals:
        old, new = cases[DEFAULTS], cases[trial.number]
        paired = pair_cases(old, new, scale)
        if paired.left_out.different_inputs:
            raise HarnessError(
                "the generator gives different inputs for one seed, so no gain can be measured"
            )
        change = paired.estimate
        yield Result(
            trial.number,
            trial.values,
            format_seeds(seeds),
            study.sign * change.mean,
            sorted([study.sign * change.low, study.sign * change.high]),
            failed=sum(not case.accepted for case in new),
            defaults_failed=sum(not case.accepted for case in old),
        )
