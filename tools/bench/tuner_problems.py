"""Made-up tuning problems whose true gains are known, drawn at random by their number.

As in real solvers, a few parameters matter most, some act together, one side of the optimum is
steeper, the defaults are a fair guess, and seeds differ in their level and in what suits them.
"""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from harness.contest.space import Value

GAIN = 100  # of the optimum over the defaults, in points a case
RANGES = {"float": (0, 1), "log": (0.01, 100), "int": (0, 40)}
CHOICES = ("a", "b", "c")
SHAPES = (  # the loss at a distance from the optimum: round, pointed, levelling off, and a cliff
    lambda distance: distance**2,
    lambda distance: 0.3 * distance**1.2,
    lambda distance: 0.2 * (1 - math.exp(-8 * distance**2)),
    lambda distance: 0.6 * distance**2 + 4 * distance**4,
)


class Problem:
    """`noise` is the deviation of a case's score. From 6 parameters on, one is a choice."""

    def __init__(self, number: int, size: int, noise: float) -> None:
        self.number, self._noise = number, noise
        self._random = random = np.random.default_rng([number, size])
        self._choice_losses = dict.fromkeys(CHOICES, 0.0) if size >= 6 else {}
        size -= bool(self._choice_losses)
        self._kinds = {f"P{index}": str(random.choice(list(RANGES))) for index in range(size)}
        self._best = random.integers(4, 37, size) / 40
        offsets = random.choice([-1, 1], size) * random.uniform(0.05, 0.35, size)
        start = np.clip(self._best + offsets, 0, 1).round(1)
        self._mixing = np.eye(size) + random.normal(0, 0.5 / math.sqrt(size), (size, size))
        self._weights = random.lognormal(0, 1.2, size) * random.lognormal(0, 0.5, (2, size))
        self._shapes = [SHAPES[index] for index in random.integers(len(SHAPES), size=size)]
        for choice in list(self._choice_losses)[1:]:
            self._choice_losses[choice] = random.uniform(0.05, 0.6) * self._loss_at(start)
        self.defaults: dict[str, Value] = {
            name: _value(kind, place)
            for (name, kind), place in zip(self._kinds.items(), start, strict=True)
        }
        if self._choice_losses:
            self.defaults["MOVE"] = str(random.choice(CHOICES))
        self._unit = GAIN / self._loss(self.defaults)
        self._seeds = random.normal(size=(1000, size + 2))

    def config(self) -> str:
        """Write the `ahc.toml` that declares the space."""
        lines = ['solve = "solver"', 'generate = "generator"', "[tune]"]
        for name, kind in self._kinds.items():
            (low, high), default = RANGES[kind], self.defaults[name]
            lines.append(f'{name} = {{type="{kind}", low={low}, high={high}, default={default}}}')
        if move := self.defaults.get("MOVE"):
            lines.append(f'MOVE = {{type="categorical", choices={[*CHOICES]}, default="{move}"}}')
        return "\n".join(lines)

    def true_gain(self, values: Mapping[str, Value]) -> float:
        """Return the gain over the defaults, on all seeds and without noise."""
        return GAIN - self._unit * self._loss(values)

    def score(self, values: Mapping[str, Value], seed: int) -> float:
        """Play one case."""
        level, sensitivity, *tastes = self._seeds[seed]
        taste = 30 * np.dot(tastes, self._places(values) - self._best) / math.sqrt(len(tastes))
        loss = self._unit * self._loss(values) * (1 + 0.25 * sensitivity)
        return float(1e6 + 2000 * level - loss + taste + self._random.normal(0, self._noise))

    def _places(self, values: Mapping[str, Value]) -> NDArray[np.float64]:
        return np.array([_place(kind, float(values[name])) for name, kind in self._kinds.items()])

    def _loss(self, values: Mapping[str, Value]) -> float:
        of_choice = self._choice_losses.get(str(values.get("MOVE")), 0)
        return self._loss_at(self._places(values)) + of_choice

    def _loss_at(self, places: NDArray[np.float64]) -> float:
        offsets = self._mixing @ (places - self._best)
        terms = zip(np.where(offsets < 0, *self._weights), self._shapes, abs(offsets), strict=True)
        return float(sum(weight * shape(distance) for weight, shape, distance in terms))


def _place(kind: str, value: float) -> float:
    low, high = RANGES[kind]
    return math.log(value / low, high / low) if kind == "log" else (value - low) / (high - low)


def _value(kind: str, place: float) -> float:
    low, high = RANGES[kind]
    value = low * (high / low) ** place if kind == "log" else low + (high - low) * place
    return round(value) if kind == "int" else round(float(value), 4)
