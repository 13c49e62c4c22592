// Line icons on a 24 by 24 grid.

import { svg } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const STROKES = {
  play: "M6 21h13M8 18c0-3 3-4 4-7l-5.5 2.5L4.5 11 9 5.5V3l3 2c6 0 7 6 6 13z",
  design: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  watch: `${ring(12, 12, 9)}M10 8.5v7l5.5-3.5z`,
  check: "M9 4H5v17h14V4h-4M9 3h6v3H9zM8.5 13.5l2.5 2.5 4.5-5",
  explore: `${ring(12, 12, 9)}M15.5 8.5l-2 5-5 2 2-5z`,
  gallery: "M3 9l9-5.5L21 9zM6 12v5M12 12v5M18 12v5M3 20.5h18",
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h10a5 5 0 0 1 0 10h-3",
  redo: "M15.5 5L20 9.5 15.5 14M20 9.5H10a5 5 0 0 0 0 10h3",
  restart: "M4 4v5h5M4.5 9A8 8 0 1 1 4.3 14",
  hint: "M9 17c0-2.5-3-3.5-3-8a6 6 0 0 1 12 0c0 4.5-3 5.5-3 8zM10 21h4",
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
  start: "M7 4.5v15L19 12z",
  pause: "M8 5v14M16 5v14",
  first: "M6 5v14M18 5l-8 7 8 7z",
  last: "M18 5v14M6 5l8 7-8 7z",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  link: "M10 14l4-4M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  hole: "M4 4h16v16H4zM4 12l8-8M4 20L20 4M12 20l8-8",
  clue: "M10 4L8 20M16 4l-2 16M5 9h15M4 15h15",
  require: `M7 17L17 7${ring(5.5, 18.5, 2)}${ring(18.5, 5.5, 2)}`,
  forbid: `M4 20l4-4M16 8l4-4M12 8v8M8 12h8`,
  untangle: "M3 16c5 0 9-9 5-9s0 9 5 9h8",
  stop: "M6.5 6.5h11v11h-11z",
  puzzle: "M4 4h16v16H4zM4 12h16M12 4v16M8 8v.1M16 16v.1",
  erase: "M9 20l-5-5L14.5 4.5 21 11l-9 9zM9 10l6.5 6.5M12 20h8",
  image: `M4 5h16v14H4zM4 16l5-5 7 8M14 16.5l2.5-2.5 3.5 3.5${ring(15.5, 9.5, 1)}`,
  shuffle: "M3 7h4l9 10h5M3 17h4l2.5-2.8M21 7h-5l-2.5 2.8M18.5 4.5L21 7l-2.5 2.5M18.5 14.5L21 17l-2.5 2.5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  theme: "M20 14A8.5 8.5 0 1 1 10 4a6.5 6.5 0 0 0 10 10z",
  good: "M5 12.5l4.5 4.5L19 7.5",
  bad: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  unsure: "M12 5v9M12 18.5v.5",
  info: "M12 10.5V19M12 5.5V6",
  busy: "M12 4a8 8 0 1 1-8 8",
};

export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: STROKES[name] }),
  );
