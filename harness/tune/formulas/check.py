"""The formulas against the best constants, on seeds that neither was chosen on.

They must beat two sets of constants: the winner of the rounds, and their own without the slopes.
Otherwise better constants could pass for a dependence.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import count
from typing import Any

from harness.backends.scheduler import Request
from harness.comparing.judgement import Judgement, judge
from harness.comparing.match import in_turns
from harness.contest.space import Values
from harness.core.notices import tell
from harness.core.records import Case, Rules
from harness.core.seeds import format_seeds, parse_seeds
from harness.store.entrants import Entrants
from harness.tune import failures, notices
from harness.tune.deadline import Deadline
from harness.tune.formulas.features import Rows, read_features
from harness.tune.formulas.formula import Formula, Slope, features_in
from harness.tune.formulas.regression import Regression
from harness.tune.sampling import has_model
from harness.tune.study import Inputs, Study
from harness.tune.trial_builds import DEFAULTS, SharedBuilds, TrialBuilds
from harness.tune.validation import (
    FollowRound,
    Played,
    RoundResult,
    Validation,
    playable_seeds,
    round_scale,
)

FEWEST_IN_TIME = 5  # seeds, whatever the clock says
LONGEST = 5  # times the final's seeds, for a round that stays unclear
SIDES = 3
WINNER, FLAT, FIRST_OF_FORMULAS = 0, 1, 2  # tags; the formulas have one for each set of values


@dataclass(frozen=True)
class Dependence:
    """What was found, and its round against the constants that did best there, if it had one."""

    by: list[str]
    formulas: Sequence[Formula] = ()
    parameters: Values | None = None  # with these for the parameters that have no formula
    seeds: str = ""
    where: str = ""  # what selected them
    gain: float | None = None
    interval: list[float] | None = None
    failed: int = 0
    failure: str = ""  # the first
    verdict: str = "none"  # was found; or `not sought`, or as for any round

    @property
    def kept(self) -> Sequence[Formula]:
        """The formulas, if their gain is real."""
        return self.formulas if self.verdict == "better" else ()

    def to_json(self) -> dict[str, Any]:
        """Return it as `--json` gives it."""
        return vars(self) | {"formulas": {f.parameter.name: f.text for f in self.formulas}}


def kept_dependence(study: Study, validation: Validation, by: list[str]) -> Dependence | None:
    """Return the result that followed this validation, so that none is repeated until it passes."""
    stored = study.stored.user_attrs.get(_key(study, by))
    if not stored or stored["after"] != [validation.trials, validation.final.seeds]:
        return None
    space, found = {each.name: each for each in study.space}, stored["found"]
    formulas = [
        Formula(space[f["parameter"]["name"]], f["middle"], [Slope(**s) for s in f["slopes"]])
        for f in found["formulas"]
    ]
    return Dependence(**found | {"formulas": formulas})


def _key(study: Study, by: list[str]) -> str:
    return f"by {' '.join(sorted(by))}, of {' '.join(study.target.contest.input_numbers)}"


@dataclass(frozen=True)
class Check:
    """The winner plays with `literal` builds. A formula's value is known only at run time, so
    the formulas play with `shared` builds as the search does, and so do their own constants.
    """

    study: Study
    inputs: Inputs
    literal: TrialBuilds
    shared: Callable[[], SharedBuilds]
    entrants: Callable[[], Entrants]
    follow: FollowRound
    deadline: Deadline

    def run(self, by: list[str], rows: Rows, validation: Validation) -> Dependence:
        """Fit the formulas to the study, whose seeds have these `rows`. Play them, and store it."""
        study, found = self.study, Dependence(by)
        if not has_model(study):
            return replace(found, verdict="not sought")
        fit = Regression(study, rows)
        if formulas := fit.formulas():
            where = str(self.inputs.seed_filter.where)
            found = self._measured(Dependence(by, formulas, fit.constants, where=where), validation)
        after = [validation.trials, validation.final.seeds]
        study.stored.set_user_attr(_key(study, by), {"after": after, "found": asdict(found)})
        return found

    def _measured(self, found: Dependence, validation: Validation) -> Dependence:
        final, deadline = validation.final, self.deadline
        winner = final if final.gain > 0 and not final.failed else None
        earlier = parse_seeds(final.seeds)
        deadline.planned = 0  # this round has all the time that is left
        wanted = max(FEWEST_IN_TIME, deadline.room(len(earlier), SIDES))
        if len(seeds := self._new_seeds(wanted)) < wanted:  # few inputs are left, or match
            seeds = sorted([*seeds, *earlier[: wanted - len(seeds)]])
            tell(notices.FewFreshSeeds(seeds, True))
        cases = self._round(found, winner, seeds, deadline)
        found = _judged(found, self._judgements(cases), cases[-1])
        if len(cases[-1]) < len(earlier):
            tell(notices.RoundCutShort("formulas", len(cases[-1]), len(earlier)))
        wanted = deadline.room((LONGEST - 1) * len(earlier), SIDES)
        is_open = found.verdict == "unclear" and (found.gain or 0) > 0
        if is_open and wanted >= FEWEST_IN_TIME and (seeds := self._new_seeds(wanted)):
            more = self._round(found, winner, seeds, deadline)
            cases = [old + new for old, new in zip(cases, more, strict=True)]
            found = _judged(found, self._judgements(cases), cases[-1])
        if found.kept and (failed := self._failed_seeds(cases[-1])):  # only a failure counts there
            found = _with_failures(found, self._round(found, winner, failed, Deadline())[-1])
        self.literal.release(WINNER)
        return found

    def _failed_seeds(self, played: list[Case]) -> list[int]:
        """List the seeds on which any values have failed, and which the formulas have to play."""
        seeds = {*failures.failed_seeds(self.study)} - {case.seed for case in played}
        return self.inputs.seed_filter.matching(self.inputs.bench(), sorted(seeds))

    def _new_seeds(self, wanted: int) -> list[int]:
        """Take up to so many seeds that the study has never used."""
        study, first = self.study, self.study.stored.user_attrs["next_fresh_seed"]
        untried = (seed for seed in count(first) if seed not in study.seeds)
        where = partial(self.inputs.seed_filter.matching, self.inputs.bench())
        seeds = playable_seeds(study.target.contest, untried, wanted, self.deadline, where)[0]
        study.stored.set_user_attr("next_fresh_seed", seeds[-1] + 1 if seeds else first)
        return seeds

    def _round(
        self, found: Dependence, winner: RoundResult | None, seeds: list[int], deadline: Deadline
    ) -> list[list[Case]]:
        """Return the cases of the winner or the defaults, of the constants, and of the formulas."""
        shared, flat = self.shared(), found.parameters or {}
        sides = {WINNER: winner.parameters if winner else self.study.defaults, FLAT: flat}
        tags, plan = dict[tuple[float, ...], int](), dict[int, int]()  # equal values share a tag
        names = [formula.parameter.name for formula in found.formulas]
        for seed, row in read_features(features_in(found.formulas), self.inputs, seeds).items():
            own = tuple(formula.value(row) for formula in found.formulas)
            plan[seed] = tags.setdefault(own, FIRST_OF_FORMULAS + len(tags))
            sides[plan[seed]] = flat | dict(zip(names, own, strict=True))

        def requests() -> Iterator[Request]:
            for place, seed in enumerate(deadline.in_time(seeds, SIDES, FEWEST_IN_TIME)):
                for side in in_turns(range(SIDES), place):
                    if (tag := (WINNER, FLAT, plan[seed])[side]) == WINNER:
                        built = DEFAULTS if sides[tag] == self.study.defaults else WINNER
                        yield replace(self.literal.request(built, sides[tag], seed), tag=tag)
                    else:
                        yield shared.request(tag, sides[tag], seed)

        cases: list[list[Case]] = [[], [], []]
        who: list[int | failures.Side] = [winner.trial if winner else "defaults"]
        who += "constants", "formulas"
        with closing(_releasing(shared, requests(), Counter(plan.values()))) as played:
            for request, case in self.follow("formulas", [], seeds, played):
                cases[side := min(request.tag, FIRST_OF_FORMULAS)].append(case)
                if not case.accepted:
                    failed = failures.of_case(case, sides[request.tag], who[side])
                    failures.keep(self.study, [failed])
        for tag in sides:
            shared.release(tag)
        return cases

    def _judgements(self, cases: list[list[Case]]) -> list[Judgement]:
        scale = round_scale(self.study, self.entrants, cases)
        rules = Rules(comparisons=2)  # the round may be looked at twice
        return [judge(constants, cases[-1], scale, rules) for constants in cases[:-1]]


def _releasing(
    shared: SharedBuilds, requests: Iterator[Request], left: Counter[int]
) -> Generator[Played, None, None]:
    """Play, and release each tag's build once it has no cases `left`."""
    with closing(shared.scheduler.play(requests)) as played:
        for request, case in played:
            left[request.tag] -= 1
            if not left[request.tag]:
                shared.release(request.tag)
            yield request, case


def _judged(found: Dependence, judgements: list[Judgement], cases: list[Case]) -> Dependence:
    """Report the comparison with the lowest interval, so that the verdict holds against both."""

    def interval(judgement: Judgement) -> list[float]:
        change = judgement.estimate
        return sorted(judgement.scale.sign * end for end in change.interval or [change.mean] * 2)

    hardest = min(judgements, key=interval)
    found = replace(
        found,
        seeds=format_seeds(sorted(case.seed for case in cases)),
        gain=hardest.gain,
        interval=interval(hardest),
        verdict=hardest.result.replace("same", "unclear"),
    )
    return _with_failures(found, cases)


def _with_failures(found: Dependence, cases: list[Case]) -> Dependence:
    failed = [failures.describe(case) for case in cases if not case.accepted]
    if not failed:
        return found
    return replace(found, failed=len(failed), failure=failed[0], verdict="failed")
