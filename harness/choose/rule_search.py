"""Fit a rule to the runs' values, and measure its gain on seeds that it was not fitted on.

This is nested cross-validation. Each fold of seeds is played by the rule, and by the single run,
that the other folds chose; they choose the rule's size too, by cross-validation among themselves.

Every fold helps to fit the others' rules, so a plain t interval would be too narrow. Several
shuffles are averaged while the margin stays that of one, and it is widened by `WIDENING`.
`tools/bench/choose.py` measures how often a rule is then recommended in vain.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from harness.choose.rules import Branch, Rule, round_threshold
from harness.comparing.stats import t_quantile
from harness.scores.where import Column, Condition

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

FEWEST_SEEDS = 20
SMALLEST_LEAF = 3  # seeds
MOST_LEAVES = 6
FOLDS, SHUFFLES = 5, 3
WIDENING = 1.25
MEASURED_BINS, FINAL_BINS = 64, 2048  # of a feature; a threshold lies between two bins
NEGLIGIBLE = 1e-9  # of the largest difference between two runs


@dataclass(frozen=True)
class Finding:
    """The best rule with a test, if there is one, and the gain that such a rule has.

    `low` also bounds the gain over each single run, since the best one is not known for sure.
    """

    rule: Rule
    gain: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """Whether the rule is to be recommended."""
        return self.low > 0 and isinstance(self.rule, Branch)


def find_rule(values: Floats, columns: Mapping[str, Column], runs: Sequence[int]) -> Finding:
    """Seek a rule. `values` has a row for each seed and a column for each run; more is better.

    There must be `FEWEST_SEEDS`, and a feature. Each has only numbers or only texts, or None.
    """
    values = values - values[:, :1]
    unit = float(np.abs(values).max()) or 1.0
    values = values / unit
    values -= values.mean(axis=1, keepdims=True)
    axes = [axis for name, column in columns.items() for axis in _axes(name, column)]
    grid, rng = _Grid(axes, values, MEASURED_BINS), np.random.default_rng(0)
    seeds = len(values)
    passes = [_cross_validate(grid, rng.permutation(seeds) % FOLDS) for _ in range(SHUFFLES)]
    gains = np.array([each.gains for each in passes])  # by shuffle, seed and baseline
    means = gains.mean(axis=(0, 1))
    margins = WIDENING * t_quantile(seeds - 1) * gains.std(axis=1, ddof=1).mean(axis=0) / seeds**0.5
    figures = means[0], (means - margins).min(), means[0] + margins[0]
    gain, low, high = (float(x) * unit if abs(x) > NEGLIGIBLE else 0.0 for x in figures)
    whole = _Node(_Grid(axes, values, FINAL_BINS), np.arange(seeds))
    tree = _trees(whole)[_enough_splits(np.array([each.by_size for each in passes]))]
    return Finding(_rule(whole, tree, runs), gain, low, high)


@dataclass(frozen=True)
class _Axis:
    """A number for each seed. For a text it is 0 where the feature has that text, and else 1."""

    name: str
    numbers: Floats
    text: str | None = None


def _axes(name: str, column: Column) -> list[_Axis]:
    if texts := sorted({value for value in column if isinstance(value, str)}):
        return [_Axis(name, np.array([float(v != text) for v in column]), text) for text in texts]
    numbers = np.array(column, dtype=float)
    return [_Axis(name, np.where(np.isnan(numbers), np.nanmax(numbers), numbers))]


class _Grid:
    """Each seed's bin on each axis. The bins come from the features alone."""

    def __init__(self, axes: list[_Axis], values: Floats, most_bins: int) -> None:
        self.axes, self.values = axes, values
        self.bins = np.array([self._binned(axis.numbers, most_bins) for axis in axes])
        self.width = int(self.bins.max()) + 1

    @staticmethod
    def _binned(numbers: Floats, most: int) -> Indices:
        edges = np.unique(numbers)
        if len(edges) > most:
            edges = np.unique(np.sort(numbers)[np.arange(most) * len(numbers) // most])
        return np.searchsorted(edges[1:], numbers, side="right")


@dataclass(frozen=True)
class _Split:
    """The seeds up to `last_bin` of an axis go to `yes`."""

    axis: int
    last_bin: int
    yes: "_Node"
    no: "_Node"


class _Node:
    """Some seeds, the run that is best on them, and two ways to split them."""

    def __init__(self, grid: _Grid, rows: Indices) -> None:
        self.grid, self.rows = grid, rows
        self.totals = grid.values[rows].sum(axis=0)
        self.run = int(self.totals.argmax())
        self.total = float(self.totals[self.run])

    @cached_property
    def _running_sums(self) -> tuple[Floats, Indices]:
        """The values by run, axis and last bin, and the numbers of seeds by axis and last bin."""
        grid, axes = self.grid, len(self.grid.axes)
        cells = (grid.bins[:, self.rows] + grid.width * np.arange(axes)[:, None]).ravel()
        size, shape = axes * grid.width, (-1, axes, grid.width)
        sums = [np.bincount(cells, each, size) for each in np.tile(grid.values[self.rows].T, axes)]
        counts = np.bincount(cells, minlength=size).reshape(shape)[0]
        return np.reshape(sums, shape).cumsum(axis=2, dtype=float), counts.cumsum(axis=1)

    @cached_property
    def best_split(self) -> _Split | None:
        """The split that gains most, if each side takes its best run."""
        left, _ = self._running_sums
        right = self.totals[:, None, None] - left
        return self._split(left.max(axis=0) + right.max(axis=0) - self.total)

    @cached_property
    def sharpest_split(self) -> _Split | None:
        """The split whose sides differ most. It may gain nothing until a side is split again."""
        left, counts = self._running_sums
        seeds = len(self.rows)
        excess = left - self.totals[:, None, None] * (counts / seeds)
        return self._split((excess**2).sum(axis=0) / np.maximum(counts * (seeds - counts), 1))

    def _split(self, merits: Floats) -> _Split | None:
        """Take the first of the best axes, and the middle one of its best places."""
        _, counts = self._running_sums
        merits = merits * (np.minimum(counts, len(self.rows) - counts) >= SMALLEST_LEAF)
        if (most := merits.max()) <= NEGLIGIBLE:
            return None
        is_best = merits >= most * (1 - NEGLIGIBLE)
        axis = int(is_best.argmax()) // self.grid.width
        places = np.flatnonzero(is_best[axis])
        last_bin = int(places[len(places) // 2])
        is_yes = self.grid.bins[axis, self.rows] <= last_bin
        sides = (_Node(self.grid, self.rows[side]) for side in (is_yes, ~is_yes))
        return _Split(axis, last_bin, *sides)


_Tree = dict[_Node, _Split]  # the nodes that are split


def _gain(node: _Node, split: _Split) -> float:
    return split.yes.total + split.no.total - node.total


def _trees(root: _Node) -> list[_Tree]:
    """Find a good tree with at most 0, 1, 2... splits, by growing one from each first split."""
    grown = [_grow(root, first) for first in (root.best_split, root.sharpest_split) if first]
    trees, best = [_Tree()], 0.0
    for size in range(1, MOST_LEAVES):
        trees.append(trees[-1])
        for steps in grown:
            if (gain := sum(_gain(*step) for step in steps[:size])) > best + NEGLIGIBLE:
                trees[-1], best = dict(steps[:size]), gain
    return trees


def _grow(root: _Node, first: _Split) -> list[tuple[_Node, _Split]]:
    steps, leaves = [(root, first)], [first.yes, first.no]
    while len(leaves) < MOST_LEAVES:
        if not (options := [(leaf, leaf.best_split) for leaf in leaves if leaf.best_split]):
            break
        leaf, split = max(options, key=lambda option: _gain(*option))
        steps.append((leaf, split))
        leaves = [*(each for each in leaves if each is not leaf), split.yes, split.no]
    return steps


def _choices(node: _Node, tree: _Tree) -> Indices | int:
    """Apply a tree to every seed of the grid."""
    if not (split := tree.get(node)):
        return node.run
    is_yes = node.grid.bins[split.axis] <= split.last_bin
    return np.where(is_yes, _choices(split.yes, tree), _choices(split.no, tree))


@dataclass(frozen=True)
class _Pass:
    """What each seed was worth when it was held out, in one shuffle."""

    gains: Floats  # of the rule over the chosen single run, and then over each run
    by_size: Floats  # the values of the rules with 0, 1, 2... splits


def _cross_validate(grid: _Grid, folds: Indices) -> _Pass:
    def play(*held_out: int) -> Floats:
        """Fit without these folds, and give every seed's value under each size of rule."""
        root = _Node(grid, np.flatnonzero(~np.isin(folds, held_out)))
        return np.array([grid.values[rows, _choices(root, tree)] for tree in _trees(root)]).T

    rows = np.arange(len(folds))
    outer = np.array([play(fold) for fold in range(FOLDS)])[folds, rows]
    inner = np.empty((FOLDS, *outer.shape))  # for each outer fold, the others' held-out values
    for a, b in combinations(range(FOLDS), 2):
        played = play(a, b)
        inner[a, folds == b], inner[b, folds == a] = played[folds == b], played[folds == a]
    sizes = np.array([_enough_splits(inner[fold, folds != fold][None]) for fold in range(FOLDS)])
    ruled = outer[rows, sizes[folds]]
    return _Pass(ruled[:, None] - np.hstack([outer[:, :1], grid.values]), outer)


def _enough_splits(by_size: Floats) -> int:
    """Choose the fewest splits, from 1, whose value is within a standard error of the best.

    `by_size` holds the held-out values by shuffle, seed and number of splits.
    """
    seeds = by_size.shape[1]
    best = 1 + int(by_size.mean(axis=(0, 1))[1:].argmax())
    losses = by_size[:, :, [best]] - by_size[:, :, 1:]
    errors = losses.std(axis=1, ddof=1).mean(axis=0) / seeds**0.5
    return 1 + int((losses.mean(axis=(0, 1)) <= errors + NEGLIGIBLE).argmax())


def _rule(node: _Node, tree: _Tree, runs: Sequence[int]) -> Rule:
    if not (split := tree.get(node)):
        return runs[node.run]
    yes, no = _rule(split.yes, tree, runs), _rule(split.no, tree, runs)
    if yes == no:
        return yes
    axis = node.grid.axes[split.axis]
    if axis.text is not None:
        return Branch(Condition(axis.name, "=", axis.text), yes, no)
    below, above = axis.numbers[split.yes.rows].max(), axis.numbers[split.no.rows].min()
    return Branch(Condition(axis.name, "<", round_threshold(float(below), float(above))), yes, no)
