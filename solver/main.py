"""AHC067, Castle Renovation with Linked Doors: make the hero's shortest route as long as we can.

    python main.py ONLINE_JUDGE    build the kernels, once (the judge does this by itself)
    python main.py < input         print a plan

Bits 1..9 count through a Gray code, which sends the hero 511 times between switch 1 and a
small ring of doors. Bit 0 doubles the maze, to make that trip long.

Glossary:
    cell     row * N + column. The entrance is cell 0.
    edge     2 * cell + d: the edge below a cell (d = 0) or to its right (d = 1).
    goal     What the ring guards. Goal g is switch g + 2, and the last goal is the throne.
             The hero must reach goal g only while bit g + 1 is set and bits 1..g are clear.
    ring     A region whose doors enforce that; entered at its `root`. Most hold the throne.
    lane     For a ring that does not: a way from its last goal to the throne, in layer 0.
    guard    Or else: doors on the top bits alone, in a dead end that leads to the throne.
    zone     A part of the ring with no door inside. A `pocket` is the zone of a goal.
    portal   Any edge out of the ring, other than at the root. It needs two doors or more...
    hatch    ...but for one portal in a pocket: a door on the pocket's own bit is enough,
             since a hero who slips in and presses the switch has locked himself in.
    layer    The maze as it is while bit 0 has one value. The ring is entered in layer 0.
    via      A copy of switch 0, where the hero changes layer.
    walk     The trip from the root to switch 1, outside the ring, through both layers.
    stage    A connected part of one layer. The walk is a `chain` of stages joined by vias.
    spur     A dead end of the walk's first stage that holds switch 2, if the ring does not.
    link     An edge that may take one of the walk's doors. Its ends are `nodes`.
    board    A set of cells, as bits. A cell's bit is its `spot`.

Sections: parameters; records; the exact BFS; the ring; boards; the walk; building the kernels;
plans; the search; input and output.
"""

import binascii
import contextlib
import copy
import ctypes
import functools
import gc
import math
import operator
import os
import random
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

# ==== Parameters ==============================================================================
# The environment variable AHC_<NAME> overrides each. Neither that nor an edit needs a rebuild.
# Heats and prices are in actions a trip. [type low high] is the range that `ahc tune` searches.

# BEGIN PARAMETERS
PARAMETERS = {
    "SECONDS": 1.84,  # the whole process
    "STEPS": 0,  # if not 0, take this many steps and ignore the clock: a reproducible run
    "SEED": 1,  # of the random numbers
    # The ring
    "RING_SHARE": 0.13,  # [float 0.06 0.35] of the search
    "RING_STEPS": 1500,  # [int 700 4000] before each restart
    "RING_FIRST_HEAT": 5.0,  # [log 3 10]
    "RING_LAST_HEAT": 1.3,  # [log 0.6 2.5]
    "GOAL_PRICE": 18.0,  # [log 10 36] of each goal that finds no room
    "RING_DOOR_PRICE": 2.7,  # [float 1.5 4] against 1 for a cell
    "PORTAL_PRICE": 3.0,  # [float 1 5] beyond its first door
    "HATCH_PRICE": 30.0,  # [log 8 80] the actions that a hatch is expected to skip
    "LANE_PRICE": 0.8,  # [log 0.3 1.2] of each cell between the ring and the throne
    "RULE_PRICE": 1.5,  # [float 0 4] of each end of an edge with a rule: stale rules hinder
    "AWAY_CHANCE": 0.25,  # [float 0.1 0.5] that a restart begins away from the throne
    "SPUR_CHANCE": 0.55,  # [float 0.2 0.9] that a restart leaves switch 2 to the walk
    "SPUR_PRICE": 3.0,  # [float 0 6] since the walk must leave room for a spur
    "CYCLE_REWARD": 0.3,  # [float -1 1.5] for each cycle that the ring takes out of the maze
    # The walk
    "FIRST_POPULATION": 24,  # [int 6 64] walks, each with a ring of its own
    "LAST_POPULATION": 3,  # [int 1 6]
    "GENERATIONS": 14,  # [int 6 30]
    "CLONE_SHARE": 0.15,  # [float 0 0.4] of a generation gives way to copies of the best
    "FORM_RATE": 0.0005,  # [log 0.0001 0.002] of the running mean that ranks the walks
    "FIRST_HEAT": 2.8,  # [log 1.2 5]
    "LAST_HEAT": 0.4,  # [log 0.2 1]
    "DOOR_PRICE": 1.0,  # [float 0.2 2.2] of each door
    "FIRST_FINE": 1.0,  # [log 0.3 3] for each door over the budget
    "LAST_FINE": 4.0,  # [log 2 8]
    "DROP_WEIGHT": 0.3,  # [log 0.08 1] of the move, against 1 for sliding a door
    "ADD_WEIGHT": 0.8,  # [log 0.25 4]
    "JUMP_WEIGHT": 2.0,  # [log 0.5 6]
    "PAIR_CHANCE": 0.8,  # [float 0.3 1] that a move takes a door in each layer
}
# END PARAMETERS

# With no kernels built, a step takes a hundred times as long, and so does the exact BFS.
UNBUILT_PARAMETERS = {
    "RING_SHARE": 0.55,
    "RING_STEPS": 500,
    "GOAL_PRICE": 30.0,
    "LANE_PRICE": 10.0,
    "AWAY_CHANCE": 0.0,
    "SPUR_CHANCE": 0.0,
    "FIRST_POPULATION": 1,
    "LAST_POPULATION": 1,
    "GENERATIONS": 1,
}

# What makes sense at all, by the end of a parameter's name. Any other must not be negative.
LIMITS = {
    **dict.fromkeys(("POPULATION", "GENERATIONS", "RING_STEPS"), (1, 1e6)),
    **dict.fromkeys(("HEAT", "FINE"), (1e-6, 1e6)),
    **{"SHARE": (0, 0.9), "RATE": (0, 1), "CHANCE": (0, 1), "REWARD": (-100, 100)},
}

# ==== Records =================================================================================
# A kernel is a function that numba compiles, and that also runs as plain Python. Kernels share
# records: fixed blocks of numbers and arrays, which are C structures once the kernels are built.

MAX_N, MAX_K, MAX_DOORS = 20, 10, 100
CELLS, EDGES = MAX_N * MAX_N, 2 * MAX_N * MAX_N
NONE = -1

Ints = list[int]
Function = TypeVar("Function", bound=Callable[..., Any])
KERNELS: dict[str, Callable[..., Any]] = {}


def kernel(function: Function) -> Function:
    KERNELS[function.__name__] = function
    return function


class Maze:
    """The input. Slot 4 * cell + k describes neighbour k; spare slots lead back to the cell."""

    side: int
    throne: int
    max_doors: int
    max_goals: int
    degree: Annotated[Ints, "i1", CELLS]
    neighbour: Annotated[Ints, "i2", 4 * CELLS]
    edge: Annotated[Ints, "i2", 4 * CELLS]
    homeward: Annotated[Ints, "i2", CELLS]  # the next cell on a shortest way to the entrance
    throneward: Annotated[Ints, "i2", CELLS]  # the same, to the throne
    distance: Annotated[Ints, "i2", CELLS]  # to the throne
    core: Annotated[Ints, "i1", CELLS]  # not in a dead end too small to hold a ring
    guard: Annotated[Ints, "i1", CELLS]  # behind the guard's first door, or just before it
    guard_doors: int
    guard_cost: float


class Rules:
    """What a run of annealing steps goes by, and the state of the random numbers."""

    random: int
    heat: float
    cooling: float
    fine: float
    style: int  # of the rings in this run, like the next
    has_spur: int
    # Each of the rest starts as the parameter of the same name.
    goal_price: float
    ring_door_price: float
    portal_price: float
    hatch_price: float
    lane_price: float
    rule_price: float
    cycle_reward: float
    spur_price: float
    door_price: float
    drop_weight: float
    add_weight: float
    jump_weight: float
    pair_chance: float
    form_rate: float


@kernel
def below(rules: Rules, n: int) -> int:
    """A random integer in 0..n-1, by multiply-with-carry, which never overflows 63 bits."""
    rules.random = 2083801278 * (rules.random & 0xFFFFFFFF) + (rules.random >> 32)
    return (rules.random & 0xFFFFFFFF) * n >> 32


@kernel
def few(rules: Rules, most: int) -> int:
    """A random integer in 1..most, more often a small one."""
    return 1 + below(rules, 1 + below(rules, most))


@kernel
def uniform(rules: Rules) -> float:
    """A random number strictly between 0 and 1."""
    return (below(rules, 1 << 30) + 0.5) * 0.5**30


@kernel
def copy_span(source: Ints, start: int, target: Ints, at: int, count: int) -> None:
    for i in range(count):
        target[at + i] = source[start + i]


# ==== The exact BFS ===========================================================================
# The judge of every plan. A word holds 64 masks of one cell: word `16 * cell + (mask >> 6)`,
# bit `mask & 63`. Routes are 150,000 actions deep and a few states wide, so the frontier is a
# list of the words that changed. Two levels alternate between the halves of `fresh` and `listed`.

WORDS = 16 * CELLS
RUNNING, UNREACHABLE = -1, -2
BIT_CLEAR = (  # for each of the low six bits, the masks of a word in which it is 0
    *(0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F),
    *(0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF),
)


class Flood:
    """A plan, and a BFS on it that can be paused."""

    door: Annotated[Ints, "i1", EDGES]  # its type, or NONE
    switch: Annotated[Ints, "i1", CELLS]  # its kind, or NONE
    passable: Annotated[Ints, "i8", 4 * WORDS]  # the masks of a word that can leave by each slot
    seen: Annotated[Ints, "i8", WORDS]
    fresh: Annotated[Ints, "i8", 2 * WORDS]
    listed: Annotated[Ints, "i2", 2 * WORDS]
    width: int
    actions: int


@kernel
def open_masks(door: int, high: int) -> int:
    """Which of the 64 masks whose upper bits are `high` may pass a door."""
    if door == NONE:
        return -1
    bit = door >> 1
    clear = BIT_CLEAR[bit] if bit < 6 else (high >> (bit - 6) & 1) - 1
    return ~clear if door & 1 else clear


@kernel
def start_flood(maze: Maze, flood: Flood) -> None:
    for word in range(16 * (maze.throne + 1)):
        flood.seen[word] = flood.fresh[word] = flood.fresh[WORDS + word] = 0
        for k in range(maze.degree[word >> 4]):
            door = flood.door[maze.edge[4 * (word >> 4) + k]]
            flood.passable[4 * word + k] = open_masks(door, word & 15)
    flood.seen[0] = flood.fresh[0] = flood.width = 1
    flood.listed[0] = flood.actions = 0


@kernel
def reach(flood: Flood, half: int, width: int, word: int, masks: int) -> int:
    """Add the unseen of `masks` to the level in `half`; return that level's new width."""
    masks &= ~flood.seen[word]
    if masks:
        flood.seen[word] |= masks
        if not flood.fresh[half + word]:
            flood.listed[half + width] = word
            width += 1
        flood.fresh[half + word] |= masks
    return width


@kernel
def advance_flood(maze: Maze, flood: Flood, levels: int) -> int:
    """Go on for at most `levels` actions. Return T, UNREACHABLE or RUNNING."""
    width = flood.width
    for actions in range(flood.actions, flood.actions + levels):
        here = WORDS if actions & 1 else 0
        there, count, width = WORDS - here, width, 0
        for i in range(count):
            word = flood.listed[here + i]
            cell, masks = word >> 4, flood.fresh[here + word]
            if cell == maze.throne:
                return actions
            flood.fresh[here + word] = 0
            for k in range(maze.degree[cell]):
                beside = 16 * maze.neighbour[4 * cell + k] + (word & 15)
                width = reach(flood, there, width, beside, masks & flood.passable[4 * word + k])
            kind = flood.switch[cell]
            if kind >= 6:
                width = reach(flood, there, width, word ^ 1 << (kind - 6), masks)
            elif kind >= 0:
                clear, shift = BIT_CLEAR[kind], 1 << kind
                pressed = (masks & clear) << shift | masks >> shift & clear
                width = reach(flood, there, width, word, pressed)
        if not width:
            return UNREACHABLE
    flood.width = width
    flood.actions += levels
    return RUNNING


