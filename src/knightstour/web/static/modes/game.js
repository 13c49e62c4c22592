// A game in progress: the moves played and those undone. The legal moves come from the server's layout.

export class Game {
  line = []; // The moves played, then those that redo would bring back.
  played = 0;

  /** Plays as much of `path` as is legal. */
  constructor(layout, path = []) {
    this.layout = layout;
    this.cellOfStep = new Map(layout.clues);
    this.stepOfCell = new Map(layout.clues.map(([step, cell]) => [cell, step]));
    path.every((cell) => this.play(cell));
  }

  get path() {
    return this.line.slice(0, this.played);
  }

  get isFull() {
    return this.played === this.layout.size;
  }

  get isClosed() {
    return this.isFull && this.played > 2 && this.layout.moves[this.line.at(-1)].includes(this.line[0]);
  }

  /** Why the next move cannot go to this cell, or null if it can. */
  objection(cell) {
    const { holes, moves, piece } = this.layout;
    const step = this.played + 1;
    if (holes.includes(cell)) return "is a hole";
    if (this.path.includes(cell)) return "has been visited";
    if (this.played && !moves[this.line[this.played - 1]].includes(cell))
      return `is not a ${piece}'s move away`;
    if ((this.stepOfCell.get(cell) ?? step) !== step) return `must be step ${this.stepOfCell.get(cell)}`;
    if ((this.cellOfStep.get(step) ?? cell) !== cell) return `is not the square marked ${step}`;
    return null;
  }

  /** [cell, onward moves] for each legal move. None are listed while the first move may go anywhere. */
  targets() {
    const { moves } = this.layout;
    const visited = new Set(this.path);
    const near = this.played ? moves[this.line[this.played - 1]] : [this.cellOfStep.get(1) ?? []].flat();
    const onward = (cell) => moves[cell].filter((next) => !visited.has(next)).length;
    return near.filter((cell) => !this.objection(cell)).map((cell) => [cell, onward(cell)]);
  }

  play(cell) {
    if (this.objection(cell)) return false;
    if (this.line[this.played] !== cell) this.line = [...this.path, cell];
    this.played++;
    return true;
  }

  goTo(played) {
    this.played = Math.max(0, Math.min(played, this.line.length));
  }
}
