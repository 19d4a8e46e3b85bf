"""A run in progress against its baseline: when to stop, and the verdict."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from harness.analysis.comparison import Comparison
from harness.analysis.early_stopping import SequentialTest
from harness.analysis.pairing import pair_cases
from harness.analysis.scales import Scale
from harness.analysis.stats import ALPHA
from harness.core.records import Case, Run

UNLIKE_INPUTS = 10  # with no like one among them, the generator has changed


@dataclass(frozen=True)
class Baseline:
    """The run to beat, with the cases that it has and the seeds that it is about to play."""

    run: Run
    cases: Mapping[int, Case]
    to_play: Collection[int] = ()
    no_verdict: str = ""  # why its cases cannot give one
    is_afresh: bool = False  # it plays every seed again, and those cases are not stored


@dataclass
class Challenge:
    """Takes in both sides' cases as they end.

    A run that plays all its seeds gets the verdict of `ahc compare`. That test and the sequential
    one each call an equal solver better at most 2.5% of the time, and `challengers` runs share
    those chances. `for_champion` means that a better run will become the champion.
    """

    run: Run
    baseline: Baseline
    seeds: Sequence[int]
    scale: Scale
    failure_voids: bool = False
    for_champion: bool = False
    challengers: int = 1
    features: Collection[str] = ()  # of the input
    _ours: dict[int, Case] = field(default_factory=dict)
    _failed: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._theirs = dict(self.baseline.cases)
        self._baseline_failed = not all(case.accepted for case in self._theirs.values())
        self._test = SequentialTest(
            self._theirs,
            self.seeds,
            self.run.objective,
            self.scale,
            awaited=self.baseline.to_play,
            alpha=ALPHA / self.challengers,
        )

    def add(self, case: Case) -> None:
        """Take in a case of the new run."""
        self._ours[case.seed] = case
        if not case.accepted:
            self._failed.append(case.seed)
        self._test.add(case)

    def add_baseline(self, case: Case) -> None:
        """Take in a case of the baseline."""
        self._theirs[case.seed] = case
        self._baseline_failed |= not case.accepted
        self._test.advance()

    @property
    def new_failures(self) -> list[int]:
        """The seeds on which the new run fails, and the baseline is not known to."""
        theirs = self._theirs
        return sorted(seed for seed in self._failed if seed not in theirs or theirs[seed].accepted)

    @property
    def is_settled(self) -> bool:
        """Whether more cases would not change the verdict."""
        awaited = (seed for seed in self._failed if seed in self.baseline.to_play)
        if self.baseline.no_verdict or not all(seed in self._theirs for seed in awaited):
            return False
        if self._is_void or self._test.verdict == "worse":
            return True
        if not self._test.pairs and self._test.different_inputs >= UNLIKE_INPUTS:
            return self.for_champion
        # A new champion must first show that it fails nowhere, or that it is the best of several.
        plays_on = self.for_champion and (self.failure_voids or self.challengers > 1)
        return self._test.verdict == "better" and not plays_on

    @property
    def verdict(self) -> str:
        """`better`, `worse` or `unclear`, of the new run."""
        if self.baseline.no_verdict:
            return "unclear"
        if self._is_void:
            return "worse"
        if self.is_settled:
            return self._test.verdict
        comparison = self.comparison()
        return "unclear" if comparison.verdict == "same" else comparison.verdict

    @property
    def pairs(self) -> int:
        """How many seeds the verdict rests on."""
        by_test = self._test.verdict != "unclear" and self.is_settled and not self._is_void
        return self._test.pairs if by_test else len(self.comparison().pairs)

    def comparison(self) -> Comparison:
        """Pair all the cases so far."""
        theirs, ours = self._theirs.values(), self._ours.values()
        return Comparison.of(
            pair_cases(theirs, ours, self.scale),
            (self.baseline.run, theirs),
            (self.run, ours),
            failure_voids=self.failure_voids,
            no_verdict=self.baseline.no_verdict,
            features=self.features,
            alpha=ALPHA / self.challengers,
        )

    @property
    def _is_void(self) -> bool:
        """Whether the judge would award the new run nothing, and the baseline its score."""
        is_paired = any(seed in self._theirs for seed in self._failed)
        return self.failure_voids and is_paired and not self._baseline_failed
