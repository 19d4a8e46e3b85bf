// The hero's route, found as evaluator/search.py finds it, so that ties fall the same way.
// A cell is row * N + column, and a state is cell << K | mask.

const [FREE, WALL] = [-1, -2]; // The sides of a cell that have no door.
const [UP, DOWN, LEFT, RIGHT] = [0, 1, 2, 3];

const isOpen = (doorType, mask) => ((mask >> (doorType >> 1)) & 1) === (doorType & 1);

/** At 4 * cell + step, what lies in the way: FREE, WALL or the type of a door. */
function sidesOf({ rows, doors }) {
  const size = rows.length;
  const sides = new Int32Array(4 * size * size).fill(FREE);
  for (const [direction, row, column, type] of doors) {
    const cell = row * size + column;
    if (direction === 0) sides[4 * cell + DOWN] = sides[4 * (cell + size) + UP] = type;
    else sides[4 * cell + RIGHT] = sides[4 * (cell + 1) + LEFT] = type;
  }
  for (let cell = 0; cell < size * size; cell++) {
    const [row, column] = [Math.floor(cell / size), cell % size];
    const beside = [rows[row - 1]?.[column], rows[row + 1]?.[column], rows[row][column - 1], rows[row][column + 1]];
    beside.forEach((mark, step) => {
      if (mark !== ".") sides[4 * cell + step] = WALL;
    });
  }
  return sides;
}

/** The T + 1 states of a shortest route; only the start if the throne cannot be reached. */
function shortestRoute(plan) {
  const { kinds } = plan;
  const size = plan.rows.length;
  const sides = sidesOf(plan);
  const flips = new Int32Array(size * size);
  for (const [row, column, kind] of plan.switches) flips[row * size + column] = 1 << kind;
  const strides = [-size << kinds, size << kinds, -1 << kinds, 1 << kinds];
  const parent = new Int32Array((size * size) << kinds).fill(-1);
  const queue = new Int32Array(parent.length);
  parent[0] = 0;
  for (let head = 0, tail = 1; head < tail; head++) {
    const state = queue[head];
    const cell = state >> kinds;
    if (cell === size * size - 1) return pathTo(state, parent);
    for (let action = 0; action < 5; action++) {
      const side = action < 4 ? sides[4 * cell + action] : FREE;
      if (side === WALL || (side !== FREE && !isOpen(side, state))) continue;
      const target = action < 4 ? state + strides[action] : state ^ flips[cell];
      if (parent[target] < 0) {
        parent[target] = state;
        queue[tail++] = target;
      }
    }
  }
  return Int32Array.of(0);
}

function pathTo(last, parent) {
  let length = 1;
  for (let state = last; state !== 0; state = parent[state]) length++;
  const states = new Int32Array(length);
  for (let state = last; state !== 0; state = parent[state]) states[--length] = state;
  return states;
}

/** A route, and what can be counted along it. A time is a number of actions done, 0..T. */
class Route {
  constructor(plan) {
    this.kinds = plan.kinds;
    this.states = shortestRoute(plan);
    this.length = this.states.length - 1;
    this.visits = new Int32Array(plan.rows.length ** 2); // How often each cell is entered.
    this.presses = []; // The times just after a press.
    this.pressesOf = Array.from({ length: plan.kinds }, () => []);
    if (this.length) this.visits[0] = 1;
    for (let time = 1; time <= this.length; time++) {
      const flipped = this.mask(time) ^ this.mask(time - 1);
      if (flipped) {
        this.presses.push(time);
        this.pressesOf[31 - Math.clz32(flipped)].push(time);
      } else {
        this.visits[this.cell(time)]++;
      }
    }
  }

  cell(time) {
    return this.states[time] >> this.kinds;
  }

  mask(time) {
    return this.states[time] & ((1 << this.kinds) - 1);
  }
}
