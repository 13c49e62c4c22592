// The number of tours of the puzzle: counted at once on a small board, and on request on a larger one.

import { squareCount } from "../puzzle.js";
import { button } from "../ui/controls.js";
import { Inquiry } from "../ui/inquiry.js";
import { Aside } from "../ui/status.js";
import { counted, grouped } from "../ui/words.js";

const MAX_UNASKED_SQUARES = 30;

export class Counter {
  #aside = new Aside();
  element = this.#aside.element;

  constructor(leaving) {
    this.inquiry = new Inquiry(this.#aside, leaving);
    this.element.classList.add("count");
  }

  /** With null, there is nothing to count yet. */
  reset(puzzle) {
    this.inquiry.cancel();
    if (puzzle && squareCount(puzzle) <= MAX_UNASKED_SQUARES) return this.#count(puzzle);
    const offer = button("Count the tours", () => this.#count(puzzle), { symbol: "clue" });
    offer.disabled = !puzzle;
    this.#aside.show("info", "", "", offer);
  }

  async #count(puzzle) {
    const again = () => this.#count(puzzle);
    const answer = await this.inquiry.ask("count", puzzle, { title: "Counting", again });
    if (!answer) return;
    const undirected = answer.undirected ? `That is ${grouped(answer.undirected)} undirected` : "";
    const kind = puzzle.symmetry ? ` with ${puzzle.symmetry} symmetry` : "";
    this.#aside.show("good", counted(answer.directed, "directed tour") + kind, undirected);
  }
}
