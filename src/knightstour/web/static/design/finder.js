// Finds and shows what Design is asked for: a tour, a better tour, the working starts, or a tour of each part.

import { writeAddress } from "../address.js";
import { hasInnerClues, squareCount, writePuzzle } from "../puzzle.js";
import { squareName, writeSquares } from "../squares.js";
import { button, linkButton } from "../ui/controls.js";
import { counted, listed } from "../ui/words.js";

export const VIEWS = { tour: "A tour", starts: "Working starts", parts: "Each part" };
const JOBS = { tour: "solve", starts: "starts", parts: "parts" };

export class Finder {
  tour = null; // The answer on show, if it is a tour.

  /** `design` gives the `wish` that its position holds, shows a view, and changes the position. */
  constructor(design, status, inquiry) {
    Object.assign(this, { design, status, inquiry });
  }

  /** What the server needs to know of the wish. */
  get #fields() {
    const { puzzle, symmetry, seed } = this.design.wish;
    return { ...puzzle, symmetry, seed };
  }

  #ask(job, fields, title, again, more = {}) {
    return this.inquiry.ask(job, { ...this.#fields, ...fields }, { title, again, ...more });
  }

  /** True if the puzzle turns out to have a tour. */
  async find(again) {
    const { view, path } = this.design.wish;
    const bare = await this.#ask("board", {}, "Searching", again);
    if (!bare) return false;
    this.design.show(bare.layout, {});
    const answer = await this.#ask(JOBS[view], { path }, "Searching", again);
    if (!answer) return false;
    this.design.show(bare.layout, answer.scene ?? {}, answer.measures);
    if (answer.status === "impossible") this.#tellReason(answer.reason);
    else if (view === "starts") this.#tellStarts(answer.scene);
    else if (view === "parts") this.status.show("good", answer.title, answer.text);
    else this.#tellTour(answer);
    return answer.status === "found" && view !== "parts";
  }

  #tellReason({ kind, text }) {
    const { puzzle, view } = this.design.wish;
    const canTrim = view === "tour" && !hasInnerClues(puzzle);
    const inParts = view === "tour" && kind === "unreachable";
    this.status.show(
      "bad",
      view === "parts" ? "A part has no tour" : "No tour exists",
      text,
      canTrim && button("Drop squares", () => this.#trim(), { symbol: "hole" }),
      inParts && button("Tour each part", () => this.design.go({ show: "parts" })),
    );
  }

  #tellStarts({ chosen }) {
    if (!chosen.length) return this.status.show("bad", "No start works", "Choose “A tour” to see why");
    const example = squareName(chosen[0], this.design.wish.puzzle.shape);
    const text = `A tour can start from any ticked square, such as ${example}, and from no other`;
    this.status.show("good", counted(chosen.length, "working start"), text);
  }

  #tellTour(answer, remark = "") {
    const { puzzle, dropped } = this.design.wish;
    const { scene, text, measures = {} } = answer;
    const shared = writePuzzle(puzzle);
    const scores = Object.entries(measures).map(([name, score]) => counted(score, name.slice(0, -1)));
    const names = listed(dropped.map((cell) => squareName(cell, puzzle.shape)));
    const sentences = [
      scores.length ? `${text}, with ${listed(scores)}` : text,
      names && `Dropped: ${names}`,
      remark,
    ];
    const watching = { ...shared, path: writeSquares(scene.path, puzzle.shape) };
    this.tour = answer;
    this.status.show(
      "good",
      scene.closed ? "A closed tour" : "An open tour",
      sentences.filter(Boolean).join(". "),
      button("Another", () => this.#another(), { symbol: "shuffle" }),
      linkButton("Watch", writeAddress("watch", watching), "watch"),
      linkButton("Play", writeAddress("play", shared), "play"),
    );
  }

  /** Put a tour on show and in the position, with no new search. */
  #adopt(answer, way) {
    this.design.show(answer.layout, answer.scene, answer.measures);
    this.design.keep({ path: writeSquares(answer.scene.path, answer.layout.shape) }, way);
    this.tour = answer;
  }

  async #another() {
    const { tour } = this;
    const fields = { path: tour.scene.path, seed: Math.floor(Math.random() * 2 ** 31) };
    const answer = await this.#ask("another", fields, "Searching", () => this.#another());
    if (answer?.status === "only") return this.#tellTour(tour, "No tour with other moves exists");
    if (!answer) return;
    this.#adopt(answer, "record");
    this.#tellTour(answer);
  }

  /** Each better tour is shown as it is found, and the best so far stays when the search is stopped. */
  async untangle(measure) {
    this.status.reveal();
    let way = "record"; // The whole search is one step of Undo.
    const improve = (answer) => {
      this.#adopt(answer, way);
      way = "amend";
    };
    const answer = await this.#ask(
      "untangle",
      { path: this.tour.scene.path, measure, seed: Math.floor(Math.random() * 2 ** 31) },
      `Looking for fewer ${measure}`,
      () => this.untangle(measure),
      {
        onProgress: ({ preview }) => preview && improve(preview),
        stop: () => this.#tellTour(this.tour, "That is the best found so far"),
      },
    );
    if (!answer) return;
    improve(answer);
    this.#tellTour(
      answer,
      answer.optimal ? `No tour has fewer ${measure}` : "That is the best found in the time",
    );
  }

  async #trim() {
    const { puzzle } = this.design.wish;
    const answer = await this.#ask("solve", { trim: true }, "Trimming the shape", () => this.#trim());
    if (answer?.status === "impossible") {
      const text = `No few of the ${counted(squareCount(puzzle), "square")} were found that it would help to drop`;
      return this.status.show("bad", "Still no tour", text);
    }
    if (!answer) return;
    const { holes, forbid } = answer.layout; // A move to a dropped square needs no forbidding.
    const write = (cells) => writeSquares(cells, puzzle.shape);
    const dropped = holes.filter((cell) => !puzzle.holes.includes(cell));
    // A clue for the last step now needs a smaller number, which `end` always has.
    const [, end = puzzle.end] = puzzle.clues.find(([step]) => step === squareCount(puzzle)) ?? [];
    const clues = puzzle.clues.filter(([, cell]) => cell !== end);
    this.design.change(
      { holes, forbid, clues, end },
      { dropped: write(dropped), path: write(answer.scene.path) },
    );
  }
}