# ==== The ring ================================================================================
# Annealed: which cells are inside, the root, and a rule for each edge. Decoded: a tree over those
# cells, and by DP the fewest doors that lead each goal's condition down a branch of its own.
#
#     root --+--[b1=0]--+--[b2=0]-- ... --+--[b8=0]--[b9=1]-- throne
#          [b1=1]     [b2=1]            [b8=1]
#         switch 2   switch 3          switch 9
#
# A branch holds a run of consecutive goals. It `owes` the clear-bit conditions of its lowest
# goal that no door above has tested yet, and pays one with a door on each edge that allows it.
# A ring may leave switch 2 and its door to a spur. Then the root owes [b1=0].

FREE, NO_DOOR, CUT = 0, 1, 2  # rules of an edge: the DP may put a door there, may not, a wall
WALL = 1  # the type of door that is shut in layer 0
SPUR_DOOR = 3  # the type that is open while bit 1 is set
MAX_OWED = 4
TABLE = MAX_K * MAX_OWED  # a DP table, indexed by MAX_OWED * goals + owed
NEVER = 1000
UPPER = 16  # flags a branch that takes the upper goals of its parent's run
MEMORY = 4093  # rings whose cost is remembered
SMALLEST_RING = 14  # cells
STYLES = HOLDS_THRONE, WITH_LANE, WITH_GUARD = 0, 1, 2
PAGES = 128  # for each style, so that the cheapest style cannot crowd the others out
ALBUM = PAGES * len(STYLES)
RULE_MOVES, ROOT_MOVES, GROW_MOVES = 17, 23, 56  # running totals of 100 moves; the rest shrink
LONGEST_GROWTH, LONGEST_SHRINK = 8, 5  # cells


class Ring:
    """A ring, and what is decoded from it."""

    inside: Annotated[Ints, "i1", CELLS]
    rule: Annotated[Ints, "i1", EDGES]
    root: int
    guarded: int
    has_spur: int
    last: int  # unless guarded, the cell nearest to the throne stands for it as the last goal
    goals: int
    doors: int
    needed: int  # doors that are sure to be enough, with those that seal it in layer 1
    gain: float  # the actions inside the ring, for an average trip
    cost: float
    door: Annotated[Ints, "i1", EDGES]  # valid on the edges of the cells inside
    goal_cell: Annotated[Ints, "i2", MAX_K]
    hatch: Annotated[Ints, "i2", MAX_K]  # the slot of each goal's hatch, or NONE
    core_count: int
    core_cells: Annotated[Ints, "i2", CELLS + 1]


class Tree:
    """Working space for decoding a ring: the BFS tree of its cells, and the DP."""

    count: int
    digest: int
    ruled: int  # slots whose edge is not FREE
    order: Annotated[Ints, "i2", CELLS + 1]
    marked: Annotated[Ints, "i1", CELLS]
    parent: Annotated[Ints, "i2", CELLS]
    up_edge: Annotated[Ints, "i2", CELLS]
    depth: Annotated[Ints, "i2", CELLS]
    # Of the branch below each cell:
    deepest: Annotated[Ints, "i2", CELLS]
    portal: Annotated[Ints, "i2", CELLS]  # the slot of one, or NONE
    has_throne: Annotated[Ints, "i1", CELLS]
    room: Annotated[Ints, "i2", CELLS]  # for at most this many goals
    table: Annotated[Ints, "i2", CELLS]  # where its table starts in `best`
    best: Annotated[Ints, "i2", CELLS * TABLE]  # half-doors needed below the cell
    is_first: Annotated[Ints, "i1", CELLS]  # it takes all the goals that its siblings leave
    choice: Annotated[Ints, "i2", CELLS * TABLE]  # or else these, in the low bits of their cost
    goals: Annotated[Ints, "i2", CELLS]
    lowest: Annotated[Ints, "i2", CELLS]
    owed: Annotated[Ints, "i2", CELLS]
    zone: Annotated[Ints, "i2", CELLS]  # named after its top cell
    walled: Annotated[Ints, "i1", CELLS]  # by zone
    pocket: Annotated[Ints, "i2", MAX_K]  # by goal


class Album:
    """The best rings seen, one to a page; its style and a hash of its cells pick its page."""

    goals: Annotated[Ints, "i1", ALBUM]
    cost: Annotated[list[float], "f8", ALBUM]
    root: Annotated[Ints, "i2", ALBUM]
    has_spur: Annotated[Ints, "i1", ALBUM]
    inside: Annotated[Ints, "i1", ALBUM * CELLS]
    rule: Annotated[Ints, "i1", ALBUM * EDGES]
    seen: Annotated[Ints, "i8", MEMORY]  # the hashes of rings that need no decoding again
    seen_cost: Annotated[list[float], "f8", MEMORY]


@kernel
def spread(maze: Maze, tree: Tree, start: int) -> None:
    """Mark `start` and all that can be reached from it over unmarked cells."""
    tree.order[0], tree.marked[start] = start, 1
    head, count = 0, 1
    while head < count:
        cell = tree.order[head]
        head += 1
        for k in range(4):
            beside = maze.neighbour[4 * cell + k]
            tree.order[count] = beside  # with no branch, which the CPU would guess badly
            count += 1 - tree.marked[beside]
            tree.marked[beside] = 1


@kernel
def enclose(maze: Maze, ring: Ring, tree: Tree, grown: int) -> None:
    """Add what a grown ring cuts off from the entrance, or drop what is loose from the root."""
    for cell in range(CELLS):
        tree.marked[cell] = ring.inside[cell] == grown
    spread(maze, tree, 0 if grown else ring.root)
    for cell in range(CELLS):
        reached = tree.marked[cell] & (ring.inside[cell] != grown)
        ring.inside[cell] = (reached ^ grown) & (maze.degree[cell] > 0)


@kernel
def grow_tree(maze: Maze, ring: Ring, tree: Tree) -> bool:
    """BFS the ring from its root, and hash it. False if the annealed fields make no ring."""
    cells = 0
    for cell in range(CELLS):
        tree.depth[cell] = NONE
        cells += ring.inside[cell]
    tree.order[0], tree.depth[ring.root], tree.up_edge[ring.root] = ring.root, 0, NONE
    head, count, last, digest, ruled = 0, 1, ring.root, ring.guarded + 2 * ring.has_spur, 0
    while head < count:
        cell = tree.order[head]
        head += 1
        last = cell if maze.distance[cell] < maze.distance[last] else last
        digest = digest * 1237 + cell
        for slot in range(4 * cell, 4 * cell + 4):
            beside, edge = maze.neighbour[slot], maze.edge[slot]
            rule = ring.rule[edge] * ring.inside[beside]
            digest, ruled = 3 * digest + rule, ruled + (rule != FREE)
            if ring.inside[beside] & (tree.depth[beside] == NONE) & (rule != CUT):
                tree.depth[beside] = tree.depth[cell] + 1
                tree.parent[beside], tree.up_edge[beside] = cell, edge
                tree.order[count] = beside
                count += 1
        digest &= (1 << 44) - 1
    tree.count, tree.digest, tree.ruled = count, digest, ruled
    ring.last = NONE if ring.guarded else last
    over_guard = ring.guarded and (ring.inside[maze.throne] or maze.guard[ring.root])
    outside = ring.inside[0] or not ring.inside[ring.root]
    return count == cells and ring.last != ring.root and not over_guard and not outside


@kernel
def add_edge(ring: Ring, tree: Tree, cell: int) -> None:
    """Extend the table of `cell` over the edge to its parent."""
    if not tree.room[cell]:
        tree.room[cell], tree.table[cell] = 1, TABLE * cell
        for owed in range(MAX_OWED):
            tree.best[TABLE * cell + MAX_OWED + owed] = NEVER
    row = tree.table[cell] + MAX_OWED  # of one goal
    if ring.rule[tree.up_edge[cell]] == FREE:
        for goals in range(tree.room[cell]):
            for owed in range(MAX_OWED - 1, 0, -1):
                at = row + MAX_OWED * goals + owed
                tree.best[at] = tree.best[at - 1] + 2
        # The pocket's own door. Prefer a pocket that turns a portal into a hatch.
        tree.best[row] = 1 if tree.portal[cell] != NONE else 2


@kernel
def share_goals(tree: Tree, cell: int, lower: int, upper: int, room: int) -> None:
    """Note the ways to give the lower goals to one table, and the upper goals to the other.

    The side with the upper goals also owes a condition for each goal of the other side.
    """
    if tree.has_throne[lower]:  # the throne is always the uppermost goal
        return
    for low in range(min(tree.room[lower] + 1, MAX_OWED)):
        for high in range(1, min(tree.room[upper], room - low) + 1):
            choice = high + UPPER if upper == cell else low
            for owed in range(MAX_OWED - low):
                cost = tree.best[tree.table[lower] + MAX_OWED * low + owed]
                cost += tree.best[tree.table[upper] + MAX_OWED * high + owed + low]
                at = TABLE * cell + MAX_OWED * (low + high) + owed
                tree.choice[at] = min(tree.choice[at], 2 * UPPER * cost + choice)


@kernel
def merge_branch(maze: Maze, ring: Ring, tree: Tree, cell: int) -> None:
    """Fold the branch of `cell` into its parent's table."""
    add_edge(ring, tree, cell)
    parent = tree.parent[cell]
    room = min(maze.max_goals - ring.guarded - ring.has_spur, tree.room[cell] + tree.room[parent])
    if parent == ring.last:
        room = 0
    tree.is_first[cell] = not tree.room[parent]
    if tree.is_first[cell]:
        tree.table[parent] = tree.table[cell]
    else:
        choices, table = TABLE * cell, tree.table[parent]
        for at in range(TABLE):
            tree.choice[choices + at] = 2 * UPPER * NEVER
        share_goals(tree, cell, cell, parent, room)
        share_goals(tree, cell, parent, cell, room)
        for at in range(MAX_OWED, TABLE):
            tree.best[table + at] = tree.choice[choices + at] // (2 * UPPER)
    tree.room[parent] = room
    tree.has_throne[parent] |= tree.has_throne[cell]
    if tree.portal[cell] != NONE:
        tree.portal[parent] = tree.portal[cell]
    if tree.depth[tree.deepest[cell]] > tree.depth[tree.deepest[parent]]:
        tree.deepest[parent] = tree.deepest[cell]


@kernel
def place_goals(ring: Ring, tree: Tree) -> None:
    """Hand the goals down the tree as the DP chose, and put in their doors."""
    root = ring.root
    tree.goals[root], tree.zone[root] = ring.goals, root
    tree.lowest[root] = tree.owed[root] = ring.has_spur
    ring.doors, ring.gain = ring.has_spur, 0.0  # the spur's door counts
    for i in range(1, tree.count):
        cell = tree.order[i]
        parent, edge = tree.parent[cell], tree.up_edge[cell]
        tree.zone[cell], tree.goals[cell] = tree.zone[parent], 0
        goals, lowest, owed = tree.goals[parent], tree.lowest[parent], tree.owed[parent]
        if not goals:
            continue
        at = TABLE * cell + MAX_OWED * goals + owed
        choice = goals if tree.is_first[cell] else tree.choice[at]
        own = choice & (UPPER - 1)
        tree.goals[parent] -= own
        if choice & UPPER:
            lowest, owed = lowest + goals - own, owed + goals - own
        else:
            tree.lowest[parent] += own
            tree.owed[parent] += own
        if own and ring.rule[edge] == FREE and (owed or own == 1):
            ring.door[edge] = 2 * (lowest + 1 - owed) + (owed == 0)
            ring.doors += 1
            tree.zone[cell] = cell
            if owed:
                owed -= 1
            else:
                spot = ring.last if tree.has_throne[cell] else tree.deepest[cell]
                ring.goal_cell[lowest], tree.pocket[lowest], own = spot, cell, 0
                ring.gain += (tree.depth[spot] + 1) / (2 << lowest)
        tree.goals[cell], tree.lowest[cell], tree.owed[cell] = own, lowest, owed


