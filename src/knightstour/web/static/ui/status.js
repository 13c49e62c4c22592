// The card that says how things stand. Each tone has its own symbol as well as its own colour.

import { button } from "./controls.js";
import { html, setChildren } from "./dom.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

const FAILURES = {
  impossible: ["bad", "No tour exists"],
  undecided: ["unsure", "Undecided"],
  error: ["unsure", "That did not work"],
};

export class Status {
  #badge = html("div", { class: "badge" });
  #title = html("h2");
  #text = html("p");
  #actions = html("div", { class: "row" });
  element = html("div", { class: "card status" }, this.#badge, html("div", { role: "status" }, this.#title, this.#text), this.#actions);

  /** `tone` is good, bad, unsure, info, hint or busy. */
  show(tone, title, text = "", ...actions) {
    if (this.element.dataset.tone !== tone) this.#badge.replaceChildren(icon(tone));
    this.element.dataset.tone = tone;
    this.#title.textContent = title;
    this.#text.textContent = sentence(text);
    setChildren(this.#actions, actions);
  }

  /** An answer that is impossible, undecided or an error. */
  failure(answer, ...actions) {
    const [tone, title] = FAILURES[answer.status];
    this.show(tone, title, answer.reason.text, ...actions);
  }

  progress = ({ text, fraction }) => {
    if (!text || this.element.dataset.tone !== "busy") return;
    this.#text.textContent = sentence(fraction == null ? text : `${text} (${Math.round(100 * fraction)}%)`);
  };

  /** Ask on `line`, with progress and a Cancel button meanwhile. `again` starts over after cancelling. */
  search(title, line, job, fields, again) {
    const cancel = () => {
      line.cancel();
      this.show("unsure", "Cancelled", "The search was stopped with the question open", button("Try again", again));
    };
    this.show("busy", title, "", button("Cancel", cancel));
    return line.ask(job, fields, this.progress);
  }
}
