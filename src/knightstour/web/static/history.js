// Undo and redo. All that a user makes is in a position, so going back is just showing an earlier one.

import { tidy } from "./address.js";
import { iconButton } from "./ui/controls.js";
import { shortcuts } from "./ui/dom.js";

const MAX_STEPS = 500;

export function samePosition(one, other) {
  return Object.keys({ ...one, ...other }).every((name) => one[name] === other[name]);
}

export class History {
  #past = [];
  #future = [];

  /** `earlier(position)` may give a position for Undo to go on to, when no recorded one is left. */
  constructor(position, earlier = () => null) {
    this.position = position;
    this.earlier = earlier;
  }

  get canUndo() {
    return this.#past.length > 0 || Boolean(this.earlier(this.position));
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** A change that Undo takes back. */
  record(params) {
    const position = tidy(params);
    if (samePosition(position, this.position)) return;
    this.#past = [...this.#past.slice(-MAX_STEPS), this.position];
    this.#future = [];
    this.position = position;
  }

  /** A change that is no step of its own, such as panning, or the rest of a stroke. */
  amend(params) {
    this.position = tidy(params);
  }

  undo() {
    this.#future.push(this.position);
    this.position = this.#past.pop() ?? this.earlier(this.position);
  }

  redo() {
    this.#past.push(this.position);
    this.position = this.#future.pop();
  }
}

/** The buttons and keys for whichever history `current()` gives. `moved()` follows each use. */
export function undoControls(current, moved) {
  const control = (way, label) =>
    iconButton(way, label, () => {
      current()[way]();
      moved();
    });
  const [undo, redo] = [control("undo", "Undo"), control("redo", "Redo")];
  const [back, forward] = [() => undo.click(), () => redo.click()];
  shortcuts({ u: back, r: forward, "mod+z": back, "mod+y": forward, "mod+shift+z": forward });
  function update() {
    undo.disabled = !current().canUndo;
    redo.disabled = !current().canRedo;
  }
  return { buttons: [undo, redo], update };
}