@kernel
def may_have_hatch(ring: Ring, tree: Tree, zone: int) -> bool:
    """A hatch lets the hero walk back toward the root in layer 1, where walls stand open."""
    while zone != ring.root and not tree.walled[zone]:
        zone = tree.zone[tree.parent[zone]]
    return not tree.walled[zone]


@kernel
def close_ring(maze: Maze, ring: Ring, tree: Tree, rules: Rules) -> bool:
    """Wall off the portals and the shortcuts between zones, and price the ring."""
    entries = portals = inner = 0
    for i in range(tree.count):
        cell = tree.order[i]
        for slot in range(4 * cell, 4 * cell + maze.degree[cell]):
            beside, edge = maze.neighbour[slot], maze.edge[slot]
            if not ring.inside[beside]:
                entries += cell == ring.root
                portals += cell != ring.root
                ring.door[edge] = NONE if cell == ring.root else WALL
                continue
            inner += cell < beside
            zone, other = tree.zone[cell], tree.zone[beside]
            if ring.door[edge] <= WALL and (zone != other or ring.rule[edge] == CUT):
                ring.door[edge] = WALL
                ring.doors += cell < beside
                tree.walled[zone] |= zone != other
    ring.doors += portals
    cost = tree.count - ring.gain + rules.ring_door_price * ring.doors
    cost -= rules.cycle_reward * (inner + portals + entries - tree.count)
    cost += maze.guard_cost if ring.guarded else rules.lane_price * maze.distance[ring.last]
    cost += rules.spur_price * ring.has_spur
    for goal in range(ring.has_spur, ring.goals - 1):
        pocket = tree.pocket[goal]
        slot = tree.portal[pocket]
        skipped = rules.hatch_price / (4 << goal)  # a hatch shortens the trips to its own switch
        ring.hatch[goal] = NONE
        if slot != NONE and skipped < rules.portal_price and may_have_hatch(ring, tree, pocket):
            ring.hatch[goal], ring.door[maze.edge[slot]] = slot, 2 * (goal + 2)
            portals -= 1
            cost += skipped
    ring.needed = ring.doors + ring.guarded * maze.guard_doors + entries + 3 * portals
    missing = maze.max_goals - ring.goals + 0.5 * max(0, ring.needed - maze.max_doors)
    ring.cost = cost + rules.portal_price * portals + rules.goal_price * missing
    return entries > 0


@kernel
def decode_ring(maze: Maze, ring: Ring, tree: Tree, rules: Rules) -> bool:
    """Work out doors, goals and cost of the ring whose tree is grown; False if it has no goal."""
    for i in range(tree.count):
        cell = tree.order[i]
        tree.deepest[cell], tree.portal[cell], tree.has_throne[cell] = cell, NONE, cell == ring.last
        tree.room[cell] = tree.walled[cell] = 0
        for slot in range(4 * cell, 4 * cell + 4):
            ring.door[maze.edge[slot]] = NONE
            tree.portal[cell] = tree.portal[cell] if ring.inside[maze.neighbour[slot]] else slot
    for i in range(tree.count - 1, 0, -1):
        merge_branch(maze, ring, tree, tree.order[i])
    ring.goals, column = tree.room[ring.root], tree.table[ring.root] + ring.has_spur
    while ring.goals and tree.best[column + MAX_OWED * ring.goals] >= NEVER:
        ring.goals -= 1
    if not ring.goals:
        return False
    place_goals(ring, tree)
    ring.goals += ring.guarded + ring.has_spur
    return close_ring(maze, ring, tree, rules)


@kernel
def copy_ring(source: Ring, target: Ring) -> None:
    """Copy the annealed fields and the cost."""
    copy_span(source.inside, 0, target.inside, 0, CELLS)
    copy_span(source.rule, 0, target.rule, 0, EDGES)
    target.root, target.guarded, target.cost = source.root, source.guarded, source.cost
    target.has_spur = source.has_spur


@kernel
def pick_slot(maze: Maze, ring: Ring, rules: Rules, cell: int, inside: int) -> int:
    """A random slot of `cell` that leads to a core cell on the given side, or NONE."""
    degree = maze.degree[cell]
    first = below(rules, degree)
    for k in range(first, first + degree):
        slot = 4 * cell + (k if k < degree else k - degree)
        if maze.core[maze.neighbour[slot]] and ring.inside[maze.neighbour[slot]] == inside:
            return slot
    return NONE


@kernel
def hold_ring(maze: Maze, ring: Ring, tree: Tree, held: Ring) -> None:
    """Make the ring whose tree is grown the one that the next moves start from."""
    copy_ring(ring, held)
    held.core_count = 0
    for i in range(tree.count):
        held.core_cells[held.core_count] = tree.order[i]
        held.core_count += maze.core[tree.order[i]]


@kernel
def pick_ring_slot(maze: Maze, ring: Ring, rules: Rules, inside: int) -> int:
    """A random slot from a core cell of the ring to the given side, or NONE."""
    for _ in range(30):
        cell = ring.core_cells[below(rules, ring.core_count)]
        slot = pick_slot(maze, ring, rules, cell, inside)
        if slot != NONE:
            return slot
    return NONE


@kernel
def change_ring(maze: Maze, held: Ring, ring: Ring, tree: Tree, rules: Rules) -> None:
    """Make `ring` from `held`: change an edge's rule, move the root, or push the border."""
    copy_ring(held, ring)
    move = below(rules, 100)
    slot = pick_ring_slot(maze, held, rules, 1 if move < RULE_MOVES else 0)
    if slot == NONE:
        return
    cell = slot >> 2
    if move < RULE_MOVES:
        edge = maze.edge[slot]
        ring.rule[edge] = FREE if ring.rule[edge] else NO_DOOR + below(rules, 2)
    elif move < ROOT_MOVES:
        ring.root = cell
    elif move < GROW_MOVES:
        for _ in range(few(rules, LONGEST_GROWTH)):
            beside = maze.neighbour[slot]
            ring.inside[beside], ring.rule[maze.edge[slot]] = 1, FREE
            if cell == ring.root:
                ring.root = beside
            cell, slot = beside, pick_slot(maze, ring, rules, beside, 0)
            if slot == NONE:
                break
        enclose(maze, ring, tree, 1)
    else:
        for _ in range(few(rules, LONGEST_SHRINK)):
            ring.inside[cell] = 0
            slot = pick_slot(maze, ring, rules, cell, 1)
            if slot == NONE:
                break
            if cell == ring.root:
                ring.root = maze.neighbour[slot]
            cell = maze.neighbour[slot]
        enclose(maze, ring, tree, 0)


@kernel
def keep_ring(maze: Maze, ring: Ring, tree: Tree, album: Album) -> None:
    """Put a ring that was just decoded in the album, if it beats the one on its page."""
    page = ring.root + ring.has_spur
    for i in range(tree.count):
        page += tree.order[i] * tree.order[i] // 3
    style = WITH_GUARD if ring.guarded else HOLDS_THRONE if ring.last == maze.throne else WITH_LANE
    page = PAGES * style + page % PAGES
    # A lane also cuts the maze apart. Charged while annealing, that would drag every ring back.
    cost = ring.cost + (0 if ring.guarded else maze.distance[ring.last])
    better = ring.goals > album.goals[page] or (
        ring.goals == album.goals[page] and cost < album.cost[page]
    )
    if better and ring.needed <= maze.max_doors:
        album.goals[page], album.cost[page], album.root[page] = ring.goals, cost, ring.root
        album.has_spur[page] = ring.has_spur
        copy_span(ring.inside, 0, album.inside, CELLS * page, CELLS)
        copy_span(ring.rule, 0, album.rule, EDGES * page, EDGES)


@kernel
def price_ring(maze: Maze, ring: Ring, tree: Tree, album: Album, rules: Rules) -> float:
    """The cost to anneal by. A ring that was not seen lately is decoded, and may be kept."""
    digest = tree.digest + int(1000 * rules.goal_price)  # the one price that varies
    line = digest % MEMORY
    if album.seen[line] != digest:
        album.seen[line], album.seen_cost[line] = digest, math.inf
        if decode_ring(maze, ring, tree, rules):
            keep_ring(maze, ring, tree, album)
            album.seen_cost[line] = ring.cost + rules.rule_price * tree.ruled
    return album.seen_cost[line]


@kernel
def sketch_ring(maze: Maze, ring: Ring, rules: Rules, reach: int) -> None:
    """A random start: from the throne or away, up to `reach` cells homeward, then a stroll."""
    for cell in range(CELLS):
        ring.inside[cell] = ring.rule[2 * cell] = ring.rule[2 * cell + 1] = 0
    cell, ring.guarded, ring.has_spur = maze.throne, rules.style == WITH_GUARD, rules.has_spur
    if rules.style != HOLDS_THRONE:
        cell = below(rules, maze.throne)
        while not maze.degree[cell]:
            cell += 1
        for _ in range(0 if ring.guarded else below(rules, 1 + maze.distance[cell])):
            cell = maze.throneward[cell]
    ring.inside[cell] = 1
    homeward = 1 + below(rules, reach if rules.style == HOLDS_THRONE else 8)
    for step in range(homeward + below(rules, 20)):
        beside = maze.homeward[cell]
        if step >= homeward:
            slot = pick_slot(maze, ring, rules, cell, 0)
            beside = maze.neighbour[slot] if slot != NONE else 0
        if beside == 0:
            break
        cell = beside
        ring.inside[cell] = 1
    ring.root = cell


@kernel
def anneal_ring(
    maze: Maze,
    held: Ring,
    trial: Ring,
    tree: Tree,
    album: Album,
    rules: Rules,
    reach: int,
    steps: int,
) -> None:
    """Take `steps` annealing steps, from a new sketch if `held` has an infinite cost."""
    for _ in range(steps):
        if held.cost == math.inf:
            sketch_ring(maze, trial, rules, reach)
            enclose(maze, trial, tree, 1)
        else:
            change_ring(maze, held, trial, tree, rules)
        rules.heat *= rules.cooling
        if grow_tree(maze, trial, tree) and (rules.style != WITH_LANE or trial.last != maze.throne):
            trial.cost = price_ring(maze, trial, tree, album, rules)
            if trial.cost < held.cost - rules.heat * math.log(uniform(rules)):
                hold_ring(maze, trial, tree, held)


# ==== Boards ==================================================================================
# A board is an integer of 8 words in plain Python, and a vector once built. A word holds up to
# three rows, 8 apart. The even rows are in the lower half and the odd rows in the upper, so that
# a step up or down swaps the halves and turns only one of them by a word.
#
# Kernels may use & | ^ ~ on boards, test their truth, shift them by one column, and call the
# functions from `get` on. These are no kernels: `define_boards` gives their built forms.

Board = Annotated[int, "board"]
Boards = list[int]
SPOTS = 512
WORD, HALF = (1 << 64) - 1, (1 << 256) - 1  # masks


