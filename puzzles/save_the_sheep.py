"""Save the sheep (Knuth, TAOCP 7.2.2.1, exercise 397): find, count and design fences.

Reads `rows cols` and then the rows, of `.` and `S`, from stdin.

Glossary:
    cell    a square, numbered row * cols + col; a set of cells is a bitmask
    point   a corner of cells, (row, col), where (0, 0) is the top left corner
    fence   a path from border to border with all sheep on one side, and on exactly two
            edges of each sheep's cell
    side    the cells on the sheep's side of a fence, which is how a fence is stored;
            with no sheep, the side of cell 0
    colour  1 for a cell in the side, 0 for any other

Two methods find fences. Algorithm C solves the exercise's reduction to exact cover. The sweep
is a dynamic program whose time does not grow with the number of fences.
"""

import argparse
import math
import os
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, islice, pairwise, product

MAX_CELLS = 100
MAX_INPUT_BYTES = 1 << 20
MAX_DRAWN = 100_000  # fences that --all will draw
MAX_DESIGN_SIZE = 9
AUTO_UPDATES = 100_000  # work that --method auto grants Algorithm C before it sweeps

Point = tuple[int, int]


class PuzzleError(Exception):
    """A request that cannot be met; the message is the whole report."""


# ---- Algorithm C: exact cover with colours, by dancing links ----

Option = Sequence[tuple[Hashable, int | None]]  # (item, its colour or None)


class OutOfWork(Exception):
    """Algorithm C made more updates than it was granted."""


