// Gallery: tours from history, and searches for magic tours and uncrossed paths.

import { writeAddress } from "../address.js";
import { BoardView } from "../board/view.js";
import { writePuzzle } from "../puzzle.js";
import { Line } from "../server.js";
import { parseShape, writeSquares } from "../squares.js";
import { card, linkButton, note, segments, toggle } from "../ui/controls.js";
import { html, setChildren } from "../ui/dom.js";
import { sizeField } from "../ui/settings.js";
import { picture, shareCard } from "../ui/share.js";
import { Status } from "../ui/status.js";

export const title = "Gallery";

const ROOMS = { historic: "Historic", magic: "Magic", uncrossed: "Uncrossed" };
const SEARCHES = {
  magic: {
    board: "8x8",
    about:
      "Tours whose rows all have one sum, and so do their columns. They are searched for now, not stored.",
  },
  uncrossed: {
    board: "6x6",
    about: "The longest path that never crosses itself. It need not visit every square.",
  },
};

export function mount({ stage, panel, params, save, signal }) {
  let room = Object.hasOwn(ROOMS, params.room) ? params.room : "historic";
  let shape = params.board ? parseShape(params.board) : null;
  let closed = Boolean(params.closed);
  let wanted = params.name ?? "";
  let exhibits = [];

  const line = new Line(signal);
  const status = new Status();
  const board = new BoardView(stage);
  const controls = html("div", { class: "stack" });
  const shelf = html("ul", { class: "shelf", "aria-label": "Tours" });
  const credits = note();
  const verse = html("pre", { class: "verse" });

  panel.append(
    status.element,
    card("", segments("Collection", ROOMS, room, enter), controls, shelf, verse, credits),
    shareCard(() => picture(board)),
  );
  build();

  function enter(choice) {
    [room, shape, closed, wanted] = [choice, null, false, ""];
    build();
  }

  function build() {
    const search = SEARCHES[room];
    shape ??= search ? parseShape(search.board) : null;
    const again = (change) => (value) => {
      change(value);
      wanted = "";
      load();
    };
    controls.hidden = !search;
    setChildren(
      controls,
      search && [
        note(search.about),
        sizeField(
          shape,
          again((value) => (shape = value)),
        ),
        toggle(
          "Closed",
          closed,
          again((value) => (closed = value)),
        ),
      ],
    );
    load();
  }

  function remember() {
    save({ room: room !== "historic" && room, board: shape?.join("x"), closed, name: wanted });
  }

  async function load() {
    remember();
    shelf.replaceChildren();
    credits.textContent = verse.textContent = "";
    if (board.layout) board.show(board.layout);
    const answer = await status.search(
      room === "historic" ? "Opening the gallery" : "Searching",
      line,
      room,
      { shape, closed },
      load,
    );
    if (!answer) return;
    if (answer.status !== "found") {
      if (answer.layout) board.show(answer.layout, answer.scene);
      else board.clear();
      return status.failure(answer);
    }
    exhibits = answer.exhibits;
    const entry = (exhibit) =>
      html(
        "li",
        {},
        html(
          "button",
          { type: "button", onclick: () => show(exhibit) },
          exhibit.title,
          " ",
          html("small", {}, exhibit.aside),
        ),
      );
    setChildren(shelf, exhibits.map(entry));
    shelf.hidden = exhibits.length === 1;
    show(exhibits.find((exhibit) => exhibit.name === wanted) ?? exhibits[0]);
    shelf.scrollTop = shelf.querySelector("[aria-current]").offsetTop - shelf.clientHeight / 2;
  }

  function show(exhibit) {
    const { layout, scene } = exhibit;
    wanted = exhibit.name;
    remember();
    board.show(layout, scene);
    shelf
      .querySelectorAll("button")
      .forEach((entry, place) => (entry.ariaCurrent = exhibits[place] === exhibit ? "true" : null));
    credits.textContent = exhibit.source ?? "";
    verse.textContent = exhibit.verse ?? "";
    const address = writeAddress("watch", {
      ...writePuzzle(layout),
      path: writeSquares(scene.path, layout.shape),
    });
    status.show(
      "gallery",
      exhibit.title,
      exhibit.text,
      scene.path.length === layout.size && linkButton("Watch it", address, "watch"),
    );
  }
}
