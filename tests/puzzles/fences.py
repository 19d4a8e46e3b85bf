"""Two ways to find fences that share nothing with the program.

A grid is a list of strings, and a fence is a frozenset of edges, each a sorted pair of points.
"""

from itertools import pairwise, product

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp


def edges_of(points):
    return frozenset(tuple(sorted(pair)) for pair in pairwise(points))


def square_edges(r, c):
    return edges_of([(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c), (r, c)])


def sheep_of(grid):
    return [(r, c) for r, row in enumerate(grid) for c, mark in enumerate(row) if mark == "S"]


def is_inner(grid, point):
    return 0 < point[0] < len(grid) and 0 < point[1] < len(grid[0])


def inner_edges(grid):
    """Each edge between two cells, with those cells."""
    cells_at = {}
    for cell in product(range(len(grid)), range(len(grid[0]))):
        for edge in sorted(square_edges(*cell)):
            cells_at.setdefault(edge, []).append(cell)
    return {edge: cells for edge, cells in cells_at.items() if len(cells) == 2}


def keeps_the_sheep(grid, fence):
    def side(r, c):
        """The parity of the edges crossed on the way down from the corner, and then across."""
        crossed = [((y, 0), (y, 1)) for y in range(1, r + 1)]
        crossed += [((r, x), (r + 1, x)) for x in range(1, c + 1)]
        return len(fence.intersection(crossed)) % 2

    flock = sheep_of(grid)
    return all(len(square_edges(*sheep) & fence) == 2 for sheep in flock) and (
        len({side(*sheep) for sheep in flock}) <= 1
    )


def fences_by_walking(grid):
    """Walk every path from border to border, and keep those that obey the rules."""
    onward = {}
    for a, b in inner_edges(grid):
        onward.setdefault(a, []).append(b)
        onward.setdefault(b, []).append(a)

    def walk(path):
        for point in onward[path[-1]]:
            if point not in path:
                yield from walk([*path, point]) if is_inner(grid, point) else [[*path, point]]

    starts = (point for point in onward if not is_inner(grid, point))
    paths = {edges_of(path) for start in starts for path in walk([start])}
    return {fence for fence in paths if keeps_the_sheep(grid, fence)}


def stray_loops(grid, edges):
    """The connected pieces of `edges` that do not meet the border."""
    pieces = []
    for edge in sorted(edges):
        met = [piece for piece in pieces if any(set(edge) & set(other) for other in piece)]
        pieces = [piece for piece in pieces if piece not in met] + [{edge}.union(*met)]
    return [p for p in pieces if all(is_inner(grid, point) for edge in p for point in edge)]


def fences_by_integer_programming(grid):
    """Yield every fence of a grid with sheep: solve, forbid what was found, and solve again."""
    between = inner_edges(grid)
    cells = list(product(range(len(grid)), range(len(grid[0]))))
    points = sorted({point for edge in between for point in edge if is_inner(grid, point)})
    names = [*between, *(("cell", cell) for cell in cells), *(("point", p) for p in points)]
    column = {name: index for index, name in enumerate(names)}
    rows, lows, highs = [], [], []

    def require(low, terms, high):
        rows.append(np.zeros(len(names)))
        rows[-1][[column[name] for name in terms]] = list(terms.values())
        lows.append(low)
        highs.append(high)

    for edge, (a, b) in between.items():  # an edge is fence exactly if its cells differ
        require(0, {edge: 1, ("cell", a): 1, ("cell", b): 1}, 2)
        for signs in ((-1, 1, 1), (1, -1, 1), (1, 1, -1)):
            require(0, dict(zip((edge, ("cell", a), ("cell", b)), signs, strict=True)), 2)
    for point in points:
        require(0, {edge: 1 for edge in between if point in edge} | {("point", point): -2}, 0)
    require(2, {edge: sum(not is_inner(grid, p) for p in edge) for edge in between}, 2)
    for sheep in sheep_of(grid):
        require(1, {("cell", sheep): 1}, 1)
        require(2, {edge: 1 for edge in square_edges(*sheep) if edge in between}, 2)

    zeros = np.zeros(len(names))
    while True:
        constraints = LinearConstraint(np.array(rows), lows, highs)
        result = milp(zeros, constraints=constraints, integrality=zeros + 1, bounds=Bounds(0, 1))
        if result.status == 2:  # proved infeasible
            return
        assert result.success, result.message
        edges = frozenset(edge for edge in between if result.x[column[edge]] > 0.5)
        loops = stray_loops(grid, edges)
        if not loops:
            yield edges
        for piece in loops or [edges]:
            require(0, dict.fromkeys(piece, 1), len(piece) - 1)


def read_drawing(lines):
    """The fence in a drawing of the program's."""
    fence = set()
    for y, line in enumerate(lines):
        for x, char in enumerate(line):
            r, c = y // 2, x // 4
            if char in "-|":
                fence.add(((r, c), (r, c + 1) if char == "-" else (r + 1, c)))
    return frozenset(fence)