class ExactCover:
    """Choose options so that each primary item is in exactly one of them, and each secondary
    item is in at most one, or else has the same colour in all that hold it.

    Indices serve as pointers. Node 0 heads the ring (`left`, `right`) of the primary items not
    yet covered. Node i, for 1 <= i <= items, heads item i's ring (`up`, `down`) of the
    `length[i]` nodes whose options are still available. Each later node is one item of one
    option: `top` is that item and `others` the option's other nodes. A node's `colour` is 0 for
    none, and -1 while it is known to agree with its item's colour; such a node stays in its ring.
    A removed node keeps its own links, so undoing removals in reverse order restores the rings.

    An item's `weight` grows each time that it runs out of options, and heavy items are tried first.
    `updates` counts the options hidden so far, a measure of work that is the same on any machine.
    """

    def __init__(
        self, primary: Sequence[Hashable], secondary: Sequence[Hashable], options: Iterable[Option]
    ) -> None:
        self.index = {item: i for i, item in enumerate([*primary, *secondary], 1)}
        if len(self.index) != len(primary) + len(secondary):
            raise ValueError("an item is declared twice")
        self.primaries = len(primary)
        heads = range(len(self.index) + 1)
        self.left = [self.primaries, *range(self.primaries)]
        self.right = [*range(1, self.primaries + 1), 0]
        self.up, self.down, self.top = list(heads), list(heads), list(heads)
        self.length, self.colour = [0 for _ in heads], [0 for _ in heads]
        self.weight = [1 for _ in heads]
        self.option_of = [-1 for _ in heads]
        self.others: list[tuple[int, ...]] = [() for _ in heads]
        self.updates = 0
        for number, option in enumerate(options):
            self._check(option)
            self._append(number, option)

    def _check(self, option: Option) -> None:
        items = [self.index.get(item, 0) for item, _ in option]
        if 0 in items or len(set(items)) != len(items):
            raise ValueError(f"option {option!r} has an unknown or repeated item")
        if all(item > self.primaries for item in items):
            raise ValueError(f"option {option!r} has no primary item")
        for item, (_, colour) in zip(items, option, strict=True):
            if colour is not None and (item <= self.primaries or colour < 0):
                raise ValueError(f"option {option!r}: only secondary items take a colour, from 0")

    def _append(self, number: int, option: Option) -> None:
        nodes = range(len(self.top), len(self.top) + len(option))
        for node, (name, colour) in zip(nodes, option, strict=True):
            item = self.index[name]
            self.top.append(item)
            self.colour.append(0 if colour is None else colour + 1)
            self.option_of.append(number)
            self.others.append(tuple(other for other in nodes if other != node))
            self.up.append(self.up[item])
            self.down.append(item)
            self.down[self.up[item]] = node
            self.up[item] = node
            self.length[item] += 1

    def solutions(
        self,
        *,
        viable: Callable[[list[int]], bool] = lambda chosen: True,
        max_updates: float = math.inf,
    ) -> Iterator[list[int]]:
        """Yield each solution as option numbers, skipping every partial one that is not `viable`.

        A search that is left unfinished leaves the links unfit for another.
        """
        chosen: list[int] = []

        def search() -> Iterator[list[int]]:
            if self.right[0] == 0:
                yield list(chosen)
                return
            if self.updates > max_updates:
                raise OutOfWork
            item = self._scarcest_item()
            if self.length[item] == 0:
                self.weight[item] += 1
                return
            self._cover(item)
            for node in self._ring(item):
                chosen.append(self.option_of[node])
                if viable(chosen):
                    self._commit(node)
                    yield from search()
                    self._uncommit(node)
                chosen.pop()
            self._uncover(item)

        return search()

    def _scarcest_item(self) -> int:
        """An uncovered item with no choice left, or else the fewest options for its weight."""
        right, length, weight = self.right, self.length, self.weight
        best = item = right[0]
        while item:
            if length[item] == 0:
                return item
            if (length[item] - 1) * weight[best] < (length[best] - 1) * weight[item]:
                best = item
            item = right[item]
        return best

    def _ring(self, item: int) -> list[int]:
        nodes, down = [], self.down
        node = down[item]
        while node != item:
            nodes.append(node)
            node = down[node]
        return nodes

    def _commit(self, node: int) -> None:
        """Claim the other items of the option that holds `node`."""
        for other in self.others[node]:
            if self.colour[other] == 0:
                self._cover(self.top[other])
            elif self.colour[other] > 0:
                self._purify(other)

    def _uncommit(self, node: int) -> None:
        for other in reversed(self.others[node]):
            if self.colour[other] == 0:
                self._uncover(self.top[other])
            elif self.colour[other] > 0:
                self._unpurify(other)

    def _cover(self, item: int) -> None:
        self._hide(self._ring(item))
        if item <= self.primaries:
            self.right[self.left[item]] = self.right[item]
            self.left[self.right[item]] = self.left[item]

    def _uncover(self, item: int) -> None:
        if item <= self.primaries:
            self.right[self.left[item]] = self.left[self.right[item]] = item
        self._unhide(self._ring(item))

    def _purify(self, node: int) -> None:
        """Give `node`'s colour to its item, and hide the options that disagree."""
        colour, clashing = self.colour, []
        for other in self._ring(self.top[node]):
            if colour[other] == colour[node]:
                colour[other] = -1
            else:
                clashing.append(other)
        self._hide(clashing)

    def _unpurify(self, node: int) -> None:
        colour, clashing = self.colour, []
        for other in self._ring(self.top[node]):
            if colour[other] < 0:
                colour[other] = colour[node]
            else:
                clashing.append(other)
        self._unhide(clashing)

    def _hide(self, nodes: list[int]) -> None:
        """Take the options that hold `nodes` out of the rings of their other items."""
        up, down, top, length, colour = self.up, self.down, self.top, self.length, self.colour
        self.updates += len(nodes)
        for node in nodes:
            for other in self.others[node]:
                if colour[other] >= 0:
                    above, below = up[other], down[other]
                    down[above], up[below] = below, above
                    length[top[other]] -= 1

    def _unhide(self, nodes: list[int]) -> None:
        up, down, top, length, colour = self.up, self.down, self.top, self.length, self.colour
        for node in reversed(nodes):
            for other in self.others[node]:
                if colour[other] >= 0:
                    down[up[other]] = up[down[other]] = other
                    length[top[other]] += 1


# ---- The field ----


def cells_of(mask: int) -> list[int]:
    return [cell for cell in range(mask.bit_length()) if mask >> cell & 1]


