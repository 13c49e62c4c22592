// Which part of a huge board is in view. Places are in squares, which doubles hold exactly, unlike steps.

const MAX_SCALE = 140;
const MAX_DETAILED_SPAN = 170; // Squares across the view. Beyond this the tour is sampled instead.

export class Camera {
  width = 1;
  height = 1;
  shape = [1, 1];
  row = 0; // With `column`, the centre of the view.
  column = 0;
  scale = 1; // Pixels to a square.

  get wholeScale() {
    return Math.min(MAX_SCALE, 0.9 * Math.min(this.height / this.shape[0], this.width / this.shape[1]));
  }

  /** Whether single moves are shown. */
  get isNear() {
    const [, , rows, columns] = this.window(0);
    return this.scale >= 1 && Math.max(rows, columns) <= MAX_DETAILED_SPAN;
  }

  x = (column) => this.width / 2 + (column - this.column) * this.scale;
  y = (row) => this.height / 2 + (row - this.row) * this.scale;

  placeAt(x, y) {
    return [this.row + (y - this.height / 2) / this.scale, this.column + (x - this.width / 2) / this.scale];
  }

  /** [top, left, rows, columns] of the squares in view, with a margin given as a share of the view. */
  window(margin) {
    const span = (centre, pixels, side) => {
      const reach = ((0.5 + margin) * pixels) / this.scale + (margin ? 3 : 0);
      const first = Math.min(side - 1, Math.max(0, Math.floor(centre - reach)));
      return [first, Math.max(1, Math.min(side, Math.ceil(centre + reach)) - first)];
    };
    const [top, rows] = span(this.row, this.height, this.shape[0]);
    const [left, columns] = span(this.column, this.width, this.shape[1]);
    return [top, left, rows, columns];
  }

  moveTo(row, column, scale = this.scale) {
    this.scale = Math.max(this.wholeScale, Math.min(scale, MAX_SCALE));
    // The board stays centred while it fits, and otherwise its edge comes only a little way into view.
    const within = (centre, pixels, side) => {
      const least = Math.min(side / 2, (0.45 * pixels) / this.scale);
      return Math.max(least, Math.min(centre, side - least));
    };
    this.row = within(row, this.height, this.shape[0]);
    this.column = within(column, this.width, this.shape[1]);
  }

  pan(right, down) {
    this.moveTo(this.row - down / this.scale, this.column - right / this.scale);
  }

  /** The place under (x, y) stays there. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [row, column] = this.placeAt(x, y);
    this.moveTo(row, column, this.scale * factor);
    this.moveTo(row - (y - this.height / 2) / this.scale, column - (x - this.width / 2) / this.scale);
  }
}
