// A window on a huge tour. It fetches only what is in view, one request at a time.

import { ask } from "../server.js";
import { iconButton } from "../ui/controls.js";
import { html, setChildren, svg } from "../ui/dom.js";
import { grouped } from "../ui/words.js";
import { steer } from "./gestures.js";
import { paint } from "./paint.js";

const KEYS = "The tour. Arrows pan, plus and minus zoom, and Enter picks the middle square.";

export class Atlas {
  tour = null; // The fields that name the tour to the server.
  #things = {};
  #frame = null;
  #fetching = false;
  #fetched = "";
  picture = svg("svg", { "aria-hidden": "true" });
  #map = html("div", { class: "map", tabindex: 0, role: "application", "aria-label": KEYS }, this.picture);
  #scale = html("div", { class: "scale" });

  /** `on` has `picked(square)`, `moved()`, `settled()` for when the view is up to date, and `failed(answer)`. */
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
      html("div", { class: "atlas" }, this.#map, html("div", { class: "zoom" }, buttons), this.#scale),
    );
    steer(this.#map, camera, { moved: this.update, picked: (place) => this.#pick(place.map(Math.floor)) });

    this.#measure();
    const observer = new ResizeObserver(() => this.#measure());
    observer.observe(this.#map);
    signal.addEventListener("abort", () => observer.disconnect());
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
    this.#map.ariaBusy = Boolean(this.tour);
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      if (this.signal.aborted) return;
      const [, , rows, columns] = this.camera.window(0);
      this.#scale.textContent = `${grouped(rows)} × ${grouped(columns)} squares in view`;
      this.picture.setAttribute("viewBox", `0 0 ${this.camera.width} ${this.camera.height}`);
      setChildren(this.picture, paint(this.camera, this.#things));
      this.on.moved();
      this.#fetch();
    });
  };

  #measure() {
    const { camera } = this;
    Object.assign(camera, { width: this.#map.clientWidth || 1, height: this.#map.clientHeight || 1 });
    camera.moveTo(camera.row, camera.column);
    this.update();
  }

  #pick(square) {
    if (square.every((index, axis) => index >= 0 && index < this.camera.shape[axis])) this.on.picked(square);
  }

  async #fetch() {
    const { tour, camera } = this;
    const [job, slot] = camera.isNear ? ["window", "detail"] : ["sample", "sample"];
    const fields = { ...tour, window: camera.window(0.2) };
    const question = job + JSON.stringify(fields);
    if (!tour || this.#fetching) return;
    if (question === this.#fetched && this.#things[slot] !== undefined) return this.#settle();
    this.#fetching = true;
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
    this.#map.ariaBusy = false;
    this.on.settled();
  }
}
