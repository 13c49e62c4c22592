// Boards from dropped files. A picture stays in the position, so that it can be resized and inverted.

import { UNPAINTED } from "../puzzle.js";
import { button, field, note, stack, textInput } from "../ui/controls.js";
import { readBytes, readPicture } from "../ui/files.js";
import { sentence } from "../ui/words.js";

const SMALLEST_PICTURE_SIDE = 24;
const OPPOSITES = { light: "dark", dark: "light", transparent: "opaque", opaque: "transparent" };

export const NO_FILE = { _picture: null, _holes: null, _reading: null };

export class Shapes {
  #reading = note();
  #invert = button("Invert the picture", () => this.#scale(this.design.puzzle.shape, OPPOSITES[this.#holes]));
  #symbols = textInput((hole) => this.#read({ file: this.#file, hole }), {
    placeholder: "As read",
    title: "The symbols that are holes, or blank, or none",
  });
  #symbolsField = field("Holes", this.#symbols);
  element = stack(this.#reading, this.#invert, this.#symbolsField);
  #file = null; // The latest that is no picture. It is kept even if it was refused, to be read again.
  #picture = null;
  #holes = null; // The shade that was taken for holes.

  constructor(design, inquiry) {
    Object.assign(this, { design, inquiry });
  }

  show({ _picture, _holes, _reading }) {
    [this.#picture, this.#holes] = [_picture, _holes];
    this.#reading.textContent = _reading ? sentence(`Read as ${_reading}`) : "";
    this.#invert.hidden = !_holes;
    this.#offerSymbols(Boolean(_reading && !_picture && this.#file));
  }

  #offerSymbols(wanted) {
    this.#symbolsField.hidden = !wanted;
    this.element.hidden = !wanted && !this.#reading.textContent;
  }

  open = async (file) => {
    const isPicture = file.type.startsWith("image/");
    const content = await this.inquiry.attempt(
      () => (isPicture ? readPicture(file) : readBytes(file)),
      () => this.open(file),
    );
    if (content === null) return;
    this.#file = isPicture ? null : content;
    this.#symbols.value = "";
    this.#offerSymbols(!isPicture);
    const side = Math.max(SMALLEST_PICTURE_SIDE, ...this.design.puzzle.shape);
    this.#read(isPicture ? { image: content, side } : { file: content });
  };

  /** Scale the picture, if there is one, to a new size. A square size gives its longer side. */
  resize(shape) {
    if (!this.#picture || shape.length !== 2) return false;
    this.#scale(shape, this.#holes, shape[0] === shape[1]);
    return true;
  }

  #scale(shape, hole, keepProportions = true) {
    const size = keepProportions ? { side: Math.max(...shape) } : { sides: shape };
    this.#read({ image: this.#picture, hole, ...size });
  }

  async #read(fields) {
    const again = () => this.#read(fields);
    const answer = await this.inquiry.ask("shape", fields, { title: "Reading the shape", again });
    if (!answer) return;
    const { shape, holes, clues, require, forbid } = answer.layout;
    this.design.change(
      { ...UNPAINTED, shape, holes, clues, require, forbid, ...answer.named },
      { _picture: fields.image, _holes: answer.hole, _reading: answer.reading },
    );
  }
}
