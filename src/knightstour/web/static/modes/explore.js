// Explore: pan and zoom across a tour far too large to build. Steps pass 2^53, so they stay strings.

import { isOn, wholeNumber } from "../address.js";
import { Atlas } from "../atlas/atlas.js";
import { Camera } from "../atlas/camera.js";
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
import { Inquiry } from "../ui/inquiry.js";
import { sizeField } from "../ui/settings.js";
import { shareCard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { toast } from "../ui/toast.js";
import { grouped } from "../ui/words.js";

export const title = "Explore";

const BILLION = "1000000000x1000000000";
const NEAR_SCALE = 52;
const TWO_SIDES = "Explore shows boards with two sides. Design shows boxes.";
const ABOUT =
  "Drag to pan; scroll or pinch to zoom. The tour is never built: each window is worked out as you look. " +
  "Colour runs from teal to purple in the order of the steps in view. Squares show the last three digits " +
  "of their step, and all of them from close up.";

export function read(params) {
  const shape = parseShape(params.board ?? BILLION);
  if (shape.length !== 2) throw new SyntaxError(TWO_SIDES);
  const view = params.view?.split(",").map(Number) ?? [shape[0] / 2, shape[1] / 2, NEAR_SCALE];
  if (view.length !== 3 || !view.every(Number.isFinite))
    throw new SyntaxError("the view is ROW,COLUMN,SCALE.");
  return { tour: { shape, closed: isOn(params.closed), seed: wholeNumber(params.seed, null) }, view };
}

export function mount({ stage, panel, place, signal }) {
  let tour = null;
  let chosen = null; // The chosen square and its step, as the server gave them.
  let locating = null; // The latest search for a step, which gives true if it finds one.

  const status = new Status();
  const inquiry = new Inquiry(status, signal);
  const camera = new Camera();
  const share = shareCard(place, shown);
  const on = {
    picked: (square) => locate({ square: String(square) }),
    moved: remember,
    settled: share.update,
    failed: (answer) => inquiry.fail(answer, () => open(place.position)),
  };
  const atlas = new Atlas(stage, camera, on, signal);
  const step = textInput((text) => locate({ step: text }, true), { inputmode: "numeric" });
  const square = textInput((text) => locate({ square: text }, true));
  const last = () => BigInt(tour.shape[0]) * BigInt(tour.shape[1]);
  const goTo = (number) => number >= 1n && number <= last() && locate({ step: String(number) }, true);
  const walk = (steps) => async () => (await locating) && goTo(BigInt(chosen.step) + steps);
  const change = (changes) => place.go({ ...place.position, step: null, ...changes });
  const size = sizeField((shape) =>
    shape.length === 2 ? change({ board: shape.join("x"), view: null }) : toast(TWO_SIDES),
  );
  const closed = toggle("Closed: end a move from the start", (wanted) => change({ closed: wanted }));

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
        size.element,
        iconButton("shuffle", "Another tour", () => change({ seed: (tour.seed ?? 0) + 1 })),
      ),
      closed,
      note(ABOUT),
    ),
    share.element,
  );
  return open;

  function shown() {
    if (!chosen) return null;
    const window = camera.window(0);
    const name = `knight-${tour.shape.join("x")}-from-row-${window[0]}-column-${window[1]}`;
    return { element: atlas.picture, name, text: camera.isNear && ["export-window", { ...tour, window }] };
  }

  function remember() {
    if (!chosen) return;
    const view = [camera.row.toFixed(2), camera.column.toFixed(2), camera.scale.toPrecision(4)].map(Number);
    place.amend({ ...place.position, view: view.join(","), step: chosen.step });
  }

  function open(params) {
    const wish = read(params);
    [tour, chosen] = [wish.tour, null];
    size.show(tour.shape);
    closed.value = tour.closed;
    step.value = square.value = "";
    camera.shape = tour.shape;
    camera.moveTo(...wish.view);
    atlas.show(null);
    share.update();
    const middle = { square: [camera.row, camera.column].map(Math.floor).join(",") };
    locate(params.step ? { step: params.step } : middle, Boolean(params.step) && !params.view);
  }

  function locate(where, follow = false) {
    locating = find(where, follow);
  }

  async function find(where, follow) {
    const asking = { title: !chosen && "Laying out the tour", again: () => locate(where, follow) };
    const answer = await inquiry.ask("locate", { ...tour, ...where }, asking);
    if (answer?.status === "impossible") return status.show("bad", "No tour exists", answer.reason.text);
    if (!answer) {
      const fromLink = !chosen && where.step && status.element.dataset.tone !== "busy";
      if (fromLink) status.actions.append(button("Start from the middle", () => change({})));
      return;
    }
    chosen = answer;
    if (atlas.tour !== tour) atlas.show(tour);
    if (follow) bringIntoView(chosen.square);
    atlas.mark(chosen.square);
    step.show(grouped(chosen.step));
    square.show(chosen.square.join(", "));
    status.show(
      "explore",
      `Step ${grouped(chosen.step)}`,
      `Of ${grouped(last())}, in ${chosen.closed ? "a closed" : "an open"} tour. Click any square to see its step`,
    );
    remember();
    return true;
  }

  function bringIntoView([down, across]) {
    const [x, y] = [camera.x(across + 0.5) / camera.width, camera.y(down + 0.5) / camera.height];
    if (camera.isNear && Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) < 0.4) return;
    camera.moveTo(down + 0.5, across + 0.5, Math.max(camera.scale, NEAR_SCALE));
  }
}
