// The pieces, drawn in a box of 100 by 100. As in fairy chess, a wazir is a rook upside down and a ferz
// a bishop. Other leapers are knights that carry their initial.

import { svg } from "../ui/dom.js";

const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const FOOT = "M30 75h42a3 3 0 0 1 3 3v3c4 1 6 4 6 9H21c0-5 2-8 6-9v-3a3 3 0 0 1 3-3z";

// For each piece, its outline and the lines engraved on it.
const SHAPES = {
  knight: [
    "M31 75C31 63 41 58 47 46C43 50 38 51 35 52C31 54 30 58 26 59C21 60 15 56 15 51C15 47 22 39 26 31" +
      "C28 26 32 23 36 21L36 9C41 11 45 14 48 18C69 18 81 38 72 75Z",
    `M53 26C66 31 70 47 66 68${ball(36, 33, 1.3)}M22 50l1-1.5M47 46c2-3 3-5 3-8`,
  ],
  king: [
    "M33 75L22 50C17 36 36 29 46 39V28h-8v-9h8v-9h10v9h8v9h-8v11C66 29 85 36 80 50L69 75Z",
    "M51 44v20M36 68h30",
  ],
  queen: [
    `M32 75L19 32l16 18 3-28 13 25 13-25 3 28 16-18L70 75Z${ball(18, 27, 5)}${ball(38, 17, 5)}` +
      `${ball(64, 17, 5)}${ball(84, 27, 5)}`,
    "M35 67q16-5 32 0",
  ],
  rook: ["M33 75l3-34-8-7V15h10v8h8v-8h10v8h8v-8h10v19l-8 7 3 34Z", "M39 40h24M38 68h26"],
  bishop: [
    `M36 75l3-11C24 54 33 34 51 21C69 34 78 54 63 64l3 11Z${ball(51, 15, 6)}`,
    "M59 36l-9 13M42 65h18",
  ],
  pawn: [`M34 75c7-7 10-15 10-23h-7v-7h28v7h-7c0 8 3 16 10 23Z${ball(51, 32, 13)}`, ""],
};
const UPSIDE_DOWN = { wazir: "rook", ferz: "bishop" };

export function pieceArt(name) {
  const shape = SHAPES[UPSIDE_DOWN[name] ?? name];
  const [outline, lines] = shape ?? SHAPES.knight;
  const turn = name in UPSIDE_DOWN ? " rotate(180 51 50)" : "";
  return svg(
    "g",
    { transform: `scale(.0098) translate(-50 -50)${turn}` },
    svg("path", { class: "body", d: outline + FOOT }),
    svg("path", { class: "engraving", d: `${lines}M31 82h40` }),
    !shape && svg("text", { x: 52, y: 62 }, /^[a-z]/.test(name) ? name[0].toUpperCase() : "?"),
  );
}
