// Files that the user picks or drops. The server only ever gets their content, never a name.

import { button } from "./controls.js";
import { html } from "./dom.js";
import { pngFile } from "./snapshot.js";

const REDRAWN_PIXELS = 512;
const MAX_FILE_BYTES = 1_000_000;

export function fileButton(label, symbol, onfile) {
  const input = html("input", { type: "file", hidden: true });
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

const toBase64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error("the browser could not read the file"));
    reader.readAsDataURL(blob);
  });

/** The file's own bytes, in base 64. The server decodes them, just as the command would. */
export function readBytes(file) {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is past the page's limit of 1 MB for a file`);
  return toBase64(file);
}

/** A PNG goes as it is. The browser redraws any other picture, and one that is too large to send. */
export async function readPicture(file) {
  if (file.type === "image/png" && file.size <= MAX_FILE_BYTES) return toBase64(file);
  const redrawn = await pngFile(file, REDRAWN_PIXELS).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can read`);
  });
  return toBase64(redrawn);
}
