// The Design section's tools. Each gives back the puzzle as it is after a touch.

import { sameMove } from "../squares.js";

export const TOOLS = {
  hole: ["Hole", "hole"],
  start: ["Start", "start"],
  end: ["End", "flag"],
  clue: ["Clue", "clue"],
  require: ["Use", "require"],
  forbid: ["Avoid", "forbid"],
  erase: ["Erase", "erase"],
};

/** The start, end or clue on a cell, as the tool and step that would paint it. */
export function markerOn(puzzle, cell) {
  const [step] = puzzle.clues.find(([, square]) => square === cell) ?? [];
  const tool = step ? "clue" : ["start", "end"].find((name) => puzzle[name] === cell);
  return tool && { tool, step };
}

export function withoutMarker(puzzle, cell) {
  return {
    ...puzzle,
    clues: puzzle.clues.filter(([, square]) => square !== cell),
    start: puzzle.start === cell ? null : puzzle.start,
    end: puzzle.end === cell ? null : puzzle.end,
  };
}

export const mended = (puzzle, cell) => ({ ...puzzle, holes: puzzle.holes.filter((hole) => hole !== cell) });

export function erased(puzzle, cell) {
  const elsewhere = (moves) => moves.filter((move) => !move.includes(cell));
  const { require, forbid } = puzzle;
  return {
    ...mended(withoutMarker(puzzle, cell), cell),
    require: elsewhere(require),
    forbid: elsewhere(forbid),
  };
}

export function withHole(puzzle, cell) {
  const next = erased(puzzle, cell);
  return { ...next, holes: [...next.holes, cell].sort((one, other) => one - other) };
}

export function withMarker(puzzle, { tool, step }, cell) {
  const next = mended(withoutMarker(puzzle, cell), cell);
  if (tool !== "clue") return { ...next, [tool]: cell };
  return { ...next, clues: [...next.clues.filter(([other]) => other !== step), [step, cell]] };
}

/** `rule` is "require" or "forbid". A move that has the rule already loses it. */
export function withMove(puzzle, rule, move) {
  const others = (moves) => moves.filter((known) => !sameMove(known, move));
  const next = { ...puzzle, require: others(puzzle.require), forbid: others(puzzle.forbid) };
  return next[rule].length < puzzle[rule].length ? next : { ...next, [rule]: [...next[rule], move] };
}
