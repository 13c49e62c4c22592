// The fields that choose a size, a piece and a surface. Each has an `element`, and `show` sets its value.

import { UNPAINTED } from "../puzzle.js";
import { parseShape } from "../squares.js";
import { field, row, select, stack, textInput, toggle } from "./controls.js";
import { toast } from "./toast.js";
import { ungrouped } from "./words.js";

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

/** `onchange` gets only a size that differs from the one shown. */
export function sizeField(onchange) {
  let shown = "";
  const input = textInput(read, { title: "Rows x columns: 8, 5x6 or 4x4x4" });
  function read(text) {
    input.value = shown;
    try {
      const shape = parseShape(ungrouped(text));
      if (shape.join("x") !== shown) onchange(shape);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      toast(error.message);
    }
  }
  return { element: field("Size", input), show: (shape) => (input.value = shown = shape.join("x")) };
}

/** The piece's menu, and the field `leap`, which shows when the menu says "other". */
export function pieceField(onchange, firstChoices = {}) {
  const choices = { ...firstChoices, ...PIECES };
  const input = textInput((text) => text && onchange(text), { placeholder: "2,3 or 0,3+2,2" });
  const leap = field("Leap", input);
  const menu = select(choices, (choice) => {
    leap.hidden = choice !== "other";
    if (leap.hidden) onchange(choice);
    else if (input.value) onchange(input.value);
  });
  function show(piece) {
    leap.hidden = Object.hasOwn(choices, piece) && piece !== "other";
    menu.value = leap.hidden ? piece : "other";
    if (!leap.hidden) input.value = piece;
  }
  return { element: field("Piece", menu), leap, show };
}

/** `change` gets the parts of the puzzle that are new. Another size starts from an empty board. */
export function puzzleSettings(change) {
  const size = sizeField((shape) => change({ shape, ...UNPAINTED }));
  const piece = pieceField((name) => change({ piece: name }));
  const surface = select(SURFACES, (topology) => change({ topology }));
  const closed = toggle("Closed: end a move from the start", (on) => change({ closed: on }));
  function show(puzzle) {
    size.show(puzzle.shape);
    piece.show(puzzle.piece);
    surface.value = puzzle.topology;
    closed.value = puzzle.closed;
  }
  return {
    element: stack(row(size.element, piece.element, field("Surface", surface)), piece.leap, closed),
    show,
  };
}
