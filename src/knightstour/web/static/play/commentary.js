// What the status card says about a game: each function gives its tone, title, text and any buttons.

import { squareName } from "../squares.js";
import { button } from "../ui/controls.js";
import { counted } from "../ui/words.js";

export function won(game, goTo) {
  const ending = game.isClosed
    ? "It is closed: the last square is a move from the first"
    : "It is an open tour";
  return [
    "good",
    game.free ? "Solved!" : "Tour complete!",
    `All ${counted(game.layout.size, "square")}, each once. ${ending}`,
    button("Play again", () => goTo(0), { symbol: "restart" }),
  ];
}

/** Why a game that cannot go on is not won. */
function deadEnd(game) {
  if (!game.isFull) return "There are no moves left";
  if (game.isClosed || !game.mustClose) return "Every square is visited, but a move that must be used is not";
  const [first, last] = [1, game.layout.size].map((step) =>
    squareName(game.cellOf.get(step), game.layout.shape),
  );
  return `Every square is visited, but the tour does not close: ${last} is not a move from ${first}`;
}

const explained = (game, stuck, text) => (stuck ? `${deadEnd(game)}. ${text}` : text);

export const impossible = (game, reason, stuck) => [
  "bad",
  "No tour exists",
  explained(game, stuck, reason.text),
];

/** No tour fits the first `lostFrom` entries, though one fits those before. */
export function lost(game, lostFrom, stuck, goTo) {
  const name = (cell) => squareName(cell, game.layout.shape);
  const [step, cell] = game.line[lostFrom - 1];
  const back = (label) => button(label, () => goTo(lostFrom - 1), { symbol: "undo" });
  if (game.free) {
    const text = "The puzzle could be solved until you put it there";
    return [
      "bad",
      `${step} is not on ${name(cell)}`,
      explained(game, stuck, text),
      back("Go back to before it"),
    ];
  }
  const text =
    step > 1
      ? `A tour was still possible after move ${step - 1} (${name(game.cellOf.get(step - 1))}), but not after ${name(cell)}`
      : `No ${game.mustClose ? "closed " : ""}tour of this board starts from ${name(cell)}`;
  return [
    "bad",
    `Lost at move ${step}`,
    explained(game, stuck, text),
    back(step > 1 ? `Go back to move ${step - 1}` : "Choose another start"),
  ];
}

export function hinted(game, { step, cell, text }) {
  const name = squareName(cell, game.layout.shape);
  if (text) return ["hint", `Put ${step} on ${name}`, text];
  const source = game.free ? "No rule gives a next step, so this one comes from a checked solution" : "";
  const checked = "The solver has found and checked a full tour that goes this way";
  return ["hint", game.free ? `Try ${step} on ${name}` : `Try ${name}`, source || checked];
}

export function underWay(game, counts, isPossible) {
  if (game.isFull) return ["bad", "Not a tour", deadEnd(game)];
  const { size } = game.layout;
  const left = `${counted(size - game.cellOf.size, "square")} to go`;
  const possible = isPossible && game.played ? "A tour is still possible" : "";
  if (game.free) {
    const how = "Choose any number to go on from it, and choose it again to count down";
    return [
      "puzzle",
      `Where does ${game.next} go?`,
      game.played ? `${left}. ${possible}` : `${left}. ${how}`,
    ];
  }
  if (game.on === null) {
    return [
      "play",
      "Choose a starting square",
      `Then visit all ${counted(size, "square")}, each exactly once`,
    ];
  }
  return ["play", left, `${counts ? "Each ring counts the moves onward from it. " : ""}${possible}`];
}
