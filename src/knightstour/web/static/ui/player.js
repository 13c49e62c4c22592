// Play, pause, step and scrub through numbered positions.

import { button, field, iconButton, row, stack, toolbar } from "./controls.js";
import { html, setChildren, shortcuts } from "./dom.js";
import { icon } from "./icons.js";
import { grouped } from "./words.js";

export class Player {
  position = 0;
  length = 0;
  #frame = null;

  /** `show(position)` draws a position. */
  constructor(show, signal) {
    this.show = show;
    this.toggle = button("Play", () => (this.#frame ? this.pause() : this.play()), {
      symbol: "start",
      primary: true,
    });
    this.slider = html("input", {
      type: "range",
      min: 0,
      max: 0,
      value: 0,
      "aria-label": "Position",
    });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    // The slider is the logarithm of the events a second.
    this.speed = html("input", { type: "range", min: 0, max: 3, step: 0.1, value: 0.7 });
    this.tally = html("span", { class: "tally" });
    const moves = {
      first: () => this.jump(0),
      previous: () => this.jump(this.position - 1),
      next: () => this.jump(this.position + 1),
      last: () => this.jump(this.length),
    };
    this.buttons = toolbar(
      iconButton("first", "To the start", moves.first),
      iconButton("previous", "Step back", moves.previous),
      this.toggle,
      iconButton("next", "Step forward", moves.next),
      iconButton("last", "To the end", moves.last),
    );
    this.element = stack(row(this.slider, this.tally), field("Speed", this.speed));
    shortcuts(
      {
        " ": () => this.toggle.click(),
        arrowleft: moves.previous,
        arrowright: moves.next,
        home: moves.first,
        end: moves.last,
      },
      signal,
    );
    signal.addEventListener("abort", () => this.#stop());
  }

  get playing() {
    return this.#frame !== null;
  }

  load(length, position = 0) {
    this.slider.max = this.length = length;
    this.toggle.disabled = length === 0;
    this.jump(position);
  }

  jump(position) {
    this.#stop();
    this.#seek(position);
  }

  pause() {
    this.jump(this.position);
  }

  play() {
    if (this.position === this.length) this.#seek(0);
    let [before, owed] = [null, 1];
    const tick = (now) => {
      owed += (Math.min(now - (before ?? now), 250) / 1000) * 10 ** this.speed.valueAsNumber;
      before = now;
      if (owed >= 1) this.#seek(this.position + Math.floor(owed));
      owed %= 1;
      if (this.position === this.length) this.pause();
      else this.#frame = requestAnimationFrame(tick);
    };
    this.#frame = requestAnimationFrame(tick);
    setChildren(this.toggle, icon("pause"), "Pause");
  }

  #stop() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    setChildren(this.toggle, icon("start"), "Play");
  }

  #seek(position) {
    this.slider.value = this.position = Math.max(0, Math.min(position, this.length));
    this.tally.textContent = `${grouped(this.position)} of ${grouped(this.length)}`;
    this.show(this.position);
  }
}
