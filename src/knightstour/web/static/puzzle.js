// The puzzle that Play, Design and Watch share: a board, a piece, and what is asked of the tour.
// It goes to the server as it is. `clues` is a list of [step, cell].

import { wholeNumber } from "./address.js";
import { parseShape, parseSquare, readSquares, squareName, writeSquares } from "./squares.js";

const DEFAULTS = { board: "8x8", piece: "knight", topology: "flat" };
const NAMES = [...Object.keys(DEFAULTS), "closed", "start", "end", "holes", "clues"];

export const UNPAINTED = { holes: [], clues: [], start: null, end: null };

/** Those of an address's parameters that describe the puzzle. */
export function puzzlePart(params) {
  const given = NAMES.filter((name) => params[name] && params[name] !== DEFAULTS[name]);
  return Object.fromEntries(given.map((name) => [name, name === "closed" ? "1" : params[name]]));
}

export function readPuzzle(params) {
  const { board, piece, topology, closed, start, end, holes, clues } = { ...DEFAULTS, ...puzzlePart(params) };
  const shape = parseShape(board);
  const readClue = (clue) => {
    const [step, name = ""] = clue.split(":");
    return [wholeNumber(step, 0), parseSquare(name, shape)];
  };
  return {
    shape,
    piece,
    topology,
    closed: Boolean(closed),
    start: start ? parseSquare(start, shape) : null,
    end: end ? parseSquare(end, shape) : null,
    holes: readSquares(holes, shape),
    clues: clues ? clues.split(".").map(readClue) : [],
  };
}

export function writePuzzle({ shape, piece, topology, closed, start = null, end = null, holes, clues = [] }) {
  const name = (cell) => (cell === null ? "" : squareName(cell, shape));
  const params = {
    piece,
    topology,
    closed,
    start: name(start),
    end: name(end),
    holes: writeSquares(holes, shape),
    clues: clues.map(([step, cell]) => `${step}:${name(cell)}`).join("."),
  };
  return { board: shape.join("x"), ...puzzlePart(params) };
}