class Field:
    """A grid with sheep on some cells, and the geometry of its sets of cells."""

    def __init__(self, rows: int, cols: int, sheep: int) -> None:
        self.rows, self.cols, self.sheep = rows, cols, sheep
        self.everything = (1 << rows * cols) - 1
        first_column = sum(1 << row * cols for row in range(rows))
        self.has_left = self.everything & ~first_column
        self.has_right = self.has_left >> 1
        self.has_below = self.everything >> cols

    def beside(self, cells: int) -> int:
        """The cells that share an edge with one of `cells`."""
        across = (cells & self.has_right) << 1 | (cells & self.has_left) >> 1
        return across | (cells & self.has_below) << self.cols | cells >> self.cols

    def reach(self, start: int, within: int) -> int:
        """The cells that can be reached from `start` without leaving `within`."""
        while (wider := start | self.beside(start) & within) != start:
            start = wider
        return start

    def edges(self, side: int) -> tuple[int, int]:
        """The cells with fence on their right, and those with fence below them."""
        return (side ^ side >> 1) & self.has_right, (side ^ side >> self.cols) & self.has_below

    def fence_length(self, side: int) -> int:
        right, below = self.edges(side)
        return right.bit_count() + below.bit_count()

    def pasture(self, side: int) -> int:
        """The cells of `side` with exactly two fence edges: where a sheep may stand."""
        right, below = self.edges(side)
        left, above = right << 1, below << self.cols
        one_of_each = (left ^ right) & (above ^ below)
        opposite = (left & right ^ above & below) & ~((left ^ right) | (above ^ below))
        return side & (one_of_each | opposite)

    def flip(self, cells: int) -> int:
        """`cells` as they are numbered in the transposed field."""
        places = (divmod(cell, self.cols) for cell in cells_of(cells))
        return sum(1 << col * self.rows + row for row, col in places)

    @cached_property
    def rim(self) -> list[int]:
        """The cell inside each border edge, clockwise."""
        size, cols = self.rows * self.cols, self.cols
        top, right = range(cols), range(cols - 1, size, cols)
        bottom, left = range(size - cols, size), range(0, size, cols)
        return [*top, *right, *reversed(bottom), *reversed(left)]


# ---- The reduction to exact cover with colours ----


class Reduction:
    """The items and options whose solutions are the field's fences, with or without stray loops.

    Each cell is a secondary item `cROW,COL`, coloured 0 or 1. The primary items are:
        pROW,COL    an inner point; its four cells are anything but a checkerboard
        bN          a border point; its two cells are alike, or use up `rise` or `fall`
        rise, fall  the one change from 0 to 1, and the one from 1 to 0, round the border
        sROW,COL    a sheep; it has colour 1, and exactly two of its neighbours have 0
        anchor      with no sheep, gives cell 0 colour 1, so that no fence is found twice
    """

    def __init__(self, field: Field) -> None:
        self.field = field
        self.secondary = [self._name("c", cell) for cell in range(field.rows * field.cols)]
        self.primary: list[str] = []
        self.options: list[list[tuple[str, int | None]]] = []
        self.paints: list[tuple[int, int]] = []  # each option's cells of colour 0 and of colour 1
        self._add_sheep()
        self._add_points()
        self._add_border()

    def _name(self, kind: str, cell: int) -> str:
        return f"{kind}{cell // self.field.cols},{cell % self.field.cols}"

    def _add_option(self, items: list[str], colours: dict[int, int]) -> None:
        coloured = [(self.secondary[cell], colour) for cell, colour in colours.items()]
        self.options.append([*((item, None) for item in items), *coloured])
        ones = sum(colour << cell for cell, colour in colours.items())
        self.paints.append((sum(1 << cell for cell in colours) ^ ones, ones))

    def _add_sheep(self) -> None:
        if not self.field.sheep:
            self.primary.append("anchor")
            self._add_option(["anchor"], {0: 1})
        for sheep in cells_of(self.field.sheep):
            self.primary.append(item := self._name("s", sheep))
            around = cells_of(self.field.beside(1 << sheep))
            for outside in combinations(around, 2):
                self._add_option([item], {c: int(c not in outside) for c in [sheep, *around]})

    def _add_points(self) -> None:
        cols = self.field.cols
        for cell in cells_of(self.field.has_right & self.field.has_below):
            block = (cell, cell + 1, cell + cols, cell + cols + 1)
            self.primary.append(item := self._name("p", block[3]))
            for colours in product((0, 1), repeat=4):
                if colours not in ((0, 1, 1, 0), (1, 0, 0, 1)):
                    self._add_option([item], dict(zip(block, colours, strict=True)))

    def _add_border(self) -> None:
        pairs = [(a, b) for a, b in pairwise(self.field.rim) if a != b]
        changes = {(0, 0): [], (0, 1): ["rise"], (1, 0): ["fall"], (1, 1): []}
        for number, pair in enumerate(pairs):
            self.primary.append(item := f"b{number}")
            for colours, change in changes.items():
                self._add_option([item, *change], dict(zip(pair, colours, strict=True)))
        self.primary += ["rise", "fall"]

    def _colours(self, chosen: list[int]) -> tuple[int, int]:
        """The cells to which the chosen options give colour 0, and colour 1."""
        zeros, ones = 0, self.field.sheep
        for option in chosen:
            zeros |= self.paints[option][0]
            ones |= self.paints[option][1]
        return zeros, ones

    def _has_no_loop(self, chosen: list[int]) -> bool:
        """Can each colour still become one region? A stray loop is what would split it."""
        zeros, ones = self._colours(chosen)
        return not any(
            own & ~self.field.reach(own & -own, ~other)
            for own, other in ((zeros, ones), (ones, zeros))
        )

    def fences(self, max_updates: float = math.inf) -> Iterator[int]:
        problem = ExactCover(self.primary, self.secondary, self.options)
        for chosen in problem.solutions(viable=self._has_no_loop, max_updates=max_updates):
            yield self._colours(chosen)[1]

    def as_dlx2(self) -> str:
        """The instance in the input format of Knuth's DLX2."""
        lines = [
            f"| save the sheep, {self.field.rows} x {self.field.cols}; stray loops are allowed",
            " ".join([*self.primary, "|", *self.secondary]),
        ]
        for option in self.options:
            lines.append(" ".join(i if colour is None else f"{i}:{colour}" for i, colour in option))
        return "\n".join(lines)


