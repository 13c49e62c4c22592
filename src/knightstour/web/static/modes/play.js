// Play: move the piece yourself. After each move the server says whether a tour is still possible.

import { BoardView } from "../board/view.js";
import { readPuzzle, writePuzzle } from "../puzzle.js";
import { Line } from "../server.js";
import { readSquares, squareName, writeSquares } from "../squares.js";
import { button, card, iconButton, row, toggle } from "../ui/controls.js";
import { html, setChildren, shortcuts } from "../ui/dom.js";
import { puzzleSettings } from "../ui/settings.js";
import { picture, shareCard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { toast } from "../ui/toast.js";
import { counted } from "../ui/words.js";
import { Game } from "./game.js";

export const title = "Play";

const startsWith = (list, head) => head.every((cell, place) => list[place] === cell);

export function mount({ stage, panel, params, save, signal }) {
  let puzzle = readPuzzle(params);
  const restored = readSquares(params.path, puzzle.shape);
  let game = null;
  let outlook = null; // The server's last word, with the path that it was `about`.
  let wish = null; // "hint" or "finish": asked for in this position.
  const options = { counts: true, warnings: true };

  const line = new Line(signal);
  const status = new Status();
  const board = new BoardView(stage, { pick });
  const name = (cell) => squareName(cell, puzzle.shape);
  const hint = button("Hint", askHint, { symbol: "hint", primary: true, title: "Hint (H)" });
  const undo = iconButton("undo", "Undo", () => game && goTo(game.played - 1));
  const redo = iconButton("redo", "Redo", () => game && goTo(game.played + 1));
  const restart = iconButton("restart", "Start again", () => goTo(0));
  const finish = iconButton("flag", "Finish it for me", () => refresh("finish"));
  const meter = html("progress", { "aria-label": "Squares visited", value: 0 });
  const tally = html("span", { class: "tally" });
  const moves = html("ol", { class: "moves", "aria-label": "Moves" });
  const option = (label, key) =>
    toggle(label, options[key], (on) => {
      options[key] = on;
      refresh(wish);
    });

  panel.append(
    status.element,
    card("", row(hint, undo, redo, restart, finish), row(meter, tally), moves),
    card(
      "Game",
      puzzleSettings(puzzle, (changes) => load({ ...puzzle, ...changes })),
      option("Show onward moves", "counts"),
      option("Warn me as soon as the game is lost", "warnings"),
    ),
    shareCard(() => picture(board)),
  );
  const [back, forward] = [() => undo.click(), () => redo.click()];
  shortcuts(
    { h: () => hint.click(), u: back, r: forward, "mod+z": back, "mod+y": forward, "mod+shift+z": forward },
    signal,
  );
  load(puzzle, restored);

  async function load(next, path = []) {
    puzzle = next;
    game = outlook = null;
    status.show("busy", "Setting up the board");
    const answer = await line.ask("board", { ...puzzle, moves: true });
    if (!answer) return;
    if (!answer.layout) {
      board.clear();
      return status.failure(answer);
    }
    game = new Game(answer.layout, path);
    if (game.played < path.length)
      toast(`Move ${game.played + 1} of this link is not legal, so the game stops before it.`);
    refresh();
  }

  function pick(cell) {
    if (!game) return;
    if (game.play(cell)) refresh();
    else if (cell === game.path.at(-2)) goTo(game.played - 1);
    else toast(`${name(cell)} ${game.objection(cell)}.`);
  }

  function goTo(played) {
    game?.goTo(played);
    refresh();
  }

  function askHint() {
    if (board.scene.hint != null) pick(board.scene.hint);
    else refresh("hint");
  }

  /** The outlook if it covers this position: a tour that starts with it, or a loss that it starts with. */
  function knownOutlook() {
    const { path } = game;
    if (outlook?.status === "found") return startsWith(outlook.path, path) ? outlook : null;
    if (outlook?.status === "lost")
      return startsWith(path, outlook.about.slice(0, outlook.lostFrom)) ? outlook : null;
    return outlook?.status === "impossible" ? outlook : null;
  }

  async function refresh(wanted = null) {
    if (!game) return;
    wish = wanted;
    line.cancel();
    const { path } = game;
    const won = game.isFull && (game.isClosed || !puzzle.closed);
    const stuck = !won && game.played > 0 && game.targets().length === 0;
    const telling = !won && (options.warnings || wish || stuck);
    save({ ...writePuzzle(puzzle), path: writeSquares(path, puzzle.shape) });
    let known = telling ? knownOutlook() : null;
    draw(known, won, stuck);
    if (!telling || known) return grant(known);

    const fields = { ...puzzle, path };
    const again = () => refresh(wanted);
    const answer = await (wish || stuck
      ? status.search("Looking ahead", line, "outlook", fields, again)
      : line.ask("outlook", fields));
    if (!answer) return;
    outlook = { ...answer, about: path };
    known = knownOutlook();
    draw(known, won, stuck);
    if (known) grant(known);
    else status.failure(answer);
  }

  function grant(known) {
    if (wish !== "finish" || known?.status !== "found") return;
    for (const cell of known.path.slice(game.played)) game.play(cell);
    refresh();
  }

  function draw(known, won, stuck) {
    const { path, layout, played } = game;
    const hinted = wish === "hint" && known?.status === "found" ? known.path[played] : null;
    board.show(layout, {
      path,
      piece: path.at(-1),
      closed: game.isClosed,
      targets: game.targets().map(([cell, onward]) => [cell, options.counts ? onward : null]),
      hint: hinted,
      lostFrom: known?.lostFrom,
      marked: known?.status === "impossible" ? known.scene?.marked : [],
    });
    board.element.classList.toggle("won", won);
    hint.lastChild.textContent = hinted === null ? "Hint" : `Play ${name(hinted)}`;
    hint.disabled = finish.disabled = won;
    undo.disabled = restart.disabled = played === 0;
    redo.disabled = played === game.line.length;
    Object.assign(meter, { max: layout.size, value: played });
    tally.textContent = `${played} of ${layout.size}`;
    listMoves(known?.lostFrom ?? Infinity);
    tell(known, won, stuck, hinted);
  }

  function listMoves(lostFrom) {
    const hadFocus = moves.contains(document.activeElement);
    const entry = (cell, place) => {
      const current = place + 1 === game.played;
      const kind = place >= game.played ? "undone" : place + 1 >= lostFrom ? "lost" : "";
      const attributes = {
        type: "button",
        class: kind,
        tabindex: current ? 0 : -1,
        "aria-current": current && "step",
      };
      return html(
        "li",
        {},
        html(
          "button",
          { ...attributes, onclick: () => goTo(place + 1) },
          html("small", {}, place + 1),
          " ",
          name(cell),
        ),
      );
    };
    setChildren(moves, game.line.map(entry));
    const current = moves.querySelector("[aria-current]");
    moves.scrollTop = current ? current.offsetTop - moves.clientHeight / 2 : 0;
    if (hadFocus) current?.focus({ preventScroll: true });
  }

  function tell(known, won, stuck, hinted) {
    const { path, layout, played } = game;
    if (won) {
      const ending = game.isClosed
        ? "It is closed: the last square is a move from the first"
        : "It is an open tour";
      const again = button("Play again", () => goTo(0), { symbol: "restart" });
      status.show(
        "good",
        "Tour complete!",
        `All ${counted(layout.size, "square")}, each once. ${ending}`,
        again,
      );
    } else if (known?.status === "impossible") {
      status.failure(known);
    } else if (known?.status === "lost") {
      const last = known.lostFrom - 1;
      const text = last
        ? `A tour was still possible after move ${last} (${name(path[last - 1])}), but not after ${name(path[last])}`
        : `No ${puzzle.closed ? "closed " : ""}tour of this board starts from ${name(path[0])}`;
      const goBack = button(last ? `Go back to move ${last}` : "Choose another start", () => goTo(last), {
        symbol: "undo",
      });
      status.show(
        "bad",
        `Lost at move ${known.lostFrom}`,
        stuck ? `There are no moves left. ${text}` : text,
        goBack,
      );
    } else if (hinted !== null) {
      status.show(
        "hint",
        `Try ${name(hinted)}`,
        "The solver has found and checked a full tour that goes this way",
      );
    } else if (played === 0) {
      status.show(
        "play",
        game.targets().length ? "Start on the square marked 1" : "Choose a starting square",
        `Then visit all ${counted(layout.size, "square")}, each exactly once`,
      );
    } else {
      const left = `${counted(layout.size - played, "square")} to go`;
      const counts = options.counts ? "Each ring counts the moves onward from it. " : "";
      status.show("play", left, `${counts}${known ? "A tour is still possible" : ""}`);
    }
  }
}
