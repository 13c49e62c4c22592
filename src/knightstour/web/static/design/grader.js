// Whether the clues make a puzzle, how hard it is, and its sheet and playable file.

import { squareName } from "../squares.js";
import { button, card } from "../ui/controls.js";
import { Inquiry } from "../ui/inquiry.js";
import { fileTitle, fromBase64, saveFile } from "../ui/share.js";
import { Aside } from "../ui/status.js";
import { counted } from "../ui/words.js";

export class Grader {
  #aside = new Aside();
  element = card("As a puzzle", this.#aside.element);
  #heading = this.element.firstChild;
  #caveat = "";

  constructor(leaving) {
    this.inquiry = new Inquiry(this.#aside, leaving);
  }

  /** With null, there is no puzzle to grade. A symmetry is no rule of a puzzle, so it is only mentioned. */
  async reset(puzzle, symmetry) {
    this.#heading.textContent = symmetry ? "As a puzzle, without the symmetry" : "As a puzzle";
    this.#caveat = symmetry ? ". Its player is not told of the symmetry, which the count below obeys" : "";
    this.inquiry.cancel();
    this.element.hidden = !puzzle;
    if (!puzzle) return;
    const again = () => this.reset(puzzle, symmetry);
    const grade = await this.inquiry.ask("grade", puzzle, { title: "Grading", again });
    if (grade) this.#tell(puzzle, grade);
  }

  #tell(puzzle, grade) {
    const { solutions, difficulty, deductions, difference } = grade;
    if (solutions === "many") {
      const [one, other] = difference.cells.map((cell) => squareName(cell, puzzle.shape));
      const text = `Step ${difference.step} can be on ${one} or on ${other}, so the puzzle needs more clues`;
      return this.#aside.show("unsure", "More than one solution", text + this.#caveat);
    }
    if (solutions !== "one") return this.#aside.show("bad", "No solution", grade.text);
    const download = (label, format) =>
      button(label, () => this.#download(puzzle, grade, format), { symbol: "download" });
    this.#aside.show(
      "good",
      `One solution: ${difficulty}`,
      difficulty === "fiendish"
        ? "The rules alone do not finish it, so it takes trial and error"
        : `It takes ${counted(deductions, "deduction")}, and no guessing`,
      download("PDF sheet", "pdf"),
      download("Playable file", "html"),
    );
  }

  async #download(puzzle, grade, format) {
    const again = () => this.#download(puzzle, grade, format);
    const answer = await this.inquiry.ask(
      "sheet",
      { ...puzzle, format },
      { title: "Making the file", again },
    );
    if (!answer) return;
    saveFile(fromBase64(answer.file), `${fileTitle(puzzle, `${grade.difficulty} puzzle`)}.${format}`);
    this.#tell(puzzle, grade);
  }
}