# ---- The sweep: colour the cells in reading order, merging pasts that have the same future ----
#
# The pieces of fence drawn so far leave the coloured cells through slots. Slot c > 0 is the
# edge that goes down between columns c - 1 and c; slot 0 is the edge above the newest cell.
# A shape gives, for each slot, the slot at the other end of its piece (or EMPTY, or BORDER),
# and last the number of times that the fence has met the border.

EMPTY, BORDER = -1, -2
DEAD = -1  # the number of no shape
Shape = tuple[int, ...]


def join(slots: list[int], one: int, other: int) -> None:
    """Record that a piece of fence runs between `one` and `other`, each a slot or BORDER."""
    if one != BORDER:
        slots[one] = other
    if other != BORDER:
        slots[other] = one


def next_shape(shape: Shape, top_row: bool, col: int, change: int) -> Shape | None:
    """The shape after one more cell, or None if no fence can come of it.

    `change` is 1 if the cell differs from the one on its left or, in column 0, the one above.
    """
    *slots, ends = shape
    if top_row or col == 0:
        if change:
            slots[col] = BORDER
            ends += 1
    else:
        piece = [far for far in (slots[0], slots[col]) if far != EMPTY] + [col] * change
        if len(piece) == 3 or slots[0] == col:  # a crossing, or a closed loop
            return None
        slots[0] = slots[col] = EMPTY
        if piece:
            join(slots, piece[0], piece[1] if len(piece) == 2 else 0)
    if col == len(slots) - 1 and slots[0] != EMPTY:
        join(slots, slots[0], BORDER)
        slots[0] = EMPTY
        ends += 1
    if ends > 2 or (ends == 2 and BORDER not in slots and max(slots) != EMPTY):
        return None
    return (*slots, ends)


class Shapes:
    """Numbers the shapes of one width as they turn up, and remembers the steps between them."""

    def __init__(self, cols: int) -> None:
        self.shapes: list[Shape] = [(*[EMPTY] * cols, 0)]
        self.numbers: dict[Shape | None, int] = {self.shapes[0]: 0, None: DEAD}
        self.steps: dict[tuple[bool, int, int], dict[int, int]] = defaultdict(dict)

    def advance(self, numbers: set[int], step: tuple[bool, int, int]) -> set[int]:
        """The shapes that `numbers` become; `step` holds the other arguments of `next_shape`."""
        table = self.steps[step]
        for number in numbers.difference(table):
            shape = next_shape(self.shapes[number], *step)
            if shape is not None and shape not in self.numbers:
                self.numbers[shape] = len(self.shapes)
                self.shapes.append(shape)
            table[number] = self.numbers[shape]
        reached = set(map(table.__getitem__, numbers))
        reached.discard(DEAD)
        return reached

    def is_whole(self, number: int) -> bool:
        """Is this shape one fence, once its slots run into the bottom border?"""
        *slots, ends = self.shapes[number]
        return ends + sum(slot != EMPTY for slot in slots) == 2


