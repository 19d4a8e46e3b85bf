"""Tilepaint (Nikoli): paint whole tiles so that each line with a clue has that many painted cells.

The formats are those of the three programs in vincentiusar/Tilepaint-Solver.

Glossary:
    tile      the cells that share a number; tiles are indexed in reading order of first cells
    line      a row or column with a clue
    weight    the number of cells that a tile has in a line
    need      the number of cells that a line still lacks
    painting  a set of tiles, as a bitmask; a solution is one that meets every clue
    free      the tiles not yet decided, as a bitmask
    chance    a rough probability that a free tile is painted

The default method has two searches that take turns. The depth-first one is complete, so counts and
"No Solution" rest on it alone. The beam only hunts for a first solution: it ranks partial paintings
by estimates, but keeps their needs as exact integers, so whatever it finds is a solution.
"""

import argparse
import math
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import cycle, islice, pairwise, product
from operator import itemgetter
from typing import NamedTuple

MAX_SIDE = 50
MAX_INPUT_BYTES = 1 << 20
MAX_TILES = {"propagate": MAX_SIDE**2, "backtrack": 64, "brute": 32}
DEFAULT_CAP = 1000
DEFAULT_SECONDS = 60.0
NO_CLUE = -1
NO_CLUE_MARKS = ("-", ".", "_", "?", "*", "x", "X", "\N{EN DASH}", "\N{EM DASH}")


class PuzzleError(Exception):
    """A request that cannot be met; the message is the whole report."""


