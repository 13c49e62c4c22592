// The puzzle of the day. Its seed is the date, so it is the same for everyone.

import { writeAddress } from "../address.js";
import { button, iconButton, row } from "../ui/controls.js";
import { copyLink } from "../ui/share.js";

export const DAILY = { board: "6x6", difficulty: "easy" };

/** By the player's own calendar. */
function today() {
  const now = new Date();
  return new Date(now - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

export function readDay(text) {
  if (text === "today") return today();
  if (new Date(text).toJSON()?.slice(0, 10) === text) return text;
  throw new SyntaxError(`“${text.slice(0, 40)}” is not a date such as 2027-01-31.`);
}

export function dailyButtons(place) {
  const link = () => new URL(writeAddress("play", { day: today() }), location.href).href;
  return row(
    button("Puzzle of the day", () => place.go({ day: today() }), { symbol: "puzzle" }),
    iconButton("link", "Copy a link to today's puzzle", () => copyLink({ position: {}, link: link() })),
  );
}
