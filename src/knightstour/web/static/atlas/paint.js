// Draws the part of a huge tour that is in view: its moves when near, and a sample of its steps when far.

import { hue } from "../board/scene.js";
import { svg } from "../ui/dom.js";
import { grouped } from "../ui/words.js";

const CHEQUERED_SCALE = 12;
const SHORT_NUMBER_SCALE = 34;
const FULL_NUMBER_SCALE = 76;
const LINE_PIXELS = 100; // The least distance between numbered lines.

const short = (pixels) => Math.round(pixels * 10) / 10;

export function paint(camera, { detail, sample, chosen }) {
  const near = camera.isNear;
  return [
    squares(camera),
    near && detail && moves(camera, detail),
    near && detail?.steps && camera.scale >= SHORT_NUMBER_SCALE && numbers(camera, detail),
    !near && sample && shades(camera, sample),
    !near && graticule(camera),
    chosen && ring(camera, chosen),
  ];
}

/** Path data for a range of squares. It is cut to the view first, since no picture holds 10^11 pixels. */
function area(camera, top, left, bottom, right) {
  const within = (at, most) => short(Math.max(-2, Math.min(at, most + 2)));
  const [x, x2] = [left, right].map((column) => within(camera.x(column), camera.width));
  const [y, y2] = [top, bottom].map((row) => within(camera.y(row), camera.height));
  return `M${x},${y}H${Math.max(x2, x + 1)}V${Math.max(y2, y + 1)}H${x}z`;
}

function squares(camera) {
  const [top, left, rows, columns] = camera.window(0);
  let dark = "";
  for (let row = top; camera.scale >= CHEQUERED_SCALE && row < top + rows; row++) {
    for (let column = left; column < left + columns; column++) {
      if ((row + column + camera.shape[0]) % 2) dark += area(camera, row, column, row + 1, column + 1);
    }
  }
  return [
    svg("path", { class: "light", d: area(camera, top, left, top + rows, left + columns) }),
    svg("path", { class: "dark", d: dark }),
  ];
}

const centre = (camera, { window: [top, left, , columns] }, cell) => [
  short(camera.x(left + (cell % columns) + 0.5)),
  short(camera.y(top + Math.floor(cell / columns) + 0.5)),
];

const isInView = ({ width, height }, [x, y], margin) =>
  x > -margin && y > -margin && x < width + margin && y < height + margin;

// Colour shows the order of the steps among those fetched: over the whole tour they would all look alike.
function moves(camera, detail) {
  const strokes = new Map();
  detail.next.forEach((to, from) => {
    const start = centre(camera, detail, from);
    if (to < 0 || !isInView(camera, start, 3 * camera.scale)) return;
    const share = detail.shares[from];
    strokes.set(share, `${strokes.get(share) ?? ""}M${start}L${centre(camera, detail, to)}`);
  });
  const paths = [...strokes].map(([share, d]) => svg("path", { class: "move", d, "--hue": hue(share) }));
  return svg("g", { "stroke-width": Math.max(0.8, camera.scale * 0.06) }, paths);
}

function numbers(camera, detail) {
  const { scale } = camera;
  return detail.steps.map((step, cell) => {
    const [x, y] = centre(camera, detail, cell);
    if (!isInView(camera, [x, y], scale / 2)) return null;
    // From near, the digits come in lines of six. From farther, only the last three show.
    const full = scale >= FULL_NUMBER_SCALE && step.length > 3;
    const lines = full ? grouped(step).match(/(\d+,)?\d+,?(?=(\d{3},\d{3},?)*$)/g) : [step.slice(-3)];
    const size = scale * (full ? 0.125 : 0.25);
    const [width, height] = full
      ? [scale * 0.66, size * (1.2 * lines.length + 0.7)]
      : [scale * 0.56, scale * 0.4];
    return svg(
      "g",
      { class: "step", "font-size": size, "--hue": hue(detail.shares[cell]) },
      svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: scale * (full ? 0.09 : 0.2) }),
      lines.map((text, line) =>
        svg("text", { x, y: y + (line - (lines.length - 1) / 2) * size * 1.2 }, text),
      ),
    );
  });
}

function shades(camera, { rows, columns, shares }) {
  return shares.map((share, index) => {
    const [row, column] = [Math.floor(index / (columns.length - 1)), index % (columns.length - 1)];
    const d = area(camera, rows[row], columns[column], rows[row + 1], columns[column + 1]);
    return svg("path", { class: "shade", d, "--hue": hue(share) });
  });
}

/** Numbered lines at round rows and columns, which show how far and where the view is. */
function graticule(camera) {
  const [top, left, rows, columns] = camera.window(0);
  const power = 10 ** Math.floor(Math.log10(LINE_PIXELS / camera.scale));
  const gap = power * [1, 2, 5, 10].find((times) => times * power * camera.scale >= LINE_PIXELS * 0.999);
  const within = (first, length) =>
    Array.from(
      { length: length / gap + 1 },
      (_, index) => (Math.floor(first / gap) + index + 1) * gap,
    ).filter((at) => at < first + length);
  const [x, y] = [Math.max(0, camera.x(0)), Math.max(0, camera.y(0))];
  const level = (row) => [
    svg("path", { d: area(camera, row, left, row, left + columns) }),
    svg("text", { x: x + 6, y: camera.y(row) + 11 }, grouped(row)),
  ];
  const upright = (column) => [
    svg("path", { d: area(camera, top, column, top + rows, column) }),
    svg("text", { x: camera.x(column) + 6, y: y + 12 }, grouped(column)),
  ];
  return svg("g", { class: "graticule" }, within(top, rows).map(level), within(left, columns).map(upright));
}

function ring(camera, [row, column]) {
  const side = Math.max(14, camera.scale * 0.9);
  const [x, y] = [camera.x(column + 0.5), camera.y(row + 0.5)];
  const frame = { x: x - side / 2, y: y - side / 2, width: side, height: side, rx: side / 8 };
  return (
    isInView(camera, [x, y], side) &&
    ["ring edge", "ring"].map((kind) => svg("rect", { class: kind, ...frame }))
  );
}