@functools.cache
def spots_of(side: int) -> Ints:
    """The spot of each cell."""
    rows = [256 * (i % 2) + 64 * (i // 2 % 4) + MAX_N * (i // 8) for i in range(side)]
    return [row + j for row in rows for j in range(side)]


def get(boards: Boards, index: int) -> Board:
    return boards[index]


def put(boards: Boards, index: int, board: Board) -> None:
    boards[index] = board


def only(spot: int) -> Board:
    """The board of one spot, or the empty one for NONE."""
    return 0 if spot == NONE else 1 << spot


def first_spot(board: Board) -> int:
    return (board & -board).bit_length() - 1


def row_down(board: Board) -> Board:
    even, odd = board & HALF, board >> 256
    return even << 256 | odd << 64 & HALF | odd >> 192 << MAX_N


def row_up(board: Board) -> Board:
    even, odd = board & HALF, board >> 256
    return odd | (even >> 64 | (even & WORD) >> MAX_N << 192) << 256


# ==== The walk ================================================================================
# Annealed: for each link outside the ring, the layer in which a door shuts it, if there is
# one. Decoded: BFS a stage; make a via of its farthest cell that the hero has not passed in
# the other layer; go on in that layer. The last such cell takes switch 1. After a move, the
# stages that it leaves as they were are copied, not searched again.

SHIFT, SPOT = 9, SPOTS - 1  # a key is distance << SHIFT | spot
MAX_STAGES = 62  # each has a bit in a word
UNSOUND_PRICE = 25  # of a walk that misses the entrance, the guard or a spur, or that may leak
LONGEST_SLIDE, LONGEST_JUMP = 10, 8  # links
PARTNER_TRIES = 3  # to find the place of the other door of a pair
MOST_CHANGES = 4  # in one move
MOVE_KINDS = SLIDE, DROP, JUMP, ADD = 0, 1, 2, 3
HIDING_GAIN = 4  # the least that it must bring to hide switch 1 behind a door of its own
SPUR_HOPE = 4  # what a move in the first two stages may gain by a better spur


class Walk:
    """The graph outside one ring, and the doors on it. Slot 4 * node + k is link k of a node."""

    open: Annotated[Boards, "board", 4]  # by 2 * layer + d: the cells whose edge d is open
    barred: Annotated[Boards, "board", 2]  # in layer 0 the lane, in layer 1 the ring's openings
    tips: Annotated[Boards, "board", 1]  # of the dead ends that have no links
    links: int
    root: int  # its spot, like the next two
    entrance: int
    gate: int  # the cell by the guard, or else the entrance again
    budget: int
    degree: Annotated[Ints, "i1", CELLS]
    link: Annotated[Ints, "i2", 4 * CELLS]
    slot: Annotated[Ints, "i2", 2 * EDGES]  # of each link's two ends
    spot: Annotated[Ints, "i2", 2 * EDGES]  # of the same, the upper or left one first
    has_spur: int
    has_lane: int
    on_lane: Annotated[Ints, "i1", EDGES]  # such a link must stay open in layer 0
    hatches: int
    hatch_spot: Annotated[Ints, "i2", MAX_K]
    hatch_share: Annotated[list[float], "f8", MAX_K]  # of the trips, that take the hatch
    shut: Annotated[Ints, "i1", EDGES]  # 0, or 1 + the layer
    doors: int
    door_link: Annotated[Ints, "i2", EDGES]
    door_index: Annotated[Ints, "i2", EDGES]
    steps: int
    strictness: float  # a factor on the fine, which grows while the walk keeps too many doors
    form: float  # a running mean of its value, which is less noisy than the last one
    best_trip: float  # within the budget
    best_shut: Annotated[Ints, "i1", EDGES]


class Chain:
    """A decoded walk. Stage s lies in layer s % 2, and stage `last` has no via."""

    cells: Annotated[Boards, "board", MAX_STAGES]
    taken: Annotated[Boards, "board", MAX_STAGES]  # no nearer than the via, but passed before
    within: Annotated[Boards, "board", CELLS + 1]  # by the last BFS: nearer than each distance
    last: int
    stages: int  # that the hero enters: the last one only if switch 1 is hidden in it
    length: int
    hidden: int  # the key of the tip in the last stage that hides switch 1 behind a door, or NONE
    spur: int  # its spot, or NONE
    spur_gain: float
    start: int  # once decoded afresh: the layer in which the walk first passes the entrance
    sound: int
    trip: float  # the length, less what the hatches skip, and with what the spur gains
    entry: Annotated[Ints, "i2", MAX_STAGES + 1]
    entered: Annotated[Ints, "i2", MAX_STAGES + 1]  # the time at each stage's entry
    via: Annotated[Ints, "i4", MAX_STAGES]  # its key, or NONE
    stage_from: Annotated[Ints, "i1", 2 * SPOTS]  # once held: by 2 * entry + layer


class Move:
    """The links that a move changed, how they were, and the stages that they touch."""

    changes: int
    link: Annotated[Ints, "i2", MOST_CHANGES]
    was: Annotated[Ints, "i1", MOST_CHANGES]
    touched: int  # one bit for each stage
    kind: int
    tried: Annotated[Ints, "i8", len(MOVE_KINDS)]  # moves of each kind, since the last trace
    accepted: Annotated[Ints, "i8", len(MOVE_KINDS)]


@kernel
def set_door(walk: Walk, link: int, shut: int) -> None:
    was = walk.shut[link]
    if shut and not was:
        walk.door_link[walk.doors], walk.door_index[link] = link, walk.doors
        walk.doors += 1
    elif was and not shut:
        walk.doors -= 1
        last, index = walk.door_link[walk.doors], walk.door_index[link]
        walk.door_link[index], walk.door_index[last] = last, index
    walk.shut[link] = shut
    spot = walk.spot[2 * link]
    d = walk.spot[2 * link + 1] == spot + 1
    for layer in range(2):
        changed = only(spot if (was ^ shut) >> layer & 1 else NONE)
        put(walk.open, 2 * layer + d, get(walk.open, 2 * layer + d) ^ changed)


@kernel
def stage_of(chain: Chain, spot: int, layer: int) -> int:
    """The stage in which the hero passes a spot in a layer, or else `chain.stages`."""
    found = chain.stages
    for stage in range(layer, chain.stages, 2):
        found = stage if get(chain.cells, stage) & only(spot) else found
    return found


@kernel
def fill(walk: Walk, chain: Chain, layer: int, start: int) -> int:
    """BFS one layer from a spot, into `chain.within`. Return the first distance with no cell."""
    down, right = get(walk.open, 2 * layer), get(walk.open, 2 * layer + 1)
    up, left = row_down(down), right << 1
    cells, front, distance = only(NONE), only(start), 0
    while front:
        cells, distance = cells | front, distance + 1
        put(chain.within, distance, cells)
        sideways = front << 1 & left | front >> 1 & right
        front = (sideways | row_down(front) & up | row_up(front) & down) & ~cells
    return distance


@kernel
def farthest(chain: Chain, levels: int, wanted: Board) -> int:
    """The key of the wanted cell that the last BFS reached last, or NONE."""
    wanted &= get(chain.within, levels)
    if not wanted:
        return NONE
    distance = levels - 1
    while not wanted & ~get(chain.within, distance):
        distance -= 1
    return distance << SHIFT | first_spot(wanted & ~get(chain.within, distance))


@kernel
def explore(walk: Walk, chain: Chain, stage: int, across: Board) -> None:
    """Search a stage for a via that is not in `across`, or else for a tip to hide switch 1 in."""
    levels = fill(walk, chain, stage & 1, chain.entry[stage])
    cells, via = get(chain.within, levels), NONE
    if not cells & get(walk.barred, stage & 1):
        via = farthest(chain, levels, ~(across | get(walk.barred, ~stage & 1)))
        if via == NONE:
            key = farthest(chain, levels, get(walk.tips, 0))
            chain.hidden = key if (key >> SHIFT) + 1 >= HIDING_GAIN else NONE
    chain.via[stage] = via
    put(chain.cells, stage, cells)
    put(chain.taken, stage, cells & across & ~get(chain.within, max(0, via >> SHIFT)))


@kernel
def reuse(held: Chain, chain: Chain, old: int, stage: int, across: Board) -> bool:
    """Copy an untouched stage of `held`, unless its via is taken or a farther cell is now free."""
    via, taken = held.via[old], get(held.taken, old)
    lost = only(NONE if via == NONE else via & SPOT) & across
    if lost | taken & ~across:
        return False
    put(chain.cells, stage, get(held.cells, old))
    put(chain.taken, stage, taken)
    chain.via[stage], chain.hidden = via, held.hidden if via == NONE else NONE
    return True


@kernel
def cross(chain: Chain, stage: int, key: int) -> None:
    """Have the hero cross a stage, and press the switch at `key`."""
    chain.entry[stage + 1], chain.stages = key & SPOT, stage + 1
    chain.entered[stage + 1] = chain.length = chain.length + (key >> SHIFT) + 1


@kernel
def find_spur(walk: Walk, chain: Chain) -> None:
    """Of the dead ends that stage 0 has to itself, find the one farthest from switch 1."""
    down, right = get(walk.open, 0), get(walk.open, 1)
    if walk.hatches:  # a hero from a hatch can leave the ring in layer 1, and must not get in
        down, right = down | get(walk.open, 2), right | get(walk.open, 3)
    up, left = row_down(down), right << 1
    passages = up & down | left & right | (up | down) & (left | right)
    down = get(walk.open, 0) & get(walk.open, 2)  # now the edges with no door
    right = get(walk.open, 1) & get(walk.open, 3)
    ends = (down | right | row_down(down) | right << 1) & ~passages
    ends &= ~(only(walk.root) | only(walk.entrance) | only(chain.entry[1]))
    for stage in range(1, chain.stages, 2):
        ends &= ~get(chain.cells, stage)
    key = farthest(chain, fill(walk, chain, 0, chain.entry[1]), ends)
    if key != NONE:  # half of the trips end there, and not at the root
        chain.spur, chain.spur_gain = key & SPOT, ((key >> SHIFT) + 2 - chain.entered[1]) / 2


@kernel
def rate_chain(walk: Walk, chain: Chain) -> None:
    """Work out the average trip, and whether the walk is sound."""
    chain.spur, chain.spur_gain, passed = NONE, 0.0, only(NONE)
    if walk.has_spur and chain.last:
        find_spur(walk, chain)
    for stage in range(chain.stages):
        passed |= get(chain.cells, stage)
    chain.trip = chain.length + chain.spur_gain
    chain.sound = not (only(walk.entrance) | only(walk.gate)) & ~passed
    meets_ring = chain.last & 1 and bool(get(chain.cells, chain.last) & get(walk.barred, 1))
    for i in range(walk.hatches):
        stage = stage_of(chain, walk.hatch_spot[i], 0)
        if stage < chain.stages:
            middle = (chain.entered[stage] + chain.entered[stage + 1]) / 2
            chain.trip -= walk.hatch_share[i] * middle
        elif walk.has_lane:
            chain.sound = 0
        if meets_ring and stage_of(chain, walk.hatch_spot[i], 1) < chain.stages:
            chain.sound = 0  # the hatch would open a short way from the ring to switch 1
    if not chain.sound or (walk.has_spur and chain.spur == NONE):
        chain.trip, chain.sound = chain.trip - UNSOUND_PRICE, 0


@kernel
def decode_walk(walk: Walk, held: Chain, chain: Chain, move: Move, need: float) -> bool:
    """Decode into `chain` the walk that `move` made of `held`.

    Give up, and return False, on finding it too short for a trip of `need`: at its end, or on
    rejoining `held` past all touched stages.
    """
    chain.entry[0], chain.hidden, stage = walk.root, NONE, 0
    chain.entered[0] = chain.length = chain.stages = 0
    need -= SPUR_HOPE if walk.has_spur and move.touched & 3 else 0
    seen = across = only(NONE)  # the cells passed so far in this stage's layer, and in the other
    while True:
        old = held.stage_from[2 * chain.entry[stage] + (stage & 1)]
        rejoined = old <= held.last and held.entry[old] == chain.entry[stage]
        is_as_before = rejoined and not move.touched >> old
        if is_as_before and held.trip + chain.length - held.entered[old] < need:
            return False
        if not rejoined or move.touched >> old & 1 or not reuse(held, chain, old, stage, across):
            explore(walk, chain, stage, across)
        if chain.via[stage] == NONE or stage == MAX_STAGES - 1:
            break
        cross(chain, stage, chain.via[stage])
        stage, seen, across = stage + 1, across, seen | get(chain.cells, stage)
    chain.last = stage
    if chain.hidden != NONE:
        cross(chain, stage, chain.hidden)
    if chain.length + max(0.0, held.spur_gain) < need:
        return False
    rate_chain(walk, chain)
    return True


@kernel
def hold_chain(chain: Chain, held: Chain) -> None:
    for stage in range(chain.last + 1):
        put(held.cells, stage, get(chain.cells, stage))
        put(held.taken, stage, get(chain.taken, stage))
        held.entry[stage], held.entered[stage] = chain.entry[stage], chain.entered[stage]
        held.via[stage] = chain.via[stage]
        held.stage_from[2 * chain.entry[stage] + (stage & 1)] = stage
    held.last, held.stages, held.hidden = chain.last, chain.stages, chain.hidden
    held.spur, held.spur_gain = chain.spur, chain.spur_gain
    held.sound, held.trip = chain.sound, chain.trip


@kernel
def decode_afresh(walk: Walk, held: Chain, trial: Chain, move: Move, best: int) -> None:
    """Decode a walk into `held`; if `best`, after going back to its best doors."""
    for link in range(walk.links if best else 0):
        set_door(walk, link, walk.best_shut[link])
    move.touched = -1
    decode_walk(walk, held, trial, move, 0.0)
    hold_chain(trial, held)
    held.start = stage_of(held, walk.entrance, 1) < stage_of(held, walk.entrance, 0)


@kernel
def stroll(walk: Walk, rules: Rules, link: int, steps: int) -> int:
    """The link that is reached in `steps` random steps, never turning back."""
    end = 2 * link + below(rules, 2)
    for _ in range(steps):
        slot = walk.slot[end]
        degree = walk.degree[slot >> 2]
        if degree > 1:
            k = below(rules, degree - 1)
            slot = (slot & ~3) + k + (k >= slot & 3)
        link = walk.link[slot]
        end = 2 * link + (walk.slot[2 * link] == slot)
    return link


@kernel
def change_door(walk: Walk, held: Chain, move: Move, link: int, shut: int) -> None:
    """Set a door, as a part of `move`."""
    was = walk.shut[link]
    if was == shut or (shut == 1 and walk.on_lane[link]):
        return
    move.link[move.changes], move.was[move.changes] = link, was
    move.changes += 1
    set_door(walk, link, shut)
    ends = only(walk.spot[2 * link]) | only(walk.spot[2 * link + 1])
    for layer in range(2):
        if (was ^ shut) >> layer & 1:
            for stage in range(layer, held.last + 1, 2):
                move.touched |= bool(get(held.cells, stage) & ends) << stage


@kernel
def change_walk(walk: Walk, held: Chain, move: Move, rules: Rules) -> None:
    """Slide a door a few links; or drop one, add one, or jump one nearby, singly or in pairs."""
    move.changes = move.touched = 0
    adding = rules.drop_weight + rules.jump_weight + rules.add_weight
    pick = uniform(rules) * (adding + 1) if walk.doors else adding
    if pick > adding:
        link, move.kind = walk.door_link[below(rules, walk.doors)], SLIDE
        target = stroll(walk, rules, link, few(rules, LONGEST_SLIDE))
        shut = walk.shut[link]
        change_door(walk, held, move, link, walk.shut[target])
        change_door(walk, held, move, target, shut)
        return
    tries = PARTNER_TRIES if uniform(rules) < rules.pair_chance else 0
    if pick < rules.drop_weight + rules.jump_weight:
        link, move.kind = walk.door_link[below(rules, walk.doors)], DROP
        opposite = 3 - walk.shut[link]
        change_door(walk, held, move, link, 0)
        for attempt in range(2 * tries):
            partner = stroll(walk, rules, link, 1 if attempt < tries else 2)
            if walk.shut[partner] == opposite:
                change_door(walk, held, move, partner, 0)
                break
    if pick > rules.drop_weight:
        link, shut = below(rules, walk.links), 1 + below(rules, 2)
        move.kind = JUMP if move.changes else ADD
        if move.changes:
            link = stroll(walk, rules, move.link[0], 1 + below(rules, LONGEST_JUMP))
        change_door(walk, held, move, link, shut)
        for _ in range(tries):
            partner = stroll(walk, rules, link, 1)
            if not walk.shut[partner]:
                change_door(walk, held, move, partner, 3 - shut)
                break


@kernel
def door_cost(walk: Walk, rules: Rules, chain: Chain) -> float:
    over = walk.doors + (chain.hidden != NONE) - walk.budget
    return rules.door_price * over + rules.fine * max(0, over)


@kernel
def anneal_walk(
    walk: Walk, held: Chain, trial: Chain, move: Move, rules: Rules, steps: int
) -> None:
    """Take `steps` annealing steps at one heat, and note the best doors within the budget."""
    decode_afresh(walk, held, trial, move, 0)
    value = held.trip - door_cost(walk, rules, held)
    for _ in range(steps):
        fits = walk.doors + (held.hidden != NONE) <= walk.budget
        if held.trip > walk.best_trip and fits and held.sound:
            walk.best_trip = held.trip
            copy_span(walk.shut, 0, walk.best_shut, 0, walk.links)
        change_walk(walk, held, move, rules)
        if not move.changes:
            continue
        bar = value + rules.heat * math.log(uniform(rules))
        need = bar + door_cost(walk, rules, held)
        if (
            decode_walk(walk, held, trial, move, need)
            and trial.trip - door_cost(walk, rules, trial) > bar
        ):
            hold_chain(trial, held)
            value = held.trip - door_cost(walk, rules, held)
            move.accepted[move.kind] += 1
        else:
            for i in range(move.changes - 1, -1, -1):
                set_door(walk, move.link[i], move.was[i])
        move.tried[move.kind] += 1
        walk.steps += 1
        walk.form += (value - walk.form) * max(rules.form_rate, 1 / walk.steps)


# ==== Building the kernels ====================================================================
# The judge runs this file once with the argument ONLINE_JUDGE. numba then turns the kernels into
# LLVM's code, and llvmlite makes one object file of that. A timed run imports only llvmlite.
# `ahc pack` appends such an object to this file, in lines that begin with PACKED.

ENTRY_POINTS = ["start_flood", "advance_flood", "grow_tree", "decode_ring", "anneal_ring"]
ENTRY_POINTS += ["decode_afresh", "anneal_walk"]
SOURCE, PACKED = Path(__file__).resolve(), b"#|"
NEWER_CPU = "x86-64-v3"
NEWER_FEATURES = ("avx", "avx2", "bmi", "bmi2", "cx16", "f16c", "fma", "lzcnt", "movbe", "popcnt")
JUDGE = ("x86_64-unknown-linux-gnu", NEWER_CPU)
C_TYPES: dict[Any, Any] = {
    **{"i1": ctypes.c_int8, "i2": ctypes.c_int16, "i4": ctypes.c_int32, "i8": ctypes.c_int64},
    **{"f8": ctypes.c_double, float: ctypes.c_double, int: ctypes.c_int64, bool: ctypes.c_bool},
    "board": ctypes.c_uint64 * (SPOTS // 64),
}
Record = TypeVar("Record")


def log(line: str) -> None:
    """Write a line on stderr, if that is open. `print` would fall back on stdout, or raise."""
    with contextlib.suppress(OSError):
        os.write(2, line.encode(errors="replace") + b"\n")


def host() -> tuple[str, str]:
    """This machine as a target: LLVM's name for its system, and the CPU to build for."""
    import llvmlite.binding as llvm

    triple = re.sub(r"-\w+-linux", "-unknown-linux", llvm.get_process_triple())  # any vendor
    features = llvm.get_host_cpu_features() if triple.startswith("x86_64") else {}
    return triple, NEWER_CPU if all(map(features.get, NEWER_FEATURES)) else ""


def target_machine(triple: str, cpu: str) -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return llvm.Target.from_triple(triple).create_target_machine(cpu, opt=3, jit=True)


def build_name(target: tuple[str, str]) -> str:
    """A hash of the target and of this file, but for its parameters and what pasting changes."""
    head, _, rest = SOURCE.read_text("utf-8-sig", "replace").partition("# BEGIN " + "PARAMETERS")
    lines = (head + rest.partition("# END " + "PARAMETERS")[2]).encode().splitlines()
    code = [line.rstrip() for line in lines if line.strip() and not line.startswith(PACKED)]
    text = b"\n".join([repr(target).encode(), *code])
    return f"kernels_{zlib.crc32(text):08x}{zlib.adler32(text):08x}.bin"


@functools.cache
def layout(kind: type, built: bool) -> Any:
    """The class of a record: a C structure or a plain object. Neither takes an unknown field."""
    if not built:
        return type(kind.__name__, (), {"__slots__": tuple(kind.__annotations__)})
    fields = [
        (name, C_TYPES.get(hint) or C_TYPES[hint.__metadata__[0]] * hint.__metadata__[1])
        for name, hint in kind.__annotations__.items()
    ]
    return type(kind.__name__, (ctypes.Structure,), {"__slots__": (), "_fields_": fields})


def board_instructions() -> list[tuple[Any, str, Callable[..., Any]]]:
    """Each operation on boards: the types that it takes and gives, and how to emit it for LLVM."""
    from llvmlite import ir

    flag, word, whole = ir.IntType(1), ir.IntType(64), ir.IntType(SPOTS)
    vector, order = ir.VectorType(word, 8), ir.VectorType(ir.IntType(32), 8)
    down, up = [7, 4, 5, 6, 0, 1, 2, 3], [4, 5, 6, 7, 1, 2, 3, 0]  # where each word comes from

    def pick(code: Any, board: Any, words: Ints) -> Any:
        return code.shuffle_vector(board, board, order(words))

    def repeat(code: Any, number: Any) -> Any:
        return pick(code, code.insert_element(vector(0), number, word(0)), [0] * 8)

    def address(code: Any, array: Any, index: Any) -> Any:
        return code.gep(code.bitcast(array, vector.as_pointer()), [index])

    def compare(sign: str) -> Callable[..., Any]:
        return lambda code, board: code.icmp_unsigned(sign, code.bitcast(board, whole), whole(0))

    def emit_only(code: Any, spot: Any) -> Any:
        bit = code.sub(repeat(code, spot), vector(list(range(0, SPOTS, 64))))
        inside = code.icmp_unsigned("<", bit, vector(64))
        return code.select(inside, code.shl(vector(1), bit), vector(0))

    def emit_first_spot(code: Any, board: Any) -> Any:
        filled = code.bitcast(code.icmp_unsigned("!=", board, vector(0)), ir.IntType(8))
        index = code.zext(code.cttz(filled, flag(1)), word)
        bit = code.cttz(code.extract_element(board, index), flag(1))
        return code.add(code.mul(index, word(64)), bit)

    builder, wrap = ir.IRBuilder, [MAX_N] + [0] * 7
    return [
        *[(f, "board board board", builder.and_) for f in (operator.and_, operator.iand)],
        *[(f, "board board board", builder.or_) for f in (operator.or_, operator.ior)],
        *[(f, "board board board", builder.xor) for f in (operator.xor, operator.ixor)],
        (operator.invert, "board board", lambda code, b: code.xor(b, vector(-1))),
        (operator.lshift, "board int board", lambda code, b, n: code.shl(b, repeat(code, n))),
        (operator.rshift, "board int board", lambda code, b, n: code.lshr(b, repeat(code, n))),
        (bool, "board bool", compare("!=")),
        (operator.not_, "board bool", compare("==")),
        (get, "array int board", lambda code, a, i: code.load(address(code, a, i), align=8)),
        (put, "array int board none", lambda code, a, i, b: code.store(b, address(code, a, i), 8)),
        (only, "int board", emit_only),
        (first_spot, "board int", emit_first_spot),
        (row_down, "board board", lambda code, b: code.shl(pick(code, b, down), vector(wrap))),
        (row_up, "board board", lambda code, b: code.lshr(pick(code, b, up), vector(wrap[::-1]))),
    ]


def define_boards() -> Any:
    """Teach numba the operations on boards, and return its type for a board."""
    from llvmlite import ir
    from numba import extending, types
    from numba.core.typing import templates

    kind, vector = type("Board", (types.Type,), {}), ir.VectorType(ir.IntType(64), 8)
    extending.register_model(kind)(
        functools.partial(extending.models.PrimitiveModel, be_type=vector)
    )
    takes = {"board": kind, "int": types.Integer, "array": types.Array}
    gives = {"board": kind("board"), "int": types.int64, "bool": types.boolean, "none": types.none}

    def define(function: Any, signature: str, emit: Callable[..., Any]) -> None:
        *names, result = signature.split()
        classes = [takes[name] for name in names]

        def match(_: Any, given: Any, keywords: Any) -> Any:
            fits = len(given) == len(names) and all(map(isinstance, given, classes))
            return gives[result](*map(gives.get, names, given)) if fits else None

        def lower(context: Any, code: Any, call: Any, values: Any) -> Any:
            if names[0] == "array":
                values = (
                    context.make_array(call.args[0])(context, code, values[0]).data,
                    *values[1:],
                )
            value = emit(code, *values)
            return context.get_dummy_value() if result == "none" else value

        templates.infer_global(function)(
            type("Typing", (templates.AbstractTemplate,), {"generic": match})
        )
        extending.lower_builtin(function, *classes)(lower)

    for instruction in board_instructions():
        define(*instruction)
    return gives["board"]


def translate_kernels() -> Any:
    """All kernels as one LLVM module, not yet optimised, that exports the entry points."""
    os.environ.update(NUMBA_OPT="0", NUMBA_DISABLE_JIT="0", NUMBA_BOUNDSCHECK="0")
    gc.disable()
    import llvmlite.binding as llvm
    import numba
    import numpy
    from numba.core import codegen
    from numba.cpython import slicing

    # No kernel uses a negative index, so spare every array access the test for one.
    slicing.fix_index = lambda builder, index, size: index
    codegen.JITCodeLibrary._finalize_specific = lambda library: None  # nothing runs here
    board = define_boards()

    def numba_type(hint: Any) -> Any:
        if hint == Board:
            return board
        return numba.from_dtype(numpy.dtype(C_TYPES.get(hint) or layout(hint, True)))

    lean = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    module = llvm.parse_assembly("")
    for name, function in KERNELS.items():
        globals()[name] = jitted = numba.njit(error_model="numpy", **lean)(function)
        *hints, _ = function.__annotations__.values()
        if Ints in hints:  # it is compiled for each length of array that it is given
            continue
        types = tuple(map(numba_type, hints))
        jitted.compile(types)
        jitted.disable_compile()  # or else each constant argument would get a copy of its own
        if name in ENTRY_POINTS:
            part = llvm.parse_assembly(jitted.inspect_llvm(types))
            part.get_function(jitted.overloads[types].fndesc.mangled_name).name = name
            module.link_in(part)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in KERNELS:
            value.linkage = "internal"
    return module


def compile_kernels(target: tuple[str, str]) -> bytes:
    """A build: its name and its object file, compressed, which also gives it a checksum."""
    import llvmlite.binding as llvm

    module, machine = translate_kernels(), target_machine(*target)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(3))
    passes.getModulePassManager().run(module, passes)
    for value in (*module.functions, *module.global_variables):
        # A run finds LLVM's own functions and C's memset family. Any other would crash it.
        if value.is_declaration and not value.name.startswith(("llvm.", "mem")):
            sys.exit(f"a kernel needs {value.name}: it must not print or allocate")
    return zlib.compress(build_name(target).encode() + machine.emit_object(module), 9)


def find_object() -> bytes:
    """The object file for this source and machine, from this file's end or beside it; or b""."""
    name = build_name(host())
    lines = [line.split() for line in SOURCE.read_bytes().splitlines() if line.startswith(PACKED)]
    text = b"".join(words[0] for words in lines).replace(PACKED, b"")
    for read in (functools.partial(binascii.a2b_base64, text), SOURCE.with_name(name).read_bytes):
        with contextlib.suppress(OSError, binascii.Error, zlib.error):
            if (data := zlib.decompress(read())).startswith(name.encode()):
                return data[len(name) :]
    return b""


def build() -> None:
    """Write the build beside this file, unless there is one. Half a file fails its checksum."""
    if find_object():
        return
    path = SOURCE.with_name(build_name(host()))
    try:
        path.write_bytes(b"")  # to find out before the long compilation
        path.unlink()
    except OSError as error:  # no failure, since a run does without
        log(f"cannot write in {path.parent}, so no kernels are built: {error.strerror}")
    else:
        path.write_bytes(compile_kernels(host()))


def print_packed() -> None:
    """Print the lines that, appended to this file, spare the judge the build."""
    mark, text = PACKED.decode(), binascii.b2a_base64(compile_kernels(JUDGE)).decode().strip()
    print(f"{mark} The kernels above, compiled for x86-64 Linux; then zlib and base64.")
    print("\n".join(mark + text[i : i + 96] for i in range(0, len(text), 96)), flush=True)


def bind(function: Callable[..., Any], address: int) -> Callable[..., Any]:
    """An entry point's machine code, which first takes places for its result and its error."""
    *hints, returned = function.__annotations__.values()
    types = [C_TYPES.get(hint) or ctypes.POINTER(layout(hint, True)) for hint in hints]
    result, error = (C_TYPES[returned or int] * 1)(), (ctypes.c_void_p * 1)()
    native = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *types)(address)

    def call(*arguments: Any) -> Any:
        if native(result, error, *arguments) > 0:
            raise RuntimeError(f"the kernel {function.__name__} raised an exception")
        return result[0]

    return call


def load_kernels() -> bool:
    """Switch to the built kernels, if there are any for this source. Never compiles."""
    try:
        import llvmlite.binding as llvm
    except ImportError:
        return False
    if not (code := find_object()):
        return False
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(*host()))
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    for name in ENTRY_POINTS:
        globals()[name] = bind(KERNELS[name], engine.get_function_address(name))
    engine.detach()  # its code must last as long as the process
    return True


