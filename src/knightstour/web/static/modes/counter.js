// The number of tours of the puzzle: counted at once on a small board, and on request on a larger one.

import { Line } from "../server.js";
import { button, facts, note, row } from "../ui/controls.js";
import { html, setChildren } from "../ui/dom.js";
import { grouped, sentence } from "../ui/words.js";

const MAX_UNASKED_SQUARES = 30;

export class Counter {
  element = html("div", { class: "stack count", "aria-live": "polite" });

  constructor(leaving) {
    this.line = new Line(leaving);
  }

  /** With null, there is nothing to count yet. */
  reset(puzzle, size) {
    this.line.cancel();
    if (puzzle && size <= MAX_UNASKED_SQUARES) this.#count(puzzle);
    else this.#offer(puzzle);
  }

  #offer(puzzle) {
    this.line.cancel();
    const offer = button("Count the tours", () => this.#count(puzzle), { symbol: "clue" });
    offer.disabled = !puzzle;
    setChildren(this.element, offer);
  }

  async #count(puzzle) {
    const progress = note("Counting…");
    setChildren(
      this.element,
      row(
        progress,
        button("Stop counting", () => this.#offer(puzzle)),
      ),
    );
    const answer = await this.line.ask(
      "count",
      puzzle,
      ({ text }) => (progress.textContent = sentence(text ?? "Counting")),
    );
    if (!answer) return;
    if (answer.status !== "found")
      return setChildren(this.element, note(`Not counted here. ${sentence(answer.reason.text)}`));
    const table = facts();
    table.show({
      "Tours, directed": grouped(answer.directed),
      "Tours, undirected": answer.undirected && grouped(answer.undirected),
    });
    setChildren(this.element, table.element);
  }
}
