// Pictures to download are copies of the SVG on the screen, so they cannot differ from it.

import { html, svg } from "./dom.js";

const PNG_PIXELS = 1600; // On the longer side.
const COLOURS = ["fill", "stroke"];
const INHERITED = [
  ...COLOURS,
  ...["stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "shape-rendering"],
  ...["font-family", "font-size", "font-weight", "text-anchor"],
];
const UNINHERITED = { opacity: "1", "vector-effect": "none", "dominant-baseline": "auto" };

/** Turns any CSS colour into hex and opacity, since drawing programs do not know the newer notations. */
function colourReader() {
  const pen = html("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true });
  const known = new Map([["none", ["none", 1]]]);
  return (colour) => {
    if (!known.has(colour)) {
      pen.clearRect(0, 0, 1, 1);
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
      const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
      const hex = [red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("");
      known.set(colour, [`#${hex}`, Number((alpha / 255).toFixed(2))]);
    }
    return known.get(colour);
  };
}

/** A copy that needs no style sheet: it has, as attributes, whatever its parent does not pass on. */
function styledCopy(node, inherited, readColour) {
  if (node.nodeType === Node.TEXT_NODE) return node.textContent;
  const style = getComputedStyle(node);
  if (style.display === "none" || node.getAttribute("role") === "grid") return null;
  const own = {};
  for (const name of INHERITED) {
    const value = style.getPropertyValue(name);
    if (COLOURS.includes(name)) [own[name], own[`${name}-opacity`]] = readColour(value);
    else own[name] = value.replaceAll("px", "").replace("crispedges", "crispEdges");
  }
  const attributes = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value]));
  for (const name of ["style", "aria-hidden"]) delete attributes[name];
  for (const [name, value] of Object.entries(own)) if (value !== inherited[name]) attributes[name] = value;
  for (const [name, plain] of Object.entries(UNINHERITED)) {
    if (style.getPropertyValue(name) !== plain) attributes[name] = style.getPropertyValue(name);
  }
  if (node.style.transform) attributes.transform = node.style.transform.replaceAll("px", "");
  if (style.scale !== "none") attributes.transform = `scale(${style.scale}) ${attributes.transform ?? ""}`;
  return svg(
    node.tagName,
    attributes,
    [...node.childNodes].map((child) => styledCopy(child, own, readColour)),
  );
}

export function svgFile(element, title) {
  const readColour = colourReader();
  const copy = styledCopy(element, {}, readColour);
  const { x, y, width, height } = element.viewBox.baseVal;
  const [fill] = readColour(getComputedStyle(document.body).backgroundColor);
  copy.prepend(svg("title", {}, title), svg("rect", { x, y, width, height, fill, stroke: "none" }));
  const onScreen = element.getBoundingClientRect();
  copy.setAttribute("width", Math.round(onScreen.width));
  copy.setAttribute("height", Math.round(onScreen.height));
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

/** Any picture that the browser can show, as a PNG with this many pixels on its longer side. */
export async function pngFile(picture, pixels = PNG_PIXELS) {
  const image = html("img", { src: URL.createObjectURL(picture) });
  try {
    await image.decode();
  } finally {
    URL.revokeObjectURL(image.src);
  }
  // An SVG picture need not say how large it is.
  const sides = [image.naturalWidth || pixels, image.naturalHeight || pixels];
  const [width, height] = sides.map((side) => Math.ceil((side * pixels) / Math.max(...sides)));
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