@cache
def shapes_of_width(cols: int) -> Shapes:
    return Shapes(cols)


class Sweep:
    """All fences of a field, as the paths through a layered graph with a layer for each cell.

    A node is a memory (the colours that a sheep or the next cell will still ask about) and a shape.
    """

    def __init__(self, field: Field) -> None:
        self.turned = field.cols > field.rows  # the number of shapes grows with the width
        self.field = (
            Field(field.cols, field.rows, field.flip(field.sheep)) if self.turned else field
        )
        self.size = field.rows * field.cols
        self.shapes = shapes_of_width(self.field.cols)
        self.pens = [self.field.beside(1 << sheep) for sheep in cells_of(self.field.sheep)]
        # moves[cell][memory] lists (colour, next memory, next shape by shape).
        self.moves: list[dict[int, list[tuple[int, int, dict[int, int]]]]] = []
        self.ways = self._count_backwards(self._reach_forwards())
        self.count = self.ways[0].get(0, {}).get(0, 0)

    def _colourings(self, cell: int, memory: int) -> Iterator[tuple[int, int]]:
        """The colours that the sheep allow `cell`, each with the memory that follows."""
        bit, known = 1 << cell, (2 << cell) - 1
        kept = bit | 1 << cell - cell % self.field.cols
        for pen in self.pens:
            if pen > known:
                kept |= pen
        for colour in (1,) if (self.field.sheep or 1) & bit else (0, 1):
            ones = memory | colour << cell
            if all(
                (pen & known & ~ones).bit_count() <= 2 <= (pen & ~ones).bit_count()
                for pen in self.pens
                if pen & bit
            ):
                yield colour, ones & kept

    def _reach_forwards(self) -> list[dict[int, set[int]]]:
        """For each layer, the shapes that can be reached with each memory."""
        layers = [{0: {0}}]
        for cell in range(self.size):
            row, col = divmod(cell, self.field.cols)
            earlier = cell - 1 if col else cell - self.field.cols
            layer: dict[int, set[int]] = defaultdict(set)
            self.moves.append(defaultdict(list))
            for memory, shapes in layers[-1].items():
                for colour, after in self._colourings(cell, memory):
                    step = (row == 0, col, colour ^ (memory >> earlier & 1) if cell else 0)
                    if reached := self.shapes.advance(shapes, step):
                        layer[after] |= reached
                        self.moves[cell][memory].append((colour, after, self.shapes.steps[step]))
            layers.append(layer)
        return layers

    def _count_backwards(
        self, layers: list[dict[int, set[int]]]
    ) -> list[dict[int, dict[int, int]]]:
        """For each layer, memory and shape that lead to a fence, the number of ways there."""
        last = layers.pop()
        ways = [{m: dict.fromkeys(filter(self.shapes.is_whole, last[m]), 1) for m in last}]
        for moves in reversed(self.moves):
            layer = {}
            for memory, shapes in layers.pop().items():
                counts: dict[int, int] = {}
                for _, after, table in moves[memory]:
                    if ahead := ways[-1].get(after):
                        for shape in [shape for shape in shapes if table[shape] in ahead]:
                            counts[shape] = counts.get(shape, 0) + ahead[table[shape]]
                layer[memory] = counts
            ways.append(layer)
        return ways[::-1]

    def fences(self, limit: int) -> list[int]:
        """Up to `limit` fences."""
        starts = {(0, 0): [0]} if self.count else {}
        for cell, moves in enumerate(self.moves):
            longer: dict[tuple[int, int], list[int]] = defaultdict(list)
            # Every start leads to a fence, so those past the limit can go.
            for (memory, shape), sides in islice(starts.items(), limit):
                for colour, after, table in moves[memory]:
                    if table[shape] in self.ways[cell + 1][after]:
                        bit = colour << cell
                        longer[after, table[shape]] += [side | bit for side in sides[:limit]]
            starts = longer
        found = [side for sides in starts.values() for side in sides][:limit]
        return [self.field.flip(side) for side in found] if self.turned else found