def is_built() -> bool:
    return anneal_walk is not KERNELS["anneal_walk"]


def new(kind: Callable[[], Record]) -> Record:
    """A record of zeros, in the form that the kernels now in use take."""
    record: Record = layout(kind, is_built())()
    for name, hint in {} if is_built() else kind.__annotations__.items():
        setattr(record, name, 0 if hint in C_TYPES else [0] * hint.__metadata__[1])
    return record


def duplicate(record: Record) -> Record:
    clone: Callable[[Record], Record] = getattr(record.__class__, "from_buffer_copy", copy.deepcopy)
    return clone(record)


# ==== Plans ===================================================================================
# Plain Python around the kernels: from a ring to its walk's graph, and from both to a plan.

Graph = dict[int, list[tuple[int, int]]]  # each cell's neighbours, with the edges to them
USUAL_TRIP = 270


class Plan(NamedTuple):
    doors: dict[int, int]  # edge -> type
    switches: dict[int, int]  # cell -> kind


def graph_of(maze: Maze) -> Graph:
    """The entrance and the cells that it leads to, in plain integers."""
    ways = list(zip(map(int, maze.neighbour), map(int, maze.edge), strict=True))
    degrees = enumerate(map(int, maze.degree))
    return {cell: ways[4 * cell : 4 * cell + n] for cell, n in degrees if n or not cell}


