// A passing message at the foot of the page.

let hiding;

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(hiding);
  hiding = setTimeout(() => element.replaceChildren(), 2000 + 50 * text.length);
}
