// A browser drops the focus when its control is replaced, disabled or hidden, which strands the keyboard.

const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
const isUsable = (control) => control.isConnected && !control.closest(":disabled, [hidden]");

/** The focus goes to a new control of the same name, or else to the game, or else waits on the status. */
export function keepFocus(main) {
  let holder = null;
  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".status")) holder = target;
  });
  function restore() {
    const status = main.querySelector(".status");
    if (!holder || isUsable(holder) || ![holder, status, document.body].includes(document.activeElement))
      return;
    const twin = [...main.querySelectorAll(".button")].find(
      (control) => isUsable(control) && nameOf(control) === nameOf(holder),
    );
    const game = main.querySelector(".board.live:not(.paintable) [tabindex='0']");
    (twin ?? game ?? status)?.focus({ preventScroll: true });
  }
  const changes = { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] };
  new MutationObserver(restore).observe(main, changes);
}
