// Play: move the piece yourself, or solve a puzzle. After each entry the server says whether a tour still fits.

import { oneOf } from "../address.js";
import { DIFFICULTIES } from "../choices.js";
import { samePosition } from "../history.js";
import { DAILY, dailyButtons, readDay } from "../play/daily.js";
import { Game, readEntries, withoutLastEntry } from "../play/game.js";
import { Table } from "../play/table.js";
import { puzzlePart, readPuzzle, sketch, writePuzzle } from "../puzzle.js";
import { squareName, writeSteps } from "../squares.js";
import { button, card, field, row, select } from "../ui/controls.js";
import { Inquiry } from "../ui/inquiry.js";
import { puzzleSettings } from "../ui/settings.js";
import { shareBoard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { forGood } from "../ui/storage.js";
import { toast } from "../ui/toast.js";
import { capital } from "../ui/words.js";

export const title = "Play";
export const earlier = withoutLastEntry;
export const holdsWork = (params) => Boolean(params.path || params.filled || params.rest);

const UNCLUED = { clues: [], start: null, end: null };
const LEVELS = Object.fromEntries(DIFFICULTIES.map((name) => [name, capital(name)]));

export function read(params) {
  if (params.day) return { ...readPuzzle(DAILY), day: readDay(params.day) };
  const puzzle = readPuzzle(params);
  readEntries(params, puzzle.shape);
  return puzzle;
}

export function mount({ stage, panel, place, signal }) {
  let puzzle = null;
  let setUp = null; // The part of the position that the game was made for.

  const status = new Status();
  const inquiry = new Inquiry(status, signal);
  const about = (game) => ({ ...puzzle, entries: game.entries });
  const adviser = {
    outlook: (game, waiting, again) =>
      inquiry.ask("outlook", about(game), { title: waiting && "Looking ahead", again }),
    deduction: (game, again) => inquiry.ask("deduction", about(game), { title: "Reasoning", again }),
    cancel: () => inquiry.cancel(),
  };
  const changed = (way, rest) => place[way]({ ...writePuzzle(puzzle), ...table.game.position, rest });
  const table = new Table({ stage, status, adviser, changed, signal });
  const settings = puzzleSettings(change);
  const level = select(LEVELS, (choice) => forGood.set("difficulty", choice));
  const fresh = button("New puzzle", newPuzzle, { symbol: "puzzle" });
  const unclue = button("Take the clues away", () => place.go(writePuzzle({ ...puzzle, ...UNCLUED })));
  level.value = oneOf(LEVELS, forGood.get("difficulty"));

  panel.append(
    table.buttons,
    status.element,
    table.element,
    card("", row(field("Difficulty", level), fresh), dailyButtons(place), unclue),
    card("", settings.element, table.options),
    shareBoard(place, table.board, () => (table.game?.free ? "puzzle" : "game")),
  );
  return open;

  /** On a board of the same size, the entries stay as far as they are still legal. */
  function change(changes) {
    const { path, filled, rest } = changes.shape ? {} : place.position;
    place.go({ ...writePuzzle({ ...puzzle, ...changes }), path, filled, rest });
  }

  async function open(params) {
    puzzle = read(params);
    settings.show(puzzle);
    unclue.hidden = !puzzle.clues.length;
    if (puzzle.day) return openDaily();
    let { game } = table;
    if (!game || !samePosition(setUp, puzzlePart(params))) {
      table.show(null);
      table.board.show(sketch(puzzle));
      const asking = { title: "Setting up the board", again: () => open(params) };
      const answer = await inquiry.ask("board", { ...puzzle, moves: true }, asking);
      if (!answer) return;
      game = new Game(answer.layout, puzzle.closed);
      setUp = puzzlePart(params);
    }
    const rest = game.restore(params);
    const [step, cell] = rest[0] ?? [];
    if (step)
      toast(`Step ${step} cannot go on ${squareName(cell, puzzle.shape)}, so the game stops before it.`);
    table.show(game);
    changed("amend", writeSteps(rest, puzzle.shape));
  }

  /** The date gives way to the clues in the address, so a game in progress never depends on the maker. */
  async function openDaily() {
    table.show(null);
    table.board.show(sketch(puzzle));
    const asking = { title: "Making the puzzle of the day", again: openDaily };
    const answer = await inquiry.ask("puzzle", { ...puzzle, difficulty: DAILY.difficulty }, asking);
    if (!answer) return;
    toast(`This is the puzzle of ${puzzle.day}.`);
    place.amend(writePuzzle({ ...puzzle, clues: answer.layout.clues }));
    open(place.position);
  }

  async function newPuzzle() {
    status.reveal();
    const seed = Math.floor(Math.random() * 2 ** 31);
    const fields = { ...puzzle, ...UNCLUED, difficulty: level.value, seed };
    const answer = await inquiry.ask("puzzle", fields, { title: "Making a puzzle", again: newPuzzle });
    if (answer?.status === "impossible") status.show("bad", "No tour exists", answer.reason.text);
    else if (answer) place.go(writePuzzle({ ...puzzle, ...UNCLUED, clues: answer.layout.clues }));
  }
}
