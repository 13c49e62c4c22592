// The fields that choose a size, a piece and a surface.

import { UNPAINTED } from "../puzzle.js";
import { parseShape } from "../squares.js";
import { field, row, select, textInput, toggle } from "./controls.js";
import { html } from "./dom.js";
import { toast } from "./toast.js";

const PIECES = {
  knight: "Knight",
  king: "King",
  queen: "Queen",
  rook: "Rook",
  bishop: "Bishop",
  pawn: "Pawn",
  wazir: "Wazir (0,1)",
  ferz: "Ferz (1,1)",
  camel: "Camel (1,3)",
  zebra: "Zebra (2,3)",
  giraffe: "Giraffe (1,4)",
  antelope: "Antelope (3,4)",
  fiveleaper: "Fiveleaper",
  other: "Other leap…",
};
export const SURFACES = {
  flat: "Flat",
  cylinder: "Cylinder",
  torus: "Torus",
  mobius: "Möbius",
  klein: "Klein",
};

export function sizeField(shape, onchange) {
  function read(text) {
    try {
      shape = parseShape(text);
    } catch (error) {
      toast(error.message);
      input.value = shape.join("x");
      return;
    }
    input.value = shape.join("x");
    onchange(shape);
  }
  const input = textInput(shape.join("x"), read, { title: "Rows x columns: 8, 5x6 or 4x4x4" });
  return field("Size", input);
}

/** The piece's menu, and a field for a leap that shows when the menu says "other". */
export function pieceFields(piece, onchange, firstChoices = {}) {
  const choices = { ...firstChoices, ...PIECES };
  const named = Object.hasOwn(choices, piece);
  const input = textInput(named ? "" : piece, (leap) => leap && onchange(leap), {
    placeholder: "2,3 or 0,3+2,2",
  });
  const leap = field("Leap", input);
  leap.hidden = named;
  const menu = select(choices, named ? piece : "other", (choice) => {
    leap.hidden = choice !== "other";
    if (leap.hidden) onchange(choice);
    else if (input.value) onchange(input.value);
  });
  return [field("Piece", menu), leap];
}

/** `change` gets the parts of the puzzle that are new. Another size clears what was painted. */
export function puzzleSettings(puzzle, change) {
  const [piece, leap] = pieceFields(puzzle.piece, (piece) => change({ piece }));
  return html(
    "div",
    { class: "stack" },
    row(
      sizeField(puzzle.shape, (shape) => change({ shape, ...UNPAINTED })),
      piece,
      field(
        "Surface",
        select(SURFACES, puzzle.topology, (topology) => change({ topology })),
      ),
    ),
    leap,
    toggle("Closed: end a move from the start", puzzle.closed, (closed) => change({ closed })),
  );
}
