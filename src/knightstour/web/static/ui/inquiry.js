// Puts questions to the server, one at a time, and is the one place where they wait, are cancelled or fail.

import { ask } from "../server.js";
import { button } from "./controls.js";
import { html } from "./dom.js";

const QUIET_MS = 400; // Quick work offers no Cancel button.
const FAILURES = { undecided: "Undecided", error: "That did not work", cancelled: "Cancelled" };
const CANCELLED = { status: "cancelled", reason: { text: "The search was stopped with the question open" } };

export class Inquiry {
  #current = new AbortController();

  /** It reports on `status`. A new question cancels the last, and so does `leaving` the section. */
  constructor(status, leaving) {
    this.status = status;
    leaving.addEventListener("abort", () => this.cancel());
  }

  cancel() {
    this.#current.abort();
  }

  /**
   * The answer, which may be that there is no tour. It is null if there is no answer: the status then says
   * why, and its button calls `again`. With a `title`, the status shows the wait, and `stop` is what its
   * Cancel button does instead of failing. `onProgress` gets each report.
   */
  async ask(job, fields, { title, again, stop, onProgress }) {
    this.cancel();
    this.#current = new AbortController();
    const { signal } = this.#current;
    const cancel = () => {
      this.cancel();
      if (stop) stop();
      else this.fail(CANCELLED, again);
    };
    const offer = () => signal.aborted || this.status.offer(button(stop ? "Stop" : "Cancel", cancel));
    const progress = (report) => {
      const { text, fraction } = report;
      if (text) this.status.say(fraction == null ? text : `${text} (${Math.round(100 * fraction)}%)`);
      onProgress?.(report);
    };
    if (title) this.status.show("busy", title);
    const offering = title && setTimeout(offer, QUIET_MS);
    const answer = await ask(job, fields, { signal, onProgress: title && progress });
    clearTimeout(offering);
    if (!(answer?.status in FAILURES)) return answer;
    this.fail(answer, again);
    return null;
  }

  fail({ status, reason }, again) {
    const remedy = reason.command
      ? html("code", { class: "command" }, reason.command)
      : button("Try again", again, { symbol: "restart" });
    this.status.show("unsure", FAILURES[status], reason.text, remedy);
  }

  /** The result of `work`, which the browser does itself. If it throws, that fails like any question. */
  async attempt(work, again) {
    this.cancel();
    this.#current = new AbortController();
    const { signal } = this.#current;
    try {
      const result = await work();
      return signal.aborted ? null : result;
    } catch (error) {
      if (!signal.aborted) this.fail({ status: "error", reason: { text: error.message } }, again);
      return null;
    }
  }
}
