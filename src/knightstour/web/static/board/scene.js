// What lies on the board. Every part of a scene is optional:
//   path, steps   the cells in order, and their numbers if those are not 1, 2, 3...
//   closed        draw the move back to the start
//   parts         several paths, each in a colour of its own
//   bare          show the line alone, with no squares or numbers
//   given         clues on the path keep their own look, apart from the steps that a player entered
//   numbered      show the step numbers even on a large board
//   piece         the cell that the piece stands on
//   current       a cell to light up, with no piece
//   dropped       holes that were just cut to make a tour possible
//   lostFrom      the first step from which the game cannot be won
//   wrongSteps    steps that arrive by a wrong move
//   marked        cells to cross: a witness, or mistakes
//   chosen        cells to tick: starts that work
//   targets       [cell, onward moves] for each square that can be played
//   hint          the cell to play next; `hintStep` is the number that goes there, if it is to be shown
//   evidence      the cells that a hint rests on
//   mistake       the cell of the first mistake
//   links         [from, to] moves outside the path, coloured by the strand that they belong to
//   added         links that were just switched on; `removed` are those just switched off
//   blocks        [top left, bottom right] outlines
//   sums          {rows, columns}: the sums of the lines

import { svg } from "../ui/dom.js";
import { text } from "./ground.js";

const COLOURS = 48;
const CROSS = "M-.17-.17l.34.34m0-.34l-.34.34";

/** From teal at the start of a tour, through blue, to purple at its end. Red is kept for mistakes. */
export const hue = (share) => 185 + 140 * share;

export const stepOf = (scene, index) => scene.steps?.[index] ?? index + 1;

/** Hues that lie far apart, for things with no order. They leave out red and amber. */
const distinctHue = (index) => 130 + ((55 + 124 * index) % 200);

export function drawScene(geometry, scene) {
  if (scene.bare) return [lines(geometry, scene), parts(geometry, scene)];
  const { marked = [], chosen = [], dropped = [], targets = [], blocks = [], path = [] } = scene;
  const { layout } = geometry;
  const at = (cell, kind, ...children) => place(geometry, cell, kind, children);
  const tile = () => box(1, 0);
  const visited = new Set(path);
  const cross = (cell) => svg("path", { d: visited.has(cell) ? "M.28-.44l.16.16m0-.16l-.16.16" : CROSS });
  const clues = layout.clues.filter(([, cell]) => (scene.given ? cell !== scene.piece : !visited.has(cell)));
  const lit = scene.current ?? scene.piece;
  return [
    lit != null && at(lit, "current", tile()),
    (scene.evidence ?? []).map((cell) => at(cell, "evidence", box(0.88))),
    marked.map((cell) => at(cell, "marked", tile(), cross(cell))),
    dropped.map((cell) => at(cell, "dropped", box(0.8), cross(cell))),
    chosen.map((cell) => at(cell, "chosen", tile(), svg("path", { d: "M-.19.01l.13.14.26-.29" }))),
    blocks.map((corners) => block(geometry, corners)),
    strokes(geometry, layout.require, "required"),
    layout.forbid.map((move) => forbidden(geometry, move)),
    strands(scene.links ?? []).map((moves, index) => strokes(geometry, moves, "link", distinctHue(index))),
    strokes(geometry, scene.removed, "link removed"),
    strokes(geometry, scene.added, "link added"),
    lines(geometry, scene),
    parts(geometry, scene),
    scene.hint != null && scene.piece != null && strokes(geometry, [[scene.piece, scene.hint]], "pointer"),
    stops(geometry, scene),
    clues.map(([step, cell]) => at(cell, "clue", box(0.62), number(step))),
    targets
      .filter(([cell]) => !(scene.hintStep && cell === scene.hint))
      .map(([cell, onward]) =>
        at(
          cell,
          cell === scene.hint ? "target hinted" : "target",
          svg("circle", { r: 0.25 }),
          number(onward),
        ),
      ),
    scene.hint != null && at(scene.hint, "hint", box(0.9), scene.hintStep && number(scene.hintStep)),
    scene.mistake != null && at(scene.mistake, "mistake", box(0.9)),
    scene.sums && sums(geometry, scene.sums),
  ];
}

const place = (geometry, cell, kind, children, tint) =>
  svg("g", { class: kind, transform: `translate(${geometry.centre(cell)})`, "--hue": tint }, children);

