// Watch: step through a tour, or through a classic method at work.

import { wholeNumber } from "../address.js";
import { BoardView } from "../board/view.js";
import { readPuzzle, writePuzzle } from "../puzzle.js";
import { Line } from "../server.js";
import { readSquares, writeSquares } from "../squares.js";
import { button, card, facts, field, note, row, select } from "../ui/controls.js";
import { Player } from "../ui/player.js";
import { puzzleSettings } from "../ui/settings.js";
import { picture, shareCard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { Replay } from "./replay.js";

export const title = "Watch";

const METHODS = {
  auto: "A finished tour",
  warnsdorff: "Warnsdorff's rule",
  backtracking: "Backtracking",
  neural: "Neural network",
  blocks: "Blocks",
};
const ABOUT = {
  auto: "A checked tour, one move at a time.",
  warnsdorff: "Always move to the square with the fewest onward moves. It is quick, and it can fail.",
  backtracking:
    "Try every move in turn, and back up from each dead end. Try it on 5x5: on 8x8 it takes millions of steps.",
  neural:
    "One neuron for each move. Sweeps switch them on and off until every square has two. Several loops mean another try.",
  blocks: "Cut the board into blocks, tour each, and join them by swapping pairs of moves. Try it on 20x20.",
};

export function mount({ stage, panel, params, save, signal }) {
  let puzzle = readPuzzle(params);
  let path = readSquares(params.path, puzzle.shape); // A tour that another section handed over.
  let method = Object.hasOwn(METHODS, params.method) ? params.method : "auto";
  let seed = wholeNumber(params.seed, null);
  let replay = null;

  const line = new Line(signal);
  const status = new Status();
  const board = new BoardView(stage);
  const player = new Player(show, remember, signal);
  const work = facts();
  const about = note();
  const menu = select(METHODS, method, (choice) => restart({}, choice, seed));

  panel.append(
    status.element,
    card("", player.element, work.element),
    card(
      "",
      row(
        field("Method", menu),
        button("Another run", () => restart({}, method, (seed ?? 0) + 1), { symbol: "shuffle" }),
      ),
      about,
    ),
    card(
      "Board",
      puzzleSettings(puzzle, (changes) => restart(changes, method, seed)),
    ),
    shareCard(() => picture(board)),
  );
  load(wholeNumber(params.at, null));

  function remember(at = player.position) {
    const position = replay ? player.position : at;
    save({
      ...writePuzzle(puzzle),
      method: method !== "auto" && method,
      seed,
      path: writeSquares(path, puzzle.shape),
      at: position,
    });
  }

  function restart(changes, nextMethod, nextSeed) {
    [puzzle, path, method, seed] = [{ ...puzzle, ...changes }, [], nextMethod, nextSeed];
    load(null);
  }

  /** With no position to restore, it starts to play. */
  async function load(at) {
    replay = null;
    about.textContent = ABOUT[method];
    work.show({});
    player.load(0);
    remember(at);
    const answer = await status.search(
      "Running the method",
      line,
      "watch",
      { ...puzzle, method, seed, path },
      () => load(at),
    );
    if (!answer) return;
    if (!answer.events) {
      board.clear();
      return status.failure(answer);
    }
    replay = new Replay(answer.events, answer.layout);
    const hopeless = answer.events.length === 1;
    player.load(answer.events.length, hopeless ? 1 : (at ?? 0));
    if (at === null && !hopeless && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
  }

  function show(position) {
    if (!replay) return;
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
    work.show(shown[method] ?? {});
  }
}
