// Buttons, fields and the cards that hold them.

import { html, setChildren } from "./dom.js";
import { icon } from "./icons.js";

export function button(label, onclick, { symbol, primary, title } = {}) {
  const kind = primary ? "button primary" : "button";
  return html(
    "button",
    { type: "button", class: kind, title, onclick },
    symbol && icon(symbol),
    html("span", {}, label),
  );
}

export const linkButton = (label, href, symbol) => html("a", { class: "button", href }, icon(symbol), label);

export const iconButton = (symbol, label, onclick) =>
  html(
    "button",
    { type: "button", class: "button square", title: label, "aria-label": label, onclick },
    icon(symbol),
  );

export const field = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

// Every control below has a `value`, which its section sets whenever it opens a position.

/**
 * `onchange` follows Enter, even on the text already shown, and leaving the field after typing.
 * `show(text)` sets the value unless the user is typing, so that a late answer wipes nothing out.
 */
export function textInput(onchange, attributes = {}) {
  const plain = { type: "text", spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const input = html("input", { ...plain, ...attributes });
  const setTyping = (on) => input.toggleAttribute("data-typing", on);
  const isTyping = () => input.hasAttribute("data-typing");
  function send() {
    setTyping(false);
    onchange(input.value.trim());
  }
  input.addEventListener("input", () => setTyping(true));
  input.addEventListener("change", () => isTyping() && send());
  input.addEventListener("blur", () => setTyping(false));
  input.addEventListener("keydown", (event) => event.key === "Enter" && send());
  input.show = (text) => {
    if (!isTyping()) input.value = text;
  };
  return input;
}

// A mouse leaves a field before it acts elsewhere. A finger does so afterwards, or never, unless it is made to.
function finishTyping({ pointerType, target }) {
  const typing = document.querySelector("[data-typing]");
  if (pointerType !== "mouse" && typing !== target) typing?.blur();
}
addEventListener("pointerup", finishTyping, { capture: true });

/** `options` maps values to labels. */
export function select(options, onchange) {
  const choices = Object.entries(options).map(([value, label]) => html("option", { value }, label));
  return html("select", { onchange: (event) => onchange?.(event.target.value) }, choices);
}

export function toggle(label, onchange) {
  const box = html("input", { type: "checkbox", role: "switch", onchange: () => onchange(box.checked) });
  const element = html("label", { class: "toggle" }, html("span", {}, label), box);
  return Object.defineProperty(element, "value", { get: () => box.checked, set: (on) => (box.checked = on) });
}

/** A row of radio buttons. `options` maps values to labels, or to [label, icon]. */
export function segments(name, options, onchange) {
  const radios = new Map();
  const choices = Object.entries(options).map(([value, option]) => {
    const [label, symbol] = [option].flat();
    radios.set(value, html("input", { type: "radio", name, value, onchange: () => onchange(value) }));
    return html("label", {}, radios.get(value), symbol && icon(symbol), label);
  });
  const element = html("div", { class: "segments", role: "radiogroup", "aria-label": name }, choices);
  return Object.defineProperty(element, "value", { set: (value) => (radios.get(value).checked = true) });
}

export const card = (title, ...children) =>
  html("div", { class: "card" }, title && html("h2", {}, title), children);
export const stack = (...children) => html("div", { class: "stack" }, children);
export const row = (...children) => html("div", { class: "row" }, children);
/** Buttons that are pressed again and again. They go above the status, whose height changes. */
export const toolbar = (...children) => html("div", { class: "row toolbar" }, children);
export const note = (...children) => html("p", { class: "note" }, children);
export const chips = (...children) => html("div", { class: "chips" }, children);
export const chip = (label, onclick) => html("button", { type: "button", class: "chip", onclick }, label);

/** A table of names and values. `show` leaves out those without a value. */
export function facts() {
  const element = html("dl", { class: "facts" });
  const entry = ([name, value]) => (value || value === 0) && [html("dt", {}, name), html("dd", {}, value)];
  return {
    element,
    show: (values) =>
      setChildren(
        element,
        Object.entries(values).map((pair) => entry(pair) || null),
      ),
  };
}
