// The playable file: puzzles with no server. Each comes with its layout, its one solution and its deductions.

import { readAddress, writeAddress } from "../address.js";
import { History, samePosition, undoControls } from "../history.js";
import { Game, withoutLastEntry } from "../play/game.js";
import { Table } from "../play/table.js";
import { card, field, iconButton, note, row, select } from "../ui/controls.js";
import { html } from "../ui/dom.js";
import { keepFocus } from "../ui/focus.js";
import { Status } from "../ui/status.js";
import { forGood, forThisTab } from "../ui/storage.js";
import { themeButton } from "../ui/theme.js";
import { capital } from "../ui/words.js";

const puzzles = JSON.parse(document.getElementById("puzzles").textContent);
const games = puzzles.map(({ layout, closed }) => new Game(layout, closed));
const histories = [];
const bookmark = `shown ${puzzles[0].key}`;
let shown = 0;

const adviser = {
  outlook({ entries }) {
    const path = puzzles[shown].solution;
    const lostFrom = entries.findIndex(([step, cell]) => path[step - 1] !== cell) + 1;
    return lostFrom ? { status: "lost", lostFrom } : { status: "found", path };
  },
  deduction: (game) => ({ deduction: puzzles[shown].deductions.find(({ step }) => game.isOpen(step)) }),
  cancel() {},
};

const status = new Status();
const undoing = undoControls(
  () => histories[shown],
  () => {
    save();
    open();
  },
);
const table = new Table({ stage: document.getElementById("stage"), status, adviser, changed });
const rules = html("p", { dir: "auto" });
const grade = note();
const menu = select({}, (choice) => turnTo(Number(choice)));
for (const [value, { section }] of puzzles.entries()) {
  if (section && menu.lastChild?.label !== section) menu.append(html("optgroup", { label: section }));
  (section ? menu.lastChild : menu).append(html("option", { value: String(value) }));
}
const previous = iconButton("previous", "Previous puzzle", () => turnTo(shown - 1));
const next = iconButton("next", "Next puzzle", () => turnTo(shown + 1));

function changed(way) {
  histories[shown][way](games[shown].position);
  save();
  updateControls();
}

/** Only what the player changes is saved, so that merely looking never replaces another tab's progress. */
function save() {
  forGood.set(puzzles[shown].key, writeAddress("play", histories[shown].position));
}

/** Take up the saved progress wherever it differs from this tab's. True if it does anywhere. */
function load() {
  let isNews = false;
  for (const [index, { key }] of puzzles.entries()) {
    const saved = readAddress(forGood.get(key) ?? "").params;
    if (histories[index] && samePosition(saved, histories[index].position)) continue;
    histories[index] = new History(saved, withoutLastEntry);
    games[index].restore(saved);
    isNews = true;
  }
  return isNews;
}

function updateControls() {
  undoing.update();
  games.forEach((game, index) => {
    const solved = game.isWon ? ", solved" : "";
    menu.options[index].textContent = `${index + 1} of ${games.length}${solved}`;
  });
}

function open() {
  games[shown].restore(histories[shown].position);
  table.show(games[shown]);
  updateControls();
}

function turnTo(index) {
  menu.value = shown = index;
  for (const storage of [forThisTab, forGood]) storage.set(bookmark, puzzles[index].key);
  previous.disabled = index === 0;
  next.disabled = index === puzzles.length - 1;
  rules.textContent = puzzles[index].rules;
  grade.textContent = `${capital(puzzles[index].difficulty)}, with one solution.`;
  load();
  open();
}

for (const news of ["storage", "focus"]) addEventListener(news, () => load() && open());
keepFocus(document.querySelector("main"));
table.finish.hidden = true;
document.querySelector("header").append(html("div", { class: "tools" }, undoing.buttons, themeButton()));
document
  .getElementById("panel")
  .append(
    table.buttons,
    status.element,
    table.element,
    card("", puzzles.length > 1 && row(field("Puzzle", menu), previous, next), rules, grade, table.options),
  );
const lastShown = forThisTab.get(bookmark) ?? forGood.get(bookmark);
const found = puzzles.findIndex(({ key }) => key === lastShown);
turnTo(Math.max(0, found));
