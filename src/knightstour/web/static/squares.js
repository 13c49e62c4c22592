// A cell is a square's place in reading order, from 0. People see names: a1, or I,J,K in a box.

export function parseShape(text) {
  if (!/^\s*[1-9]\d{0,14}(\s*[x×]\s*[1-9]\d{0,14})*\s*$/i.test(text)) {
    throw new SyntaxError(`“${text.slice(0, 40)}” is not a size. Write it like 8, 5x6 or 4x4x4.`);
  }
  const sides = text.split(/[x×]/i).map(Number);
  return sides.length === 1 ? [sides[0], sides[0]] : sides;
}

export const cellCount = (shape) => shape.reduce((cells, side) => cells * side, 1);

export function indices(cell, shape) {
  return shape.map((side, axis) => Math.floor(cell / cellCount(shape.slice(axis + 1))) % side);
}

export function fileName(column) {
  const letter = String.fromCharCode(97 + (column % 26));
  return column < 26 ? letter : fileName(Math.floor(column / 26) - 1) + letter;
}

export function squareName(cell, shape) {
  const place = indices(cell, shape);
  const hasFileNames = shape.length === 2 && shape[1] <= 26 * 27; // Up to zz, as on the server.
  return hasFileNames ? fileName(place[1]) + (shape[0] - place[0]) : place.join(",");
}

export function parseSquare(name, shape) {
  const [, file, rank] = /^([a-z]+)(\d+)$/.exec(name.toLowerCase()) ?? [];
  const place = file
    ? [shape[0] - rank, [...file].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 96, 0) - 1]
    : name.split(",").map((index) => (/^\d+$/.test(index) ? Number(index) : -1));
  if (place.length !== shape.length || place.some((index, axis) => index < 0 || index >= shape[axis])) {
    throw new SyntaxError(`“${name.slice(0, 40)}” is not a square of this board.`);
  }
  return place.reduce((cell, index, axis) => cell * shape[axis] + index, 0);
}

// In an address a list is joined by dots: a1.b3 for squares, a1-b3.c2-d4 for moves, and 1:a1.9:e2 for steps.

const items = (text) => (text ? text.split(".") : []);

export const writeSquares = (cells, shape) => cells.map((cell) => squareName(cell, shape)).join(".");
export const readSquares = (text, shape) => items(text).map((name) => parseSquare(name, shape));

export const writeMoves = (moves, shape) =>
  moves.map((move) => move.map((cell) => squareName(cell, shape)).join("-")).join(".");
export const readMoves = (text, shape) =>
  items(text).map((move) => {
    const ends = move.split("-");
    if (ends.length !== 2) throw new SyntaxError(`“${move.slice(0, 40)}” is not a move such as a1-b3.`);
    return ends.map((name) => parseSquare(name, shape));
  });

export const writeSteps = (steps, shape) =>
  steps.map(([step, cell]) => `${step}:${squareName(cell, shape)}`).join(".");
export const readSteps = (text, shape) =>
  items(text).map((item) => {
    const [, step, name] = /^([1-9]\d{0,8}):(.*)$/.exec(item) ?? [];
    if (!step) throw new SyntaxError(`“${item.slice(0, 40)}” is not a step and a square, such as 9:e2.`);
    return [Number(step), parseSquare(name, shape)];
  });

export const sameMove = (one, other) => one.every((cell) => other.includes(cell));
