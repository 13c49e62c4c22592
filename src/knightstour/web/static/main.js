// Shows the section that the address names. A section's whole position is in the address.

import { readAddress, writeAddress } from "./address.js";
import * as check from "./modes/check.js";
import * as design from "./modes/design.js";
import * as explore from "./modes/explore.js";
import * as gallery from "./modes/gallery.js";
import * as play from "./modes/play.js";
import * as watch from "./modes/watch.js";
import { puzzlePart } from "./puzzle.js";
import { html } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { themeButton } from "./ui/theme.js";
import { toast } from "./ui/toast.js";

const MODES = new Map(Object.entries({ play, design, watch, check, explore, gallery }));
const SHARE_A_PUZZLE = ["play", "design", "watch"];

const stage = document.getElementById("stage");
const panel = document.getElementById("panel");
const tabs = new Map();
const positions = new Map();
let puzzle = {};
let visit = new AbortController();

/** A tab leads back to where its section was left, unless the puzzle has changed since. */
function updateTabs() {
  for (const [name, tab] of tabs) {
    let params = positions.get(name) ?? {};
    if (SHARE_A_PUZZLE.includes(name) && JSON.stringify(puzzlePart(params)) !== JSON.stringify(puzzle)) {
      params = puzzle;
    }
    tab.href = writeAddress(name, params);
  }
}

function remember(name, params) {
  positions.set(name, params);
  if (SHARE_A_PUZZLE.includes(name)) puzzle = puzzlePart(params);
  updateTabs();
}

function show() {
  const address = readAddress(location.hash);
  const name = MODES.has(address.mode) ? address.mode : "play";
  const mode = MODES.get(name);
  for (const [other, tab] of tabs) tab.ariaCurrent = other === name ? "page" : null;
  document.title = `${mode.title} · Knight's Tour`;

  function mount(params) {
    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    function save(position) {
      if (signal.aborted) return;
      remember(name, position);
      try {
        history.replaceState(null, "", writeAddress(name, position));
      } catch {
        // Safari refuses more than a few changes a second. The next one catches up.
      }
    }
    remember(name, params);
    stage.replaceChildren();
    panel.replaceChildren();
    mode.mount({ stage, panel, params, save, signal });
  }

  try {
    mount(address.params);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    toast(`This link is damaged: ${error.message}`);
    mount({});
  }
}

for (const [name, mode] of MODES) tabs.set(name, html("a", {}, icon(name), html("span", {}, mode.title)));
document.querySelector("nav").append(...tabs.values());
document.querySelector("header").append(themeButton());
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
});
show();
