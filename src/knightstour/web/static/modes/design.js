// Design: paint a puzzle, and see its tour or the reason that it has none, its starts and its count.

import { wholeNumber, writeAddress } from "../address.js";
import { BoardView } from "../board/view.js";
import { UNPAINTED, readPuzzle, writePuzzle } from "../puzzle.js";
import { Line } from "../server.js";
import { squareName, writeSquares } from "../squares.js";
import { button, card, chips, field, linkButton, note, row, segments } from "../ui/controls.js";
import { html, setChildren } from "../ui/dom.js";
import { acceptDrops, fileButton, readImage, readText } from "../ui/files.js";
import { puzzleSettings } from "../ui/settings.js";
import { picture, shareCard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { counted } from "../ui/words.js";
import { Counter } from "./counter.js";
import { TOOLS, has, painted, sketch } from "./paint.js";

export const title = "Design";

const PAUSE_MS = 250; // After the last stroke, before solving.
const SMALLEST_IMAGE_SIDE = 24;
const TIPS = {
  hole: "Click or drag to cut holes, and again to mend them. You can also drop a picture or a board file here.",
  start: "Click the square that the tour must start from.",
  end: "Click the square that the tour must end on.",
  clue: "Click the square that must have this step.",
  erase: "Click or drag over holes and clues to remove them.",
};
const EXAMPLES = {
  "Closed 5x5": { board: "5x5", closed: true },
  "Four rows": { board: "4x8", closed: true },
  Cross: { board: "8x8", closed: true, holes: "a8.b8.g8.h8.a7.b7.g7.h7.a2.b2.g2.h2.a1.b1.g1.h1" },
  Möbius: { board: "5x8", topology: "mobius", closed: true },
  Cube: { board: "4x4x4", closed: true },
  Zebra: { board: "10x10", piece: "zebra", closed: true },
};

export function mount({ stage, panel, params, save, signal }) {
  let puzzle = readPuzzle(params);
  let seed = wholeNumber(params.seed, null);
  let view = params.show === "starts" ? "starts" : "tour";
  let tool = "hole";
  let stroke = tool; // What this drag does: the tool, or "erase" if it began on the tool's own mark.
  let pause;

  const line = new Line(signal);
  const status = new Status();
  const counter = new Counter(signal);
  const board = new BoardView(stage, {
    pick,
    sweep: (cell) => ["hole", "erase"].includes(stroke) && paint(cell),
  });
  const step = html("input", { type: "number", min: 1, value: 2 });
  const stepField = field("Step of the next clue", step);
  const tip = note();
  const settings = html("div");
  const views = segments("Show", { tour: "A tour", starts: "Working starts" }, view, (choice) => {
    view = choice;
    solve();
  });

  panel.append(
    status.element,
    card("", segments("Tool", TOOLS, tool, chooseTool), stepField, tip),
    card(
      "",
      settings,
      row(
        fileButton("Open a shape", "image", "image/*,text/*,.fen", open),
        button("Clear", () => change(UNPAINTED), { symbol: "restart" }),
      ),
    ),
    card("", views, counter.element),
    shareCard(() => picture(board)),
    card(
      "Examples",
      chips(
        Object.entries(EXAMPLES).map(([name, example]) =>
          html("a", { class: "chip", href: writeAddress("design", example) }, name),
        ),
      ),
    ),
  );
  acceptDrops(stage, open, signal);
  signal.addEventListener("abort", () => clearTimeout(pause));
  chooseTool(tool);
  adopt(puzzle);

  function chooseTool(choice) {
    tool = choice;
    tip.textContent = TIPS[tool];
    stepField.hidden = tool !== "clue";
  }

  function adopt(next) {
    setChildren(settings, puzzleSettings(next, change));
    change(next);
  }

  function change(changes) {
    puzzle = { ...puzzle, ...changes };
    if (String(puzzle.shape) !== String(board.layout?.shape)) board.clear();
    solve();
  }

  function pick(cell) {
    stroke = has(puzzle, tool, cell) ? "erase" : tool;
    paint(cell);
    if (stroke === "clue") step.stepUp();
  }

  function paint(cell) {
    puzzle = painted(puzzle, stroke, cell, wholeNumber(step.value, 1));
    board.show(sketch(board.layout, puzzle));
    prepare();
    pause = setTimeout(solve, PAUSE_MS);
  }

  function prepare() {
    clearTimeout(pause);
    line.cancel();
    counter.reset(null);
    status.show("busy", "Searching");
    save({ ...writePuzzle(puzzle), seed, show: view === "starts" && view });
  }

  async function solve() {
    prepare();
    const bare = await line.ask("board", puzzle);
    if (!bare) return;
    if (!bare.layout) {
      if (board.layout) board.show(sketch(board.layout, puzzle)); // It stays, so that it can be mended.
      return status.failure(bare);
    }
    board.show(bare.layout);
    const answer = await status.search(
      "Searching",
      line,
      view === "tour" ? "solve" : "starts",
      { ...puzzle, seed },
      solve,
    );
    if (!answer) return;
    if (answer.scene) board.show(bare.layout, answer.scene);
    if (answer.status !== "found") {
      return status.failure(
        answer,
        answer.status === "impossible" && button("Drop squares until there is one", trim, { symbol: "hole" }),
      );
    }
    if (view === "tour") tellTour(answer);
    else tellStarts(answer);
    counter.reset(puzzle, bare.layout.size);
  }

  function tellTour({ scene, text }) {
    const shared = writePuzzle(puzzle);
    const another = () => {
      seed = (seed ?? 0) + 1;
      solve();
    };
    status.show(
      "good",
      scene.closed ? "A closed tour" : "An open tour",
      text,
      button("Another", another, { symbol: "shuffle" }),
      linkButton(
        "Watch",
        writeAddress("watch", { ...shared, path: writeSquares(scene.path, puzzle.shape) }),
        "watch",
      ),
      linkButton("Play", writeAddress("play", shared), "play"),
    );
  }

  function tellStarts({ scene: { chosen } }) {
    if (!chosen.length) return status.show("bad", "No start works", "Choose “A tour” to see why");
    const example = squareName(chosen[0], puzzle.shape);
    status.show(
      "good",
      counted(chosen.length, "working start"),
      `A tour can start from any ticked square, such as ${example}, and from no other`,
    );
  }

  async function trim() {
    const answer = await status.search(
      "Trimming the shape",
      line,
      "solve",
      { ...puzzle, seed, trim: true },
      trim,
    );
    if (answer?.status === "found") change({ holes: answer.layout.holes });
    else if (answer) status.failure(answer);
  }

  async function open(file) {
    let content;
    try {
      const side = Math.max(SMALLEST_IMAGE_SIDE, ...puzzle.shape);
      content = file.type.startsWith("image/")
        ? { image: await readImage(file), side }
        : { text: await readText(file) };
    } catch (error) {
      return status.show("unsure", "That did not work", error.message);
    }
    const answer = await status.search("Reading the shape", line, "shape", content, () => open(file));
    if (!answer?.layout) return answer && status.failure(answer);
    const { shape, holes, clues } = answer.layout;
    adopt({ ...puzzle, ...UNPAINTED, shape, holes, clues });
  }
}
