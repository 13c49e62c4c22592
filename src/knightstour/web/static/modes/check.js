// Check: paste a tour in any layout, and see it drawn with its first mistake marked.

import { writeAddress } from "../address.js";
import { BoardView } from "../board/view.js";
import { writePuzzle } from "../puzzle.js";
import { Line } from "../server.js";
import { writeSquares } from "../squares.js";
import {
  card,
  chip,
  chips,
  facts,
  field,
  linkButton,
  note,
  row,
  select,
  textInput,
  toggle,
} from "../ui/controls.js";
import { html, setChildren } from "../ui/dom.js";
import { acceptDrops, fileButton, readText } from "../ui/files.js";
import { SURFACES, pieceFields } from "../ui/settings.js";
import { picture, shareCard } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { capital, grouped, sentence } from "../ui/words.js";

export const title = "Check";

const PAUSE_MS = 300;
const MAX_LINKED_TEXT = 100_000; // Characters. Longer text is checked, but does not go into the address.
const MAX_LISTED_FAULTS = 5;
const LAYOUTS = {
  "": "Whatever it looks like",
  grid: "A grid of step numbers",
  squares: "Squares such as a1",
  pairs: "Pairs: row, column",
  xy: "Pairs: x, y",
  indices: "Square numbers in reading order",
};
const EXAMPLES = {
  "A grid": " 1 14  9 20  3\n24 19  2 15 10\n13  8 25  4 21\n18 23  6 11 16\n 7 12 17 22  5",
  "A list of moves": "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2",
  "A slip": " 1 14  9 20  3\n24 19  2 15 10\n13  8 25  4 21\n18 23  6 11 17\n 7 12 16 22  5",
};

export function mount({ stage, panel, params, save, signal }) {
  const { board: size = "", piece = "", topology = "", layout = "" } = params;
  const demands = { board: size, piece, topology, layout, closed: Boolean(params.closed) };
  let pause;

  const line = new Line(signal);
  const status = new Status();
  const board = new BoardView(stage);
  const input = html("textarea", {
    wrap: "off",
    spellcheck: "false",
    placeholder: "A numbered grid, a list of squares, CSV, JSON, PGN…",
  });
  const reading = note();
  const faults = html("ol", { class: "faults", start: 2, "aria-label": "Further mistakes" });
  const measures = facts();
  const details = card("", faults, measures.element);
  const demand = (name) => (value) => {
    demands[name] = value;
    check();
  };
  const [pieceMenu, leap] = pieceFields(piece, demand("piece"), { "": "As read" });

  input.value = params.text ?? "";
  input.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(check, PAUSE_MS);
  });
  panel.append(
    status.element,
    card(
      "",
      field("Paste a tour", input),
      reading,
      chips(Object.entries(EXAMPLES).map(([name, text]) => chip(name, () => paste(text)))),
    ),
    details,
    card(
      "",
      row(
        field("Size", textInput(size, demand("board"), { placeholder: "As read" })),
        pieceMenu,
        field("Surface", select({ "": "As read", ...SURFACES }, topology, demand("topology"))),
      ),
      leap,
      field("Written as", select(LAYOUTS, layout, demand("layout"))),
      toggle("It must be closed", demands.closed, demand("closed")),
      fileButton("Open a file", "check", null, open),
    ),
    shareCard(() => picture(board)),
  );
  acceptDrops(stage, open, signal);
  signal.addEventListener("abort", () => clearTimeout(pause));
  check();

  function paste(text) {
    input.value = text;
    check();
  }

  function open(file) {
    readText(file).then(paste, (error) => status.show("unsure", "That did not work", error.message));
  }

  async function showEmptyBoard() {
    const answer = await line.ask("board", { shape: [8, 8] });
    if (answer?.layout) board.show(answer.layout);
  }

  async function check() {
    clearTimeout(pause);
    const text = input.value;
    save({ ...demands, text: text.length <= MAX_LINKED_TEXT && text });
    details.hidden = true;
    reading.textContent = "";
    if (!text.trim()) {
      status.show(
        "info",
        "Is it a tour?",
        "Paste one in any layout, or drop a file here. The first mistake is marked on the board",
      );
      return showEmptyBoard();
    }
    const answer = await status.search("Checking", line, "verify", { ...demands, text }, check);
    if (!answer) return;
    if (answer.verdict) return tell(answer);
    status.failure(answer);
    showEmptyBoard();
  }

  function tell({ verdict, text, layout, scene }) {
    const [first, ...others] = verdict.errors;
    const viable = verdict.last_viable_step;
    const lostFrom = viable !== null && viable < scene?.path.length ? viable + 1 : undefined;
    const mistake = first && scene?.path[scene.steps.lastIndexOf(first.step)];
    if (layout) board.show(layout, { ...scene, mistake, lostFrom });
    else board.clear();
    reading.textContent = `${sentence(`Read as ${verdict.reading}`)}${layout ? "" : " It is too large to draw here."}`;
    setChildren(
      faults,
      others.slice(0, MAX_LISTED_FAULTS).map((fault) => html("li", {}, sentence(fault.text))),
    );
    measures.show({
      "Faults in all": verdict.error_count > 1 && grouped(verdict.error_count),
      "A tour was still possible":
        viable !== null && (viable ? `up to step ${viable}` : "never, from this start"),
      Crossings: verdict.crossings != null && grouped(verdict.crossings),
      Symmetry: verdict.valid && capital(verdict.symmetry.join(", ") || "none"),
      Magic: verdict.valid && { none: "No", semi: "Semi-magic", full: "Fully magic" }[verdict.magic],
    });
    details.hidden = !measures.element.children.length;
    if (first) {
      const located = first.step && first.kind !== "unvisited";
      return status.show(
        "bad",
        located ? `First mistake at step ${first.step}` : "Not a valid tour",
        first.text,
      );
    }
    const address = layout && { ...writePuzzle(layout), path: writeSquares(scene.path, layout.shape) };
    status.show(
      "good",
      `A valid ${verdict.closed ? "closed" : "open"} tour`,
      text,
      layout && linkButton("Watch it", writeAddress("watch", address), "watch"),
    );
  }
}
