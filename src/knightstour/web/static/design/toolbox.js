// The card of tools, and what a click or a drag on the board does with the one that is chosen.

import { wholeNumber } from "../address.js";
import { squareCount } from "../puzzle.js";
import { ask } from "../server.js";
import { squareName } from "../squares.js";
import { card, field, note, segments } from "../ui/controls.js";
import { html } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { sentence } from "../ui/words.js";
import * as paint from "./paint.js";

const TIPS = {
  hole: "Click or drag to cut holes, and again to mend them. You can also drop a picture or a board file here.",
  start: "Click the square that the tour must start from.",
  end: "Click the square that the tour must end on.",
  clue: "Click the square that must have this step.",
  require: "Click the two ends of a move that the tour must use.",
  forbid: "Click the two ends of a move that the tour must avoid.",
  erase: "Click or drag over holes, clues and the ends of moves to remove them.",
};

export class Toolbox {
  #tool = "hole";
  #stroke = null; // For a drag: from a cell that it reaches to the puzzle as it then is.
  #firstEnd = null; // Of a move: its cell, and a promise of the cells that are a move from it.
  #step = html("input", { type: "number", min: 1, value: 2 });
  #stepField = field("Step of the next clue", this.#step);
  #tip = note();

  /**
   * `design` gives the `puzzle`, and is told of it by `painted(puzzle, isNewStroke)`.
   * Its `highlight(scene)` lays a few marks over what is shown.
   */
  constructor(design) {
    this.design = design;
    const tools = segments("Tool", paint.TOOLS, (tool) => this.#choose(tool));
    tools.value = this.#tool;
    this.element = card("", tools, this.#stepField, this.#tip);
    this.#choose(this.#tool);
  }

  /** Forget a move that was begun. */
  reset() {
    if (this.#firstEnd) this.design.highlight({});
    this.#firstEnd = null;
  }

  pick = (cell) => {
    const { puzzle } = this.design;
    const tool = this.#tool;
    this.#stroke = null;
    if (tool === "require" || tool === "forbid") return this.#pickEnd(cell);
    const touched = paint.markerOn(puzzle, cell);
    const removes = touched?.tool === tool;
    const marker = { tool, step: wholeNumber(this.#step.value, 0) };
    const size = squareCount(paint.mended(puzzle, cell));
    this.#step.max = size;
    if (tool === "clue" && !removes && !(marker.step >= 1 && marker.step <= size)) {
      return toast(`The step of a clue runs from 1 to ${size} on this board.`);
    }
    const spread = (brush) => (at) => brush(this.design.puzzle, at);
    const carry = (moved) => (at) => paint.withMarker(paint.withoutMarker(puzzle, cell), moved, at);
    if (tool === "erase") this.#stroke = spread(paint.erased);
    else if (tool === "hole")
      this.#stroke = spread(puzzle.holes.includes(cell) ? paint.mended : paint.withHole);
    else this.#stroke = carry(marker);
    this.design.painted(removes ? paint.withoutMarker(puzzle, cell) : this.#stroke(cell), true);
    if (touched && tool !== "erase") this.#stroke = carry(touched); // A drag from a marker only moves it.
    if (tool === "clue" && !removes) this.#step.stepUp();
  };

  sweep = (cell) => this.#stroke && this.design.painted(this.#stroke(cell), false);

  #choose(tool) {
    this.reset();
    this.#tool = tool;
    this.#tip.textContent = TIPS[tool];
    this.#stepField.hidden = tool !== "clue";
  }

  async #pickEnd(cell) {
    const first = this.#firstEnd;
    if (!first) return this.#beginMove(cell);
    this.reset();
    const [goals, rule] = [await first.goals, this.#tool];
    const { puzzle } = this.design;
    const name = (at) => squareName(at, puzzle.shape);
    if (goals.includes(cell)) this.design.painted(paint.withMove(puzzle, rule, [first.cell, cell]), true);
    else if (cell !== first.cell) toast(`${name(cell)} is not a move from ${name(first.cell)}.`);
  }

  async #beginMove(cell) {
    const { shape, holes, piece, topology } = this.design.puzzle;
    const goals = ask("board", { shape, holes, piece, topology, moves: true }).then(({ layout, reason }) => {
      if (!layout) toast(sentence(reason.text));
      return layout?.moves[cell] ?? [];
    });
    const first = { cell, goals };
    this.#firstEnd = first;
    this.design.highlight({ current: cell });
    const targets = (await goals).map((goal) => [goal, null]);
    if (this.#firstEnd === first) this.design.highlight({ current: cell, targets });
  }
}
