// A game with its board and buttons. Both the Play section and the playable file are built on it.
//
// They differ in their `adviser`, whose methods take the game and may be asynchronous:
//   outlook(game, waiting, again)   {status: "found", path}, {status: "lost", lostFrom}, or "impossible"
//   deduction(game, again)          {deduction: {step, cell, text, evidence, findings}}, or null there if no rule applies
//   cancel()
// Either gives null if it has no answer, and has said why. `waiting` is true if the player is waiting for it.

import { wholeNumber } from "../address.js";
import { BoardView } from "../board/view.js";
import { squareName } from "../squares.js";
import { button, card, field, iconButton, row, stack, textInput, toggle, toolbar } from "../ui/controls.js";
import { html, shortcuts } from "../ui/dom.js";
import { forGood } from "../ui/storage.js";
import { toast } from "../ui/toast.js";
import * as commentary from "./commentary.js";
import { moveList } from "./moves.js";

const TYPING_MS = 1000; // Digits typed within this time of each other make one number.

export class Table {
  game = null;
  #outlook = null; // The adviser's last word, with the entries that it was `about`.
  #hint = null;
  #turn = 0; // Counts the changes, so that an answer about an earlier one is dropped.
  #typed = { digits: "", at: 0 };
  #refusal = null; // Why the number last typed cannot be placed. Until another is chosen, none is.

