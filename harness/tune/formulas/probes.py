"""Trials that show how the best values move with the features.

A plain search soon plays nothing but values near the best constants, which tell little of that.
A probe is an ordinary trial with values further out, which stops after a few seeds.
"""

import numpy as np

from harness.contest.space import Values
from harness.tune.formulas.features import Rows
from harness.tune.formulas.regression import Regression
from harness.tune.model import REFIT_GROWTH
from harness.tune.sampling import Sampler, has_model
from harness.tune.study import Study

PLAIN_EVERY = 4  # trials; the others are probes
CASES = 16  # of a probe
LOSS = 5  # that a probe's steps should cost together, in halves of a case's noise
STEPS = 0.05, 0.25  # the least and the most deviation of a probe, as shares of the range


class ProbingSampler(Sampler):
    """Probes lie around the best values for a random one of the study's seeds.

    Each new fit also proposes its best constants, as a plain trial.
    """

    def __init__(self, study: Study, rows: Rows) -> None:
        super().__init__(study)
        self._rows, self._random = rows, np.random.default_rng(len(study.trials))
        self._probes: set[int] = set()
        self._fit: Regression | None = None
        self._refit_at = 0.0

    def ask(self) -> tuple[int, Values]:
        study = self._study
        if not has_model(study) or self._random.random() < 1 / PLAIN_EVERY:
            return super().ask()
        if not self._fit or len(study.trials) >= self._refit_at:
            self._fit = Regression(study, self._rows)
            self._refit_at = len(study.trials) * REFIT_GROWTH
            if self._fit.constants not in (trial.values for trial in study.trials):
                return self.ask_for(self._fit.constants)
        surface = self._fit.surface
        best = surface.top + surface.slopes @ self._random.choice(self._fit.features)
        loss = surface.noise * min(1, LOSS / len(best))
        steps = np.sqrt(loss / np.diag(surface.curvature)).clip(*STEPS)
        ticket, values = self.ask_for(self._fit.values_at(self._random.normal(best, steps)))
        self._probes.add(ticket)
        return ticket, values

    def fixed_cases(self, ticket: int) -> int | None:
        return CASES if ticket in self._probes else None