class Deadline:
    def __init__(self, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.seconds, self.clock, self.end = seconds, clock, clock() + seconds

    def check(self) -> None:
        if self.clock() > self.end:
            raise PuzzleError(f"stdin: no answer within {self.seconds:g} s; raise --time-limit")


# ---- The puzzle ----


class Line(NamedTuple):
    clue: int
    weights: dict[int, int]  # by tile


class Puzzle:
    def __init__(self, col_clues: list[int], row_clues: list[int], grid: list[list[int]]) -> None:
        self.col_clues, self.row_clues = col_clues, row_clues
        self.numbers = list(dict.fromkeys(number for row in grid for number in row))  # by tile
        tile_of = {number: tile for tile, number in enumerate(self.numbers)}
        self.rows = [[tile_of[number] for number in row] for row in grid]
        self.cols = [list(col) for col in zip(*self.rows, strict=True)]
        clued = zip(row_clues + col_clues, self.rows + self.cols, strict=True)
        self.lines = [Line(clue, Counter(tiles)) for clue, tiles in clued if clue != NO_CLUE]

    def cells(self, painting: int) -> list[list[int]]:
        return [[painting >> tile & 1 for tile in row] for row in self.rows]

    def accepts(self, cells: list[list[int]]) -> bool:
        """Do these painted cells make up whole tiles, and meet every clue?"""
        painting = 0
        for tiles, values in zip(self.rows, cells, strict=True):
            for tile, value in zip(tiles, values, strict=True):
                painting |= value << tile
        return cells == self.cells(painting) and all(
            painted_in(line, painting) == line.clue for line in self.lines
        )


def painted_in(line: Line, painting: int) -> int:
    return sum(weight for tile, weight in line.weights.items() if painting >> tile & 1)


def crossings(lines: list[Line], tiles: int) -> list[list[tuple[int, int]]]:
    """For each tile, the (index, weight) of each line that it lies in."""
    crossed: list[list[tuple[int, int]]] = [[] for _ in range(tiles)]
    for index, line in enumerate(lines):
        for tile, weight in line.weights.items():
            crossed[tile].append((index, weight))
    return crossed


# ---- Brute force: test every bitmask ----

BATCH_TILES = 16


def batches_by_sum(line: Line, tiles: int) -> dict[int, int]:
    """For each sum in `line`, the paintings of the first `tiles` tiles with it, a bit for each."""
    batches = {0: 1}
    for tile in range(tiles):
        for total, batch in list(batches.items()):
            more = total + line.weights.get(tile, 0)
            batches[more] = batches.get(more, 0) | batch << (1 << tile)
    return batches


def brute(puzzle: Puzzle, deadline: Deadline) -> Iterator[int]:
    """Test all paintings in order; those that differ only in the low tiles share one integer."""
    tiles = len(puzzle.numbers)
    low = min(tiles, BATCH_TILES)
    tables = [(line, batches_by_sum(line, low)) for line in puzzle.lines]
    whole_batch = (1 << (1 << low)) - 1
    for high in range(0, 1 << tiles, 1 << low):
        deadline.check()
        batch = whole_batch
        for line, by_sum in tables:
            batch &= by_sum.get(line.clue - painted_in(line, high), 0)
            if not batch:
                break
        while batch:
            yield high | (batch & -batch).bit_length() - 1
            batch &= batch - 1


# ---- Backtracking: decide the tiles in order, and prune when a line is over or out of reach ----


def backtrack(puzzle: Puzzle, deadline: Deadline) -> Iterator[int]:
    crossed = crossings(puzzle.lines, len(puzzle.numbers))
    to_paint = [line.clue for line in puzzle.lines]
    to_leave = [sum(line.weights.values()) - line.clue for line in puzzle.lines]

    def search(tile: int, painting: int) -> Iterator[int]:
        if tile == len(crossed):
            yield painting
            return
        deadline.check()
        for paint, room in ((1, to_paint), (0, to_leave)):
            if all(weight <= room[line] for line, weight in crossed[tile]):
                for line, weight in crossed[tile]:
                    room[line] -= weight
                yield from search(tile + 1, painting | paint << tile)
                for line, weight in crossed[tile]:
                    room[line] += weight

    return search(0, 0)


# ---- Propagation with search ----

CACHED_OUTLOOKS = 50_000


class Outlook(NamedTuple):
    """What one line, taken alone, says about its free tiles."""

    forced: list[tuple[int, int]]  # (tile, 1 to paint it or 0 to leave it)
    open: list[tuple[int, int, float]]  # (tile, weight, log of the odds that it is painted)


class Node(NamedTuple):
    """A partial painting, with each line's need and outlook."""

    free: int
    painting: int
    needs: list[int]
    outlooks: list[Outlook]


def line_outlook(weights: dict[int, int], need: int) -> Outlook | None:
    """Count the subsets of `weights` that sum to `need`, and those with each tile; None if none.

    The counts are the coefficients of the product of (1 + x**weight), packed in one integer.
    Dividing by one factor takes that tile out again.
    """
    if not 0 <= need <= sum(weights.values()):
        return None
    width, counts = len(weights) + 1, 1
    for weight in weights.values():
        counts += counts << width * weight
    coefficient = (1 << width) - 1
    total = counts >> width * need & coefficient
    if not total:
        return None
    holding = dict.fromkeys(weights.values(), 0)
    for weight in holding:
        for power in range(need % weight, need, weight):
            holding[weight] = (counts >> width * power & coefficient) - holding[weight]
    outlook = Outlook([], [])
    for tile, weight in weights.items():
        if 0 < (count := holding[weight]) < total:
            outlook.open.append((tile, weight, math.log(count / (total - count))))
        else:
            outlook.forced.append((tile, count // total))
    return outlook


def implied_lines(puzzle: Puzzle) -> Iterator[Line]:
    """If every row has a clue, the columns without one hold the rest; and the other way round.

    Such a line is kept if it is no longer than a real one can be, or plainly cannot be met.
    """
    for full, partial, cells in (
        (puzzle.row_clues, puzzle.col_clues, puzzle.cols),
        (puzzle.col_clues, puzzle.row_clues, puzzle.rows),
    ):
        if NO_CLUE not in full:
            rest = sum(full) - sum(clue for clue in partial if clue != NO_CLUE)
            unclued = (cells[i] for i, clue in enumerate(partial) if clue == NO_CLUE)
            weights = Counter(tile for tiles in unclued for tile in tiles)
            if len(weights) <= MAX_SIDE or not 0 <= rest <= weights.total():
                yield Line(rest, weights)


class Propagator:
    """A depth-first search that, before each guess, makes every decision that a line forces."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.tiles = len(puzzle.numbers)
        self.lines = [*implied_lines(puzzle), *puzzle.lines]
        self.masks = [sum(1 << tile for tile in line.weights) for line in self.lines]
        self.crossed = crossings(self.lines, self.tiles)
        self.failures = [1] * len(self.lines)
        self.outlook = lru_cache(CACHED_OUTLOOKS)(self._outlook)

    def _outlook(self, line: int, free: int, need: int) -> Outlook | None:
        weights = self.lines[line].weights
        return line_outlook({tile: weights[tile] for tile in weights if free >> tile & 1}, need)

    def settle(self, node: Node, decisions: list[tuple[int, int]], stale: set[int]) -> Node | None:
        """`node` after `decisions` and all that follows from them; None on a contradiction."""
        free, painting, needs, outlooks = node.free, node.painting, node.needs[:], node.outlooks[:]
        while True:
            for tile, paint in decisions:
                free ^= 1 << tile
                painting |= paint << tile
                for line, weight in self.crossed[tile]:
                    needs[line] -= paint * weight
                    stale.add(line)
            if not stale:
                return Node(free, painting, needs, outlooks)
            line = stale.pop()
            outlook = self.outlook(line, free & self.masks[line], needs[line])
            if outlook is None:
                self.failures[line] += 1
                return None
            outlooks[line], decisions = outlook, outlook.forced

    def guess(self, node: Node) -> tuple[int, int]:
        """The tile that weighs most in short lines that often fail, and its likelier value."""
        urgency, log_odds = [0.0] * self.tiles, [0.0] * self.tiles
        for failures, (_, undecided) in zip(self.failures, node.outlooks, strict=True):
            for tile, weight, leaning in undecided:
                urgency[tile] += weight * failures / len(undecided)
                log_odds[tile] += leaning
        most = max(urgency)
        tile = urgency.index(most) if most else node.free.bit_length() - 1
        return tile, int(log_odds[tile] > 0)

    def root(self) -> Node | None:
        """All that follows from the clues with no guess; None on a contradiction."""
        needs = [line.clue for line in self.lines]
        blank = Node((1 << self.tiles) - 1, 0, needs, [Outlook([], [])] * len(needs))
        return self.settle(blank, [], set(range(len(needs))))

    def explore(self, root: Node, deadline: Deadline) -> Iterator[int | None]:
        """For each node under `root`, its painting if that is a solution, and otherwise None."""
        node: Node | None = root
        untried: list[tuple[Node, tuple[int, int]]] = []
        while True:
            yield node.painting if node and not node.free else None
            if node and node.free:
                tile, paint = self.guess(node)
                untried += [(node, (tile, 1 - paint)), (node, (tile, paint))]
            if not untried:
                return
            deadline.check()
            parent, decision = untried.pop()
            node = self.settle(parent, [decision], set())


# ---- Beam search: keep the partial paintings that seem to have the most completions ----
#
# Paint each free tile at random, with its chance. The sums of all lines are then nearly one
# multivariate normal, whose covariance knows which lines share tiles. Its density at the needs,
# corrected by each line's exact distribution, estimates a partial painting's completions; the cost
# is minus the log of that. All paintings in the beam decide the tiles in the same order, so the
# linear algebra is done once for each tile, and a painting pays only for a few integer operations.

FITTING_SWEEPS = 5
MAX_LOG_ODDS = 5.0
JOINT_BLUR = 0.001  # variance added to each line in the joint normal, to keep it invertible
LINE_BLUR = 0.1  # the same, for a line alone
LINE_TRUST = 0.8  # below 1, since the corrections of neighbouring lines overlap
CAUTION = 2.0  # how much the order favours tiles whose chance is near 0 or 1
ORDER_NOISE = 0.05
HOPELESS = 7.0  # a cost this far above the best, plus the log of the width, is dropped
SAMPLE = 200  # the cutoff comes from an even sample with about this many costs below it
NEED_BITS = (MAX_SIDE**2).bit_length()
NEED_MASK = (1 << NEED_BITS) - 1
FORECAST_BITS = 30
FORECAST_UNIT = 1 << 16  # forecasts are in fixed point
FORECAST_ZERO = 1 << FORECAST_BITS - 1


class Style(NamedTuple):
    """How one search goes about it."""

    width: int  # the number of partial paintings to keep
    focus: float  # how much the order of the tiles favours nearly finished lines
    contrast: float  # the cost of two neighbours with the same value


class Pick(NamedTuple):
    """What the joint normal says of a tile, once the tiles before it are decided."""

    tile: int
    slopes: list[float]  # by line: how much a unit of need adds to the tile's expected value
    variance: float  # of its value, given the needs


class LineStep(NamedTuple):
    """One line's part in a step, with its cost for each need before the step and after it."""

    shift: int
    weight: int
    before: list[float]
    after: list[float]


class Step(NamedTuple):
    """A pick, ready for the beam.

    A forecast is a tile's expected value, given the needs. A partial painting packs its needs in
    one integer, and its forecasts for the tiles to come in another, with the next tile's lowest.
    """

    tile: int
    variance: float
    lines: list[LineStep]
    beside: int  # the tile's neighbours that are decided before it, as a bitmask
    forecast_drop: int  # what painting the tile takes from the packed forecasts


Partial = tuple[float, int, int, int]  # cost, packed needs, packed forecasts, painting


class LineCosts(dict[int, tuple[float, float]]):
    """By `needs & mask`, what it costs in `lines` to leave a tile and to paint it."""

    def __init__(self, lines: list[LineStep]) -> None:
        self.lines, self.mask = lines, sum(NEED_MASK << line.shift for line in lines)

    def __missing__(self, needs: int) -> tuple[float, float]:
        leave = paint = 0.0
        for shift, weight, before, after in self.lines:
            need = needs >> shift & NEED_MASK
            leave += after[need] - before[need]
            paint += after[need - weight] - before[need]
        self[needs] = leave, paint
        return leave, paint


def neighbours(puzzle: Puzzle) -> list[int]:
    """For each tile, those that share an edge with it, as a bitmask."""
    masks = [0] * len(puzzle.numbers)
    for tiles in puzzle.rows + puzzle.cols:
        for one, other in pairwise(tiles):
            masks[one] |= 1 << other
            masks[other] |= 1 << one
    return [mask & ~(1 << tile) for tile, mask in enumerate(masks)]


def fit_chances(lines: list[Line], tiles: list[int]) -> dict[int, float]:
    """The chances of most entropy that meet each clue on average, by damped Newton steps."""
    log_odds, chances = dict.fromkeys(tiles, 0.0), dict.fromkeys(tiles, 0.5)
    for _ in range(FITTING_SWEEPS):
        for clue, weights in lines:
            mean = sum(weight * chances[tile] for tile, weight in weights.items())
            variance = sum(w * w * chances[t] * (1 - chances[t]) for t, w in weights.items())
            for tile, weight in weights.items():
                moved = log_odds[tile] + weight * (clue - mean) / (variance + 1)
                log_odds[tile] = max(-MAX_LOG_ODDS, min(moved, MAX_LOG_ODDS))
                chances[tile] = 1 / (1 + math.exp(-log_odds[tile]))
    return chances


class Precision:
    """The inverse of the lines' covariance. It is symmetric, so rows end at the diagonal."""

    def __init__(self, rows: list[list[float]]) -> None:
        self.rows = rows[:]

    @classmethod
    def of(cls, covariance: list[list[float]]) -> "Precision":
        """Invert a line at a time, by the formula for a bordered matrix."""
        inverse = cls([])
        for index, row in enumerate(covariance):
            border = [(line, value) for line, value in enumerate(row[:index]) if value]
            pull = inverse.times(border)
            pivot = row[index] - sum(value * pull[line] for line, value in border)
            inverse.rows.append([0.0] * (index + 1))
            inverse.add_outer([*pull, -1.0], 1 / pivot)
        return inverse

    def times(self, sparse: Iterable[tuple[int, float]]) -> list[float]:
        total = [0.0] * len(self.rows)
        for index, factor in sparse:
            whole = self.rows[index] + [row[index] for row in self.rows[index + 1 :]]
            total = [a + factor * b for a, b in zip(total, whole, strict=True)]
        return total

    def add_outer(self, vector: list[float], scale: float) -> None:
        """Add `scale` times the outer product of `vector` with itself."""
        for index, value in enumerate(vector):
            if abs(factor := scale * value) > 1e-12:
                row = self.rows[index]
                self.rows[index] = [a + factor * b for a, b in zip(row, vector, strict=False)]


class LineSum:
    """The distribution of a line's sum over the tiles added so far, with a cost for each need."""

    def __init__(self) -> None:
        self.exact, self.mean, self.variance, self.costs = [1.0], 0.0, LINE_BLUR, [0.0]

    def add(self, weight: int, chance: float) -> None:
        gap = [0.0] * weight
        pairs = zip(self.exact + gap, gap + self.exact, strict=True)
        self.exact = [left * (1 - chance) + painted * chance for left, painted in pairs]
        self.mean += weight * chance
        self.variance += weight * weight * chance * (1 - chance)
        self.costs = [
            -LINE_TRUST * (math.log(exact) + (need - self.mean) ** 2 / (2 * self.variance))
            if exact
            else math.inf
            for need, exact in enumerate(self.exact)
        ]


class Beam:
    """Searches for a way to finish `root`, with the tiles in a new order each time."""

    def __init__(self, puzzle: Puzzle, root: Node, deadline: Deadline) -> None:
        self.painting, self.deadline, self.rng = root.painting, deadline, random.Random(0)
        self.lines = [
            Line(need, {tile: weight for tile, weight, _ in outlook.open})
            for need, outlook in zip(root.needs, root.outlooks, strict=True)
            if outlook.open
        ]
        self.crossed = crossings(self.lines, len(puzzle.numbers))
        self.neighbours = neighbours(puzzle)
        free = [tile for tile in range(len(puzzle.numbers)) if root.free >> tile & 1]
        self.chances = fit_chances(self.lines, free)
        self.variances = {tile: p * (1 - p) for tile, p in self.chances.items()}
        indices = range(len(self.lines))
        covariance = [[JOINT_BLUR * (i == j) for j in indices] for i in indices]
        for tile, variance in self.variances.items():
            for (i, one), (j, other) in product(self.crossed[tile], repeat=2):
                covariance[i][j] += variance * one * other
        self.precision = Precision.of(covariance)
        self.unexplained = dict.fromkeys(free, 1.0)  # the share of variance that the needs leave
        for tile, variance in self.variances.items():
            for (i, one), (j, other) in product(self.crossed[tile], repeat=2):
                entry = self.precision.rows[max(i, j)][min(i, j)]
                self.unexplained[tile] -= variance * one * other * entry
        # Each takes, from a list by line, a value for each cell of a tile, and the extra last one.
        self.gather = [
            itemgetter(-1, -1, *(line for line, weight in crossed for _ in range(weight)))
            for crossed in self.crossed
        ]

    def picks(self, focus: float) -> Iterator[Pick]:
        """The free tiles, taking next the one that the needs and its chance leave least open."""
        precision, unexplained = Precision(self.precision.rows), dict(self.unexplained)
        variances, gather = self.variances, self.gather
        entropy = {t: -p * math.log(p) - (1 - p) * math.log(1 - p) for t, p in self.chances.items()}
        handicap = {t: CAUTION * entropy[t] + self.rng.gauss(0, ORDER_NOISE) for t in entropy}
        unfinished = [sum(entropy[tile] for tile in line.weights) for line in self.lines]
        unfinished.append(max(unfinished, default=0))  # for a tile in no line

        def openness(tile: int) -> float:
            nearest = focus and min(gather[tile](unfinished))
            return unexplained[tile] * math.exp(handicap[tile] + focus * nearest)

        while unexplained:
            self.deadline.check()
            tile = min(unexplained, key=openness)
            for line, _ in self.crossed[tile]:
                unfinished[line] -= entropy[tile]
            variance, share = variances[tile], max(unexplained.pop(tile), 1e-9)
            pull = precision.times(self.crossed[tile])
            yield Pick(tile, [variance * value for value in pull], variance * share)
            precision.add_outer(pull, scale := variance / share)
            pull.append(0.0)
            for other in unexplained:
                shared = sum(gather[other](pull))
                unexplained[other] -= scale * variances[other] * shared * shared

    def plan(self, focus: float) -> tuple[list[Step], int]:
        """The steps of one search, and the forecasts before the first."""
        sums, packed_slopes = [LineSum() for _ in self.lines], [0] * len(self.lines)
        steps, forecasts, later = [], 0, 0
        for tile, slopes, variance in reversed(list(self.picks(focus))):
            lines = []
            for line, weight in self.crossed[tile]:
                after = sums[line].costs + [math.inf] * weight  # for needs too high, or below 0
                sums[line].add(weight, self.chances[tile])
                lines.append(LineStep(line * NEED_BITS, weight, sums[line].costs, after))
            forecast = self.chances[tile] * FORECAST_UNIT
            for line, slope in enumerate(round(slope * FORECAST_UNIT) for slope in slopes):
                packed_slopes[line] = (packed_slopes[line] << FORECAST_BITS) + slope
                forecast += slope * (self.lines[line].clue - sums[line].mean)
            forecasts = (forecasts << FORECAST_BITS) + FORECAST_ZERO + round(forecast)
            drop = sum(weight * packed_slopes[line] for line, weight in self.crossed[tile])
            steps.append(Step(tile, variance, lines, self.neighbours[tile] & ~later, drop))
            later |= 1 << tile
        return steps[::-1], forecasts

    def costs(self, beam: list[Partial], step: Step, contrast: float) -> tuple[list[float], ...]:
        """The cost of each partial painting if the tile is left, and if it is painted.

        A value pays for the square of its distance from the forecast, for its lines' corrections,
        for the normal's error on the tile alone, and for each neighbour of the same value. Terms
        that are the same for all are left out.
        """
        half = len(step.lines) // 2  # two small tables have fewer misses than one large one
        first, second = LineCosts(step.lines[:half]), LineCosts(step.lines[half:])
        first_mask, second_mask, lowest = first.mask, second.mask, (1 << FORECAST_BITS) - 1
        chance, one = self.chances[step.tile], 1 / math.sqrt(2 * step.variance)
        bias = math.log((1 - chance) / chance) + (chance - 0.5) / self.variances[step.tile]
        scale, zero = one / FORECAST_UNIT, one * FORECAST_ZERO / FORECAST_UNIT
        bias -= contrast * step.beside.bit_count()
        beside, if_left, if_painted = step.beside, [], []
        for cost, needs, forecasts, painting in beam:
            alike = contrast * (painting & beside).bit_count()
            leave, paint = first[needs & first_mask]
            leave_too, paint_too = second[needs & second_mask]
            miss = (forecasts & lowest) * scale - zero
            if_left.append(cost + leave + leave_too + miss * miss - alike)
            miss -= one
            if_painted.append(cost + paint + paint_too + miss * miss + alike + bias)
        return if_left, if_painted

    def advance(self, beam: list[Partial], step: Step, style: Style) -> list[Partial]:
        """The least costly ways to decide one more tile, and only one of those with equal needs."""
        if_left, if_painted = self.costs(beam, step, style.contrast)
        costs, stride = if_left + if_painted, 1 + style.width // SAMPLE | 1
        last_in = sorted(costs[::stride])[style.width // stride :][:1]  # none if all have room
        cutoff = min([min(costs) + HOPELESS + math.log(style.width), *last_in])
        if cutoff == math.inf:
            return []
        need_drop = sum(line.weight << line.shift for line in step.lines)
        drop, bit = step.forecast_drop, 1 << step.tile
        kept = {
            needs: (cost, needs, forecasts >> FORECAST_BITS, painting)
            for cost, (_, needs, forecasts, painting) in zip(if_left, beam, strict=True)
            if cost <= cutoff
        }
        for cost, (_, needs, forecasts, painting) in zip(if_painted, beam, strict=True):
            if cost <= cutoff:
                needs -= need_drop
                kept[needs] = cost, needs, forecasts - drop >> FORECAST_BITS, painting | bit
        return list(islice(kept.values(), 2 * style.width))  # ties must not pile up

    def search(self, style: Style) -> int | None:
        """A solution, if one stays in the beam to the end."""
        steps, forecasts = self.plan(style.focus)
        needs = sum(line.clue << index * NEED_BITS for index, line in enumerate(self.lines))
        beam = [(0.0, needs, forecasts, self.painting)]
        for step in steps:
            self.deadline.check()
            if not (beam := self.advance(beam, step, style)):
                return None
        return beam[0][3]


# ---- The default method: both searches in turn ----

FIRST_WIDTH = 200  # a narrower search would take less time than its plan
MAX_EFFORT = 5_000_000  # width times tiles; this bounds the memory
QUICK_EFFORT = 75_000
CONTRAST = 0.7
FOCUSES = (0.0, 0.2)
NODES_PER_TILE = 1  # the depth-first search's first turn
COSTLY_PLAN = 400  # with more tiles that turn grows as their square, like a plan's cost
NODES_PER_WIDTH = 0.2  # its later turns, which come to about a third of the time


def styles(tiles: int) -> Iterator[Style]:
    """Ever wider searches, since no one style suits every puzzle.

    Focus meets dead ends sooner, which pays where there are many solutions. A setter cuts tiles
    along a picture's outline, so neighbours tend to differ; only the quick searches bet on that.
    """
    width = FIRST_WIDTH
    for focus in cycle(FOCUSES):
        yield Style(width, focus, CONTRAST if width * tiles <= QUICK_EFFORT else 0.0)
        width = min(2 * width, MAX_EFFORT // tiles)


def propagate(puzzle: Puzzle, deadline: Deadline) -> Iterator[int]:
    """Turns are measured in work and not in time, so a puzzle gets the same answer in every run."""
    search = Propagator(puzzle)
    if (root := search.root()) is None:
        return
    nodes, schedule = search.explore(root, deadline), styles(search.tiles)
    beam, turn = None, NODES_PER_TILE * max(search.tiles, search.tiles**2 // COSTLY_PLAN)
    for first in nodes:
        if first is None and (turn := turn - 1) < 0:
            beam, style = beam or Beam(puzzle, root, deadline), next(schedule)
            first, turn = beam.search(style), math.ceil(NODES_PER_WIDTH * style.width)
        if first is not None:
            yield first
            yield from (found for found in nodes if found is not None and found != first)


METHODS: dict[str, Callable[[Puzzle, Deadline], Iterator[int]]] = {
    "propagate": propagate,
    "backtrack": backtrack,
    "brute": brute,
}


def solutions(puzzle: Puzzle, method: str, seconds: float = math.inf) -> Iterator[int]:
    """Every solution, once each; refuses a puzzle that is too large for the method."""
    if len(puzzle.numbers) > MAX_TILES[method]:
        raise PuzzleError(
            f"stdin: {len(puzzle.numbers)} tiles are too many for --method {method}, which takes"
            f" up to {MAX_TILES[method]}; use the default method"
        )
    return METHODS[method](puzzle, Deadline(seconds))


# ---- Input and output ----

INTEGER = re.compile(r"[-+]?[0-9]{1,4000}")  # Python converts no more than 4300 digits


class Reader:
    """Hands out the lines of UTF-8 or UTF-16 input that are not blank, as integers."""

    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_INPUT_BYTES:
            raise PuzzleError(f"stdin: the input is over the limit of {MAX_INPUT_BYTES} bytes")
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        lines = data.decode(encoding, errors="replace").splitlines()
        self.lines = ((i, line.split()) for i, line in enumerate(lines, 1) if line.strip())
        self.number = 1

    def error(self, cause: str) -> PuzzleError:
        return PuzzleError(f"stdin, line {self.number}: {cause}")

    def integers(self, count: int, what: str, allowed: range | None = None) -> list[int]:
        """The next line's values; where NO_CLUE is in `allowed`, so are the marks for it."""
        self.number, words = next(self.lines, (self.number, []))
        if not words:
            raise self.error(f"the input ends before {what}")
        if len(words) != count:
            raise self.error(f"expected {count} value(s) for {what}, found {len(words)}")
        if allowed and NO_CLUE in allowed:
            words = [str(NO_CLUE) if word in NO_CLUE_MARKS else word for word in words]
        wanted = f"{allowed[0]} to {allowed[-1]}" if allowed else "integers"
        for word in words:
            if not INTEGER.fullmatch(word) or (allowed and int(word) not in allowed):
                raise self.error(f"expected {wanted} for {what}, found {word[:40]!r}")
        return [int(word) for word in words]

    def finish(self, cause: str) -> None:
        self.number, words = next(self.lines, (self.number, []))
        if words:
            raise self.error(cause)


def read_puzzle(reader: Reader) -> Puzzle:
    rows, cols = reader.integers(2, "the grid's size", range(1, MAX_SIDE + 1))
    col_clues = reader.integers(cols, "the column clues", range(NO_CLUE, rows + 1))
    row_clues = reader.integers(rows, "the row clues", range(NO_CLUE, cols + 1))
    grid = [reader.integers(cols, f"row {row + 1} of the tiles") for row in range(rows)]
    return Puzzle(col_clues, row_clues, grid)


def parse(data: bytes) -> Puzzle:
    puzzle = read_puzzle(reader := Reader(data))
    reader.finish("unexpected text after the last row of tiles; to check a painting, use --verify")
    return puzzle


def parse_with_cells(data: bytes) -> tuple[Puzzle, list[list[int]]]:
    puzzle = read_puzzle(reader := Reader(data))
    names = (f"row {row + 1} of the painting" for row in range(len(puzzle.rows)))
    cells = [reader.integers(len(puzzle.cols), name, range(2)) for name in names]
    reader.finish("unexpected text after the last row of the painting")
    return puzzle, cells


def milliseconds_since(start: float) -> int:
    return int(1000 * (time.perf_counter() - start))


def verify_report(puzzle: Puzzle, cells: list[list[int]]) -> str:
    start = time.perf_counter()
    verdict = "Valid Solution" if puzzle.accepts(cells) else "Invalid"
    return f"{verdict}\nExecution time: {milliseconds_since(start)} ms"


def solve_report(puzzle: Puzzle, method: str, seconds: float) -> str:
    start = time.perf_counter()
    painting = next(solutions(puzzle, method, seconds), None)
    timing = f"Execution Time: {milliseconds_since(start)}ms."
    if painting is None:
        return f"No Solution\n{timing}"
    painted = sorted(number for tile, number in enumerate(puzzle.numbers) if painting >> tile & 1)
    rows = [painted] if method == "brute" else [painted, *puzzle.cells(painting)]
    return "\n".join(["Solution : ", *("".join(f"{n} " for n in row) for row in rows), timing])


def count_report(puzzle: Puzzle, method: str, seconds: float, cap: int) -> str:
    count = sum(1 for _ in islice(solutions(puzzle, method, seconds), min(cap + 1, sys.maxsize)))
    return f"more than {cap}" if count > cap else str(count)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Solve the Tilepaint puzzle on stdin.",
        epilog=f"Input: `m n` (1 to {MAX_SIDE}), a line of n column clues, a line of m row clues"
        " (-1, -, ., _, ?, * or x for none), then m rows of n tile numbers.",
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="propagate",
        help=f"propagate (default), backtrack (up to {MAX_TILES['backtrack']} tiles)"
        f" or brute (up to {MAX_TILES['brute']})",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--verify", action="store_true", help="check the m rows of 0 and 1 that follow the puzzle"
    )
    mode.add_argument("--count", action="store_true", help="print the number of solutions")
    parser.add_argument(
        "--cap", type=int, metavar="N", help=f"most solutions to count (default {DEFAULT_CAP})"
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help=f"give up after this long (default {DEFAULT_SECONDS:g}; `inf` for never)",
    )
    args = parser.parse_args()
    if args.cap is not None and not args.count:
        raise PuzzleError("--cap goes with --count")
    for flag, value in (("--cap", args.cap), ("--time-limit", args.time_limit)):
        if value is not None and not value > 0:
            raise PuzzleError(f"{flag} must be above 0, not {value}")
    return args


def main() -> None:
    try:
        args = parse_arguments()
        data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        if args.verify:
            print(verify_report(*parse_with_cells(data)))
        elif args.count:
            print(count_report(parse(data), args.method, args.time_limit, args.cap or DEFAULT_CAP))
        else:
            print(solve_report(parse(data), args.method, args.time_limit))
    except PuzzleError as error:
        sys.exit(f"tilepaint: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
