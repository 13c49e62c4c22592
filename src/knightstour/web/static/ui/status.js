// The card that says how things stand. Each tone has its own symbol as well as its own colour.

import { html, setChildren } from "./dom.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

/** A title, a sentence and some buttons. */
class Report {
  text = html("p");
  actions = html("div", { class: "row" });

  say(text) {
    this.text.textContent = sentence(text);
  }

  offer(...actions) {
    setChildren(this.actions, actions);
  }
}

export class Status extends Report {
  #badge = html("div", { class: "badge" });
  #title = html("h2");
  element = html(
    "div",
    { class: "card status", tabindex: -1 },
    this.#badge,
    html("div", { role: "status" }, this.#title, this.text),
    this.actions,
  );

  /** `tone` names the symbol: good, bad, unsure, info, hint, busy, or that of a section. */
  show(tone, title, text = "", ...actions) {
    // The card keeps its height while busy, so that the controls below it do not jump.
    this.element.style.minHeight = tone === "busy" ? `${this.element.offsetHeight || 98}px` : "";
    if (this.element.dataset.tone !== tone) this.#badge.replaceChildren(icon(tone));
    this.element.dataset.tone = tone;
    this.#title.textContent = title;
    this.say(text);
    this.offer(actions);
  }

  /** Bring the board and this card on the screen, for what was asked for further down the page. */
  reveal() {
    const main = this.element.closest("main");
    if (scrollY > main.offsetTop) main.scrollIntoView();
  }
}

/** A smaller status within a card, for a question that is asked beside the main one. */
export class Aside extends Report {
  #title = html("h3");
  #words = html("div", { "aria-live": "polite" }, this.#title, this.text);
  element = html("div", { class: "stack aside" }, this.#words, this.actions);

  show(_tone, title, text = "", ...actions) {
    this.#words.hidden = !title;
    this.#title.textContent = title;
    this.say(text);
    this.offer(actions);
  }
}
