// Where things lie in the picture, in units of one square. A box is laid out as its layers.

import { cellCount, indices } from "../squares.js";

const MAX_NUMBERED_SIDE = 22; // On a wider picture, step numbers would be too small to read.

export class Geometry {
  constructor(layout) {
    this.layout = layout;
    [this.rows, this.columns] = layout.shape.slice(-2);
    this.cells = cellCount(layout.shape);
    this.layers = this.cells / (this.rows * this.columns);
    this.across = Math.min(this.layers, Math.ceil(Math.sqrt((this.layers * this.rows) / this.columns)));
    const down = Math.ceil(this.layers / this.across);
    // Lettering grows with the board, so that it keeps its size on the screen.
    this.letter = Math.max(this.across * this.columns, down * this.rows, 5) / 44;
    this.gap = 3.8 * this.letter;
    this.width = this.across * (this.columns + this.gap) - this.gap;
    this.height = down * (this.rows + this.gap) - this.gap;
    this.dense = Math.max(this.width, this.height) > MAX_NUMBERED_SIDE;
    this.vectors = new Set(layout.vectors.map(String));
  }

  layerOf(cell) {
    return Math.floor(cell / (this.rows * this.columns));
  }

  origin(layer) {
    return [
      (layer % this.across) * (this.columns + this.gap),
      Math.floor(layer / this.across) * (this.rows + this.gap),
    ];
  }

  centre(cell) {
    const [left, top] = this.origin(this.layerOf(cell));
    return [left + (cell % this.columns) + 0.5, top + (Math.floor(cell / this.columns) % this.rows) + 0.5];
  }

  /** The cell at a point, or null off the board and between its layers. */
  cellAt([x, y]) {
    const [across, down] = [x / (this.columns + this.gap), y / (this.rows + this.gap)].map(Math.floor);
    const layer = down * this.across + across;
    if (x < 0 || y < 0 || across >= this.across || layer >= this.layers) return null;
    const [left, top] = this.origin(layer);
    const [row, column] = [y - top, x - left].map(Math.floor);
    return row < this.rows && column < this.columns
      ? (layer * this.rows + row) * this.columns + column
      : null;
  }

  /** The next cell in a direction of the picture, if need be in the next layer. Null at the picture's edge. */
  beside(cell, right, down) {
    const [x, y] = this.centre(cell);
    const at = (distance) => this.cellAt([x + right * distance, y + down * distance]);
    return at(1) ?? at(1 + this.gap);
  }

  isDark(cell) {
    const { shape } = this.layout;
    return indices(cell, shape).reduce((sum, index) => sum + index, this.rows) % 2 === 1;
  }

  /** Path data for a move. One that crosses a seam leaves by one edge and comes back by the other. */
  line(from, to) {
    const [start, end] = [this.centre(from), this.centre(to)];
    const out = this.#overSeam(from, to);
    if (!out) return `M${start}L${end}`;
    const back = this.#overSeam(to, from) ?? out.map((part) => -part);
    return `M${start}L${this.#edge(from, out)}M${end}L${this.#edge(to, back)}`;
  }

  /** The middle of a move or, if it crosses a seam, of the stretch before the seam. */
  middle(from, to) {
    const out = this.#overSeam(from, to);
    const end = out ? this.#edge(from, out) : this.centre(to);
    return this.centre(from).map((at, axis) => (at + end[axis]) / 2);
  }

  /** The leap, as [rows, columns], that joins two squares of one layer over a seam; null if none is needed. */
  #overSeam(from, to) {
    const { topology, shape } = this.layout;
    if (topology === "flat" || this.layerOf(from) !== this.layerOf(to)) return null;
    const [[row, column], [toRow, toColumn]] = [from, to].map((cell) => indices(cell, shape).slice(-2));
    if (this.#isMove([toRow - row, toColumn - column])) return null;
    const twisted = topology === "mobius" || topology === "klein";
    const lapsDown = topology === "torus" || topology === "klein" ? [0, 1, -1] : [0];
    const leaps = [0, 1, -1, 2, -2].flatMap((lap) => {
      const landing = twisted && lap % 2 ? this.rows - 1 - toRow : toRow;
      return lapsDown.map((down) => [
        landing + down * this.rows - row,
        toColumn + lap * this.columns - column,
      ]);
    });
    return leaps.find((leap) => this.#isMove(leap)) ?? null;
  }

  #isMove(leap) {
    const times = this.layout.rides ? Math.max(...leap.map(Math.abs)) : 1;
    const others = this.layout.shape.slice(2).fill(0);
    return this.vectors.has(String([...others, ...leap.map((part) => part / times)]));
  }

  /** Where a leap from this cell leaves the board. */
  #edge(cell, [down, across]) {
    const [x, y] = this.centre(cell);
    const [left, top] = this.origin(this.layerOf(cell));
    const share = (at, step, side) => (step ? ((step > 0 ? side : 0) - at) / step : 1);
    const part = Math.min(1, share(x - left, across, this.columns), share(y - top, down, this.rows));
    return [x + across * part, y + down * part];
  }
}
