"""A run's summary, gathered in one pass over its cases."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from operator import attrgetter, itemgetter
from typing import Any

from harness.comparing import notices
from harness.comparing.counters import CoreShare, CounterMeans
from harness.contest.base import Contest
from harness.core.notices import Notice
from harness.core.records import Case, Run
from harness.scores.scales import Scale

SHOWN = 5
NEAR_LIMIT = 0.98  # of the time limit


class Summary:
    """Totals and extremes. Failed cases count as 0, except in the mean of a minimising task."""

    def __init__(
        self, run: Run, contest: Contest, cases: Iterable[Case] = (), scale: Scale | None = None
    ) -> None:
        self._run, self.contest, self.scale = run, contest, scale or Scale(run.objective)
        self.more_warnings: list[Notice] = []
        self._value_total, self._valued = 0.0, 0
        self._refused: list[Notice] = []
        self.verdicts: Counter[str] = Counter()
        self.total: float = 0
        self._worst: list[tuple[tuple[bool, float, float, int], Case]] = []
        self.failures: list[Case] = []
        self.longest: Case | None = None
        self.peak_memory_mib = 0.0
        self._near_limit = self._over_in_cpu = 0
        self._core_share = CoreShare()
        self.counters = CounterMeans(contest.feature_names)
        for case in cases:
            self.add(case)

    @property
    def cases(self) -> int:
        """How many cases have ended."""
        return self.verdicts.total()

    @property
    def accepted(self) -> int:
        """How many of them were accepted."""
        return self.verdicts["AC"]

    @property
    def mean(self) -> float:
        """The mean score."""
        return self._run.mean(self.total, self.cases, self.accepted)

    @property
    def scaled_mean(self) -> float | None:
        """The mean on the scale, if any case counts in it."""
        return self._value_total / self._valued if self._valued else None

    def add(self, case: Case) -> None:
        """Take in one case, and count it among the scale's entrants."""
        if not self._run.unranked and not self._run.replay:
            self.scale.add(case)
        self.counters.add(case)
        if (value := self.scale.value(case)) is not None:
            self._value_total, self._valued = self._value_total + value, self._valued + 1
        elif case.accepted and not self._refused:
            self._refused.append(notices.OutsideTheScale(self.scale, case.seed, case.score))
        self.verdicts[case.verdict.value] += 1
        self.total += case.score
        self.peak_memory_mib = max(self.peak_memory_mib, case.memory_mib)
        if self.longest is None or case.seconds > self.longest.seconds:
            self.longest = case
        insort(self._worst, (self.scale.badness(case), case), key=itemgetter(0))
        del self._worst[SHOWN:]
        if not case.accepted:
            self.failures = sorted([*self.failures, case], key=attrgetter("seed"))[:SHOWN]
        elif limit := self._run.time_limit:
            self._near_limit += case.seconds > NEAR_LIMIT * limit
            self._over_in_cpu += case.cpu_seconds > limit
        self._core_share.add(case)

    @property
    def worst(self) -> list[Case]:
        """The worst few cases on the scale."""
        return [case for _, case in self._worst]

    def warnings(self) -> list[Notice]:
        """Reasons why the judge, or another run, might see this solver differently."""
        found = [*self._refused]
        if self._near_limit:
            found.append(notices.NearTimeLimit(self._near_limit, NEAR_LIMIT))
        if self._over_in_cpu:
            found.append(notices.OverLimitInCpuTime(self._over_in_cpu))
        return [*found, *self._core_share.warnings(), *self.more_warnings]

    def to_json(self) -> dict[str, Any]:
        """The summary, as `ahc run --json` gives it."""
        standing = self.cases and self.contest.standing(self.cases, self.accepted, self.total)
        return {
            "accepted": self.accepted,
            "failed": self.cases - self.accepted,
            "total": self.total,
            "mean": self.mean,
            "scoring": self.scale.name,
            "scaled_mean": self.scaled_mean,
            "worst_seeds": [case.seed for case in self.worst],
            "longest_seconds": self.longest.seconds if self.longest else 0,
            "peak_memory_mib": self.peak_memory_mib,
            "data": self.counters.means(),
            **(asdict(standing) if standing else {}),
            "warnings": list(map(str, self.warnings())),
        }
