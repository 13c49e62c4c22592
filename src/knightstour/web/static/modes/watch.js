// Watch: step through a tour, or through a classic method at work.

import { oneOf, wholeNumber } from "../address.js";
import { BoardView } from "../board/view.js";
import { METHODS } from "../choices.js";
import { readPuzzle, sketch, writePuzzle } from "../puzzle.js";
import { readSquares } from "../squares.js";
import { button, card, facts, field, note, row, select } from "../ui/controls.js";
import { Inquiry } from "../ui/inquiry.js";
import { Player } from "../ui/player.js";
import { puzzleSettings } from "../ui/settings.js";
import { shareBoard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { Replay } from "./replay.js";

export const title = "Watch";
export const holdsWork = () => false;

const MENU = { auto: "A finished tour", ...METHODS };
const ABOUT = {
  auto: "A checked tour, one move at a time.",
  warnsdorff: "Always move to the square with the fewest onward moves. It is quick, and it can fail.",
  backtracking:
    "Try every move in turn, and back up from each dead end. Try it on 5x5: on 8x8 it takes millions of steps.",
  neural:
    "One neuron for each move. Sweeps switch them on and off until every square has two. Several loops mean another try.",
  blocks: "Cut the board into blocks, tour each, and join them by swapping pairs of moves. Try it on 20x20.",
};

export function read(params) {
  const puzzle = readPuzzle(params);
  return {
    puzzle,
    path: readSquares(params.path, puzzle.shape), // A tour that another section handed over.
    method: oneOf(MENU, params.method),
    seed: wholeNumber(params.seed, null),
    at: wholeNumber(params.at, null),
  };
}

export function mount({ stage, panel, place, signal }) {
  let run = null;
  let replay = null;
  let wantsAnEnd = false; // "Another run" passes over runs that are too long to show, if it can.

  const status = new Status();
  const inquiry = new Inquiry(status, signal);
  const board = new BoardView(stage);
  const player = new Player(show, signal);
  const work = facts();
  const about = note();
  const menu = select(MENU, (method) => restart({ method, seed: null }));
  const settings = puzzleSettings((changes) => restart({ puzzle: { ...run.puzzle, ...changes } }));
  const first = button("Back to the first run", () => restart({ seed: null }), { symbol: "restart" });

  panel.append(
    player.buttons,
    status.element,
    card("", player.element, work.element),
    card("", row(field("Method", menu), button("Another run", another, { symbol: "shuffle" })), about, first),
    card("Board", settings.element),
    shareBoard(place, board, () => `${run?.method.replace("auto", "tour")} at ${player.position}`),
  );
  return open;

  function restart(changes) {
    const { puzzle, method, seed } = { ...run, ...changes };
    place.go({ ...writePuzzle(puzzle), method: method !== "auto" && method, seed });
  }

  function another() {
    wantsAnEnd = true;
    restart({ seed: (run.seed ?? 0) + 1 });
  }

  /** With no position to restore, it starts to play. */
  async function open(params) {
    run = read(params);
    const { puzzle, method, seed, path, at } = run;
    const fields = { ...puzzle, method, seed, path, ending: wantsAnEnd };
    [replay, wantsAnEnd] = [null, false];
    menu.value = method;
    first.hidden = seed === null;
    about.textContent = ABOUT[method] ?? "";
    settings.show(puzzle);
    work.show({});
    player.load(0);
    board.show(sketch(puzzle));
    const answer = await inquiry.ask("watch", fields, {
      title: "Running the method",
      again: () => open(params),
    });
    if (!answer) return;
    run.seed = answer.seed;
    replay = new Replay(answer.events, answer.layout);
    const hopeless = answer.events.length === 1;
    player.load(answer.events.length, hopeless ? 1 : (at ?? 0));
    if (at === null && !hopeless && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
  }

  function show(position) {
    if (!replay) return;
    place.amend({ ...place.position, seed: run.seed, at: position });
    replay.seek(position);
    board.show(replay.layout, replay.scene());
    status.element.ariaBusy = player.playing; // A screen reader could not keep up.
    status.show(...replay.story());
    const { counts } = replay;
    const shown = {
      backtracking: { Steps: counts.step, "Back-ups": counts["back-up"] },
      warnsdorff: { Steps: counts.step, Restarts: counts.restart },
      neural: {
        Sweeps: counts.sweep,
        "Moves switched on": replay.links.size || replay.path.length,
        Restarts: counts.restart,
      },
      blocks: { Blocks: counts.block, Joins: counts.join },
    };
    work.show(shown[run.method] ?? {});
  }
}
