// What lies on the board. Every part of a scene is optional:
//   path, steps   the cells in order, and their numbers if those are not 1, 2, 3...
//   closed        draw the move back to the start
//   piece         the cell that the piece stands on
//   lostFrom      the first step from which the game cannot be won
//   wrongSteps    steps that arrive by a wrong move
//   marked        cells to cross: a witness, or mistakes
//   chosen        cells to tick: starts that work
//   targets       [cell, onward moves] for each square that can be played
//   hint          the cell to play next
//   mistake       the cell of the first mistake
//   links         [from, to] moves outside the path; `added` and `removed` are those that just changed
//   blocks        [top left, bottom right] outlines
//   sums          {rows, columns}: the sums of the lines

import { svg } from "../ui/dom.js";
import { text } from "./ground.js";

const COLOURS = 48;

/** From teal at the start of a tour, through blue, to purple at its end. Red is kept for mistakes. */
export const hue = (share) => 185 + 140 * share;

export const stepOf = (scene, place) => scene.steps?.[place] ?? place + 1;

export function drawScene(geometry, scene) {
  const at = (cell, kind, ...children) =>
    svg("g", { class: kind, transform: `translate(${geometry.centre(cell)})` }, children);
  const tile = () => box(1, 0);
  const { marked = [], chosen = [], targets = [], blocks = [], path = [] } = scene;
  const visited = new Set(path);
  const cross = (cell) =>
    visited.has(cell) ? "M.28-.44l.16.16m0-.16l-.16.16" : "M-.17-.17l.34.34m0-.34l-.34.34";
  const clues = geometry.layout.clues.filter(([, cell]) => !visited.has(cell));
  const clued = new Set(clues.map(([, cell]) => cell));
  return [
    scene.piece != null && at(scene.piece, "current", tile()),
    marked.map((cell) => at(cell, "marked", tile(), svg("path", { d: cross(cell) }))),
    chosen.map((cell) => at(cell, "chosen", tile(), svg("path", { d: "M-.19.01l.13.14.26-.29" }))),
    blocks.map((corners) => block(geometry, corners)),
    ["links", "removed", "added"].map(
      (kind) =>
        scene[kind]?.length > 0 &&
        svg("path", { class: `link ${kind}`, d: scene[kind].map((move) => geometry.line(...move)).join("") }),
    ),
    lines(geometry, scene),
    scene.hint != null &&
      path.length > 0 &&
      svg("path", { class: "pointer", d: geometry.line(path.at(-1), scene.hint) }),
    stops(geometry, scene, at),
    clues.map(([step, cell]) => at(cell, "clue", box(0.58), number(step))),
    targets.map(([cell, onward]) =>
      at(
        cell,
        `target${cell === scene.hint ? " hinted" : ""}${clued.has(cell) ? " around" : ""}`,
        svg("circle", { r: clued.has(cell) ? 0.44 : 0.25 }),
        !clued.has(cell) && number(onward),
      ),
    ),
    ["hint", "mistake"].map((kind) => scene[kind] != null && at(scene[kind], kind, box(0.9))),
    scene.sums && sums(geometry, scene.sums),
  ];
}

const box = (side, rx = 0.1) => svg("rect", { x: -side / 2, y: -side / 2, width: side, height: side, rx });
const number = (value) => text(value, value > 99 ? 0.22 : 0.27);

function lines(geometry, scene) {
  const { path = [], wrongSteps = [], lostFrom = Infinity } = scene;
  const wrong = new Set(wrongSteps);
  const strokes = new Map(); // Moves of one kind and colour share an element.
  function add(from, to, kind, place) {
    const far = geometry.layerOf(from) === geometry.layerOf(to) ? "" : " between-layers";
    const key = `${kind}${far}|${Math.round((COLOURS * place) / Math.max(geometry.layout.size, path.length))}`;
    strokes.set(key, (strokes.get(key) ?? "") + geometry.line(from, to));
  }
  for (let place = 1; place < path.length; place++) {
    const step = stepOf(scene, place);
    if (step - stepOf(scene, place - 1) > 1) continue;
    add(path[place - 1], path[place], wrong.has(step) ? "wrong" : step >= lostFrom ? "lost" : "", place);
  }
  if (scene.closed && path.length > 2) add(path.at(-1), path[0], "closing", path.length);
  return [...strokes].map(([key, d]) => {
    const [kind, colour] = key.split("|");
    return svg("path", { class: `move ${kind}`, d, "--hue": hue(colour / COLOURS) });
  });
}

function stops(geometry, scene, at) {
  const { path = [], lostFrom = Infinity, wrongSteps = [] } = scene;
  const { size } = geometry.layout;
  const numbered = !geometry.dense;
  const reach = numbered ? 0.34 : 0.7;
  const fixed = new Set(geometry.layout.clues.map(([, cell]) => cell)); // A clue keeps its square outline.
  return path.map((cell, place) => {
    const step = stepOf(scene, place);
    const isEnd = place === 0 || place === path.length - 1;
    if (cell === scene.piece || !(numbered || isEnd || fixed.has(cell))) return null;
    const kind = `stop${step >= lostFrom ? " lost" : ""}${wrongSteps.includes(step) ? " wrong" : ""}`;
    const halo = fixed.has(cell) ? box(2 * reach) : isEnd && svg("circle", { r: reach });
    if (halo) halo.classList.add("halo");
    const stop = at(cell, kind, halo, svg("circle", { r: numbered ? 0.25 : 0.45 }), numbered && number(step));
    stop.style.setProperty("--hue", hue(place / Math.max(size, path.length)));
    return stop;
  });
}

function block(geometry, corners) {
  const [[left, top], [right, bottom]] = corners.map((cell) => geometry.centre(cell));
  return svg("rect", {
    class: "block",
    x: left - 0.5,
    y: top - 0.5,
    width: right - left + 1,
    height: bottom - top + 1,
  });
}

function sums({ columns, letter }, lineSums) {
  return svg(
    "g",
    { class: "lettering sums" },
    lineSums.rows.map((sum, row) => text(sum, letter, columns + letter * 1.4, row + 0.5)),
    lineSums.columns.map((sum, column) => text(sum, letter, column + 0.5, -letter)),
  );
}
