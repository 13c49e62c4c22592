// A game in progress. The player enters steps, each as [step, cell], on a layout that lists the legal moves.
// With clues in the middle of the tour the game is `free`: its steps may be entered in any order.

import { tidy, wholeNumber } from "../address.js";
import { readSquares, readSteps, sameMove, writeSquares, writeSteps } from "../squares.js";

/**
 * The entries in a position: `path` has steps 1, 2, 3..., and `filled` any others.
 * `rest` has those that the rules no longer allow, which come back if the rules do.
 */
export function readEntries(params, shape) {
  const walked = readSquares(params.path, shape).map((cell, index) => [index + 1, cell]);
  return [...walked, ...readSteps(params.filled, shape), ...readSteps(params.rest, shape)];
}

/** The position before the last entry, or null if there is none. */
export function withoutLastEntry(params) {
  const name = ["filled", "path"].find((list) => params[list]);
  if (!name) return null;
  const shorter = params[name].split(".").slice(0, -1).join(".");
  return tidy({ ...params, [name]: shorter, on: null, next: null, rest: null });
}

export class Game {
  line = []; // The entries made, then those that were taken back.
  played = 0;
  on = null; // The step that is selected.
  next = null; // The step that a click on an empty square enters.
  cellOf = new Map(); // For each step that is known, from a clue or an entry.
  stepOf = new Map();

  constructor(layout, closed) {
    this.layout = layout;
    this.mustClose = closed;
    this.clues = new Map(layout.clues);
    this.holes = new Set(layout.holes);
    this.free = layout.clues.some(([step]) => step > 1 && step < layout.size);
    this.#replay([]);
  }

  get entries() {
    return this.line.slice(0, this.played);
  }

  /** The steps that are known, in order. */
  get steps() {
    return [...this.cellOf.keys()].sort((one, other) => one - other);
  }

  get isFull() {
    return this.cellOf.size === this.layout.size;
  }

  get isClosed() {
    const { size } = this.layout;
    return this.isFull && size > 2 && this.#isMove(this.cellOf.get(size), this.cellOf.get(1));
  }

  get isWon() {
    if (!this.isFull || (this.mustClose && !this.isClosed)) return false;
    const path = this.steps.map((step) => this.cellOf.get(step));
    const moves = path.map((cell, index) => [path.at(index - 1), cell]).slice(this.mustClose ? 0 : 1);
    const isUsed = (wanted) => moves.some((move) => sameMove(wanted, move));
    return moves.every((move) => this.#isMove(...move)) && this.layout.require.every(isUsed);
  }

  get position() {
    const { shape } = this.layout;
    if (this.free) return { filled: writeSteps(this.entries, shape), on: this.on, next: this.next };
    // The path stops at the last entry. An end that was given is no move of the player's to take back.
    const last = Math.max(0, ...this.entries.map(([step]) => step));
    const walked = this.steps.filter((step, index) => step === index + 1 && step <= last);
    const cells = walked.map((step) => this.cellOf.get(step));
    return { path: writeSquares(cells, shape) };
  }

  /** Takes up a position, as far as it is legal. Gives the entries from the first that is not. */
  restore(params) {
    const entries = readEntries(params, this.layout.shape);
    const refused = this.#replay(entries);
    const [on, next] = [params.on, params.next].map((text) => wholeNumber(text, null));
    if (this.free && this.isOpen(next)) [this.on, this.next] = [this.cellOf.has(on) ? on : null, next];
    return refused ? entries.slice(entries.indexOf(refused)) : [];
  }

  isOpen(step) {
    return step >= 1 && step <= this.layout.size && !this.cellOf.has(step);
  }

  /** Why the step cannot go on this cell, or null if it can. */
  objection(cell, step = this.next) {
    const { piece, forbid } = this.layout;
    if (this.holes.has(cell)) return "is a hole";
    if (this.stepOf.has(cell)) {
      return this.clues.has(this.stepOf.get(cell)) ? `is step ${this.stepOf.get(cell)}` : "has been visited";
    }
    if (!this.isOpen(step)) return `cannot be step ${step}`;
    for (const beside of [step - 1, step + 1].filter((other) => this.cellOf.has(other))) {
      const move = beside < step ? [this.cellOf.get(beside), cell] : [cell, this.cellOf.get(beside)];
      if (this.#isMove(...move)) continue;
      if (forbid.some((barred) => sameMove(barred, move))) return "is a forbidden move away";
      return `is not a ${piece}'s move ${this.free || beside > step ? `from step ${beside}` : "away"}`;
    }
    return null;
  }

  /** [cell, onward moves] for each square that can take the next step. None while it may go anywhere. */
  targets() {
    const { moves } = this.layout;
    if (this.next === null || ![-1, 1].some((way) => this.cellOf.has(this.next + way))) return [];
    const onward = (cell) => moves[cell].filter((goal) => !this.stepOf.has(goal)).length;
    return [...moves.keys()].filter((cell) => !this.objection(cell)).map((cell) => [cell, onward(cell)]);
  }

  play(cell, step = this.next) {
    if (this.objection(cell, step)) return false;
    if (String(this.line[this.played]) !== String([step, cell])) this.line = [...this.entries, [step, cell]];
    this.played++;
    this.#know(step, cell);
    this.#aim(step, step === this.on - 1 ? -1 : 1);
    return true;
  }

  goTo(played) {
    this.#replay(this.line.slice(0, played));
  }

  /** Go on from a known step: upwards, or downwards if it is selected again. */
  select(step) {
    const open = [step + 1, step - 1].filter((other) => this.isOpen(other));
    const again = this.on === step && this.next === open[0];
    if (open.length) this.next = again ? open.at(-1) : open[0];
    this.on = step;
  }

  get canErase() {
    return this.free && this.on !== null && !this.clues.has(this.on);
  }

  erase() {
    const erased = this.on;
    this.#replay(this.entries.filter(([step]) => step !== erased));
    this.line = this.entries;
    this.choose(erased);
  }

  /** Make an open step the next one. */
  choose(step) {
    this.on = [step - 1, step + 1].find((other) => this.cellOf.has(other)) ?? null;
    this.next = step;
  }

  #isMove(from, to) {
    return this.layout.moves[from].includes(to);
  }

  #know(step, cell) {
    this.cellOf.set(step, cell);
    this.stepOf.set(cell, step);
  }

  #replay(entries) {
    this.played = 0;
    this.cellOf.clear();
    this.stepOf.clear();
    for (const [step, cell] of this.clues) this.#know(step, cell);
    if (this.free || this.clues.has(1)) this.#aim(this.steps[0], 1);
    else [this.on, this.next] = [null, 1];
    return entries.find(([step, cell]) => this.clues.get(step) !== cell && !this.play(cell, step));
  }

  /** Run along the known steps from this one to the first gap: the given way, or else the other. */
  #aim(step, way) {
    for (const turn of [way, -way]) {
      let end = step;
      while (this.cellOf.has(end + turn)) end += turn;
      [this.on, this.next] = [end, end + turn];
      if (this.isOpen(this.next)) return;
    }
    [this.on, this.next] = [this.layout.size, null];
  }
}
