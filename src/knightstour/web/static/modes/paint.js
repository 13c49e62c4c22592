// The Design section's tools. Each gives back the puzzle as it is after a touch on one cell.

export const TOOLS = {
  hole: ["Hole", "hole"],
  start: ["Start", "start"],
  end: ["End", "flag"],
  clue: ["Clue", "clue"],
  erase: ["Erase", "erase"],
};

function erased(puzzle, cell) {
  return {
    ...puzzle,
    holes: puzzle.holes.filter((hole) => hole !== cell),
    clues: puzzle.clues.filter(([, square]) => square !== cell),
    start: puzzle.start === cell ? null : puzzle.start,
    end: puzzle.end === cell ? null : puzzle.end,
  };
}

/** Whether the cell already has what the tool paints, in which case a touch takes it away. */
export function has(puzzle, tool, cell) {
  if (tool === "hole") return puzzle.holes.includes(cell);
  if (tool === "clue") return puzzle.clues.some(([, square]) => square === cell);
  return puzzle[tool] === cell;
}

export function painted(puzzle, tool, cell, step) {
  const next = erased(puzzle, cell);
  if (tool === "hole") next.holes = [...next.holes, cell].sort((a, b) => a - b);
  if (tool === "clue") next.clues = [...next.clues.filter(([other]) => other !== step), [step, cell]];
  if (tool === "start" || tool === "end") next[tool] = cell;
  return next;
}

/** The layout with this puzzle's holes and clues, to show while the server is being asked. */
export function sketch(layout, { holes, clues, start, end }) {
  const size = layout.size + layout.holes.length - holes.length;
  const ends = [
    [1, start],
    [size, end],
  ].filter(([, cell]) => cell !== null);
  return { ...layout, size, holes, clues: [...clues, ...ends] };
}
