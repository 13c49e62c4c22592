// The puzzle that Play, Design and Watch share: a board, a piece, and what is asked of the tour.
// It goes to the server as it is. `clues` is a list of [step, cell], and `require` and `forbid` of moves.

import { isOn } from "./address.js";
import { MAX_CELLS } from "./choices.js";
import {
  cellCount,
  parseShape,
  parseSquare,
  readMoves,
  readSquares,
  readSteps,
  squareName,
  writeMoves,
  writeSquares,
  writeSteps,
} from "./squares.js";

const DEFAULTS = { board: "8x8", piece: "knight", topology: "flat" };

export const UNPAINTED = { holes: [], clues: [], require: [], forbid: [], start: null, end: null };

const NAMES = [...Object.keys(DEFAULTS), "closed", ...Object.keys(UNPAINTED)];

/** Those of an address's parameters that describe the puzzle. */
export function puzzlePart(params) {
  const values = { ...params, closed: isOn(params.closed) && "1" };
  const given = NAMES.filter((name) => values[name] && values[name] !== DEFAULTS[name]);
  return Object.fromEntries(given.map((name) => [name, values[name]]));
}

export const otherPart = (params) =>
  Object.fromEntries(Object.entries(params).filter(([name]) => !NAMES.includes(name)));

export const isPainted = (params) => Object.keys(UNPAINTED).some((name) => params[name]);

export function readPuzzle(params) {
  const given = { ...DEFAULTS, ...puzzlePart(params) };
  const shape = parseShape(given.board);
  return {
    shape,
    piece: given.piece,
    topology: given.topology,
    closed: Boolean(given.closed),
    start: given.start ? parseSquare(given.start, shape) : null,
    end: given.end ? parseSquare(given.end, shape) : null,
    holes: [...new Set(readSquares(given.holes, shape))],
    clues: readSteps(given.clues, shape),
    require: readMoves(given.require, shape),
    forbid: readMoves(given.forbid, shape),
  };
}

/** It takes a layout too. */
export function writePuzzle(puzzle) {
  const { shape, piece, topology, closed, start, end, holes, clues, require, forbid } = {
    ...UNPAINTED,
    ...puzzle,
  };
  const name = (cell) => (cell === null ? "" : squareName(cell, shape));
  const params = {
    piece,
    topology,
    closed,
    start: name(start),
    end: name(end),
    holes: writeSquares(holes, shape),
    clues: writeSteps(clues, shape),
    require: writeMoves(require, shape),
    forbid: writeMoves(forbid, shape),
  };
  return { board: shape.join("x"), ...puzzlePart(params) };
}

export const squareCount = ({ shape, holes }) => cellCount(shape) - holes.length;

export const hasInnerClues = (puzzle) =>
  puzzle.clues.some(([step]) => step > 1 && step < squareCount(puzzle));

/**
 * The puzzle's layout as far as the page knows it without the server, or null if it is too large to show.
 * It is on show while the server is asked, and stays if that fails, so the board always matches the controls.
 */
export function sketch(given) {
  const puzzle = { ...DEFAULTS, ...UNPAINTED, ...given };
  if (cellCount(puzzle.shape) > MAX_CELLS) return null;
  const size = squareCount(puzzle);
  const ends = [
    [1, puzzle.start],
    [size, puzzle.end],
  ].filter(([, cell]) => cell !== null);
  const shape = puzzle.shape;
  return {
    ...puzzle,
    title: `${shape.join("x")} board`,
    size,
    clues: [...puzzle.clues, ...ends],
    vectors: [],
  };
}
