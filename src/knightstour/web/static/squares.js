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
  return shape.length === 2 ? fileName(place[1]) + (shape[0] - place[0]) : place.join(",");
}

export function parseSquare(name, shape) {
  const [, file, rank] = /^([a-z]+)(\d+)$/.exec(name) ?? [];
  const place = file
    ? [shape[0] - rank, [...file].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 96, 0) - 1]
    : name.split(",").map((index) => (/^\d+$/.test(index) ? Number(index) : -1));
  if (place.length !== shape.length || place.some((index, axis) => index < 0 || index >= shape[axis])) {
    throw new SyntaxError(`“${name.slice(0, 40)}” is not a square of this board.`);
  }
  return place.reduce((cell, index, axis) => cell * shape[axis] + index, 0);
}

export const writeSquares = (cells, shape) => cells.map((cell) => squareName(cell, shape)).join(".");
export const readSquares = (text, shape) =>
  text ? text.split(".").map((name) => parseSquare(name, shape)) : [];
