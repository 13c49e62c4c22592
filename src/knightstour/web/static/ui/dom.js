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

/** Whether the control has a use of its own for the key. */
function takesKey(control, key) {
  if (control.matches("[data-typing]")) return true;
  if (key.startsWith("mod+")) return false;
  if (key === " ") return control.matches("textarea, select, button, [type=checkbox], [type=radio]");
  if (control.matches("[type=range], [type=radio]")) return /^(arrow|home|end)/.test(key);
  return control.matches("textarea, select, [type=text], [type=number]");
}

/** Run `actions[key]` for keys that the focused control leaves alone. With Ctrl or Cmd, z is "mod+z". */
export function shortcuts(actions, signal) {
  function onKey(event) {
    if (event.defaultPrevented || event.altKey) return;
    const held = event.ctrlKey || event.metaKey ? `mod+${event.shiftKey ? "shift+" : ""}` : "";
    const key = held + event.key.toLowerCase();
    if (!actions[key] || takesKey(event.target, key)) return;
    event.preventDefault();
    actions[key]();
  }
  addEventListener("keydown", onKey, { signal });
}
