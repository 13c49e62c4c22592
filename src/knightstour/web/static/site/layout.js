// The knight's moves on a flat board, so that a game can begin while Python loads.

import { sketch } from "../puzzle.js";
import { cellCount, indices } from "../squares.js";

const MAX_CELLS = 400;

/** What the job "board" would give, or null if that takes Python. The next job finds any bad clue. */
export function knightsLayout(fields) {
  const layout = sketch(fields);
  if (layout?.piece !== "knight" || layout.topology !== "flat") return null;
  const { shape, holes, require, forbid } = layout;
  if (shape.length !== 2 || cellCount(shape) > MAX_CELLS || require.length || forbid.length) return null;
  const places = Array.from({ length: cellCount(shape) }, (_, cell) => indices(cell, shape));
  const isLeap = ([row, column], [toRow, toColumn]) => Math.abs((row - toRow) * (column - toColumn)) === 2;
  const squares = [...places.keys()].filter((cell) => !holes.includes(cell));
  const goals = (cell) => squares.filter((goal) => isLeap(places[cell], places[goal]));
  return { ...layout, moves: places.map((_, cell) => (holes.includes(cell) ? [] : goals(cell))) };
}
