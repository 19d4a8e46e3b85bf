"""The rules of AHC067 in the plainest Python, and random cases to try them on."""

from collections import deque

from hypothesis import strategies as st

from evaluator import Door, Maze, Plan, Switch

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def successors(maze, plan, state):
    """The legal actions in a state (row, column, mask), and where each leads."""
    row, column, mask = state
    found = {}
    for letter, (down, right) in MOVES.items():
        i, j = row + down, column + right
        if not (0 <= i < maze.size and 0 <= j < maze.size) or maze.rows[i][j] == "#":
            continue
        edge = (0 if down else 1, min(row, i), min(column, j))
        types = [door[3] for door in plan.doors if door[:3] == edge]
        if all((mask >> (g // 2)) % 2 == g % 2 for g in types):
            found[letter] = (i, j, mask)
    for p, q, kind in plan.switches:
        if (p, q) == (row, column):
            found["P"] = (row, column, mask ^ 2**kind)
    return found


def fewest_actions(maze, plan):
    distances = {(0, 0, 0): 0}
    queue = deque(distances)
    while queue:
        state = queue.popleft()
        if state[:2] == (maze.size - 1, maze.size - 1):
            return distances[state]
        for target in successors(maze, plan, state).values():
            if target not in distances:
                distances[target] = distances[state] + 1
                queue.append(target)
    return None


def walk(maze, plan, route):
    """Every state along a route; an illegal action is a KeyError."""
    states = [(0, 0, 0)]
    for letter in route:
        states.append(successors(maze, plan, states[-1])[letter])
    return states


def maze_text(maze):
    return "\n".join([f"{maze.size} {maze.max_doors} {maze.kinds}", *maze.rows, ""])


def plan_text(plan):
    lines = [[len(plan.doors)], *plan.doors, [len(plan.switches)], *plan.switches]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def random_case(random):
    """A small maze, not always connected, with enough doors and switches to matter."""
    size, kinds = random.randint(2, 7), random.randint(1, 4)
    cells = [(i, j) for i in range(size) for j in range(size)]
    blocked = {cell for cell in cells[1:-1] if random.random() < 0.2}
    rows = ["".join(".#"[(i, j) in blocked] for j in range(size)) for i in range(size)]
    edges = [(d, i, j) for d in (0, 1) for i, j in cells if (i, j)[d] < size - 1]
    doors = [Door(*edge, random.randrange(2 * kinds)) for edge in edges if random.random() < 0.9]
    switches = [Switch(*cell, random.randrange(kinds)) for cell in cells if random.random() < 0.7]
    return Maze(tuple(rows), len(edges), kinds), Plan(tuple(doors), tuple(switches))


cases = st.randoms(use_true_random=True).map(random_case)


def counter_case(kinds):
    """A Chinese-rings counter: a corridor along the top, with a pocket under every other cell."""
    size = 2 * kinds + 1
    rows = ["." * size, "#" + "#." * (kinds - 1) + "#.", *["#" * (size - 1) + "."] * (size - 2)]
    doors, switches = [], [Switch(0, 0, 0)]
    for bit in range(kinds - 1):
        column = 2 * bit + 2
        doors += [Door(0, 0, column, 2 * bit + 1), Door(1, 0, column, 2 * bit)]
        switches.append(Switch(1, column, bit + 1))
    doors.append(Door(1, 0, size - 2, 2 * kinds - 1))
    return Maze(tuple(rows), len(doors), kinds), Plan(tuple(doors), tuple(switches))
