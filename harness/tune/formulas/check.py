"""The formulas against the best constants, on seeds that neither was chosen on.

They must beat two sets of constants: the winner of the rounds, and their own without the slopes.
Otherwise better constants could pass for a dependence.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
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
from harness.scores.scales import SCALES
from harness.store.entrants import Entrants
from harness.tune import failures, notices
from harness.tune.deadline import Deadline
from harness.tune.formulas.features import Rows, read_features
from harness.tune.formulas.formula import Formula, Slope, features_in
from harness.tune.formulas.regression import Regression
from harness.tune.sampling import has_model
from harness.tune.study import Inputs, Study
from harness.tune.trial_builds import DEFAULTS, SharedBuilds, TrialBuilds
from harness.tune.validation import FollowRound, Played, Validation, playable_seeds

FEWEST_IN_TIME = 5  # seeds, whatever the clock says
LONGEST = 5  # times the final's seeds, for a round that stays unclear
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
    """The winner plays with its real literals. A formula's value is known only at run time, so
    the formulas play with `shared` builds as the search does, and so do their own constants.
    """

    study: Study
    inputs: Inputs
    shared: SharedBuilds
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
        final, study = validation.final, self.study
        winner = final.parameters if final.gain > 0 and not final.failed else study.defaults
        seeds, size = self._seeds(validation), len(parse_seeds(final.seeds))
        cases: list[list[Case]] = [[], [], []]
        self.shared.read_at_run_time(study.seeds[0], self.deadline.add)
        for some in filter(None, [seeds[:size], seeds[size:]]):
            in_time = self.deadline.in_time(some, len(cases), FEWEST_IN_TIME)
            with closing(self._play(found, winner, some, in_time)) as played:
                for request, case in self.follow("formulas", [], some, played):
                    cases[min(request.tag, FIRST_OF_FORMULAS)].append(case)
            used = study.stored.user_attrs["next_fresh_seed"]
            study.stored.set_user_attr("next_fresh_seed", max(used, max(some) + 1))
            found = _judged(found, self._judgements(cases), cases[-1])
            is_open = found.verdict == "unclear" and (found.gain or 0) > 0
            if not is_open or not self.deadline.allows(len(cases) * FEWEST_IN_TIME):
                break
        return self._on_failed_seeds(found, winner) if found.kept else found

    def _on_failed_seeds(self, found: Dependence, winner: Values) -> Dependence:
        """Play the seeds on which any values have failed. Only a failure counts there."""
        bench, failed = self.inputs.bench(), failures.failed_seeds(self.study)
        if seeds := self.inputs.seed_filter.matching(bench, failed):
            with closing(self._play(found, winner, seeds, seeds)) as played:
                done = self.follow("formulas", [], seeds, played)
            return _with_failures(found, [c for r, c in done if r.tag >= FIRST_OF_FORMULAS])
        return found

    def _seeds(self, validation: Validation) -> list[int]:
        """Take new seeds. If ready-made inputs run out, add those of the earlier rounds."""
        study, final = self.study, parse_seeds(validation.final.seeds)
        untried = (
            s for s in count(study.stored.user_attrs["next_fresh_seed"]) if s not in study.seeds
        )
        where = partial(self.inputs.seed_filter.matching, self.inputs.bench())
        seeds = playable_seeds(study.target.contest, untried, LONGEST * len(final), where)[0]
        if len(seeds) < len(final):
            seeds = sorted({*seeds, *final})
            tell(notices.FewFreshSeeds(seeds, True))
        return seeds

    def _play(
        self, found: Dependence, winner: Values, seeds: list[int], in_time: Iterable[int]
    ) -> Generator[Played, None, None]:
        """Play the seeds that are `in_time`, all sides back to back. Equal values share a build."""
        flat, tags = found.parameters or {}, dict[tuple[float, ...], int]()
        sides: dict[int, Values] = {FLAT: flat}
        plan: dict[int, int] = {}  # the formulas' tag on each seed
        literal = TrialBuilds(self.inputs.bench(), self.study.target)
        names = [formula.parameter.name for formula in found.formulas]
        for seed, row in read_features(features_in(found.formulas), self.inputs, seeds).items():
            own = tuple(formula.value(row) for formula in found.formulas)
            tag = tags.setdefault(own, FIRST_OF_FORMULAS + len(tags))
            sides[tag] = flat | dict(zip(names, own, strict=True))
            plan[seed] = tag

        def requests() -> Iterator[Request]:
            for place, seed in enumerate(in_time):
                for tag in ((WINNER, FLAT, plan[seed])[side] for side in in_turns(range(3), place)):
                    if tag == WINNER:
                        built = DEFAULTS if winner == self.study.defaults else WINNER
                        yield replace(literal.request(built, winner, seed), tag=WINNER)
                    else:
                        yield self.shared.request(tag, sides[tag], seed)

        left = Counter(plan.values())
        with closing(self.shared.scheduler.play(requests())) as played:
            for request, case in played:
                left[request.tag] -= 1
                if not left[request.tag]:
                    self.shared.release(request.tag)
                yield request, case
        self.shared.release(FLAT)
        literal.release(WINNER)

    def _judgements(self, cases: list[list[Case]]) -> list[Judgement]:
        contest, has_entrants = self.study.target.contest, self.study.scale.has_entrants
        scale = SCALES[contest.scoring](
            contest.objective, self.entrants() if has_entrants else None
        )
        for side in cases:
            for case in side:
                scale.add(case)
        rules = Rules(comparisons=2)  # the round may be looked at twice
        return [judge(constants, cases[-1], scale, rules) for constants in cases[:-1]]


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
