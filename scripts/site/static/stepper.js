// A worm, one step at a time. The tests compare it with the Python stepper on every rule.
"use strict";

const MOVES = [[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]];
const TILE_BITS = 4;
const TILE_SIDE = 1 << TILE_BITS;

// For each situation (bit t: the edge at turn t is eaten), the turns that are free.
const FREE_TURNS = Array.from({ length: 64 }, (_, situation) =>
  [0, 1, 2, 4, 5].filter((turn) => !(situation >> turn & 1)));

// The eaten edges at each vertex, in small tiles so that a highway costs little.
class Lattice {
  tiles = new Map();

  // Marks an edge at (x, y), and returns the mask of all that are eaten there.
  eat(x, y, direction) {
    const key = (x >> TILE_BITS) * 2 ** 26 + (y >> TILE_BITS);
    if (key !== this.key) {
      if (!this.tiles.has(key)) this.tiles.set(key, new Uint8Array(TILE_SIDE * TILE_SIDE));
      this.key = key;
      this.tile = this.tiles.get(key);
    }
    return this.tile[(y & TILE_SIDE - 1) * TILE_SIDE + (x & TILE_SIDE - 1)] |= 1 << direction;
  }
}

// `state` is "alive", "died", "undecided" (the rule ran out) or "illegal" (its turn is eaten).
class Worm {
  lattice = new Lattice();
  turns = new Int8Array(64).fill(-1);
  decisions = [];
  steps = 0;
  heading = 0;
  situation = 0;
  state = "alive";
  xs = new Int32Array(1024);
  ys = new Int32Array(1024);
  // Of the trail on screen, in edge lengths.
  bounds = { left: 0, right: 0, top: 0, bottom: 0 };

  constructor(digits) {
    this.digits = digits;
    this.turns[0] = 0; // Only the first step sees no tail.
  }

  get freeTurns() {
    return FREE_TURNS[this.situation];
  }

  get isStuck() {
    return this.state === "undecided" || this.state === "illegal";
  }

  advance(cap) {
    while (this.steps < cap && this.state === "alive") {
      if (this.turns[this.situation] < 0) this.meetSituation();
      if (this.state === "alive") this.move(this.turns[this.situation]);
    }
  }

  // Replaces the rest of the rule, which has run out or is illegal, by one turn.
  choose(turn) {
    this.digits = this.digits.slice(0, this.decisions.length) + turn;
    this.state = "alive";
  }

  meetSituation() {
    const { situation, freeTurns } = this;
    const turn = Number(this.digits[this.decisions.length]);
    if (freeTurns.length === 1) {
      this.turns[situation] = freeTurns[0];
    } else if (freeTurns.includes(turn)) {
      this.turns[situation] = turn;
      this.decisions.push({ after: this.steps, situation, turn });
    } else {
      this.state = Number.isNaN(turn) ? "undecided" : "illegal";
    }
  }

  move(turn) {
    const heading = this.heading = (this.heading + turn) % 6;
    let x = this.xs[this.steps];
    let y = this.ys[this.steps];
    this.lattice.eat(x, y, heading);
    x += MOVES[heading][0];
    y += MOVES[heading][1];
    const eaten = this.lattice.eat(x, y, (heading + 3) % 6);
    this.situation = (eaten | eaten << 6) >> heading & 63;
    if (this.situation === 63) this.state = "died";
    this.record(x, y);
  }

  record(x, y) {
    if (++this.steps === this.xs.length) {
      this.xs = doubled(this.xs);
      this.ys = doubled(this.ys);
    }
    this.xs[this.steps] = x;
    this.ys[this.steps] = y;
    const { bounds } = this;
    bounds.left = Math.min(bounds.left, across(x, y));
    bounds.right = Math.max(bounds.right, across(x, y));
    bounds.top = Math.min(bounds.top, down(y));
    bounds.bottom = Math.max(bounds.bottom, down(y));
  }

  // The head's positions after steps `first` to `last`, as `wormery trace` prints them.
  coordinates(first, last) {
    const position = (_, index) => `(${this.xs[first + index]},${this.ys[first + index]})`;
    return Array.from({ length: last - first + 1 }, position).join(",");
  }
}

const across = (x, y) => x - y / 2;
const down = (y) => y * Math.sqrt(3) / 2;

function doubled(array) {
  const larger = new Int32Array(2 * array.length);
  larger.set(array);
  return larger;
}
