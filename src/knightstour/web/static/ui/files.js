// Files that the user picks or drops. The browser reads them, and the server only ever gets their content.

import { button } from "./controls.js";
import { html } from "./dom.js";

const MAX_IMAGE_SIDE = 512;
const MAX_TEXT_BYTES = 1_000_000;

export function fileButton(label, symbol, accept, onfile) {
  const input = html("input", { type: "file", accept, hidden: true });
  input.addEventListener("change", () => {
    if (input.files.length) onfile(input.files[0]);
    input.value = "";
  });
  return [button(label, () => input.click(), { symbol }), input];
}

export function acceptDrops(stage, onfile, signal) {
  function onDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    stage.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") onfile(event.dataTransfer.files[0]);
  }
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag, { signal });
}

/** Any picture that the browser can show, as a small PNG in base 64. */
export async function readImage(file) {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can read`);
  });
  const scale = Math.min(1, MAX_IMAGE_SIDE / Math.max(image.width, image.height));
  const canvas = html("canvas", {
    width: Math.ceil(image.width * scale),
    height: Math.ceil(image.height * scale),
  });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png").split(",")[1];
}

export async function readText(file) {
  if (file.size > MAX_TEXT_BYTES) throw new Error(`${file.name} is past the page's limit of 1 MB for text`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}
