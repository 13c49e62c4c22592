// Paints the part of a huge tour that is in view: its moves when near, and a sample of its steps when far.

import { hue } from "../board/scene.js";
import { grouped } from "../ui/words.js";

const FULL_NUMBER_SCALE = 76;
const SHORT_NUMBER_SCALE = 34;
const LINE_PIXELS = 100; // The least distance between numbered lines.

/** The page's colours, which a canvas cannot take from the style sheet by itself. */
function palette(canvas) {
  const resolve = (colour) => {
    canvas.style.color = colour;
    return getComputedStyle(canvas).color;
  };
  const names = ["light-square", "dark-square", "card", "ink", "amber"];
  const colours = Object.fromEntries(names.map((name) => [name, resolve(`var(--${name})`)]));
  const tone = resolve("light-dark(black, white)") === "rgb(0, 0, 0)" ? "0.48 0.125" : "0.8 0.115";
  return { ...colours, path: (share) => `oklch(${tone} ${hue(share)})` };
}

export function paint(canvas, camera, { detail, sample, chosen }) {
  const ratio = devicePixelRatio;
  [canvas.width, canvas.height] = [camera.width * ratio, camera.height * ratio];
  const pen = canvas.getContext("2d");
  const colours = palette(canvas);
  pen.scale(ratio, ratio);
  Object.assign(pen, { lineCap: "round", textAlign: "center", textBaseline: "middle" });
  const near = camera.detailed && camera.scale >= 1;
  squares(pen, camera, colours, near);
  if (near && detail) moves(pen, camera, colours, detail);
  if (near && detail && camera.scale >= SHORT_NUMBER_SCALE) numbers(pen, camera, colours, detail);
  if (!near && sample) shades(pen, camera, colours, sample);
  if (!near) graticule(pen, camera, colours);
  if (chosen) ring(pen, camera, colours, chosen);
}

/** Fill a range of squares. It is cut to the view first, since a canvas cannot hold 10^11 pixels. */
function fill(pen, camera, top, left, bottom, right) {
  const snap = (at, most) =>
    Math.round(Math.max(-2, Math.min(at, most + 2)) * devicePixelRatio) / devicePixelRatio;
  const [x, x2] = [left, right].map((column) => snap(camera.x(column), camera.width));
  const [y, y2] = [top, bottom].map((row) => snap(camera.y(row), camera.height));
  pen.fillRect(x, y, x2 - x || 1, y2 - y || 1);
}

function squares(pen, camera, colours, near) {
  const [top, left, rows, columns] = camera.window(0);
  pen.fillStyle = colours["light-square"];
  fill(pen, camera, top, left, top + rows, left + columns);
  if (!near || camera.scale < 12) return;
  pen.fillStyle = colours["dark-square"];
  pen.globalAlpha = 0.55;
  for (let row = top; row < top + rows; row++) {
    for (let column = left; column < left + columns; column++) {
      if ((row + column + camera.shape[0]) % 2) fill(pen, camera, row, column, row + 1, column + 1);
    }
  }
  pen.globalAlpha = 1;
}

const centre = (camera, { window: [top, left, , columns] }, cell) => [
  camera.x(left + (cell % columns) + 0.5),
  camera.y(top + Math.floor(cell / columns) + 0.5),
];

// Colour shows the order of the steps among those fetched: over the whole tour they would all look alike.
function moves(pen, camera, colours, detail) {
  const strokes = new Map();
  detail.next.forEach((to, from) => {
    if (to < 0) return;
    const share = detail.shares[from];
    if (!strokes.has(share)) strokes.set(share, new Path2D());
    strokes.get(share).moveTo(...centre(camera, detail, from));
    strokes.get(share).lineTo(...centre(camera, detail, to));
  });
  pen.lineWidth = Math.max(0.8, camera.scale * 0.06);
  for (const [share, stroke] of strokes) {
    pen.strokeStyle = colours.path(share);
    pen.stroke(stroke);
  }
}

function numbers(pen, camera, colours, detail) {
  const { scale } = camera;
  detail.steps?.forEach((step, cell) => {
    const [x, y] = centre(camera, detail, cell);
    if (x < -scale || y < -scale || x > camera.width + scale || y > camera.height + scale) return;
    // From near, the digits come in lines of six. From farther, only the last three show.
    const full = scale >= FULL_NUMBER_SCALE && step.length > 3;
    const lines = full ? grouped(step).match(/(\d+,)?\d+,?(?=(\d{3},\d{3},?)*$)/g) : [step.slice(-3)];
    const size = scale * (full ? 0.125 : 0.25);
    const [width, height] = full
      ? [scale * 0.66, size * (1.2 * lines.length + 0.7)]
      : [scale * 0.56, scale * 0.4];
    pen.fillStyle = colours.path(detail.shares[cell]);
    pen.beginPath();
    pen.roundRect(x - width / 2, y - height / 2, width, height, scale * (full ? 0.09 : 0.2));
    pen.fill();
    pen.fillStyle = colours.card;
    pen.font = `600 ${size}px system-ui, sans-serif`;
    lines.forEach((text, line) =>
      pen.fillText(text, x, y + (line - (lines.length - 1) / 2) * size * 1.2 + size * 0.06),
    );
  });
}

function shades(pen, camera, colours, { rows, columns, shares }) {
  shares.forEach((share, index) => {
    const [row, column] = [Math.floor(index / (columns.length - 1)), index % (columns.length - 1)];
    pen.fillStyle = colours.path(share);
    fill(pen, camera, rows[row], columns[column], rows[row + 1], columns[column + 1]);
  });
}

/** Numbered lines at round rows and columns, which show how far and where the view is. */
function graticule(pen, camera, colours) {
  const [top, left, rows, columns] = camera.window(0);
  const power = 10 ** Math.floor(Math.log10(LINE_PIXELS / camera.scale));
  const gap = power * [1, 2, 5, 10].find((times) => times * power * camera.scale >= LINE_PIXELS * 0.999);
  const within = (first, length) =>
    Array.from(
      { length: length / gap + 1 },
      (_, index) => (Math.floor(first / gap) + index + 1) * gap,
    ).filter((at) => at < first + length);
  const [x, y] = [Math.max(0, camera.x(0)), Math.max(0, camera.y(0))];
  Object.assign(pen, { fillStyle: colours.card, font: "600 11px system-ui, sans-serif", textAlign: "left" });
  for (const row of within(top, rows)) pen.fillText(grouped(row), x + 6, camera.y(row) + 11);
  for (const column of within(left, columns)) pen.fillText(grouped(column), camera.x(column) + 6, y + 12);
  pen.globalAlpha = 0.25;
  for (const row of within(top, rows)) fill(pen, camera, row, left, row, left + columns);
  for (const column of within(left, columns)) fill(pen, camera, top, column, top + rows, column);
  pen.globalAlpha = 1;
}

function ring(pen, camera, colours, [row, column]) {
  const side = Math.max(14, camera.scale * 0.9);
  pen.beginPath();
  pen.roundRect(camera.x(column + 0.5) - side / 2, camera.y(row + 0.5) - side / 2, side, side, side / 8);
  for (const [colour, width] of [
    [colours.card, 7],
    [colours.amber, 4],
  ]) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    pen.stroke();
  }
}
