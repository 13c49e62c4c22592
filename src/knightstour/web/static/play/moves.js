// The list of a game's entries. A click on one goes back, or forward, to it.

import { squareName } from "../squares.js";
import { html, setChildren } from "../ui/dom.js";

export function moveList(goTo) {
  const element = html("ol", { class: "moves", "aria-label": "Moves" });

  /** Entries from the `lostFrom`th on are struck out. */
  function show(game, lostFrom = Infinity) {
    const hadFocus = element.contains(document.activeElement);
    const item = ([step, cell], index) => {
      const isCurrent = index + 1 === game.played;
      const attributes = {
        type: "button",
        class: index >= game.played ? "undone" : index + 1 >= lostFrom && "lost",
        tabindex: isCurrent ? 0 : -1,
        "aria-current": isCurrent && "step",
        onclick: () => goTo(index + 1),
      };
      const name = squareName(cell, game.layout.shape);
      return html("li", {}, html("button", attributes, html("small", {}, step), " ", name));
    };
    setChildren(element, game ? game.line.map(item) : []);
    const current = element.querySelector("[aria-current]");
    element.scrollTop = current ? current.offsetTop - element.clientHeight / 2 : 0;
    if (hadFocus) current?.focus({ preventScroll: true });
  }
  return { element, show };
}
