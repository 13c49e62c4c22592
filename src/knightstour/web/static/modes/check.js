// Check: paste a tour in any layout, and see it drawn with its first mistake marked.

import { isOn, wholeNumber, writeAddress } from "../address.js";
import { BoardView } from "../board/view.js";
import { LAYOUTS } from "../choices.js";
import { sketch, writePuzzle } from "../puzzle.js";
import { writeSquares } from "../squares.js";
import {
  button,
  card,
  chip,
  chips,
  facts,
  field,
  linkButton,
  note,
  row,
  select,
  stack,
  textInput,
  toggle,
} from "../ui/controls.js";
import { html, setChildren } from "../ui/dom.js";
import { acceptDrops, fileButton, readBytes } from "../ui/files.js";
import { Inquiry } from "../ui/inquiry.js";
import { pieceField, SURFACES } from "../ui/settings.js";
import { shareBoard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { capital, grouped, sentence } from "../ui/words.js";

const MAGIC = { semi: "Semi-magic", full: "Fully magic", rows: "Rows alone", columns: "Columns alone" };

export const title = "Check";

const PAUSE_MS = 300;
const MAX_LINKED_TEXT = 100_000; // Characters. Longer text is checked, but does not go into the address.
const MAX_LISTED_FAULTS = 5;
const AS_READ = { "": "As read" };
const EXAMPLES = {
  "A grid": " 1 14  9 20  3\n24 19  2 15 10\n13  8 25  4 21\n18 23  6 11 16\n 7 12 17 22  5",
  "A list of moves": "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2",
  "A slip": " 1 14  9 20  3\n24 19  2 15 10\n13  8 25  4 21\n18 23  6 11 17\n 7 12 16 22  5",
};

/** The fields for the server. `file` is one that is not text, such as an array that NumPy saved. */
export function read(params) {
  const { board, piece, topology, layout, hole, labels } = params;
  return {
    text: params.text ?? params._text ?? "",
    file: params._file,
    board,
    piece,
    topology,
    layout,
    hole,
    count_from: wholeNumber(params.count_from),
    labels: labels && isOn(labels),
    closed: isOn(params.closed),
    tour: wholeNumber(params.tour),
  };
}

export function mount({ stage, panel, place, signal }) {
  let pause = null;
  let isReplacing = false; // Whether the edit under way brings a new text, rather than mending this one.

  const status = new Status();
  const inquiry = new Inquiry(status, signal);
  const board = new BoardView(stage);
  const input = html("textarea", {
    wrap: "off",
    spellcheck: "false",
    onbeforeinput: editing,
    oninput: typed,
  });
  const reading = note();
  const offers = stack();
  const faults = html("ol", { class: "faults", start: 2, "aria-label": "Further mistakes" });
  const measures = facts();
  const details = card("", faults, measures.element);
  const demand = (name) => (value) => place.go({ ...place.position, [name]: value });
  const tours = select({}, demand("tour"));
  const chooser = field("Tour to show", tours);
  const piece = pieceField(demand("piece"), AS_READ);
  const closed = toggle("It must be closed", demand("closed"));
  const controls = {
    board: textInput(demand("board"), { placeholder: "As read" }),
    topology: select({ ...AS_READ, ...SURFACES }, demand("topology")),
    layout: select({ "": "Whatever it looks like", ...LAYOUTS }, demand("layout")),
    hole: textInput(demand("hole"), {
      placeholder: "As read",
      title: "The symbols that are holes, or blank, or none",
    }),
    count_from: select({ ...AS_READ, 0: "0", 1: "1" }, demand("count_from")),
    labels: select({ ...AS_READ, 1: "Yes", 0: "No" }, demand("labels")),
  };

  panel.append(
    status.element,
    card(
      "",
      field("Paste a tour", input),
      chooser,
      reading,
      offers,
      chips(Object.entries(EXAMPLES).map(([name, text]) => chip(name, () => place.go(withSource(text))))),
    ),
    details,
    card(
      "",
      row(field("Size", controls.board), piece.element, field("Surface", controls.topology)),
      piece.leap,
      field("Written as", controls.layout),
      row(
        field("Holes", controls.hole),
        field("Counted from", controls.count_from),
        field("Labels", controls.labels),
      ),
      closed,
      fileButton("Open a file", "check", openFile),
    ),
    shareBoard(place, board, () => "checked"),
  );
  acceptDrops(stage, openFile, signal);
  signal.addEventListener("abort", () => clearTimeout(pause));
  return open;

  /** Options belong to a text, so a new one starts from none. Those set on an empty field are meant for it. */
  function withSource(text, file, isNew = true) {
    const old = read(place.position);
    const options = isNew && (old.text.trim() || old.file) ? {} : place.position;
    const isLong = text.length > MAX_LINKED_TEXT;
    return { ...options, text: !isLong && text, _text: isLong && text, _file: file };
  }

  function editing({ inputType }) {
    const kept = input.value.slice(0, input.selectionStart) + input.value.slice(input.selectionEnd);
    isReplacing = !kept.trim() || inputType.startsWith("insertFrom");
  }

  /** A burst of typing is one step of Undo. */
  function typed() {
    place[pause === null ? "record" : "amend"](
      withSource(input.value, null, isReplacing || !input.value.trim()),
    );
    isReplacing = false;
    clearTimeout(pause);
    pause = setTimeout(() => open(place.position), PAUSE_MS);
  }

  async function openFile(chosen) {
    const again = () => openFile(chosen);
    const file = await inquiry.attempt(() => readBytes(chosen), again);
    const answer =
      file !== null && (await inquiry.ask("decode", { file }, { title: "Reading the file", again }));
    if (answer) place.go(answer.text === null ? withSource("", file) : withSource(answer.text));
  }

  async function open(params) {
    const fields = read(params);
    clearTimeout(pause);
    pause = null;
    inquiry.cancel();
    if (input.value !== fields.text) input.value = fields.text;
    input.placeholder = fields.file
      ? "The file is not text."
      : "A numbered grid, a list of squares, CSV, JSON, PGN…";
    for (const [name, control] of Object.entries(controls)) control.value = params[name] ?? "";
    piece.show(params.piece ?? "");
    closed.value = fields.closed;
    details.hidden = true;
    chooser.hidden = !params.tour;
    reading.textContent = "";
    offers.replaceChildren();
    board.show(board.layout ?? sketch({ shape: [8, 8] }));
    if (!fields.text.trim() && !fields.file) {
      board.show(sketch({ shape: [8, 8] }));
      const how = "Paste one in any layout, or drop a file here. The first mistake is marked on the board";
      return status.show("info", "Is it a tour?", how);
    }
    const answer = await inquiry.ask("verify", fields, { title: "Checking", again: () => open(params) });
    if (answer) tell(answer);
  }

  function tell({ verdict, text, advice, layout, scene, tour, valid }) {
    const [first] = verdict.errors;
    const viable = verdict.last_viable_step;
    const lostFrom = viable !== null && viable < scene?.path.length ? viable + 1 : undefined;
    board.show(layout, { ...scene, lostFrom });
    reading.textContent = `${sentence(`Read as ${verdict.read_as}`)}${layout ? "" : " It cannot be drawn here."}`;
    setChildren(offers, advice.map(offer));
    listDetails(verdict);
    const several = valid.length > 1;
    const option = (isValid, index) =>
      html(
        "option",
        { value: index + 1 },
        `${index + 1} of ${valid.length}, ${isValid ? "valid" : "not valid"}`,
      );
    setChildren(tours, valid.map(option)).value = tour;
    chooser.hidden = !several;
    const tally = several ? ` Of the ${valid.length} tours, ${valid.filter(Boolean).length} passed.` : "";
    const report = (tone, title, words, ...actions) =>
      status.show(tone, several ? `Tour ${tour}: ${title}` : title, sentence(words) + tally, actions);
    if (first) {
      const located = first.step && first.kind !== "unvisited";
      return report("bad", located ? `First mistake at step ${first.step}` : "Not a valid tour", first.text);
    }
    const address = layout && { ...writePuzzle(layout), path: writeSquares(scene.path, layout.shape) };
    report(
      "good",
      `A valid ${verdict.closed ? "closed" : "open"} tour`,
      text,
      layout && linkButton("Watch it", writeAddress("watch", address), "watch"),
    );
  }

  /** A piece of advice, with a button that follows it if it has a value for a control. */
  function offer({ text, option, value }) {
    const follow = () => demand(option)(typeof value === "boolean" ? Number(value) : value);
    return [note(sentence(text)), value !== null && button("Read it that way", follow)];
  }

  function listDetails(verdict) {
    const further = verdict.errors.slice(1, 1 + MAX_LISTED_FAULTS);
    const viable = verdict.last_viable_step;
    setChildren(
      faults,
      further.map((fault) => html("li", {}, sentence(fault.text))),
    );
    measures.show({
      "Faults in all": verdict.error_count > 1 && grouped(verdict.error_count),
      "A tour was still possible":
        viable !== null && (viable ? `up to step ${viable}` : "never, from this start"),
      Turns: verdict.turns != null && grouped(verdict.turns),
      Crossings: verdict.crossings != null && grouped(verdict.crossings),
      Symmetry: verdict.valid && capital(verdict.symmetry.join(", ") || "none"),
      Magic: verdict.valid && (MAGIC[verdict.magic] ?? MAGIC[verdict.magic_lines] ?? "No"),
    });
    details.hidden = !measures.element.children.length;
  }
}
