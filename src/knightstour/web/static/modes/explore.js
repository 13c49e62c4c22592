// Explore: pan and zoom across a tour far too large to build. Steps pass 2^53, so they stay strings.

import { wholeNumber } from "../address.js";
import { Atlas } from "../atlas/atlas.js";
import { Camera } from "../atlas/camera.js";
import { Line } from "../server.js";
import { parseShape } from "../squares.js";
import {
  button,
  card,
  chip,
  chips,
  field,
  iconButton,
  note,
  row,
  textInput,
  toggle,
} from "../ui/controls.js";
import { sizeField } from "../ui/settings.js";
import { shareCard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { grouped } from "../ui/words.js";

export const title = "Explore";

const BILLION = "1000000000x1000000000";
const NEAR_SCALE = 52;
const SAVE_MS = 150;

function readView(text, shape) {
  if (!text) return [shape[0] / 2, shape[1] / 2, NEAR_SCALE];
  const view = text.split(",").map(Number);
  if (view.length !== 3 || !view.every(Number.isFinite))
    throw new SyntaxError("the view is ROW,COLUMN,SCALE.");
  return view;
}

export function mount({ stage, panel, params, save, signal }) {
  let tour = {
    shape: parseShape(params.board ?? BILLION),
    closed: Boolean(params.closed),
    seed: wholeNumber(params.seed, null),
  };
  if (tour.shape.length !== 2) throw new SyntaxError("Explore shows boards with two sides.");
  let place = null; // The chosen square and its step, as the server gave them.
  let saving;

  const line = new Line(signal);
  const status = new Status();
  const camera = new Camera(tour.shape, ...readView(params.view, tour.shape));
  const on = {
    picked: (square) => locate({ square: String(square) }),
    settled: saveSoon,
    failed: (answer) => status.failure(answer),
  };
  const atlas = new Atlas(stage, camera, on, signal);
  const step = textInput("", (text) => locate({ step: text }, true), { inputmode: "numeric" });
  const square = textInput("", (text) => locate({ square: text }, true));
  const last = () => BigInt(tour.shape[0]) * BigInt(tour.shape[1]);
  const goTo = (number) => number >= 1n && number <= last() && locate({ step: String(number) }, true);
  const walk = (steps) => () => place && goTo(BigInt(place.step) + steps);

  panel.append(
    status.element,
    card(
      "",
      row(
        field("Step", step),
        iconButton("previous", "Previous step", walk(-1n)),
        iconButton("next", "Next step", walk(1n)),
      ),
      field("Square (row, column, from 0)", square),
      chips(
        chip("First step", () => goTo(1n)),
        chip("Halfway", () => goTo((last() + 1n) / 2n)),
        chip("Last step", () => goTo(last())),
      ),
    ),
    card(
      "Board",
      row(
        sizeField(tour.shape, (shape) => change({ shape })),
        iconButton("shuffle", "Another tour", () => change({ seed: (tour.seed ?? 0) + 1 })),
      ),
      toggle("Closed: end a move from the start", tour.closed, (closed) => change({ closed })),
      note(
        "Drag to pan; scroll or pinch to zoom. The tour is never built: each window is worked out as you look. " +
          "Colour runs from teal to purple in the order of the steps in view. Squares show the last three digits of their step, and all of them from close up.",
      ),
    ),
    shareCard(() => ({ ...tour, window: camera.window(0) }), "export-window"),
  );
  signal.addEventListener("abort", () => clearTimeout(saving));
  start(params.step ? { step: params.step } : null);

  function remember() {
    const view = [camera.row.toFixed(2), camera.column.toFixed(2), camera.scale.toPrecision(4)]
      .map(Number)
      .join(",");
    save({ board: tour.shape.join("x"), closed: tour.closed, seed: tour.seed, view, step: place?.step });
  }

  function saveSoon() {
    clearTimeout(saving);
    saving = setTimeout(remember, SAVE_MS);
  }

  function change(changes) {
    if (changes.shape?.length > 2)
      return status.show(
        "unsure",
        "That did not work",
        "Explore shows boards with two sides. Design shows boxes",
      );
    tour = { ...tour, ...changes };
    if (changes.shape) {
      camera.shape = tour.shape;
      camera.moveTo(...readView("", tour.shape));
    }
    start(null);
  }

  async function start(where) {
    place = null;
    atlas.show(null);
    status.show("busy", "Laying out the tour");
    const middle = { square: [camera.row, camera.column].map(Math.floor).join(",") };
    await locate(where ?? middle);
  }

  async function locate(where, follow = false) {
    const answer = await line.ask("locate", { ...tour, ...where });
    if (!answer) return;
    if (answer.status !== "found")
      return status.failure(
        answer,
        !place && where.step && button("Start from the middle", () => start(null)),
      );
    place = answer;
    if (atlas.tour !== tour) atlas.show(tour);
    if (follow) bringIntoView(place.square);
    atlas.mark(place.square);
    step.value = grouped(place.step);
    square.value = place.square.join(", ");
    status.show(
      "explore",
      `Step ${grouped(place.step)}`,
      `Of ${grouped(last())}, in ${place.closed ? "a closed" : "an open"} tour. Click any square to see its step`,
    );
    remember();
  }

  function bringIntoView([row, column]) {
    const [x, y] = [camera.x(column + 0.5) / camera.width, camera.y(row + 0.5) / camera.height];
    if (camera.detailed && Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) < 0.4) return;
    camera.moveTo(row + 0.5, column + 0.5, Math.max(camera.scale, NEAR_SCALE));
  }
}