def ways_to(target: int, graph: Graph) -> dict[int, int]:
    """The next cell toward `target`, for each cell that has a way there; nearest first."""
    order, onward = [target], {target: target}
    for cell in order:
        for other, _ in graph[cell]:
            if other not in onward:
                onward[other] = cell
                order.append(other)
    return onward


def count_actions(maze: Maze, plan: Plan, flood: Flood, deadline: float = math.inf) -> int:
    """The exact T of a plan; UNREACHABLE; or RUNNING if the deadline came first."""
    flood.door[:], flood.switch[:] = [NONE] * EDGES, [NONE] * CELLS
    for edge, door in plan.doors.items():
        flood.door[edge] = door
    for cell, kind in plan.switches.items():
        flood.switch[cell] = kind
    start_flood(maze, flood)
    actions = RUNNING
    while actions == RUNNING and time.perf_counter() < deadline:
        actions = advance_flood(maze, flood, 50_000 if is_built() else 1000)
    return actions


def board_of(spots: Iterable[int]) -> Any:
    """A board, in the form that the records now in use take."""
    board = sum(1 << spot for spot in spots)
    data = board.to_bytes(SPOTS // 8, "little")
    return C_TYPES["board"].from_buffer_copy(data) if is_built() else board


class Guard(NamedTuple):
    """The best place for a guard. With r doors it lets the hero in 2^-r of the trips early."""

    cost: float
    edges: list[int]
    behind: set[int]  # the cells behind its first door
    gate: int  # the cell before that door


def find_guard(graph: Graph, throne: int, door_price: float) -> Guard:
    """Put doors on the bridges nearest to the throne, as many as pay."""
    best, edges = Guard(math.inf, [], set(), 0), list[int]()
    cell, homeward = throne, ways_to(0, graph)
    while cell and len(edges) < MAX_K - 2:
        gate = homeward[cell]
        behind = ways_to(cell, graph | {cell: [way for way in graph[cell] if way[0] != gate]})
        if gate not in behind:
            edges = [*edges, dict(graph[cell])[gate]]
            cost = len(behind) + door_price * len(edges) + USUAL_TRIP / 2 ** len(edges)
            if cost < best.cost:
                best = Guard(cost, edges, set(behind), gate)
        cell = gate
    return best


class Site:
    """One ring, and the graph that it leaves for the walk."""

    FOLD_BELOW = 2  # a dead end with a second branch this deep keeps its links
    SHORTFALL = 0.997  # usual, since the first trip is short and the ring's part is rounded up

    def __init__(self, maze: Maze, graph: Graph, ring: Ring, guard: Guard) -> None:
        self.root, self.goals, self.gain = int(ring.root), int(ring.goals), float(ring.gain)
        self.spot = spots_of(int(maze.side))
        self.trust = 1.0  # exact T over expected T, if the BFS found that far too low
        self.trips, self.gate, self.lane = (1 << self.goals) - 1, 0, list[int]()
        inside = {cell for cell in graph if ring.inside[cell]}
        ways = [way for cell in sorted(inside) for way in graph[cell]]
        doors = {edge: int(ring.door[edge]) for _, edge in ways if ring.door[edge] != NONE}
        self.has_spur = int(ring.has_spur)
        pockets = range(self.has_spur, self.goals - 1)
        self.ring = Plan(doors, {int(ring.goal_cell[goal]): goal + 2 for goal in pockets})
        if ring.guarded:
            self.add_guard(guard)
            inside |= guard.behind
        else:
            self.add_lane(maze, graph, int(ring.last))
        self.budget = int(maze.max_doors) - len(doors) - self.has_spur
        slots = [(goal, ring.hatch[goal]) for goal in pockets]
        self.hatches = {goal: int(maze.neighbour[slot]) for goal, slot in slots if slot != NONE}
        self.sealed = {self.root, *self.lane[-1:]}  # the cells that are forbidden in layer 1
        self.sealed |= {c for c, edge in ways if c not in inside and doors.get(edge) == WALL}
        self.may_leak = bool(self.hatches) and (len(self.sealed) > 1 or WALL in doors.values())
        inside.remove(self.root)
        self.graph = {
            cell: {other: edge for other, edge in ways if other not in inside and edge not in doors}
            for cell, ways in graph.items()
            if cell not in inside
        }
        self.fold_dead_ends()

    def add_guard(self, guard: Guard) -> None:
        bits = range(self.goals, 0, -1)[: len(guard.edges)]
        for edge, bit in zip(guard.edges, bits, strict=False):
            self.ring.doors[edge] = 2 * bit + (bit == self.goals)
        self.trips, self.gate = (1 << self.goals) - (1 << bits[-1] - 1), guard.gate

    def add_lane(self, maze: Maze, graph: Graph, last: int) -> None:
        cell = last
        while cell != maze.throne:
            self.lane.append(cell := int(maze.throneward[cell]))
        if self.lane:
            self.ring.doors[dict(graph[last])[self.lane[0]]] = WALL ^ 1

    def fold_dead_ends(self) -> None:
        """Find the nodes and links: the graph without its dead ends, which need no doors."""
        graph = {cell: set(others) for cell, others in self.graph.items()}
        kept, depth = {0, *self.sealed, *self.lane}, dict.fromkeys(graph, 0)
        self.anchor: dict[int, int] = {}
        for cell in self.graph:
            while len(graph.get(cell, ())) == 1 and cell not in kept:
                (stem,) = graph.pop(cell)
                graph[stem].remove(cell)
                if min(depth[cell] + 1, depth[stem]) >= self.FOLD_BELOW:
                    kept.add(stem)
                depth[stem] = max(depth[cell] + 1, depth[stem])
                self.anchor[cell], cell = stem, stem
        self.nodes = {cell: node for node, cell in enumerate(graph)}
        self.links = [(a, b) for a in graph for b in sorted(graph[a]) if a < b]

    def with_dead_ends(self, cells: Iterable[int]) -> set[int]:
        """Some cells, and all that were folded into them."""
        found = set(cells)
        for cell, stem in reversed(self.anchor.items()):
            if stem in found:
                found.add(cell)
        return found

    def first_walk(self) -> Walk:
        """The walk whose only doors keep the hero off the lane, and out of the ring in layer 1."""
        walk, spot = new(Walk), self.spot
        walk.root, walk.entrance, walk.gate = spot[self.root], spot[0], spot[self.gate]
        walk.budget, walk.has_spur, walk.strictness = self.budget, self.has_spur, 1.0
        walk.has_lane, walk.hatches = bool(self.lane), len(self.hatches)
        for i, (goal, cell) in enumerate(self.hatches.items()):
            walk.hatch_spot[i], walk.hatch_share[i] = spot[cell], 0.25 / 2**goal
        for layer, cells in enumerate((self.lane, self.sealed)):
            walk.barred[layer] = board_of(spot[cell] for cell in self.with_dead_ends(cells))
        walk.tips[0] = board_of(spot[cell] for cell in self.anchor.keys() - self.anchor.values())
        edges = {edge for others in self.graph.values() for edge in others.values()}
        walk.open[:] = 2 * [board_of(spot[e >> 1] for e in edges if e & 1 == d) for d in range(2)]
        self.add_links(walk)
        return walk

    def add_links(self, walk: Walk) -> None:
        """Give a walk its graph, and its first doors as `best_shut`."""
        degree, lane = [0] * CELLS, set(self.lane)
        for link, (a, b) in enumerate(self.links):
            for end, cell in enumerate((a, b), 2 * link):
                node = self.nodes[cell]
                walk.slot[end] = slot = 4 * node + degree[node]
                walk.link[slot], walk.spot[end] = link, self.spot[cell]
                degree[node] += 1
            lane_ends = (a in lane) + (b in lane)
            walk.on_lane[link] = lane_ends == 2
            if lane_ends == 1 or a in self.sealed or b in self.sealed:
                walk.best_shut[link] = 1 if lane_ends == 1 else 2
        walk.links, walk.degree[:] = len(self.links), degree

    def actions(self, trip: float) -> float:
        """The T to expect of a walk whose trips take `trip` actions outside the ring."""
        return self.trust * (trip + self.gain) * self.trips * self.SHORTFALL

    def plan(self, walk: Walk, chain: Chain) -> Plan:
        """The whole plan, for a walk and its decoded chain."""
        doors, switches = dict(self.ring.doors), dict(self.ring.switches)
        for link, (a, b) in enumerate(self.links):
            if walk.shut[link]:
                doors[self.graph[a][b]] = 2 - int(walk.shut[link])
        cell_of = {spot: cell for cell, spot in enumerate(self.spot)}
        keys = chain.via[: chain.last] + ([] if chain.hidden == NONE else [chain.hidden])
        for i, key in enumerate(keys, 1):
            switches[cell_of[key & SPOT]] = int(i == len(keys))
        for key, door, kind in (chain.hidden, chain.last & 1, 1), (chain.spur, SPUR_DOOR, 2):
            if key != NONE:  # a switch at a dead end, behind a door of its own
                cell = cell_of[key & SPOT]
                (edge,) = self.graph[cell].values() - doors.keys()
                doors[edge], switches[cell] = door, kind
        # The hero starts with bit 0 clear: give that name to the layer that passes him first.
        if chain.start:
            doors = {edge: door ^ 1 if door < 2 else door for edge, door in doors.items()}
        return Plan(doors, switches)


# ==== The search ==============================================================================
# Collect cheap rings; start a walk on each; anneal them together, dropping the worst and cloning
# the best. The exact BFS checks the leader now and then, and the best it confirms is kept.


class Clock:
    """The search's budget, in seconds or in steps, and how much of it is spent."""

    def __init__(self, parameters: dict[str, float], started: float) -> None:
        self.steps = parameters["STEPS"]
        self.ring_steps, self.walk_steps, self.walk_seconds = 0, 0, 0.0
        self.slice = 1000 if is_built() else 25  # steps between looks at the clock
        self.started, self.began = started, time.perf_counter()
        self.end = math.inf if self.steps else started + parameters["SECONDS"]

    def reserve(self) -> float:
        """Seconds for the longest work that cannot be cut short, at our share of the CPU so far."""
        slowness = (time.perf_counter() - self.started) / max(0.01, time.process_time())
        return min((0.008 if is_built() else 0.05) * max(1.0, slowness), 0.4)

    def deadline(self) -> float:
        """When the exact BFS must stop, too."""
        return max(self.end - self.reserve(), self.began + 0.1)

    def progress(self) -> float:
        """From 0 to 1, when annealing stops. The exact BFS has the time that is then left."""
        if self.steps:
            return (self.ring_steps + self.walk_steps) / self.steps
        left = self.deadline() - self.began
        seconds = left - 1.5 * self.reserve() if is_built() else 0.6 * left
        return (time.perf_counter() - self.began) / max(0.02, seconds)


class Rings:
    """The search for rings, and the album that it fills."""

    POOR = 104  # a cost that one maze in ten cannot beat
    FREE = 58  # less than a guarded ring is likely to cost, without its guard
    POOR_SHARE, SHORT_SHARE = 0.4, 0.7  # of the search, while the best ring is poor or lacks goals

    def __init__(self, maze: Maze, rules: Rules, parameters: dict[str, float]) -> None:
        self.maze, self.rules, self.parameters, self.graph = maze, rules, parameters, graph_of(maze)
        self.held, self.trial, self.tree, self.album = new(Ring), new(Ring), new(Tree), new(Album)
        throne = int(maze.throne) if maze.max_goals > 0 else 0
        self.guard = guard = find_guard(self.graph, throne, parameters["RING_DOOR_PRICE"])
        maze.guard[:] = [cell in guard.behind or cell == guard.gate for cell in range(CELLS)]
        maze.guard_doors, maze.guard_cost = len(guard.edges), min(guard.cost, NEVER)

    def collect(self, clock: Clock) -> Iterator[float]:
        """Make many short runs, and yield the best cost. While it is poor, look farther."""
        parameters, rules, goals = self.parameters, self.rules, self.maze.max_goals
        until, reach, dice = parameters["RING_SHARE"], 20.0, random.Random(parameters["SEED"])
        while clock.progress() < until or not clock.ring_steps:
            self.anneal(clock, int(reach), until)
            pages = zip(self.album.cost, self.album.goals, strict=True)
            best = min((cost for cost, count in pages if count == goals), default=math.inf)
            until, away = parameters["RING_SHARE"], parameters["AWAY_CHANCE"]
            if best == math.inf:
                until, reach = max(until, self.SHORT_SHARE), min(1.5 * reach, CELLS)
                rules.goal_price = min(1.2 * rules.goal_price, 100.0)
            else:
                rules.goal_price, reach = parameters["GOAL_PRICE"], 20.0
            if best > self.POOR and is_built():
                until, away = max(until, self.POOR_SHARE), 0.7
                if best < math.inf:  # short rings must not look cheaper than every full one
                    rules.goal_price *= best / self.POOR * dice.uniform(1, 2)
            guard = 0.6 if self.guard.cost + self.FREE < best else 0.0
            rules.style = dice.choices(STYLES, (1 - away, away * (1 - guard), away * guard))[0]
            rules.has_spur = goals > 2 and dice.random() < parameters["SPUR_CHANCE"]
            yield best

    def anneal(self, clock: Clock, reach: int, until: float) -> None:
        """One annealing run, from a new sketch."""
        steps, piece = int(self.parameters["RING_STEPS"]), clock.slice // 4
        first, last = self.parameters["RING_FIRST_HEAT"], self.parameters["RING_LAST_HEAT"]
        self.held.cost, self.rules.heat = math.inf, first
        self.rules.cooling = math.pow(last / first, 1 / steps)
        records = (self.maze, self.held, self.trial, self.tree, self.album, self.rules)
        for _ in range(0, steps, piece):
            anneal_ring(*records, reach, piece)
            clock.ring_steps += piece
            if clock.progress() >= until:
                break

    def ranked_pages(self) -> list[int]:
        """The album's pages, best first. Costs are rough, so mix the styles and the roots."""
        album, rank = self.album, {}
        by_style, by_root = [0] * len(STYLES), [0] * CELLS  # handicaps
        for page in sorted(range(ALBUM), key=album.cost.__getitem__):
            style, root, goals = page // PAGES, album.root[page], album.goals[page]
            if goals:
                rank[page] = (-goals, album.cost[page] + by_style[style] + by_root[root])
            if goals == self.maze.max_goals:
                by_style[style] += 1
                by_root[root] += 1
        return sorted(rank, key=rank.__getitem__)

    def site(self, page: int) -> Site:
        ring, album = self.trial, self.album
        ring.inside[:] = album.inside[CELLS * page : CELLS * (page + 1)]
        ring.rule[:] = album.rule[EDGES * page : EDGES * (page + 1)]
        ring.root, ring.guarded = album.root[page], page // PAGES == WITH_GUARD
        ring.has_spur = album.has_spur[page]
        grow_tree(self.maze, ring, self.tree)
        decode_ring(self.maze, ring, self.tree, self.rules)
        return Site(self.maze, self.graph, ring, self.guard)


class Member(NamedTuple):
    """One of the population: a walk, on the site of its ring."""

    site: Site
    walk: Walk

    def promise(self) -> float:
        """The T to expect of its best doors."""
        return self.site.actions(self.walk.best_trip) if self.walk.best_trip else 0.0


class Search:
    """The population of walks. `plan` is at all times the best to print, and `actions` its T."""

    CHECK_EVERY = 4  # generations
    TRACE_EVERY = 0.02  # of the search, while rings are sought; later, every generation
    FIRST_SURPLUS, SURPLUS_UNTIL = 40, 0.7  # doors over the budget, falling to 0 by this fraction
    FINE_STEP = 1.03  # after a slice
    LEAST_TRUST = 0.6  # a ring that leaks loses half of T, or more

    def __init__(self, maze: Maze, parameters: dict[str, float], started: float) -> None:
        self.maze, self.parameters = maze, parameters
        self.rules, self.flood, self.move = new(Rules), new(Flood), new(Move)
        self.held, self.trial = new(Chain), new(Chain)
        for name in Rules.__annotations__.keys() - {
            "random",
            "heat",
            "cooling",
            "fine",
            "style",
            "has_spur",
        }:
            setattr(self.rules, name, parameters[name.upper()])
        self.rules.random = zlib.crc32(b"%d" % parameters["SEED"]) + (1 << 40)
        self.rings = Rings(maze, self.rules, parameters)
        self.plan = Plan({}, {})
        self.actions = count_actions(maze, self.plan, self.flood)
        self.clock = Clock(parameters, started)

    def has_counter(self) -> bool:
        return self.actions > CELLS

    def between(self, name: str, fraction: float) -> float:
        """The parameter that goes geometrically from FIRST_<name> to LAST_<name>."""
        first, last = self.parameters["FIRST_" + name], self.parameters["LAST_" + name]
        return first * math.pow(last / first, fraction)

    def run(self) -> None:
        if self.maze.max_goals > 0 and self.maze.throne > 0:
            self.collect_rings()
            self.evolve(self.members(int(self.parameters["FIRST_POPULATION"]), until=0.75))

    def collect_rings(self) -> None:
        due = 0.0
        for cost in self.rings.collect(self.clock):
            if not self.has_counter() and is_built():
                self.members(1, until=0.0)  # to hold a real counter as early as can be
            if self.clock.progress() >= due:
                due = self.clock.progress() + self.TRACE_EVERY
                self.trace({"ring.best": cost, "ring.last": self.rings.held.cost}, self.actions)

    def members(self, count: int, until: float) -> list[Member]:
        """Walks for the best rings of the album: `count` of them, or fewer once `until` is past."""
        album, members = self.rings.album, list[Member]()
        for page in self.rings.ranked_pages():
            if members and (len(members) == count or album.goals[page] < members[0].site.goals):
                break
            member = self.member(page)
            if self.passes_probation(member):
                members.append(member)
            late = self.clock.progress() > until and (members or not until)
            if late or time.perf_counter() > self.clock.deadline():
                break
        return members

    def member(self, page: int) -> Member:
        site = self.rings.site(page)
        walk = site.first_walk()
        decode_afresh(walk, self.held, self.trial, self.move, 1)
        return Member(site, walk)

    def passes_probation(self, member: Member) -> bool:
        """Whether a new member soon has a sound walk, and a ring that holds.

        A walk may have to find its way across a lane first. A ring leaks if a hero from a hatch
        can get through a wall in layer 1, which only the exact BFS sees.
        """
        for _ in range(4):
            self.anneal(member, 0.0)
            if member.walk.best_trip:
                if not self.has_counter() or member.site.may_leak:
                    self.confirm(member)
                return member.site.trust > self.LEAST_TRUST
        return False

    def anneal(self, member: Member, fraction: float) -> None:
        """One slice of steps, at `fraction` of the schedule."""
        self.rules.heat = self.between("HEAT", fraction)
        self.rules.fine = self.between("FINE", fraction) * member.walk.strictness
        clock, began = self.clock, time.perf_counter()
        anneal_walk(member.walk, self.held, self.trial, self.move, self.rules, clock.slice)
        clock.walk_seconds += time.perf_counter() - began
        clock.walk_steps += clock.slice
        self.adjust_fine(member.walk, fraction)

    def adjust_fine(self, walk: Walk, fraction: float) -> None:
        """Raise the fine of the walk just annealed while it is slow to give up its spare doors.

        In some mazes a door gains more than LAST_FINE, and no walk would ever fit the budget.
        """
        surplus = walk.doors + (self.held.hidden != NONE) - walk.budget
        allowed = self.FIRST_SURPLUS * max(0, 1 - fraction / self.SURPLUS_UNTIL) ** 2
        factor = self.FINE_STEP if surplus > allowed else 1 / self.FINE_STEP
        walk.strictness = min(max(1.0, walk.strictness * factor), USUAL_TRIP)

    def evolve(self, members: list[Member]) -> None:
        """Anneal the population to the end, every member for the same time in a generation."""
        generations = int(self.parameters["GENERATIONS"])
        sizes = [
            min(len(members), round(self.between("POPULATION", g / max(1, generations - 1))))
            for g in range(generations)
        ]
        for generation, size in enumerate(sizes if members else []):
            members = self.select(members, size) if generation else members
            for i, member in enumerate(members):
                start = now = self.clock.progress()
                turn = max(1e-9, (1 - start) / (sum(sizes[generation:]) - i))
                while now < min(start + turn, 1):
                    self.anneal(member, (generation + (now - start) / turn) / generations)
                    now = self.clock.progress()
            done = self.clock.progress() >= 1 or generation == generations - 1
            if done or generation % self.CHECK_EVERY == 1:
                self.confirm_best(members)
            self.trace_walks(members)
            if done:
                break

    def select(self, members: list[Member], size: int) -> list[Member]:
        """The best `size` members, with copies of the leaders in place of the last few."""
        ranked = sorted(members, key=lambda member: -member.site.actions(member.walk.form))
        kept = ranked[: size - int(size * self.parameters["CLONE_SHARE"])]
        leaders = (kept * size)[: size - len(kept)]
        return kept + [Member(site, duplicate(walk)) for site, walk in leaders]

    def confirm_best(self, members: list[Member]) -> None:
        """Have the BFS check the members that promise to beat the plan, the best first."""
        for member in sorted(members, key=Member.promise, reverse=True):
            if self.plan.doors and time.perf_counter() > self.clock.deadline():
                break
            if member.promise() > self.actions + 1:
                self.confirm(member)

    def confirm(self, member: Member) -> None:
        """Run the exact BFS on a member's best doors, and keep the plan if it is the best."""
        site, walk = member.site, duplicate(member.walk)
        decode_afresh(walk, self.held, self.trial, self.move, 1)
        plan = site.plan(walk, self.held)
        actions = count_actions(self.maze, plan, self.flood, self.clock.deadline())
        ratio = max(1, actions) / site.actions(walk.best_trip)
        if actions != RUNNING and ratio < 0.97:
            site.trust *= ratio
        # With no time left to check it, a first counter is a far better bet than the empty plan.
        bet = actions == RUNNING and not self.plan.doors
        if (bet or actions > self.actions) and len(plan.doors) <= self.maze.max_doors:
            self.plan, self.actions = plan, actions

    def trace(self, curves: dict[str, float], actions: float) -> None:
        """Print a point of each curve for `ahc trace`. `best` is the score of a T of `actions`."""
        point = {"t": time.perf_counter() - self.clock.started} | curves
        if actions > CELLS:
            point["best"] = round(1e6 * math.log2(actions / self.maze.side))
        pairs = [f"{key}={round(value, 4)}" for key, value in point.items() if value < math.inf]
        log(" ".join(["[TRACE]", *pairs]))

    def trace_walks(self, members: list[Member]) -> None:
        """Trace a generation, and start to count moves afresh."""
        curves = {
            "walk.best": max(member.walk.best_trip for member in members),
            "walk.mean": sum(member.walk.form for member in members) / len(members),
            "heat": self.rules.heat,
        }
        for kind, name in enumerate(("slide", "drop", "jump", "add")):
            if self.move.tried[kind]:
                curves["accept." + name] = self.move.accepted[kind] / self.move.tried[kind]
            self.move.tried[kind] = self.move.accepted[kind] = 0
        self.trace(curves, max(self.actions, *map(Member.promise, members)))


# ==== Input and output ========================================================================


class BadInput(ValueError):
    """What is wrong with the input or a parameter, in one line."""


def read_grid(data: bytes) -> tuple[int, int, list[str]]:
    """M, K and the rows of an input, however it was saved."""
    wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    lines = [(i, line.strip()) for i, line in enumerate(text.splitlines(), 1) if line.strip()]
    number, header = lines[0] if lines else (1, "")
    words = header.split()
    if len(words) != 3 or not all(w.isascii() and w.isdigit() and len(w) < 9 for w in words):
        raise BadInput(f"stdin, line {number}: expected the integers N M K, found {header[:40]!r}")
    side, doors, kinds = map(int, words)
    if not 1 <= side <= MAX_N or kinds > MAX_K:
        raise BadInput(f"stdin, line {number}: N must be 1..{MAX_N} and K at most {MAX_K}")
    for number, row in lines[1:]:
        if len(row) != side or row.strip(".#"):
            raise BadInput(f"stdin, line {number}: expected {side} of . and #, found {row[:40]!r}")
    if len(lines) != side + 1:
        raise BadInput(f"stdin, line {lines[-1][0]}: expected {side} rows, found {len(lines) - 1}")
    for (number, row), corner in ((lines[1], 0), (lines[-1], -1)):
        if row[corner] == "#":
            raise BadInput(f"stdin, line {number}: the entrance and the throne must be empty")
    return doors, kinds, [row for _, row in lines[1:]]


def make_maze(doors: int, kinds: int, rows: list[str]) -> Maze:
    """The maze of the cells that can be reached from the entrance."""
    side = len(rows)
    empty = {side * i + j for i, row in enumerate(rows) for j in range(side) if row[j] == "."}
    graph = {
        cell: [
            (other, 2 * min(cell, other) + (other // side == cell // side))
            for other in (cell + side, cell + 1, cell - side, cell - 1)
            if other in empty and (other // side == cell // side or other % side == cell % side)
        ]
        for cell in empty
    }
    homeward, throneward = ways_to(0, graph), ways_to(side * side - 1, graph)
    graph = {cell: graph[cell] for cell in homeward}
    distance: dict[int, int] = {}
    for cell, onward in throneward.items():
        distance[cell] = distance.get(onward, -1) + 1
    maze = new(Maze)
    maze.side, maze.throne, maze.max_doors = side, side * side - 1, min(doors, MAX_DOORS)
    maze.max_goals = min(kinds - 1, doors // 2) if maze.throne in graph else 0
    core, hanging = set(graph), dict.fromkeys(graph, 1)
    for cell in reversed(homeward):  # the cells of a dead end come after its stem
        is_end = sum(other in core for other, _ in graph[cell]) == 1
        if is_end and cell not in (0, maze.throne) and hanging[cell] < SMALLEST_RING:
            core.remove(cell)
            hanging[homeward[cell]] += hanging[cell]
    slots = [(graph.get(cell, []) + [(cell, EDGES - 1)] * 4)[:4] for cell in range(CELLS)]
    maze.neighbour[:] = [other for four in slots for other, _ in four]
    maze.edge[:] = [edge for four in slots for _, edge in four]
    maze.degree[:] = [len(graph.get(cell, ())) for cell in range(CELLS)]
    maze.homeward[:] = [homeward.get(cell, 0) for cell in range(CELLS)]
    maze.throneward[:] = [throneward.get(cell, 0) for cell in range(CELLS)]
    maze.distance[:] = [distance.get(cell, 0) for cell in range(CELLS)]
    maze.core[:] = [cell in core for cell in range(CELLS)]
    return maze


def format_plan(plan: Plan, side: int) -> str:
    doors = [(edge & 1, *divmod(edge >> 1, side), door) for edge, door in plan.doors.items()]
    switches = [(*divmod(cell, side), kind) for cell, kind in plan.switches.items()]
    lines = [(len(doors),), *doors, (len(switches),), *switches]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def read_parameters() -> dict[str, float]:
    """The parameters in force: the block at the top, and over it the environment."""
    parameters = PARAMETERS | ({} if is_built() else UNBUILT_PARAMETERS)
    for name in parameters:
        text = os.environ.get("AHC_" + name, str(parameters[name]))
        least, most = next((LIMITS[end] for end in LIMITS if name.endswith(end)), (0, 1e15))
        try:
            parameters[name] = float(text)
        except ValueError:
            parameters[name] = math.nan
        if not least <= parameters[name] <= most:
            raise BadInput(f"AHC_{name}: expected a number in {least:g}..{most:g}, found {text!r}")
    return parameters


def process_start() -> float:
    """When this process started, on the clock of `time.perf_counter`."""
    age = time.process_time()
    try:
        ticks = int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[19])
        since_fork = time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")
        if since_fork < 1.5:  # or else the process had an earlier life, as a shell perhaps
            age = max(age, since_fork)
    except (OSError, AttributeError, ValueError, IndexError):
        pass  # not Linux: the time on the CPU so far has to do
    return time.perf_counter() - age


def main() -> None:
    if task := {"ONLINE_JUDGE": build, "PRINT_PACKED_KERNELS": print_packed}.get(sys.argv[-1]):
        try:
            return task()
        except (ImportError, OSError) as error:
            sys.exit(f"cannot build the kernels: {error}")
    started = process_start()
    try:
        doors, kinds, rows = read_grid(sys.stdin.buffer.read(1 << 20))
        if not load_kernels():
            advice = f"to build them, run: python {sys.argv[0]} ONLINE_JUDGE"
            log(f"no kernels are built, so this plan is weaker; {advice}")
        parameters = read_parameters()
    except BadInput as error:
        sys.exit(str(error))
    search = Search(make_maze(doors, kinds, rows), parameters, started)
    try:
        search.run()
    except Exception:  # a crash would score the whole submission 0, and the plan in hand is good
        sys.excepthook(*sys.exc_info())
    sys.stdout.write(format_plan(search.plan, len(rows)))
    sys.stdout.flush()
    clock = search.clock
    facts = {
        **({} if search.actions == RUNNING else {"actions": search.actions}),
        "steps": clock.ring_steps + clock.walk_steps,
        "walk_steps": clock.walk_steps,
        "walk_seconds": round(clock.walk_seconds, 3),
        "first_step": round(clock.began - started, 3),
        "search_seconds": round(time.perf_counter() - clock.began, 3),
    }
    log("\n".join(f"[DATA] {key} = {value}" for key, value in facts.items()))


if __name__ == "__main__":
    main()
    os._exit(0)  # all is flushed, and Python would take tens of milliseconds to tidy up
