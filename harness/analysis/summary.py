"""A run's summary, gathered in one pass over its cases."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from harness.contests.base import Contest
from harness.core.records import Case, Run
from harness.core.terminal import count, number

SHOWN = 5
NEAR_LIMIT = 0.98  # of the time limit
STARVED = 0.8  # of a core
LONG_ENOUGH = 0.25  # seconds; a shorter case's share of a core says little


class Summary:
    """Totals and extremes. Failed cases count as 0, except in the mean of a minimising task."""

    def __init__(self, run: Run, contest: Contest, cases: Iterable[Case] = ()) -> None:
        self._run, self._contest = run, contest
        self.verdicts: Counter[str] = Counter()
        self.total: float = 0
        self.worst: list[Case] = []
        self.failures: list[Case] = []
        self.longest: Case | None = None
        self.peak_memory_mib = 0.0
        self._near_limit = self._over_in_cpu = 0
        self._busy_seconds = self._busy_cpu_seconds = 0.0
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

    def add(self, case: Case) -> None:
        """Take in one case."""
        self.verdicts[case.verdict.value] += 1
        self.total += case.score
        self.peak_memory_mib = max(self.peak_memory_mib, case.memory_mib)
        if self.longest is None or case.seconds > self.longest.seconds:
            self.longest = case
        self.worst = sorted([*self.worst, case], key=self._badness)[:SHOWN]
        if not case.accepted:
            self.failures = sorted([*self.failures, case], key=self._badness)[:SHOWN]
        elif limit := self._run.time_limit:
            self._near_limit += case.seconds > NEAR_LIMIT * limit
            self._over_in_cpu += case.cpu_seconds > limit
        if case.seconds > LONG_ENOUGH and case.cpu_seconds:
            self._busy_seconds += case.seconds
            self._busy_cpu_seconds += case.cpu_seconds

    def _badness(self, case: Case) -> tuple[bool, float, int]:
        return case.accepted, case.score if self._run.objective == "max" else -case.score, case.seed

    def warnings(self) -> list[str]:
        """Reasons why the judge, or another run, might see this solver differently."""
        found = []
        if self._near_limit:
            cases = count(self._near_limit, "accepted case")
            found.append(f"{cases} used over {NEAR_LIMIT:.0%} of the time limit.")
        if self._over_in_cpu:
            cases = count(self._over_in_cpu, "accepted case")
            found.append(f"{cases} used more CPU time than the limit, which a judge may count.")
        if self._busy_cpu_seconds < STARVED * self._busy_seconds:
            share = self._busy_cpu_seconds / self._busy_seconds
            found.append(
                f"The solver had only {share:.0%} of a core. Unless it sleeps or waits, the "
                "machine is loaded and scores will be off; try fewer --jobs."
            )
        return found

    def rows(self) -> list[tuple[str, str]]:
        """The summary for a terminal, as labels and values."""
        if self.longest is None:
            return [("Accepted", "0 of 0")]
        others = [f"{amount} {name}" for name, amount in self.verdicts.items() if name != "AC"]
        scores = (number(c.score) if c.accepted else c.verdict for c in self.worst)
        worst = (f"{case.seed} ({score})" for case, score in zip(self.worst, scores, strict=True))
        rows = [
            ("Accepted", ", ".join([f"{self.accepted} of {self.cases}", *sorted(others)])),
            ("Total", number(self.total)),
            ("Mean", number(self.mean)),
            ("Worst seeds", ", ".join(worst)),
            ("Longest time", f"{self.longest.seconds:.3f} s (seed {self.longest.seed})"),
            ("Peak memory", f"{self.peak_memory_mib:.0f} MiB"),
        ]
        if standing := self._contest.standing(self.cases, self.accepted, self.total):
            why = "this mean over the judge's cases"
            if self.accepted < self.cases:
                why = "one failed case voids the submission"
            rows.append(("Judge would award", f"{number(standing.judge_total)} ({why})"))
            rows.append(("Estimated rank", f"{standing.estimated_rank} of {standing.entrants}"))
        rows += [(f"Seed {c.seed}", f"{c.verdict}: {c.message}") for c in self.failures]
        return rows + [("Warning", warning) for warning in self.warnings()]

    def to_json(self) -> dict[str, Any]:
        """The summary, as `ahc run --json` gives it."""
        standing = self.cases and self._contest.standing(self.cases, self.accepted, self.total)
        return {
            "accepted": self.accepted,
            "failed": self.cases - self.accepted,
            "total": self.total,
            "mean": self.mean,
            "worst_seeds": [case.seed for case in self.worst],
            "longest_seconds": self.longest.seconds if self.longest else 0,
            "peak_memory_mib": self.peak_memory_mib,
            **(asdict(standing) if standing else {}),
            "warnings": self.warnings(),
        }
