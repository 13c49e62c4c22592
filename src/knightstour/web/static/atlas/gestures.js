// Drag, pinch, wheel and keys move the camera. `moved()` follows each, and a click gives `picked(place)`.

const KEY_PIXELS = 90;
const CLICK_PIXELS = 5;

export function steer(map, camera, { moved, picked }) {
  const pointers = new Map();
  let travelled = 0;

  map.addEventListener("pointerdown", (event) => {
    map.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    travelled = pointers.size > 1 ? Infinity : 0;
  });
  map.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const [[x, y], now] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const apart = (point) => Math.max(1, Math.hypot(point[0] - other[0], point[1] - other[1]));
    if (other) camera.zoom(apart(now) / apart([x, y]), ...other);
    else camera.pan(now[0] - x, now[1] - y);
    travelled += Math.hypot(now[0] - x, now[1] - y);
    pointers.set(event.pointerId, now);
    moved();
  });
  map.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < CLICK_PIXELS)
      picked(camera.placeAt(event.offsetX, event.offsetY));
  });
  map.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  function onWheel(event) {
    event.preventDefault();
    const pixels = Math.max(-200, Math.min(200, event.deltaY * (event.deltaMode ? 40 : 1)));
    // Most of the way out there is nothing new to see, so the wheel turns faster there.
    camera.zoom(Math.exp(-pixels / (camera.isNear ? 400 : 130)), event.offsetX, event.offsetY);
    moved();
  }
  map.addEventListener("wheel", onWheel, { passive: false });

  const keys = {
    ArrowLeft: () => camera.pan(KEY_PIXELS, 0),
    ArrowRight: () => camera.pan(-KEY_PIXELS, 0),
    ArrowUp: () => camera.pan(0, KEY_PIXELS),
    ArrowDown: () => camera.pan(0, -KEY_PIXELS),
    "+": () => camera.zoom(2),
    "=": () => camera.zoom(2),
    "-": () => camera.zoom(0.5),
    Enter: () => picked([camera.row, camera.column]),
  };
  map.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
    moved();
  });
}
