// Pointer and keyboard on the board. The handlers, each optional, get a cell:
//   pick    it is clicked or tapped, the piece is dropped on it, or Enter or Space is pressed on it
//   sweep   the pointer is dragged into it. With this handler, `pick` comes on pressing, not on release

const cellOf = (element) => (element?.dataset?.cell ? Number(element.dataset.cell) : null);

export function listen(view, { pick, sweep }) {
  const { element } = view;
  element.classList.toggle("paintable", Boolean(sweep));
  element.addEventListener("keydown", (event) => onKey(view, event, pick));
  element.addEventListener("focusin", (event) => {
    // The board is one stop for the Tab key, which comes back to the square that it left.
    element.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    event.target.setAttribute("tabindex", 0);
  });
  if (!pick) return;

  let pressed = null;
  const under = (event) => cellOf(document.elementFromPoint(event.clientX, event.clientY));
  const holdsPiece = () => pressed === view.scene.piece;
  function release() {
    if (pressed !== null && view.geometry) view.placePiece();
    pressed = null;
  }
  element.addEventListener("pointerdown", (event) => {
    pressed = event.button === 0 ? cellOf(event.target) : null;
    if (pressed === null) return;
    element.setPointerCapture(event.pointerId);
    if (sweep) pick(pressed);
  });
  // A finger on the piece drags it. Elsewhere it scrolls the page.
  element.addEventListener("touchstart", (event) => holdsPiece() && event.preventDefault(), {
    passive: false,
  });
  element.addEventListener("pointermove", (event) => {
    if (pressed === null) return;
    const cell = under(event);
    if (sweep && cell !== null && cell !== pressed) sweep((pressed = cell));
    if (holdsPiece()) {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
        element.getScreenCTM().inverse(),
      );
      view.placePiece([x, y]);
    }
  });
  element.addEventListener("pointerup", (event) => {
    const cell = under(event);
    const picked = pressed !== null && cell !== null && !sweep && holdsPiece() !== (cell === pressed);
    release();
    if (picked) pick(cell);
  });
  element.addEventListener("pointercancel", release);
  // A screen reader clicks with no pointer.
  element.addEventListener(
    "click",
    (event) => event.detail === 0 && cellOf(event.target) !== null && pick(cellOf(event.target)),
  );
}

function onKey(view, event, pick) {
  const cell = cellOf(event.target);
  if (cell === null || event.ctrlKey || event.metaKey || event.altKey) return;
  const { rows, columns } = view.geometry;
  const column = cell % columns;
  const strides = {
    ArrowLeft: column > 0 ? -1 : 0,
    ArrowRight: column < columns - 1 ? 1 : 0,
    ArrowUp: -columns,
    ArrowDown: columns,
    Home: -column,
    End: columns - 1 - column,
    PageUp: -rows * columns,
    PageDown: rows * columns,
  };
  if (event.key in strides) view.squares[cell + strides[event.key]]?.focus();
  else if (pick && (event.key === "Enter" || event.key === " ")) pick(cell);
  else return;
  event.preventDefault();
}
