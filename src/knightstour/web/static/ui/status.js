// The card that says how things stand. Each tone has its own symbol as well as its own colour.

import { button } from "./controls.js";
import { html, setChildren } from "./dom.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

const QUIET_MS = 400; // Quick work offers no Cancel button.
const FAILURES = {
  impossible: ["bad", "No tour exists"],
  undecided: ["unsure", "Undecided"],
  error: ["unsure", "That did not work"],
};

export class Status {
  #offering = null;
  #badge = html("div", { class: "badge" });
  #title = html("h2");
  #text = html("p");
  #actions = html("div", { class: "row" });
  element = html(
    "div",
    { class: "card status" },
    this.#badge,
    html("div", { role: "status" }, this.#title, this.#text),
    this.#actions,
  );

  /** `tone` names the symbol: good, bad, unsure, info, hint, busy, or that of a section. */
  show(tone, title, text = "", ...actions) {
    clearTimeout(this.#offering);
    // The card keeps its height while busy, so that the controls below it do not jump.
    this.element.style.minHeight = tone === "busy" ? `${this.element.offsetHeight || 98}px` : "";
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
      this.show(
        "unsure",
        "Cancelled",
        "The search was stopped with the question open",
        button("Try again", again),
      );
    };
    this.show("busy", title);
    this.#offering = setTimeout(() => setChildren(this.#actions, button("Cancel", cancel)), QUIET_MS);
    return line.ask(job, fields, this.progress);
  }
}
