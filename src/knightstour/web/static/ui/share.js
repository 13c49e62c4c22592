// Downloads of what is on the screen, and the link to this position.

import { ask } from "../server.js";
import { button, card, row } from "./controls.js";
import { html } from "./dom.js";
import { pngFile, svgFile } from "./snapshot.js";
import { toast } from "./toast.js";
import { sentence } from "./words.js";

const MARKS = ["marked", "chosen", "links", "removed", "wrongSteps", "parts"];

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A file as the server sends it. */
export const fromBase64 = (text) => new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]);

/** Such as "knight-8x8-torus-closed-tour". */
export function fileTitle({ piece, shape, topology }, what) {
  const words = [piece, shape.join("x"), topology === "flat" ? "" : topology, what].join(" ");
  return words
    .toLowerCase()
    .match(/[\p{L}\d]+/gu)
    .join("-");
}

export async function copyLink(place) {
  const whole = !place.position._text && !place.position._file;
  if (!whole) return toast("This tour is too large for a link. Send its file instead.");
  try {
    await navigator.clipboard.writeText(place.link);
    toast("Link copied. It restores this position.");
  } catch {
    toast("Copy the link from the address bar.");
  }
}

/**
 * `shown()` gives null while there is nothing to download, and else the `element`, a `name` for its files,
 * and `text`: the job and fields that write its numbers, or null if numbers alone would leave part of it out.
 * Call `update` whenever that changes.
 */
export function shareCard(place, shown) {
  async function textFile({ text: [job, fields] }) {
    const answer = await ask(job, { ...fields, format: "txt" });
    if (!answer.file) toast(sentence(answer.reason.text));
    return answer.file && fromBase64(answer.file);
  }
  const download = (label, extension, make) => {
    async function save() {
      const subject = shown();
      const file = await make(subject);
      if (file) saveFile(file, `${subject.name}.${extension}`);
    }
    return button(label, save, { symbol: "download", title: `Download as ${label}` });
  };
  const pictures = [
    download("SVG", "svg", ({ element, name }) => svgFile(element, name)),
    download("PNG", "png", ({ element, name }) => pngFile(svgFile(element, name))),
  ];
  const text = download("Text", "txt", textFile);
  const link = button("Link", () => copyLink(place), {
    symbol: "link",
    title: "Copy a link to this position",
  });
  const element = card("", row(pictures, text, link));
  element.classList.add("share");
  function update() {
    const subject = shown();
    for (const picture of pictures) picture.disabled = !subject;
    text.disabled = !subject?.text;
  }
  update();
  return { element, update };
}

/** The card for a BoardView. `what()` says in a few words what the board shows. */
export function shareBoard(place, board, what) {
  const share = shareCard(place, () => {
    const { element, layout, scene } = board;
    if (!layout) return null;
    const marks = element.matches(".live") ? MARKS : [...MARKS, "targets"]; // To a player, rings are only an aid.
    const marked = marks.some((name) => scene[name]?.length) || scene.lostFrom || scene.mistake != null;
    const numbered = scene.path?.length > 0 || layout.clues.length > 0;
    const { shape, holes, clues } = layout;
    const text = numbered &&
      !marked && ["export", { shape, holes, clues, path: scene.path, steps: scene.steps }];
    return { element, name: fileTitle(layout, what()), text };
  });
  board.onshow = share.update;
  return share.element;
}
