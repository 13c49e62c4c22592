// Gallery: tours from history, and searches for magic tours and uncrossed paths.

import { isOn, oneOf, writeAddress } from "../address.js";
import { BoardView } from "../board/view.js";
import { sketch, writePuzzle } from "../puzzle.js";
import { parseShape, writeSquares } from "../squares.js";
import { card, iconButton, linkButton, note, segments, stack, toggle, toolbar } from "../ui/controls.js";
import { html, setChildren } from "../ui/dom.js";
import { Inquiry } from "../ui/inquiry.js";
import { sizeField } from "../ui/settings.js";
import { shareBoard } from "../ui/share.js";
import { Status } from "../ui/status.js";

export const title = "Gallery";

const ROOM_NAMES = { historic: "Historic", catalogue: "Catalogue", magic: "Magic", uncrossed: "Uncrossed" };
const ROOMS = {
  historic: { board: "8x8", waiting: "Opening the gallery" },
  catalogue: { board: "8x8", waiting: "Opening the catalogue" },
  magic: {
    board: "8x8",
    waiting: "Searching",
    none: "No magic tour exists",
    about:
      "Tours whose rows all have one sum, and so do their columns. They are searched for now, not stored.",
  },
  uncrossed: {
    board: "6x6",
    waiting: "Searching",
    none: "No such path exists",
    about: "The longest path that never crosses itself. It need not visit every square.",
  },
};

export function read(params) {
  const room = oneOf(ROOMS, params.room);
  return { room, shape: parseShape(params.board ?? ROOMS[room].board), closed: isOn(params.closed) };
}

export function mount({ stage, panel, place, signal }) {
  let exhibits = [];
  let shown = 0;

  const status = new Status();
  const inquiry = new Inquiry(status, signal);
  const board = new BoardView(stage);
  const search = (changes) => place.go({ ...place.position, ...changes, name: null });
  const rooms = segments("Collection", ROOM_NAMES, (room) => place.go({ room: room !== "historic" && room }));
  const about = note();
  const size = sizeField((shape) => search({ board: shape.join("x") }));
  const closed = toggle("Closed", (on) => search({ closed: on }));
  const controls = stack(about, size.element, closed);
  const shelf = html("ul", { class: "shelf", "aria-label": "Tours" });
  const credits = note();
  const verse = html("pre", { class: "verse" });
  const turn = (by) => () => show((shown + by + exhibits.length) % exhibits.length);
  const watch = linkButton("Watch it", "", "watch");
  const arrows = [
    iconButton("previous", "Previous tour", turn(-1)),
    iconButton("next", "Next tour", turn(1)),
  ];
  const pager = toolbar(arrows[0], watch, arrows[1]);
  pager.classList.add("pager");

  panel.append(
    pager,
    status.element,
    card("", rooms, controls, shelf, verse, credits),
    shareBoard(place, board, () => `${place.position.room ?? ""} ${place.position.name ?? ""}`),
  );
  return open;

  async function open(params) {
    const wish = read(params);
    const room = ROOMS[wish.room];
    [rooms.value, closed.value] = [wish.room, wish.closed];
    size.show(wish.shape);
    controls.hidden = !room.about;
    about.textContent = room.about ?? "";
    shelf.replaceChildren();
    for (const control of pager.children) control.hidden = true;
    credits.textContent = verse.textContent = "";
    board.show(sketch({ shape: wish.shape }));
    const answer = await inquiry.ask(wish.room, wish, { title: room.waiting, again: () => open(params) });
    if (!answer) return;
    if (answer.status === "impossible") {
      if (answer.layout) board.show(answer.layout, answer.scene);
      return status.show("bad", room.none, answer.reason.text);
    }
    exhibits = answer.exhibits;
    setChildren(shelf, exhibits.map(shelfItem));
    for (const control of [shelf, ...arrows]) control.hidden = exhibits.length === 1;
    show(
      Math.max(
        0,
        exhibits.findIndex(({ name }) => name === params.name),
      ),
    );
  }

  function shelfItem(exhibit, index) {
    function onclick() {
      show(index);
      board.element.scrollIntoView({ block: "nearest", behavior: "smooth" }); // On a phone it is above the list.
    }
    const label = [exhibit.title, " ", html("small", {}, exhibit.aside)];
    return html("li", {}, html("button", { type: "button", onclick }, label));
  }

  function show(index) {
    const { layout, scene, ...exhibit } = exhibits[index];
    shown = index;
    place.amend({ ...place.position, name: exhibit.name });
    board.show(layout, scene);
    const items = [...shelf.querySelectorAll("button")];
    for (const item of items) item.ariaCurrent = item === items[index] ? "true" : null;
    const [top, bottom] = [items[index].offsetTop, items[index].offsetTop + items[index].offsetHeight];
    shelf.scrollTop = Math.min(top, Math.max(shelf.scrollTop, bottom - shelf.clientHeight));
    credits.textContent = exhibit.source ?? "";
    verse.textContent = exhibit.verse ?? "";
    watch.href = writeAddress("watch", {
      ...writePuzzle(layout),
      path: writeSquares(scene.path, layout.shape),
    });
    watch.hidden = scene.path.length !== layout.size;
    status.show("gallery", exhibit.title, exhibit.text);
  }
}