# ---- Designing a puzzle ----

MAX_LISTED = 40_000  # fences that one step of the designer will list
MOVED_SHEEP = 3  # sheep that one step takes away and places again
SLACK = 2  # edges by which one step may shorten the longest fence
EDGE_WORTH = 0.7  # how much one more edge is worth, against the logarithm of the fence count
TEMPERATURE = 0.35
PATIENCE = 60  # steps without progress before a fresh start


class Catalogue:
    """The fences of a field from short to long, indexed to tell which survive more sheep."""

    def __init__(self, field: Field, sides: list[int]) -> None:
        size = field.rows * field.cols
        if not field.sheep:  # the first sheep may stand on either side
            sides = sides + [field.everything ^ side for side in sides]
        sides = sorted(sides, key=field.fence_length)
        self.lengths = [field.fence_length(side) for side in sides]
        table = "".join([format(field.pasture(side), f"0{size}b") for side in reversed(sides)])
        self.survivors = [
            (1 << cell, int(table[size - 1 - cell :: size], 2))
            for cell in cells_of(field.everything & ~field.sheep)
        ]

    def additions(self, most: int, min_length: int) -> Iterator[tuple[int, int, int]]:
        """Yield (sheep, fences left, longest of them) for up to `most` more sheep."""
        short = sum(length < min_length for length in self.lengths)

        def extend(
            sheep: int, alive: int, choices: list[tuple[int, int]]
        ) -> Iterator[tuple[int, int, int]]:
            yield sheep, alive.bit_count(), self.lengths[alive.bit_length() - 1]
            if sheep.bit_count() < most:
                narrowed = ((cell, fences & alive) for cell, fences in choices)
                choices = [choice for choice in narrowed if choice[1].bit_length() > short]
                for i, (cell, fences) in enumerate(choices):
                    yield from extend(sheep | cell, fences, choices[i + 1 :])

        return extend(0, (1 << len(self.lengths)) - 1, self.survivors)


class Designer:
    """A local search over flocks, for few fences of which one is long.

    A step takes some sheep away, lists the fences that the rest allow, weighs every way to put
    sheep back, and moves to the best one that it has not visited, give or take some noise.
    """

    def __init__(self, size: int, max_sheep: int, seed: int) -> None:
        self.size, self.max_sheep = size, max_sheep
        self.random = random.Random(seed)
        self.best_length, self.best_flock = 0, 0
        self.visited: set[int] = set()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.flock, self.longest, self.count = 0, 0, math.inf
        self.lowest_cost, self.stale = math.inf, 0

    def _field(self, flock: int) -> Field:
        return Field(self.size, self.size, flock)

    def _pick(self, cells: int) -> int:
        """One of `cells`, or none of none. Only `random()` is the same in every Python."""
        choices = cells_of(cells)
        return 1 << choices[int(self.random.random() * len(choices))] if choices else 0

    def step(self) -> None:
        self.stale += 1
        if self.stale > PATIENCE:
            self._start_afresh()
        kept = [self.flock]
        for _ in range(MOVED_SHEEP):
            kept.append(kept[-1] ^ self._pick(kept[-1]))
        if self.flock.bit_count() < min(self.size, self.max_sheep):
            kept.pop()  # take away fewer than are put back, so that a small flock grows
        if self.count <= MAX_LISTED:
            for flock in reversed(kept):
                sweep = Sweep(self._field(flock))
                if sweep.count <= MAX_LISTED:
                    self._place_best(sweep)
                    return
        self._place_blindly(kept[1])

    def _place_blindly(self, flock: int) -> None:
        """While there are too many fences to list, try a random sheep and keep it if it helps."""
        if self.flock.bit_count() < self.max_sheep:
            flock = self.flock
        field = self._field(flock)
        newcomer = self._pick(field.everything & ~flock)
        if self.size > 2 and field.beside(newcomer).bit_count() == 2:
            return  # a sheep in a corner would end the fence at once
        flock |= newcomer
        if 0 < (count := Sweep(self._field(flock)).count) < self.count:
            self.flock, self.count, self.stale = flock, count, 0

    def _place_best(self, sweep: Sweep) -> None:
        kept = sweep.field.sheep
        room = min(MOVED_SHEEP, self.max_sheep - kept.bit_count())
        catalogue = Catalogue(sweep.field, sweep.fences(MAX_LISTED))
        moves = []
        for added, count, longest in catalogue.additions(room, self.longest - SLACK):
            flock = kept | added
            if count == 1 and longest > self.best_length:
                self.best_length, self.best_flock = longest, flock
            if flock not in self.visited:
                cost = math.log(count) - EDGE_WORTH * longest
                moves.append((cost, flock, longest, count))
        if not moves:
            return
        cost, *state = min(moves)
        leeway = -TEMPERATURE * math.log(1 - self.random.random())
        if cost <= math.log(self.count) - EDGE_WORTH * self.longest + leeway:
            self.flock, self.longest, self.count = state
            self.visited.add(state[0])
            if cost < self.lowest_cost:
                self.lowest_cost, self.stale = cost, 0


