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

export function textInput(value, onchange, attributes = {}) {
  const plain = { type: "text", spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  return html("input", {
    ...plain,
    value,
    onchange: (event) => onchange(event.target.value.trim()),
    ...attributes,
  });
}

/** `options` maps values to labels. */
export function select(options, value, onchange) {
  const choices = Object.entries(options).map(([key, label]) =>
    html("option", { value: key, selected: key === value }, label),
  );
  return html("select", { onchange: (event) => onchange(event.target.value) }, choices);
}

export function toggle(label, checked, onchange) {
  const box = html("input", {
    type: "checkbox",
    role: "switch",
    checked,
    onchange: () => onchange(box.checked),
  });
  return html("label", { class: "toggle" }, html("span", {}, label), box);
}

/** A row of radio buttons. `options` maps values to labels, or to [label, icon]. */
export function segments(name, options, value, onchange) {
  const choices = Object.entries(options).map(([key, option]) => {
    const [label, symbol] = [option].flat();
    const radio = html("input", {
      type: "radio",
      name,
      value: key,
      checked: key === value,
      onchange: () => onchange(key),
    });
    return html("label", {}, radio, symbol && icon(symbol), label);
  });
  return html("div", { class: "segments", role: "radiogroup", "aria-label": name }, choices);
}

export const card = (title, ...children) =>
  html("div", { class: "card" }, title && html("h2", {}, title), children);
export const row = (...children) => html("div", { class: "row" }, children);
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