  /** `changed(way)` follows each change by the player: "record" for entries, and "amend" for the selection. */
  constructor({ stage, status, adviser, changed, signal }) {
    Object.assign(this, { status, adviser, changed });
    this.board = new BoardView(stage, { pick: (cell) => this.#pick(cell) });
    this.hint = button("Hint", () => this.#askHint(), { symbol: "hint", primary: true, title: "Hint (H)" });
    this.restart = button("Start again", () => this.#goTo(0), { symbol: "restart" });
    this.finish = iconButton("flag", "Finish it for me", () => this.#refresh("finish"));
    this.eraser = button("Erase", () => this.#erase(), { symbol: "erase", title: "Erase (Delete)" });
    this.number = textInput((text) => this.#choose(text), { inputmode: "numeric" });
    this.freeControls = row(field("Number to place", this.number), this.eraser);
    this.meter = html("progress", { "aria-label": "Squares visited", value: 0 });
    this.tally = html("span", { class: "tally" });
    this.moves = moveList((played) => this.#goTo(played));
    this.counts = this.#option("Show onward moves", "counts");
    this.warnings = this.#option("Warn me as soon as the game is lost", "warnings");
    this.options = stack(this.counts, this.warnings);
    this.buttons = toolbar(this.hint, this.restart, this.finish);
    this.element = card("", this.freeControls, row(this.meter, this.tally), this.moves.element);
    const digits = Array.from({ length: 10 }, (_, digit) => [digit, () => this.#type(digit)]);
    const erase = () => this.eraser.click();
    shortcuts(
      { h: () => this.hint.click(), delete: erase, backspace: erase, ...Object.fromEntries(digits) },
      signal,
    );
  }

  /** With null, there is no game until the next call. */
  show(game) {
    if (game !== this.game) this.#outlook = null;
    this.game = game;
    this.#refusal = null;
    if (game) return this.#refresh();
    this.#turn++;
    for (const control of [this.hint, this.restart, this.finish]) control.disabled = true;
    this.freeControls.hidden = true;
    this.meter.value = 0;
    this.tally.textContent = "";
    this.moves.show(null);
  }

  #option(label, key) {
    const control = toggle(label, (on) => {
      forGood.set(key, on ? "on" : "off");
      if (this.game) this.#refresh();
    });
    control.value = forGood.get(key) !== "off";
    return control;
  }

  #moved(way = "record") {
    this.#refusal = null;
    this.changed(way);
    this.#refresh();
  }

  #pick(cell) {
    const { game } = this;
    if (!game) return;
    this.#typed.digits = "";
    if (this.#refusal && !game.stepOf.has(cell)) return toast(this.#refusal);
    if (game.play(cell)) return this.#moved();
    if (game.free && game.stepOf.has(cell)) {
      game.select(game.stepOf.get(cell));
      this.#moved("amend");
    } else if (game.played && cell === game.cellOf.get(game.on - 1)) {
      this.#goTo(game.played - 1);
    } else if (cell !== game.cellOf.get(game.on)) {
      toast(`${squareName(cell, game.layout.shape)} ${game.objection(cell)}.`);
    }
  }

  #goTo(played) {
    this.game.goTo(played);
    this.#moved();
  }

  #erase() {
    if (!this.game?.canErase) return;
    this.game.erase();
    this.#moved();
  }

  #choose(text) {
    const { game } = this;
    const step = text ? wholeNumber(text, 0) : game.next;
    if (game.isOpen(step)) {
      game.choose(step);
      return this.#moved("amend");
    }
    this.#refusal = game.cellOf.has(step)
      ? `${step} is on ${squareName(game.cellOf.get(step), game.layout.shape)} already.`
      : `“${text}” is not a number from 1 to ${game.layout.size}.`;
    this.number.show(text);
    this.#refresh();
  }

  #type(digit) {
    if (!this.game?.free) return;
    const now = performance.now();
    this.#typed = {
      digits: `${now - this.#typed.at < TYPING_MS ? this.#typed.digits : ""}${digit}`,
      at: now,
    };
    this.#choose(this.#typed.digits);
  }

  #askHint() {
    if (this.#hint) this.#pick(this.#hint.cell);
    else this.#refresh("hint");
  }

  /** The outlook if it covers this position: a tour that fits it, or a loss that it starts with. */
  #knownOutlook() {
    const { entries } = this.game;
    const { status, path, about, lostFrom } = this.#outlook ?? {};
    const covers = {
      found: () => entries.every(([step, cell]) => path[step - 1] === cell),
      lost: () => String(entries.slice(0, lostFrom)) === String(about.slice(0, lostFrom)),
      impossible: () => true,
    };
    return covers[status]?.() ? this.#outlook : null;
  }

  /** `wish` is "hint" or "finish", if the player asked for that in this position. */
  async #refresh(wish = null) {
    const { game, adviser } = this;
    const turn = ++this.#turn;
    const again = () => this.#refresh(wish);
    adviser.cancel();
    this.#hint = null;
    if (wish) this.#refusal = null;
    const stuck = !game.isWon && (game.isFull || (!game.free && game.on !== null && !game.targets().length));
    const telling = !game.isWon && (this.warnings.value || wish || stuck);
    let known = telling ? this.#knownOutlook() : null;
    this.#draw(known, stuck);
    if (telling && !known) {
      const answer = await adviser.outlook(game, Boolean(wish || stuck), again);
      if (!answer || turn !== this.#turn) return;
      known = this.#outlook = { ...answer, about: game.entries };
    }
    if (wish === "finish" && known.status === "found") {
      for (const [index, cell] of known.path.entries()) game.play(cell, index + 1);
      return this.#moved();
    }
    if (wish === "hint" && known.status === "found") {
      const answer = game.free ? await adviser.deduction(game, again) : {};
      if (!answer || turn !== this.#turn) return;
      this.#hint = answer.deduction ?? { step: game.next, cell: known.path[game.next - 1] };
      game.choose(this.#hint.step);
      this.changed("amend");
    }
    this.#draw(known, stuck);
    if (this.#hint) this.status.reveal();
  }

  #draw(known, stuck) {
    const { game, board } = this;
    const { steps, free, isWon, layout } = game;
    const hint = this.#hint;
    const [lostStep, lostCell] = known?.lostFrom ? game.line[known.lostFrom - 1] : [];
    const selected = game.cellOf.get(game.on);
    const counts = this.counts.value && !free; // Among the steps of a puzzle, more numbers would confuse.
    const targets = this.#refusal || (free && hint) ? [] : game.targets();
    board.show(layout, {
      path: steps.map((step) => game.cellOf.get(step)),
      steps,
      given: true,
      numbered: free,
      closed: game.isClosed,
      targets: targets.map(([cell, onward]) => [cell, counts ? onward : null]),
      hint: hint?.cell,
      evidence: hint?.evidence,
      marked: known?.scene?.marked,
      ...(free
        ? { current: isWon ? null : selected, hintStep: hint?.step, mistake: lostCell }
        : { piece: selected, lostFrom: lostStep }),
    });
    board.element.classList.toggle("won", isWon);
    this.hint.lastChild.textContent = hint ? `Play ${squareName(hint.cell, layout.shape)}` : "Hint";
    this.hint.disabled = this.finish.disabled = isWon;
    this.restart.disabled = game.played === 0;
    this.eraser.disabled = !game.canErase;
    this.freeControls.hidden = !free;
    this.counts.hidden = free;
    if (!this.#refusal) this.number.show(game.next ?? "");
    Object.assign(this.meter, { max: layout.size, value: steps.length });
    this.tally.textContent = `${steps.length} of ${layout.size}`;
    this.moves.show(game, known?.lostFrom);
    this.status.show(...this.#commentary(known, stuck, counts));
    if (hint?.findings?.length) this.#argue(hint);
  }

  /** A line for each step of the hint's argument. The board marks the squares of the one that is pointed at. */
  #argue(hint) {
    const line = ({ text, cells = [], evidence, supposed }) => {
      const scene = { ...this.board.scene, evidence: [...new Set([...cells, ...evidence])] };
      const onpointerenter = () => this.board.show(this.game.layout, scene);
      return html("span", { class: supposed ? "finding supposed" : "finding", onpointerenter }, text, " ");
    };
    this.status.text.replaceChildren(...[...hint.findings, hint].map(line));
  }

  #commentary(known, stuck, counts) {
    const { game } = this;
    const goTo = (played) => this.#goTo(played);
    if (game.isWon) return commentary.won(game, goTo);
    if (this.#refusal) return ["unsure", "Choose another number", this.#refusal];
    if (known?.status === "impossible") return commentary.impossible(game, known.reason, stuck);
    if (known?.status === "lost") return commentary.lost(game, known.lostFrom, stuck, goTo);
    if (this.#hint) return commentary.hinted(game, this.#hint);
    return commentary.underWay(game, counts, known !== null);
  }
}
