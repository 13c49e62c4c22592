// Design: paint a puzzle, and see its tour or the reason that it has none, its starts, its count and its grade.

import { isOn, oneOf, wholeNumber, writeAddress } from "../address.js";
import { BoardView } from "../board/view.js";
import { SYMMETRIES } from "../choices.js";
import { Counter } from "../design/counter.js";
import { Finder, VIEWS } from "../design/finder.js";
import { Grader } from "../design/grader.js";
import { NO_FILE, Shapes } from "../design/shapes.js";
import { Toolbox } from "../design/toolbox.js";
import {
  hasInnerClues,
  isPainted,
  otherPart,
  readPuzzle,
  sketch,
  UNPAINTED,
  writePuzzle,
} from "../puzzle.js";
import { readSquares } from "../squares.js";
import { button, card, chips, field, row, segments, select, toggle } from "../ui/controls.js";
import { html } from "../ui/dom.js";
import { acceptDrops, fileButton } from "../ui/files.js";
import { Inquiry } from "../ui/inquiry.js";
import { puzzleSettings } from "../ui/settings.js";
import { shareBoard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { capital } from "../ui/words.js";

export const title = "Design";
export const holdsWork = (params) => isPainted(params) || Boolean(params.path);

const PAUSE_MS = 250; // After the last stroke, before solving.
const SYMMETRY_NAMES = { "": "None", ...Object.fromEntries(SYMMETRIES.map((name) => [name, capital(name)])) };
const STALE = { path: null, dropped: null }; // What no longer holds once the question changes.
const EXAMPLES = {
  "Closed 5x5": { board: "5x5", closed: true },
  "Four rows": { board: "4x8", closed: true },
  Cross: { board: "8x8", closed: true, holes: "a8.b8.g8.h8.a7.b7.g7.h7.a2.b2.g2.h2.a1.b1.g1.h1" },
  Möbius: { board: "5x8", topology: "mobius", closed: true },
  Cube: { board: "4x4x4", closed: true },
  Zebra: { board: "10x10", piece: "zebra", closed: true },
  Pinwheel: { board: "10x10", closed: true, symmetry: "quarter-turn", bare: true },
  Figure: { board: "8x8", require: "c4-e5.e5-d3.d3-c5.c5-e4.e4-d6" },
};

export function read(params) {
  const puzzle = readPuzzle(params);
  return {
    puzzle,
    symmetry: oneOf(SYMMETRY_NAMES, params.symmetry),
    seed: wholeNumber(params.seed, null),
    view: oneOf(VIEWS, params.show),
    path: readSquares(params.path, puzzle.shape), // A tour to show, in place of the solver's first.
    dropped: readSquares(params.dropped, puzzle.shape),
    bare: isOn(params.bare),
  };
}

export function mount({ stage, panel, place, signal }) {
  let shown = {}; // The scene, before the style and any highlight are laid over it.
  let pause;

  const withPuzzle = (puzzle) => ({ ...writePuzzle(puzzle), ...otherPart(place.position), ...STALE });
  // What the parts of the section may know and do.
  const design = {
    wish: null,
    get puzzle() {
      return this.wish.puzzle;
    },
    go: (params) => place.go({ ...place.position, ...params }),
    change: (changes, params) => place.go({ ...withPuzzle({ ...design.puzzle, ...changes }), ...params }),
    keep(params, way) {
      place[way]({ ...place.position, ...params });
      design.wish = read(place.position);
    },
    painted(puzzle, isNewStroke) {
      place[isNewStroke ? "record" : "amend"](withPuzzle(puzzle));
      open(place.position, PAUSE_MS);
    },
    show(layout, scene, measures = {}) {
      shown = scene;
      for (const [measure, control] of untanglers) control.disabled = !(measure in measures);
      draw(layout);
    },
    highlight: (marks) => draw(board.layout, marks),
  };

  const status = new Status();
  const inquiry = new Inquiry(status, signal);
  const finder = new Finder(design, status, inquiry);
  const toolbox = new Toolbox(design);
  const shapes = new Shapes(design, inquiry);
  const counter = new Counter(signal);
  const grader = new Grader(signal);
  const board = new BoardView(stage, toolbox);
  const settings = puzzleSettings(changeSettings);
  const symmetry = select(SYMMETRY_NAMES, (name) => design.go({ ...STALE, symmetry: name }));
  const views = segments("Show", VIEWS, (view) => design.go({ show: view !== "tour" && view }));
  const untangler = (measure) => [measure, button(`Fewest ${measure}`, () => finder.untangle(measure))];
  const untanglers = new Map(["turns", "crossings"].map(untangler));
  const bare = toggle("Draw the line alone", (on) => {
    design.keep({ bare: on }, "record");
    draw(board.layout);
  });
  const example = ([name, params]) =>
    html("a", { class: "chip", href: writeAddress("design", params) }, name);

  panel.append(
    status.element,
    toolbox.element,
    grader.element,
    card(
      "",
      settings.element,
      row(
        field("Symmetry", symmetry),
        fileButton("Open", "image", shapes.open),
        button("Clear", () => design.change(UNPAINTED, NO_FILE), { symbol: "restart" }),
      ),
      shapes.element,
    ),
    card("", views, row([...untanglers.values()]), bare, counter.element),
    shareBoard(place, board, describe),
    card("Examples", chips(Object.entries(EXAMPLES).map(example))),
  );
  acceptDrops(stage, shapes.open, signal);
  signal.addEventListener("abort", () => clearTimeout(pause));
  return open;

  function changeSettings(changes) {
    if (!changes.shape) design.change(changes);
    else if (!shapes.resize(changes.shape)) design.change(changes, NO_FILE);
  }

  function describe() {
    if (shown.path?.length) return shown.closed ? "closed tour" : "tour";
    const name = ["parts", "chosen", "marked"].find((part) => shown[part]?.length);
    return { parts: "parts", chosen: "starts", marked: "no tour" }[name] ?? "board";
  }

  function draw(layout, marks = {}) {
    const hasLine = Boolean(shown.path?.length || shown.parts);
    const { wish } = design;
    board.show(layout, {
      ...shown,
      dropped: wish.dropped,
      bare: wish.bare && hasLine && !("current" in marks),
      ...marks,
    });
  }

  function open(params, wait = 0) {
    const wish = read(params);
    design.wish = wish;
    settings.show(wish.puzzle);
    shapes.show(params);
    [symmetry.value, views.value, bare.value] = [wish.symmetry, wish.view, wish.bare];
    toolbox.reset();
    inquiry.cancel();
    counter.reset(null);
    grader.reset(null);
    design.show(sketch(wish.puzzle), {});
    status.show("busy", "Searching");
    clearTimeout(pause);
    pause = setTimeout(search, wait);
  }

  async function search() {
    const { puzzle, symmetry: wanted } = design.wish;
    if (!(await finder.find(search))) return;
    counter.reset({ ...puzzle, symmetry: wanted });
    grader.reset(hasInnerClues(puzzle) ? puzzle : null, wanted);
  }
}
