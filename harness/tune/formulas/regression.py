"""One regression of every case's score on its trial's values and its input's features.

Less its seed's level, and in its seed's unit, a score is taken to be

    gradient . x  -  x . curvature . x / 2  +  x . curvature . slopes . f

where x are the values' places in their ranges, and f the features. The top is then a straight
line in f. Far below the top no score is quadratic, so cases count less there, and so do outliers.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import linalg, optimize, sparse

from harness.contest.space import Parameter, Values
from harness.tune.failures import of_trial
from harness.tune.formulas.features import Rows
from harness.tune.formulas.formula import Formula, Slope, change_of
from harness.tune.model import Array, place_of, value_at
from harness.tune.study import Study, Trial

PASSES = 10
MOST_PAIRED = 12  # parameters, up to which each pair has a term of its own
MISFIT = 0.7  # of the quadratic, as a share of the way below the top
NEAR = 0.25  # the share of cases that count as at the top
FAR = 0.7  # units below the top, from where a case soon counts for nothing
FAILURE = 2  # units below its seed's level
MOST_SLOPES = 3  # of one parameter
LEAST_SHARE = 0.03  # of the slopes' whole effect, for one more to be worth its code
STEEPEST = 2  # ranges of the parameter, over the width of a feature


@dataclass(frozen=True)
class Surface:
    """`top` has the best places on a middling input; `slopes` a column for each feature."""

    top: Array
    slopes: Array
    curvature: Array
    noise: float


class Regression:
    """Fits itself to the study as it is. Its `constants` have the choices of the best trial."""

    def __init__(self, study: Study, rows: Rows) -> None:
        assert study.best
        self.ranged = [each for each in study.space if not each.choices]
        self._base, self._names = study.best.values, list(rows[study.seeds[0]])
        self._table = np.array([list(rows[seed].values()) for seed in study.seeds], dtype=float)
        self._widths = np.ptp(self._table, axis=0)
        self.features = (self._table - self._table.mean(axis=0)) / self._widths  # of each seed
        index = {seed: place for place, seed in enumerate(study.seeds)}
        played = [(t.number, index[s], score) for t in study.trials for s, score in _scores(t)]
        trials, self._seeds, scores = map(np.array, zip(*played, strict=True))
        places = {t.number: _places(self.ranged, t.values) for t in study.trials}
        choices = {
            t.number: _other_choices(study.space, t.values, self._base) for t in study.trials
        }
        self._origin = _places(self.ranged, self._base)
        self._x = np.array([places[number] for number in trials]) - self._origin
        self._choices = np.array([choices[number] for number in trials])
        size = len(self.ranged)
        pairs = combinations(range(size), 2) if size <= MOST_PAIRED else ()
        self._pairs = np.transpose([*((each, each) for each in range(size)), *pairs])
        self.surface, self._units = self._fit(study.sign * scores)

    def values_at(self, places: Array) -> Values:
        """Turn the places of the ranged parameters into a whole set of values."""
        held = zip(self.ranged, np.clip(places, 0, 1)[:, None], strict=True)
        return self._base | {each.name: value_at(each, place) for each, place in held}

    @property
    def constants(self) -> Values:
        """The best values if none may vary. A seed counts by how much its score moves."""
        usual = np.average(self.features, axis=0, weights=self._units + 1e-300)
        return self.values_at(self.surface.top + self.surface.slopes @ usual)

    def formulas(self) -> list[Formula]:
        """Write the lines of the parameters that have a slope, in round numbers."""
        found, means = [], self._table.mean(axis=0)
        digits = (1 - math.floor(math.log10(width)) for width in self._widths)
        middles = np.array([round(float(m), d) for m, d in zip(means, digits, strict=True)])
        tops = self.surface.top + self.surface.slopes @ ((middles - means) / self._widths)
        ends = np.array([self._table.min(axis=0), middles, self._table.max(axis=0)]).T.tolist()
        for each, top, shares in zip(self.ranged, tops, self.surface.slopes, strict=True):
            own = zip(self._names, ends, shares, strict=True)
            if slopes := [Slope(n, a, b, c, change_of(each, s)) for n, (a, b, c), s in own if s]:
                real = Parameter(
                    each.name, "log" if each.is_log else "float", 0, each.low, each.high
                )
                found.append(Formula(each, float(value_at(real, np.clip([top], 0, 1))), slopes))
        return found

    def _fit(self, scores: Array) -> tuple[Surface, Array]:
        """Fit the terms and the cases' weights in turns. Return the seeds' units too."""
        x, seeds, (left, right) = self._x, self._seeds, self._pairs
        size, f = x.shape[1], self.features[seeds]
        crossed = (x[:, :, None] * f[:, None, :]).reshape(len(x), -1)
        terms = np.hstack([x, x[:, left] * x[:, right], self._choices, crossed])
        prior = np.concatenate(  # precisions: the more parameters, the less each one does
            [
                [size / 16] * size,
                np.where(left == right, size, size**2) / 256,
                [1] * self._choices.shape[1],
                [size / 256] * crossed.shape[1],
            ]
        )
        failed = np.isnan(scores)
        levels, units = _levels_and_units(scores[~failed], seeds[~failed], len(self.features))
        scores, moves = scores - levels[seeds], units[seeds] > 0
        y = np.where(failed, -FAILURE, scores / np.where(moves, units[seeds], 1))
        weights, noise = moves / (1 + y**2 / 4), 1.0
        for _ in range(PASSES):
            by_seed = sparse.csr_array((weights, (seeds, range(len(x)))), (len(units), len(x)))
            totals = by_seed.sum(axis=1) + 1e-300
            own = terms - (by_seed @ terms / totals[:, None])[seeds]
            y = y - (by_seed @ y / totals)[seeds]
            weighted = own.T * weights / noise**2
            covariance = linalg.inv(weighted @ own + np.diag(prior))
            found = covariance @ (weighted @ y)
            fitted = own @ found
            pulls = covariance @ (by_seed @ (own * (y - fitted)[:, None])).T / noise**2
            surface = self._surface(found, covariance, pulls, noise)
            used = (units > 0).sum() + len(prior) - np.diag(covariance) @ prior  # of the cases
            free = max(weights.sum() * (1 - used / max(moves.sum(), 1)), 1)
            noise = max(math.sqrt(weights @ (y - fitted) ** 2 / free), 0.01)
            away = x + self._origin - np.clip(surface.top + f @ surface.slopes.T, 0, 1)
            below = ((away @ surface.curvature) * away).sum(axis=1) / 2
            below = (below - np.quantile(below, NEAR)).clip(0)
            variance = (noise**2 + (MISFIT * below) ** 2) * (1 + (below / FAR) ** 2)
            variance = (4 * variance + ~failed * (y - fitted) ** 2) / 5  # as for Student's t
            weights = moves * noise**2 / variance
        return surface, units

    def _surface(self, found: Array, covariance: Array, pulls: Array, noise: float) -> Surface:
        """Read the coefficients. `pulls` has a column for each seed: how far it moves them."""
        size, (left, right) = len(self.ranged), self._pairs
        half = np.zeros((size, size))
        half[left, right] = -found[size : size + len(left)]
        heights, axes = linalg.eigh(half + half.T)
        # An unsure curvature counts as a strong one, which keeps the step to the top short.
        doubt = 2 * np.sqrt(np.diag(covariance)[size : 2 * size] @ axes**2)
        curvature = axes * np.hypot(heights.clip(0), doubt) @ axes.T
        root, bounds = linalg.cholesky(curvature), (-self._origin, 1 - self._origin)
        step = optimize.lsq_linear(root, linalg.solve(root.T, found[:size]), bounds).x
        last = slice(-size * len(self._names), None)
        # Each seed has best values of its own, so its cases are not independent.
        by_cases = np.diag(covariance)[last].reshape(size, -1)
        by_seeds = (pulls[last] ** 2).sum(axis=1).reshape(size, -1)
        wider = np.repeat(np.sqrt((by_seeds / by_cases).mean(axis=1).clip(1)), len(self._names))
        slopes = _few_slopes(
            found[last], covariance[last, last] * np.outer(wider, wider), curvature
        )
        return Surface(self._origin + step, slopes, curvature, noise)


def _few_slopes(crossed: Array, covariance: Array, curvature: Array) -> Array:
    """Explain the terms of a parameter and a feature by slopes, adding one while that is clear."""
    features = len(crossed) // len(curvature)
    root = linalg.cholesky(covariance, lower=True)
    effects = linalg.solve_triangular(root, np.kron(curvature, np.eye(features)), lower=True)
    target = linalg.solve_triangular(root, crossed, lower=True)
    chosen, explained, left = list[int](), 0.0, effects
    is_open = np.ones((len(curvature), features), bool)
    while is_open.any():
        lengths = np.linalg.norm(left, axis=0) + 1e-9 * np.linalg.norm(effects, axis=0)
        gains = is_open.ravel() * (target @ left / lengths) ** 2
        best = int(gains.argmax())
        if gains[best] < max(2 * math.log(len(crossed)) + 2, LEAST_SHARE * explained):
            break
        chosen.append(best)
        explained, unit = explained + gains[best], left[:, best] / lengths[best]
        left = left - np.outer(unit, unit @ left)
        is_open.flat[best] = False
        is_open[(~is_open).sum(axis=1) >= MOST_SLOPES] = False
    slopes = np.zeros(len(crossed))
    slopes[chosen] = np.linalg.lstsq(effects[:, chosen], target, rcond=None)[0]
    return slopes.clip(-STEEPEST, STEEPEST).reshape(-1, features)


def _levels_and_units(scores: Array, seeds: Array, count: int) -> tuple[Array, Array]:
    """Return each seed's median score, and a usual distance from it: 0 if it never moves."""
    levels, units = np.zeros((2, count))
    for seed in range(count):
        levels[seed] = np.median(own := scores[seeds == seed])
        distances = abs(own - levels[seed])
        units[seed] = np.quantile(distances, 0.7) or distances.mean()
    return levels, units


def _scores(trial: Trial) -> list[tuple[int, float]]:
    """List a trial's seeds and scores, with NaN for the case that it failed."""
    failed = ((each.seed, math.nan) for each in of_trial(trial) if each.is_of_seed)
    return [*trial.scores.items(), *failed]


def _places(ranged: list[Parameter], values: Values) -> Array:
    return np.array([place_of(each, values[each.name])[0] for each in ranged])


def _other_choices(space: list[Parameter], values: Values, base: Values) -> list[float]:
    return [float(values[p.name] == c) for p in space for c in p.choices if c != base[p.name]]
