// Pointer and keyboard on the board. The handlers, each optional, get a cell:
//   pick    it is clicked or tapped, the piece is dropped on it, or Enter or Space is pressed on it
//   sweep   the pointer is dragged into it, after a `pick` of the cell where the drag began

const SWIPE_PIXELS = 12; // How far a finger moves before it is clear which way it is going.

const cellOf = (element) => (element?.dataset?.cell ? Number(element.dataset.cell) : null);

export function listen(view, { pick, sweep }) {
  const { element } = view;
  element.classList.toggle("paintable", Boolean(sweep));
  element.addEventListener("keydown", (event) => onKey(view, event, pick));
  // Not on the <svg> itself: with a focus listener, Chromium would let that take the focus from the squares.
  element.parentElement.addEventListener("focusin", (event) => {
    // The board is one stop for the Tab key, which comes back to the square that it left.
    element.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    event.target.setAttribute("tabindex", 0);
  });
  if (!pick) {
    // A board that is only looked at must not take the focus, and with it the section's keys.
    element.addEventListener("mousedown", (event) => {
      event.preventDefault();
      document.activeElement?.blur();
    });
    return;
  }
  if (sweep) listenForStrokes(view, pick, sweep);
  else listenForMoves(view, pick);
  // A screen reader clicks with no pointer.
  element.addEventListener(
    "click",
    (event) => event.detail === 0 && cellOf(event.target) !== null && pick(cellOf(event.target)),
  );
}

function pointOf({ element }, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    element.getScreenCTM().inverse(),
  );
  return [x, y];
}

/** The cell on which the main button went down. The board then keeps the pointer. */
function press({ element }, event) {
  const cell = event.button === 0 && event.isPrimary ? cellOf(event.target) : null;
  if (cell !== null) element.setPointerCapture(event.pointerId);
  return cell;
}

function listenForMoves(view, pick) {
  const { element } = view;
  let pressed = null;
  const holdsPiece = () => pressed !== null && pressed === view.scene.piece;
  function release() {
    if (holdsPiece()) view.placePiece();
    pressed = null;
  }
  element.addEventListener("pointerdown", (event) => (pressed = press(view, event)));
  // A finger on the piece drags it. Elsewhere it scrolls the page.
  element.addEventListener("touchstart", (event) => holdsPiece() && event.preventDefault(), {
    passive: false,
  });
  element.addEventListener("pointermove", (event) => holdsPiece() && view.placePiece(pointOf(view, event)));
  element.addEventListener("pointerup", (event) => {
    const cell = pressed === null ? null : (view.geometry?.cellAt(pointOf(view, event)) ?? null);
    const picked = cell !== null && holdsPiece() !== (cell === pressed);
    release();
    if (picked) pick(cell);
  });
  element.addEventListener("pointercancel", release);
}

/** A mouse paints as soon as it is pressed. A finger paints by a tap or sideways, and otherwise scrolls. */
function listenForStrokes(view, pick, sweep) {
  const { element } = view;
  let stroke = null;
  function begin() {
    if (!stroke.begun) pick(stroke.cell);
    stroke.begun = true;
  }
  element.addEventListener("pointerdown", (event) => {
    const cell = press(view, event);
    stroke = cell === null ? null : { cell, point: pointOf(view, event), down: event, begun: false };
    if (stroke && event.pointerType !== "touch") begin();
  });
  element.addEventListener("pointermove", (event) => {
    if (!stroke || !view.geometry) return;
    const [across, down] = ["clientX", "clientY"].map((axis) => Math.abs(event[axis] - stroke.down[axis]));
    if (!stroke.begun && across < Math.max(SWIPE_PIXELS, down)) return;
    begin();
    const point = pointOf(view, event);
    for (const cell of between(stroke.point, point).map((at) => view.geometry.cellAt(at))) {
      if (cell === null || cell === stroke.cell) continue;
      stroke.cell = cell;
      sweep(cell);
    }
    stroke.point = point;
  });
  element.addEventListener("pointerup", () => {
    if (stroke?.down.target.isConnected) begin(); // The tap may have ended the typing of a new size.
    stroke = null;
  });
  element.addEventListener("pointercancel", () => (stroke = null));
}

/** Points along a line, close enough that a quick drag misses no square. */
function between(from, to) {
  const count = Math.ceil(4 * Math.hypot(to[0] - from[0], to[1] - from[1]));
  return Array.from({ length: count }, (_, index) =>
    from.map((at, axis) => at + ((to[axis] - at) * (index + 1)) / count),
  );
}

function onKey(view, event, pick) {
  const cell = cellOf(event.target);
  if (cell === null || event.ctrlKey || event.metaKey || event.altKey) return;
  const { geometry } = view;
  const { rows, columns } = geometry;
  const rowStart = cell - (cell % columns);
  const goals = {
    ArrowLeft: geometry.beside(cell, -1, 0),
    ArrowRight: geometry.beside(cell, 1, 0),
    ArrowUp: geometry.beside(cell, 0, -1),
    ArrowDown: geometry.beside(cell, 0, 1),
    Home: rowStart,
    End: rowStart + columns - 1,
    PageUp: cell - rows * columns,
    PageDown: cell + rows * columns,
  };
  if (event.key in goals) view.squares[goals[event.key]]?.focus();
  else if (pick && (event.key === "Enter" || event.key === " ")) pick(cell);
  else return;
  event.preventDefault();
}