function strokes(geometry, moves, kind, tint) {
  if (!moves?.length) return null;
  return svg("path", { class: kind, d: moves.map((move) => geometry.line(...move)).join(""), "--hue": tint });
}

function forbidden(geometry, move) {
  const line = strokes(geometry, [move], "forbidden");
  const [x, y] = geometry.middle(...move);
  return [line, svg("path", { class: "barrier", d: CROSS, transform: `translate(${x} ${y}) scale(.6)` })];
}

/** The moves, grouped so that those which hang together are in one group. */
function strands(moves) {
  const leader = new Map();
  function find(cell) {
    let top = cell;
    while (leader.has(top)) top = leader.get(top);
    if (top !== cell) leader.set(cell, top);
    return top;
  }
  for (const move of moves) {
    const [one, other] = move.map(find);
    if (one !== other) leader.set(Math.max(one, other), Math.min(one, other));
  }
  const groups = Map.groupBy(moves, ([from]) => find(from));
  return [...groups].sort(([one], [other]) => one - other).map(([, group]) => group);
}

function parts(geometry, { parts: paths = [], closed, bare }) {
  return paths.map((path, part) => {
    const moves = path.map((cell, index) => [path.at(index - 1), cell]).slice(closed ? 0 : 1);
    const stop = (cell, index) =>
      place(geometry, cell, "stop", [svg("circle", { r: 0.25 }), number(index + 1)], distinctHue(part));
    return [strokes(geometry, moves, "move", distinctHue(part)), !bare && !geometry.dense && path.map(stop)];
  });
}

const box = (side, rx = 0.1) => svg("rect", { x: -side / 2, y: -side / 2, width: side, height: side, rx });
const number = (value) => value !== null && text(value, value > 99 ? 0.22 : 0.27);

/** How far along the tour a place in the path is, from 0 to 1. */
const progress = (geometry, scene, index) =>
  Math.min(1, (stepOf(scene, index) - 1) / Math.max(geometry.layout.size, scene.path.length));

function lines(geometry, scene) {
  const { path = [], wrongSteps = [], lostFrom = Infinity } = scene;
  const wrong = new Set(wrongSteps);
  const groups = new Map(); // Moves of one kind and colour share an element.
  function add(from, index, kind) {
    const to = path[index];
    const far = geometry.layerOf(from) === geometry.layerOf(to) ? "" : " between-layers";
    const key = `${kind}${far}|${Math.round(COLOURS * progress(geometry, scene, index || path.length - 1))}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push([from, to]);
  }
  // A number that stands twice leaves it open which square is meant, so its moves are not judged or drawn.
  const isRepeated = (index) => [-1, 1].some((way) => scene.steps?.[index + way] === stepOf(scene, index));
  for (let index = 1; index < path.length; index++) {
    const step = stepOf(scene, index);
    if (step - stepOf(scene, index - 1) !== 1 || isRepeated(index - 1) || isRepeated(index)) continue;
    add(path[index - 1], index, wrong.has(step) ? "wrong" : step >= lostFrom ? "lost" : "");
  }
  if (scene.closed && path.length > 2) add(path.at(-1), 0, scene.bare ? "" : "closing");
  return [...groups].map(([key, moves]) => {
    const [kind, colour] = key.split("|");
    return strokes(geometry, moves, `move ${kind}`, hue(colour / COLOURS));
  });
}

function stops(geometry, scene) {
  const { path = [], lostFrom = Infinity, wrongSteps = [] } = scene;
  const numbered = scene.numbered || !geometry.dense;
  const reach = numbered ? 0.34 : 0.7;
  const fixed = new Set(geometry.layout.clues.map(([, cell]) => cell)); // A clue keeps its square outline.
  const ends = scene.given ? [1, geometry.layout.size] : [stepOf(scene, 0), stepOf(scene, path.length - 1)];
  return path.map((cell, index) => {
    const step = stepOf(scene, index);
    const isEnd = ends.includes(step);
    if (cell === scene.piece || (fixed.has(cell) ? scene.given : !numbered && !isEnd)) return null;
    const kind = `stop${step >= lostFrom ? " lost" : ""}${wrongSteps.includes(step) ? " wrong" : ""}`;
    const halo = fixed.has(cell) ? box(2 * reach) : isEnd && svg("circle", { r: reach });
    if (halo) halo.classList.add("halo");
    const children = [halo, svg("circle", { r: numbered ? 0.25 : 0.45 }), numbered && number(step)];
    return place(geometry, cell, kind, children, hue(progress(geometry, scene, index)));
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
