// A window on a huge tour. It fetches only what is in view, one request at a time.

import { ask } from "../server.js";
import { iconButton } from "../ui/controls.js";
import { html } from "../ui/dom.js";
import { grouped } from "../ui/words.js";
import { steer } from "./gestures.js";
import { paint } from "./paint.js";

export class Atlas {
  tour = null; // The fields that name the tour to the server.
  #things = {};
  #frame = null;
  #fetching = false;
  #fetched = "";
  #canvas = html("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": "The tour. Arrows pan, plus and minus zoom, and Enter picks the middle square.",
  });
  #scale = html("div", { class: "scale" });

  /** `on` has `picked(square)`, `settled()` for when the view is up to date, and `failed(answer)`. */
  constructor(stage, camera, on, signal) {
    Object.assign(this, { camera, on, signal });
    const zoom = (symbol, label, factor) =>
      iconButton(symbol, label, () => {
        camera.zoom(factor());
        this.update();
      });
    const stride = () => (camera.scale < 1 ? 16 : 2);
    const buttons = [
      zoom("plus", "Zoom in", stride),
      zoom("minus", "Zoom out", () => 1 / stride()),
      zoom("whole", "Show the whole board", () => 0),
    ];
    stage.append(
      html("div", { class: "atlas" }, this.#canvas, html("div", { class: "zoom" }, buttons), this.#scale),
    );
    steer(this.#canvas, camera, { moved: this.update, picked: (place) => this.#pick(place.map(Math.floor)) });

    this.#measure();
    const observer = new ResizeObserver(() => this.#measure());
    observer.observe(this.#canvas);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("themechange", this.update, { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", this.update, { signal });
  }

  show(tour) {
    this.tour = tour;
    this.#things = {};
    this.update();
  }

  mark(square) {
    this.#things.chosen = square;
    this.update();
  }

  update = () => {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      const [, , rows, columns] = this.camera.window(0);
      this.#scale.textContent = `${grouped(rows)} × ${grouped(columns)} squares in view`;
      paint(this.#canvas, this.camera, this.#things);
      this.#fetch();
    });
  };

  #measure() {
    const { camera } = this;
    Object.assign(camera, { width: this.#canvas.clientWidth || 1, height: this.#canvas.clientHeight || 1 });
    camera.moveTo(camera.row, camera.column);
    this.update();
  }

  #pick(square) {
    if (square.every((index, axis) => index >= 0 && index < this.camera.shape[axis])) this.on.picked(square);
  }

  async #fetch() {
    const { tour, camera } = this;
    const [job, slot] = camera.detailed ? ["window", "detail"] : ["sample", "sample"];
    const fields = { ...tour, window: camera.window(0.2) };
    const question = job + JSON.stringify(fields);
    if (!tour || this.#fetching) return;
    if (question === this.#fetched && this.#things[slot] !== undefined) return this.#settle();
    this.#fetching = this.#canvas.ariaBusy = true;
    const answer = await ask(job, fields, { signal: this.signal });
    this.#fetching = false;
    if (!answer) return;
    if (tour === this.tour) {
      this.#fetched = question;
      this.#things[slot] = answer.status === "found" ? answer : null;
      if (answer.status !== "found") this.on.failed(answer);
    }
    this.update();
  }

  #settle() {
    this.#canvas.ariaBusy = false;
    this.on.settled();
  }
}
