"""A model of the mean score at any values, fitted to all the trials with the noise of each.

A trial's mean is partly luck, and a pruned one's mostly so. A Gaussian process lets neighbours
correct each other, so it finds the optimum under noise that hides it from any single trial.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize

from harness.contest.space import Parameter, Value, Values
from harness.tune.study import Study, Trial

Array = NDArray[np.float64]

MOST_TRIALS = 400  # in one fit, whose time grows as their cube
REFIT_GROWTH = 1.3  # of the number of trials, between two fits of the lengths
CANDIDATES = 200
STEPS = (0.3, 0.2, 0.1, 0.1, 0.05, 0.02)  # of the climb to a proposal, as shares of the ranges
CHOICE_PLACE = 0.5  # two choices lie about as far apart as two thirds of a range


class Model:
    """Values are places in the unit cube, with one axis for each choice. Higher is better."""

    def __init__(self, study: Study) -> None:
        self._study, self._space = study, study.space
        self._random = np.random.default_rng(len(study.trials))
        widths = [len(each.choices) or 1 for each in self._space]
        self._owner = np.repeat(range(len(widths)), widths)  # the parameter of each axis
        # The logarithms of each parameter's length, the signal's variance and the nugget.
        self._prior = np.log([*[0.4 * math.sqrt(len(widths))] * len(widths), 4, 0.003])
        self._settings, self._fitted, self._refit_at = self._prior, 0, 0.0

    def ranked(self, trials: list[Trial]) -> list[Trial]:
        """Sort `trials` by their expected means, the best first."""
        self._fit()
        means = self._kernel(self._places([t.values for t in trials]), self._x) @ self._weights
        return [trials[index] for index in np.argsort(-means, kind="stable")]

    def propose(self, boldness: float, running: list[Values]) -> Values:
        """Return the values with the best expected mean plus `boldness` deviations.

        The `running` trials count as known, so that the proposal is away from them.
        """
        self._fit()
        known = np.vstack([self._x, self._places(running)])
        noise = np.append(self._noise, [np.median(self._noise)] * len(running))
        factor = linalg.cholesky(self._covariance(known, noise), lower=True)

        def worth(places: Array) -> Array:
            near = self._kernel(places, known)
            explained = (linalg.solve_triangular(factor, near.T, lower=True) ** 2).sum(axis=0)
            deviation = np.sqrt(np.maximum(math.exp(self._settings[-2]) - explained, 0))
            return np.asarray(near[:, : len(self._x)] @ self._weights + boldness * deviation)

        best = self._x[np.argsort(-self._kernel(self._x, self._x) @ self._weights)[:5]]
        for step in STEPS:
            places = np.vstack([best, self._moved(best, step)])
            best = places[np.argsort(-worth(places))[:5]]
        return {
            each.name: value_at(each, best[0, self._owner == index])
            for index, each in enumerate(self._space)
        }

    def shares(self) -> dict[str, float]:
        """Rank the parameters by how far the expected mean moves when one alone is changed.

        Each trial in turn gets a random value of that parameter. The shares are of the squares.
        """
        self._fit()
        starts = self._x[self._random.integers(len(self._x), size=5 * CANDIDATES)]
        before, moves = self._kernel(starts, self._x) @ self._weights, {}
        for index, each in enumerate(self._space):
            axes, places = self._owner == index, starts.copy()
            drawn = self._random.random((len(starts), axes.sum()))
            places[:, axes] = [place_of(each, value_at(each, row)) for row in drawn]
            after = self._kernel(places, self._x) @ self._weights
            moves[each.name] = float(((after - before) ** 2).mean())
        total = sum(moves.values())
        ranked = sorted(moves, key=lambda name: -moves[name]) if total else []
        return {name: moves[name] / total for name in ranked}

    def _moved(self, starts: Array, step: float) -> Array:
        """Make candidates, each of which moves some parameters of one of `starts`."""
        random, size = self._random, len(self._space)
        places = starts[random.integers(len(starts), size=CANDIDATES)]
        chances = random.uniform(1 / size, max(0.5, 1 / size), (CANDIDATES, 1))
        moves = (random.random((CANDIDATES, size)) < chances)[:, self._owner]
        moved = np.clip(places + random.normal(0, step, places.shape), 0, 1)
        for index, each in enumerate(self._space):
            axes = self._owner == index
            if each.choices:
                picks = random.integers(len(each.choices), size=CANDIDATES)
                moved[:, axes] = CHOICE_PLACE * np.eye(len(each.choices))[picks]
            elif each.is_whole:
                moved[:, axes] = [place_of(each, value_at(each, place)) for place in moved[:, axes]]
        return np.where(moves, moved, places)

    def _places(self, values: list[Values]) -> Array:
        rows = [[x for p in self._space for x in place_of(p, each[p.name])] for each in values]
        return np.array(rows).reshape(len(values), len(self._owner))

    def _fit(self) -> None:
        trials = self._study.trials
        if self._fitted == len(trials):
            return
        self._fitted = len(trials)
        if len(trials) > MOST_TRIALS:  # the newest, and of the others those that lasted longest
            older = sorted(trials[: -MOST_TRIALS // 2], key=lambda trial: -trial.cases)
            trials = older[: MOST_TRIALS // 2] + trials[-MOST_TRIALS // 2 :]
        self._x = self._places([trial.values for trial in trials])
        self._y, self._noise = _tamed(*_means(trials, self._study.seeds, self._study.sign))
        if self._fitted >= self._refit_at:
            self._refit_at = self._fitted * REFIT_GROWTH
            bounds = [(each - 4, each + 4) for each in self._prior]
            self._settings = optimize.minimize(
                self._misfit, self._settings, jac=True, bounds=bounds, options={"maxiter": 20}
            ).x
        factor = linalg.cho_factor(self._covariance(self._x, self._noise))
        self._weights = linalg.cho_solve(factor, self._y)

    def _distances(self, a: Array, b: Array) -> Array:
        lengths = np.exp(self._settings[self._owner])
        a, b = a / lengths, b / lengths
        squares = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
        return np.asarray(np.sqrt(5 * np.maximum(squares, 0)))

    def _kernel(self, a: Array, b: Array) -> Array:
        """Return the covariances of the true means at `a` and `b` (Matérn 5/2)."""
        r = self._distances(a, b)
        return np.asarray(np.exp(self._settings[-2] - r) * (1 + r + r * r / 3))

    def _covariance(self, places: Array, noise: Array) -> Array:
        return self._kernel(places, places) + np.diag(noise + math.exp(self._settings[-1]))

    def _misfit(self, settings: Array) -> tuple[float, Array]:
        """Return minus the log posterior of `settings`, and its gradient."""
        self._settings, x = settings, self._x
        factor = linalg.cho_factor(self._covariance(x, self._noise))
        inverse = linalg.cho_solve(factor, np.eye(len(x)))
        weights, r = inverse @ self._y, self._distances(x, x)
        slope = (inverse - np.outer(weights, weights)) / 2  # by each entry of the covariance
        by_square = slope * np.exp(settings[-2] - r) * (1 + r) * 5 / 3
        by_axis = 2 * (by_square.sum(axis=1) @ x**2 - ((by_square @ x) * x).sum(axis=0))
        gradient = [
            *np.bincount(self._owner, by_axis) * np.exp(-2 * settings[:-2]),
            (slope * self._kernel(x, x)).sum(),
            np.trace(slope) * math.exp(settings[-1]),
        ]
        misfit = self._y @ weights / 2 + np.log(np.diag(factor[0])).sum()
        away = settings - self._prior
        return misfit + away @ away / 2, gradient + away


def _means(trials: list[Trial], seeds: list[int], sign: int) -> tuple[Array, Array]:
    """Return each trial's mean less the seeds' levels, and its variance; NaN if it failed."""
    scored = [index for index, trial in enumerate(trials) if trial.state != "failed"]
    means, variances = np.full((2, len(trials)), np.nan)
    table = np.array([[trials[i].scores.get(seed, np.nan) for seed in seeds] for i in scored])
    played = ~np.isnan(table)
    table, counts = sign * np.nan_to_num(table), played.sum(axis=1)
    own, spread = np.zeros(len(scored)), np.ones(len(scored))
    trust = 1.0 * (counts == counts.max())  # the levels begin from the complete trials
    for _ in range(4):
        shares = played * trust[:, None]
        levels = (shares * (table - own[:, None])).sum(axis=0) / (shares.sum(axis=0) + 1e-300)
        own = (played * (table - levels)).sum(axis=1) / counts
        squares = (played * (table - levels - own[:, None]) ** 2).sum(axis=1)
        usual = np.median(squares / np.maximum(counts - 1, 1))
        spread = (squares + 10 * usual) / (counts - 1 + 10)  # a few cases tell little of their own
        trust = 1 / (spread / (spread.mean() or 1) + 0.1)
    means[scored], variances[scored] = own, spread / counts
    return means, variances


def _tamed(means: Array, variances: Array) -> tuple[Array, Array]:
    """Rescale the means so that 0 is a poor one, and shrink the worst by a logarithm.

    Otherwise a few disasters would decide the fit. A failed trial counts as the worst.
    """
    low, high = np.nanquantile(means, [0.25, 0.95])
    unit = (high - low) or np.nanmax(abs(means - low)) or 1
    y = (means - low) / unit
    below = np.maximum(-y, 0)
    y, variances = y + below - np.log1p(below), variances / (unit * (1 + below)) ** 2
    y = np.nan_to_num(y, nan=min(np.nanmin(y), -0.5))
    return 2 * (y - np.quantile(y, 0.1)), 4 * np.nan_to_num(variances, nan=0.25)


def place_of(parameter: Parameter, value: Value) -> list[float]:
    """Return a value's coordinates: from 0 to 1 in a range, or one for each choice."""
    if parameter.choices:
        return [CHOICE_PLACE * (choice == value) for choice in parameter.choices]
    low, high, number = parameter.low, parameter.high, float(value)
    if parameter.is_log:
        return [math.log(number / low, high / low)]
    return [(number - low) / (high - low)]


def value_at(parameter: Parameter, axes: Array) -> Value:
    """Return the rounded value at these coordinates."""
    if parameter.choices:
        return parameter.choices[axes.argmax()]
    low, high, place = parameter.low, parameter.high, float(axes[0])
    value = low * (high / low) ** place if parameter.is_log else low + (high - low) * place
    return (
        int(min(max(round(value), low), high)) if parameter.is_whole else parameter.rounded(value)
    )
