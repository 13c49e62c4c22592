// Downloads, and the link to this position.

import { ask } from "../server.js";
import { button, card, row } from "./controls.js";
import { html } from "./dom.js";
import { toast } from "./toast.js";
import { sentence } from "./words.js";

const FORMATS = { svg: "SVG", png: "PNG", txt: "Text" };

async function download(job, fields, format) {
  if (!fields) return toast("There is nothing to download yet.");
  const answer = await ask(job, { ...fields, format });
  if (!answer.file) return toast(sentence(answer.reason.text));
  const bytes = Uint8Array.from(atob(answer.file), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  html("a", { href, download: `knightstour.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function copyLink() {
  navigator.clipboard.writeText(location.href).then(
    () => toast("Link copied. It restores this position."),
    () => toast("Copy the link from the address bar."),
  );
}

/** `fields()` describes what is on the board now, for the server to draw. */
export function shareCard(fields, job = "export") {
  const downloads = Object.entries(FORMATS).map(([format, label]) =>
    button(label, () => download(job, fields(), format), {
      symbol: "download",
      title: `Download as ${label}`,
    }),
  );
  const element = card(
    "",
    row(downloads, button("Link", copyLink, { symbol: "link", title: "Copy a link to this position" })),
  );
  element.classList.add("share");
  return element;
}

/** The fields that have the server draw a board's layout and scene. */
export const picture = ({ layout, scene }) => layout && { ...scene, ...layout, vectors: null, moves: null };
