// Builds elements. Strings always become text nodes, so nothing typed or pasted can turn into markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return setChildren(element, ...children);
}

/** Like replaceChildren, but it flattens lists and skips false, null and "". */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Run `actions[key]` for keys pressed outside text fields. With Ctrl or Cmd, z is "mod+z". */
export function shortcuts(actions, signal) {
  function onKey(event) {
    if (event.defaultPrevented || event.altKey) return;
    const held = event.ctrlKey || event.metaKey ? `mod+${event.shiftKey ? "shift+" : ""}` : "";
    if (event.target.matches("textarea, [type=text], [type=number]")) return;
    if (!held && event.target.matches("select, input:not([type=checkbox])")) return;
    if (event.key === " " && event.target.matches("button, input, summary")) return;
    const action = actions[held + event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
  addEventListener("keydown", onKey, { signal });
}
