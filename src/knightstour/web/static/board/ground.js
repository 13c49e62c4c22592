// What stays put while a board is shown: its squares, lettering and seams.

import { fileName, indices } from "../squares.js";
import { svg } from "../ui/dom.js";

const range = (length) => Array.from({ length }, (_, index) => index);

/** Text `size` squares high. It is set large and scaled down, since browsers round tiny font sizes. */
export const text = (words, size, x = 0, y = 0) =>
  svg("text", { transform: `translate(${x} ${y}) scale(${size / 20})` }, words);

export function ground(geometry) {
  const holes = new Set(geometry.layout.holes);
  const squares = { light: "", dark: "", hole: "" };
  let hatching = "";
  for (const cell of range(geometry.cells)) {
    const [x, y] = geometry.centre(cell);
    squares[holes.has(cell) ? "hole" : geometry.isDark(cell) ? "dark" : "light"] +=
      `M${x - 0.5},${y - 0.5}h1v1h-1z`;
    if (holes.has(cell)) hatching += `M${x - 0.5},${y}l.5-.5m.5 0l-1 1m.5 0l.5-.5`;
  }
  return [
    svg("path", { class: "hole", d: squares.hole }),
    !geometry.dense && svg("path", { class: "hatching", d: hatching }),
    svg("path", { class: "rim", d: squares.light + squares.dark }),
    svg("path", { class: "light", d: squares.light }),
    svg("path", { class: "dark", d: squares.dark }),
    svg(
      "g",
      { class: "lettering" },
      geometry.layout.shape.length > 2 ? layerNames(geometry) : coordinates(geometry),
    ),
    range(geometry.layers).map((layer) => seams(geometry, layer)),
  ];
}

/** The rows or columns that have room for a label. */
const labelled = (count, letter) => range(count).filter((index) => index % Math.ceil(letter * 1.7) === 0);

function coordinates({ rows, columns, letter }) {
  return [
    labelled(columns, letter).map((column) =>
      text(fileName(column), letter, column + 0.5, rows + letter * 1.1),
    ),
    labelled(rows, letter).map((rank) => text(rank + 1, letter, -letter * 1.15, rows - rank - 0.5)),
  ];
}

/** A square of a box is named by its layer, row and column, each from 0. */
function layerNames(geometry) {
  const { rows, columns, letter, layers, layout } = geometry;
  return range(layers).map((layer) => {
    const [left, top] = geometry.origin(layer);
    const name = indices(layer, layout.shape.slice(0, -2)).join(",");
    const small = letter * 0.8;
    return [
      text(columns > 7 * letter ? `Layer ${name}` : name, letter, left + columns / 2, top - letter),
      labelled(columns, letter).map((column) => text(column, small, left + column + 0.5, top + rows + small)),
      labelled(rows, letter).map((row) => text(row, small, left - small, top + row + 0.5)),
    ];
  });
}

/** Edges that are joined carry matching arrows, which point opposite ways where the seam twists. */
function seams(geometry, layer) {
  const { rows, columns, letter, layout } = geometry;
  if (layout.topology === "flat") return null;
  const [left, top] = geometry.origin(layer);
  const size = letter * 0.55;
  const upright = (x, way) =>
    `M${x},0v${rows}M${x - size},${rows / 2 + way * size}l${size},${-way * 2 * size}l${size},${way * 2 * size}z`;
  const arrow = (x, y) => `M${x},${y - size}l${2 * size},${size}l${-2 * size},${size}z`;
  const level = (y) => `M0,${y}h${columns}${arrow(columns / 2 - 2 * size, y)}${arrow(columns / 2, y)}`;
  let d = upright(0, 1) + upright(columns, ["mobius", "klein"].includes(layout.topology) ? -1 : 1);
  if (["torus", "klein"].includes(layout.topology)) d += level(0) + level(rows);
  return svg("path", {
    class: "seam",
    d,
    "stroke-width": letter * 0.22,
    transform: `translate(${left} ${top})`,
  });
}
