// Shows the section that the address names, and keeps each section's position and history.
//
// A section's `mount({stage, panel, place, signal})` builds its controls and returns `open(position)`, which
// shows a position. Controls never change the section directly. They call one of these:
//   place.go(position)     an edit: it is recorded for Undo, and opened
//   place.record(position) an edit that the section has shown already
//   place.amend(position)  the same, but with no step of Undo

import { readAddress, tidy, writeAddress } from "./address.js";
import { History, samePosition, undoControls } from "./history.js";
import * as check from "./modes/check.js";
import * as design from "./modes/design.js";
import * as explore from "./modes/explore.js";
import * as gallery from "./modes/gallery.js";
import * as play from "./modes/play.js";
import * as watch from "./modes/watch.js";
import { puzzlePart } from "./puzzle.js";
import { html } from "./ui/dom.js";
import { keepFocus } from "./ui/focus.js";
import { icon } from "./ui/icons.js";
import { forThisTab } from "./ui/storage.js";
import { themeButton } from "./ui/theme.js";
import { toast } from "./ui/toast.js";

const MODES = new Map(Object.entries({ play, design, watch, check, explore, gallery }));
const SHARE_A_PUZZLE = ["play", "design", "watch"];
const ADDRESS_MS = 150; // Browsers refuse more than a few changes of address a second.

const stage = document.getElementById("stage");
const panel = document.getElementById("panel");
const tabs = new Map();
const histories = new Map();
const offers = new Map(); // For each section, a puzzle that was set elsewhere since its last visit.
const undoing = undoControls(() => histories.get(name), reopen);
let name = "play";
let open = null;
let visit = new AbortController();
let puzzle = {};
let writtenHash = null;
let writing = null;

const position = () => histories.get(name).position;

/** With what is too large for the address, such as a dropped picture, so that it outlives a reload. */
const remember = () => forThisTab.set(`${name} position`, JSON.stringify(position()));
const recall = (section) => JSON.parse(forThisTab.get(`${section} position`) ?? "{}");

/** A tab leads back to where its section was left. One with no work in it takes the latest puzzle. */
function updateTabs() {
  for (const [other, tab] of tabs) {
    const left = histories.get(other).position;
    const offer = offers.get(other);
    const takes = offer && !MODES.get(other).holdsWork(left) && !samePosition(offer, puzzlePart(left));
    tab.href = writeAddress(other, takes ? offer : left);
  }
}

function writeDown() {
  if (location.hash !== writtenHash) return; // A link was followed, and `show` is about to run.
  history.replaceState(null, "", writeAddress(name, position()));
  writtenHash = location.hash;
  remember();
}

function changed() {
  const latest = puzzlePart(position());
  const onLoan = name === "watch" && position().path; // A tour that another section handed over.
  if (SHARE_A_PUZZLE.includes(name) && !onLoan && !samePosition(latest, puzzle)) {
    for (const other of SHARE_A_PUZZLE) offers.set(other, latest);
  }
  puzzle = latest;
  offers.delete(name);
  updateTabs();
  undoing.update();
}

function changeTo(params, way) {
  histories.get(name)[way](params);
  changed();
  if (way === "record") return writeDown();
  if (writing !== null) return;
  writing = setTimeout(() => {
    writing = null;
    writeDown();
  }, ADDRESS_MS);
}

function reopen() {
  changed();
  writeDown();
  open(position());
}

function mount() {
  visit.abort();
  visit = new AbortController();
  const place = {
    get position() {
      return position();
    },
    get link() {
      return new URL(writeAddress(name, position()), location.href).href;
    },
    record: (params) => changeTo(params, "record"),
    amend: (params) => changeTo(params, "amend"),
    go(params) {
      histories.get(name).record(params);
      reopen();
    },
  };
  stage.replaceChildren();
  panel.replaceChildren();
  open = MODES.get(name).mount({ stage, panel, place, signal: visit.signal });
}

/** A link to another position is an edit like any other, so Undo brings back what it replaced. */
function follow(params) {
  const kept = histories.get(name);
  if (writeAddress(name, params) === writeAddress(name, kept.position)) return;
  try {
    MODES.get(name).read(params);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return toast(`This link is damaged: ${error.message}`);
  }
  if (Object.keys(kept.position).length) kept.record(params);
  else kept.amend(params);
}

function show() {
  const address = readAddress(location.hash);
  remember();
  name = MODES.has(address.mode) ? address.mode : "play";
  for (const [other, tab] of tabs) tab.ariaCurrent = other === name ? "page" : null;
  document.title = `${MODES.get(name).title} · Knight's Tour`;
  writtenHash = location.hash;
  // The puzzle that a tab offered is no news to the other sections.
  puzzle = offers.get(name) ?? puzzlePart(position());
  if (samePosition(puzzlePart(address.params), puzzlePart(position()))) puzzle = puzzlePart(position());
  follow(tidy(address.params));
  mount();
  reopen();
}

for (const [other, mode] of MODES) {
  tabs.set(other, html("a", {}, icon(other), html("span", {}, mode.title)));
  histories.set(other, new History(recall(other), mode.earlier));
}
document.querySelector("nav").append(...tabs.values());
document.querySelector("header").append(html("div", { class: "tools" }, undoing.buttons, themeButton()));
keepFocus(document.querySelector("main"));
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
});
show();
