// The state of the board after the first few of a method's events. The events come from the solver itself.

import { squareName } from "../squares.js";
import { counted } from "../ui/words.js";

const key = (move) => String([...move].sort((a, b) => a - b));

export class Replay {
  constructor(events, layout) {
    this.events = events;
    this.layout = layout;
    this.#rewind();
  }

  #rewind() {
    this.position = 0;
    this.counts = { step: 0, "back-up": 0, sweep: 0, block: 0, join: 0, restart: 0 };
    this.#clear();
  }

  #clear() {
    this.path = [];
    this.links = new Map();
    this.blocks = [];
  }

  get event() {
    return this.events[this.position - 1] ?? { kind: "ready" };
  }

  seek(position) {
    if (position < this.position) this.#rewind();
    while (this.position < position) {
      const { kind, squares = [], added = [], removed = [] } = this.events[this.position++];
      if (kind in this.counts) this.counts[kind]++;
      if (kind === "restart" || kind === "found") this.#clear();
      if (kind === "step" || kind === "found") this.path.push(...squares);
      if (kind === "back-up") this.path.pop();
      if (kind === "block") this.blocks.push(squares);
      for (const move of removed) this.links.delete(key(move));
      for (const move of added) this.links.set(key(move), move);
    }
  }

  scene() {
    const { kind, squares = [], degrees = [], added = [], removed = [], closed } = this.event;
    return {
      path: [...this.path],
      piece: this.path.at(-1),
      closed,
      links: [...this.links.values()],
      added,
      removed,
      blocks: this.blocks,
      targets: kind === "candidates" ? squares.map((cell, place) => [cell, degrees[place] ?? null]) : [],
      marked: kind === "back-up" || kind === "impossible" ? squares : [],
    };
  }

  /** The tone, title and text that describe the latest event. */
  story() {
    const { kind, squares = [], added = [], removed = [], text } = this.event;
    const name = squares.length ? squareName(squares[0], this.layout.shape) : "";
    const stories = {
      ready: ["watch", "Ready", "Press play, step with the arrows, or drag the slider"],
      step: [
        "watch",
        `Step ${this.path.length}: ${name}`,
        `${counted(this.layout.size - this.path.length, "square")} to go`,
      ],
      "back-up": ["unsure", `Backing up from ${name}`, "Nothing from there leads to a tour"],
      candidates: [
        "watch",
        counted(squares.length, "choice"),
        "Each ring counts the moves onward from it. The fewest wins",
      ],
      sweep: [
        "watch",
        `Sweep ${this.counts.sweep}`,
        `${counted(added.length, "move")} switched on, and ${removed.length} off`,
      ],
      block: ["watch", `Block ${this.counts.block}`, "Each block has a small tour of its own"],
      join: [
        "watch",
        `Join ${this.counts.join}`,
        `${counted(removed.length, "move")} gave way to ${added.length}, which makes two paths one`,
      ],
      restart: ["unsure", "Starting again", text],
      found: ["good", "Tour complete", `All ${counted(this.layout.size, "square")}, each once, and checked`],
      impossible: ["bad", "No tour exists", text],
      undecided: ["unsure", "Undecided", text],
    };
    return stories[kind];
  }
}
