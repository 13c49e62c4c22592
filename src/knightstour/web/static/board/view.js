// The board on the page. The server's layout says what the board is, and a scene what lies on it.

import { html, setChildren, svg } from "../ui/dom.js";
import { capital } from "../ui/words.js";
import { Geometry } from "./geometry.js";
import { ground } from "./ground.js";
import { listen } from "./input.js";
import { squareLabels } from "./labels.js";
import { pieceArt } from "./pieces.js";
import { drawScene } from "./scene.js";

export class BoardView {
  layout = null;
  scene = {};
  geometry = null;
  squares = []; // Unpainted rectangles on top, for the pointer, the keyboard and screen readers.
  piece = svg("g", { class: "piece" });
  #ground = svg("g", { class: "ground" });
  #things = svg("g");
  #grid = svg("g", { role: "grid" });
  element = svg(
    "svg",
    { class: "board" },
    svg("g", { "aria-hidden": "true" }, this.#ground, this.#things, this.piece),
    this.#grid,
  );

  /** For `handlers`, see input.js. */
  constructor(stage, handlers = {}) {
    stage.append(html("div", { class: "frame" }, this.element));
    this.element.classList.toggle("live", Boolean(handlers.pick));
    listen(this, handlers);
  }

  /** With a layout of null, nothing is shown. `onshow` is for whoever follows what is. */
  show(layout, scene = {}) {
    if (layout) this.#draw(layout, scene);
    else this.#clear();
    this.onshow?.();
  }

  #draw(layout, scene) {
    if (layout !== this.layout) this.#setLayout(layout);
    this.scene = scene;
    const { width, height, letter } = this.geometry;
    const margin = letter * (scene.sums ? 2.7 : 2);
    const box = [-margin, -margin, width + 2 * margin, height + 2 * margin];
    this.element.setAttribute("viewBox", box.join(" "));
    this.element.style.setProperty("--aspect", box[2] / box[3]);
    this.element.classList.toggle("bare", Boolean(scene.bare));
    setChildren(this.#things, drawScene(this.geometry, scene));
    this.placePiece();
    squareLabels(this.geometry, scene).forEach((label, cell) => {
      if (this.squares[cell].getAttribute("aria-label") !== label)
        this.squares[cell].setAttribute("aria-label", label);
    });
  }

  #clear() {
    this.layout = this.geometry = null;
    this.scene = {};
    this.squares = [];
    for (const group of [this.#ground, this.#things, this.piece, this.#grid]) group.replaceChildren();
  }

  /** Put the piece on its square or, while it is dragged, at a point. */
  placePiece(point) {
    const cell = this.scene.piece;
    this.piece.style.display = cell == null || this.scene.bare ? "none" : "";
    this.piece.classList.toggle("held", Boolean(point));
    const [x, y] = point ?? this.geometry.centre(cell ?? 0);
    this.piece.style.transform = `translate(${x}px, ${y}px)`;
  }

  #setLayout(layout) {
    const sameShape = String(layout.shape) === String(this.layout?.shape);
    this.layout = layout;
    this.geometry = new Geometry(layout);
    this.element.classList.toggle("dense", this.geometry.dense);
    setChildren(this.#ground, ground(this.geometry));
    setChildren(this.piece, pieceArt(layout.piece));
    this.#grid.setAttribute("aria-label", capital(layout.title));
    if (!sameShape) this.#makeSquares(); // Otherwise they stay, and so does the focus.
  }

  #makeSquares() {
    const { cells, columns } = this.geometry;
    this.squares = Array.from({ length: cells }, (_, cell) => {
      const [x, y] = this.geometry.centre(cell);
      const tabindex = cell === 0 ? 0 : -1;
      return svg("rect", {
        role: "gridcell",
        "data-cell": cell,
        tabindex,
        x: x - 0.5,
        y: y - 0.5,
        width: 1,
        height: 1,
      });
    });
    const rows = Array.from({ length: cells / columns }, (_, row) =>
      this.squares.slice(row * columns, (row + 1) * columns),
    );
    setChildren(
      this.#grid,
      rows.map((squares) => svg("g", { role: "row" }, squares)),
    );
  }
}