def design(size: int, *, max_sheep: int, seed: int, steps: int) -> Field:
    """The one-fence puzzle with the longest fence that the search meets, with no spare sheep."""
    designer = Designer(size, max_sheep, seed)
    through_every_point = (size - 1) ** 2 + 1
    for _ in range(steps):
        designer.step()
        if designer.best_length == through_every_point:
            break
    flock = designer.best_flock
    if not flock:
        raise PuzzleError(
            f"found no {size} x {size} puzzle with one fence and at most {max_sheep} sheep"
            f" in {steps} steps; raise --max-sheep or --steps"
        )
    for sheep in cells_of(flock):
        if Sweep(Field(size, size, flock ^ 1 << sheep)).count == 1:
            flock ^= 1 << sheep
    return Field(size, size, flock)


# ---- Input and output ----


def read_lines(data: bytes) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers, from UTF-8 or UTF-16."""
    if len(data) > MAX_INPUT_BYTES:
        raise PuzzleError(f"stdin: the input is over the limit of {MAX_INPUT_BYTES} bytes")
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = data.decode(encoding, errors="replace").splitlines()
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]


def bad_line(number: int, cause: str) -> PuzzleError:
    return PuzzleError(f"stdin, line {number}: {cause}")


def parse(data: bytes) -> Field:
    lines = read_lines(data)
    if not lines:
        raise PuzzleError("stdin: the input is empty; expected `rows cols`")
    (number, header), *grid = lines
    words = header.split()
    if len(words) != 2 or not all(word.isdecimal() and len(word) < 20 for word in words):
        raise bad_line(number, f"expected `rows cols`, found {header[:40]!r}")
    rows, cols = map(int, words)
    if not 1 <= rows * cols <= MAX_CELLS:
        raise bad_line(number, f"a field has 1 to {MAX_CELLS} cells, not {rows} x {cols}")
    sheep = 0
    for row, (number, line) in enumerate(grid):
        squares = "".join(line.split())
        if row == rows:
            raise bad_line(number, f"unexpected text after the last row: {line[:40]!r}")
        if wrong := squares.lstrip(".S"):
            raise bad_line(number, f"a cell is `.` or `S`, not {wrong[0]!r}")
        if len(squares) != cols:
            raise bad_line(number, f"expected {cols} cells, found {len(squares)}")
        sheep |= sum(1 << row * cols + col for col in range(cols) if squares[col] == "S")
    if len(grid) < rows:
        raise bad_line(number, f"the input ends after {len(grid)} of {rows} rows")
    return Field(rows, cols, sheep)


def as_input(field: Field) -> str:
    squares = "".join(".S"[field.sheep >> cell & 1] for cell in range(field.rows * field.cols))
    rows = (squares[start : start + field.cols] for start in range(0, len(squares), field.cols))
    return "\n".join([f"{field.rows} {field.cols}", *rows])


def draw(field: Field, side: int) -> str:
    """The field in text: `S` for sheep, `.` for points, and `+`, `-` and `|` for the fence."""
    canvas = [
        list("." + "   ." * field.cols if y % 2 == 0 else " " * 4 * field.cols + " ")
        for y in range(2 * field.rows + 1)
    ]
    right, below = field.edges(side)
    for cell in cells_of(field.sheep | right | below):
        y, x = 2 * (cell // field.cols), 4 * (cell % field.cols)
        if field.sheep >> cell & 1:
            canvas[y + 1][x + 2] = "S"
        if right >> cell & 1:
            canvas[y][x + 4], canvas[y + 1][x + 4], canvas[y + 2][x + 4] = "+", "|", "+"
        if below >> cell & 1:
            canvas[y + 2][x : x + 5] = "+---+"
    return "\n".join("".join(line).rstrip() for line in canvas)


def find_fences(field: Field, method: str, limit: int) -> list[int]:
    """Up to `limit` fences; `auto` is Algorithm C until it has done AUTO_UPDATES of work."""
    if method != "sweep":
        try:
            budget = AUTO_UPDATES if method == "auto" else math.inf
            return list(islice(Reduction(field).fences(budget), limit))
        except OutOfWork:
            pass
    return Sweep(field).fences(limit)


def count_fences(field: Field, method: str) -> int:
    return sum(1 for _ in Reduction(field).fences()) if method == "xcc" else Sweep(field).count


def print_one(field: Field, method: str) -> None:
    sides = find_fences(field, method, 2)
    if not sides:
        print("There is no fence.")
        return
    verdict = "It is the only one." if len(sides) == 1 else "It is not the only one."
    print(draw(field, sides[0]))
    print(f"This fence has {plural(field.fence_length(sides[0]), 'edge')}. {verdict}")


def print_all(field: Field, method: str) -> None:
    sweep = Sweep(field)
    if sweep.count > MAX_DRAWN:
        raise PuzzleError(f"stdin: there are {sweep.count} fences; --all draws up to {MAX_DRAWN}")
    sides = Reduction(field).fences() if method == "xcc" else sweep.fences(MAX_DRAWN)
    for number, side in enumerate(sides, 1):
        print(f"Fence {number}, {plural(field.fence_length(side), 'edge')}:\n{draw(field, side)}\n")
    print(f"{plural(sweep.count, 'fence')} in all." if sweep.count else "There is no fence.")


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Draw a fence for the field on stdin, and say whether it is the only one.",
        epilog=f"Input: `rows cols`, then rows of `.` and `S`; at most {MAX_CELLS} cells.",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--count", action="store_true", help="print just the number of fences")
    mode.add_argument("--all", action="store_true", help=f"draw each fence, up to {MAX_DRAWN}")
    mode.add_argument("--xcc", action="store_true", help="print the instance for Knuth's DLX2")
    mode.add_argument(
        "--design", type=int, metavar="N", help="search for an N x N puzzle with one long fence"
    )
    parser.add_argument(
        "--method",
        choices=("auto", "xcc", "sweep"),
        default="auto",
        help="Algorithm C, the sweep, or (default) whichever suits the request",
    )
    group = parser.add_argument_group("options of --design")
    group.add_argument("--max-sheep", type=int, metavar="K", help="most sheep (default 10)")
    group.add_argument("--seed", type=int, metavar="S", help="random seed (default 0)")
    group.add_argument("--steps", type=int, metavar="T", help="most search steps (default 200)")
    args = parser.parse_args()
    for name, default in (("max_sheep", 10), ("seed", 0), ("steps", 200)):
        flag, value = "--" + name.replace("_", "-"), getattr(args, name)
        if value is None:
            setattr(args, name, default)
        elif args.design is None:
            raise PuzzleError(f"{flag} goes with --design")
        elif value < 1 and name != "seed":
            raise PuzzleError(f"{flag} must be at least 1, not {value}")
    if args.design is not None and not 2 <= args.design <= MAX_DESIGN_SIZE:
        raise PuzzleError(f"--design takes a size from 2 to {MAX_DESIGN_SIZE}, not {args.design}")
    return args


def run(args: argparse.Namespace) -> None:
    if args.design is not None:
        field = design(args.design, max_sheep=args.max_sheep, seed=args.seed, steps=args.steps)
        print(as_input(field), end="\n\n")
        print_one(field, args.method)
        return
    field = parse(sys.stdin.buffer.read(MAX_INPUT_BYTES + 1))
    if args.xcc:
        print(Reduction(field).as_dlx2())
    elif args.count:
        print(count_fences(field, args.method))
    elif args.all:
        print_all(field, args.method)
    else:
        print_one(field, args.method)


def main() -> None:
    try:
        run(parse_arguments())
        sys.stdout.flush()
    except PuzzleError as error:
        sys.exit(f"save_the_sheep: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


if __name__ == "__main__":
    main()
