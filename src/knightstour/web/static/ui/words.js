// Numbers and sentences as the page shows them.

/** Takes a decimal string too, since counts and step numbers pass 2^53. */
export const grouped = (number) => BigInt(number).toLocaleString("en-US");

/** The text without the commas that `grouped` puts into numbers. */
export const ungrouped = (text) => text.replace(/(?<=\d),(?=\d{3}(?!\d))/g, "");

export const counted = (number, noun) => `${grouped(number)} ${noun}${String(number) === "1" ? "" : "s"}`;

/** A square's name, such as a1, keeps its small letter. */
export const capital = (text) => text.replace(/^[a-z](?![a-z]?\d)/, (letter) => letter.toUpperCase());

/** The library sets symbols off with backticks, as suits a terminal. */
const requoted = (text) => text.replace(/`([^`]+)`/g, "“$1”");

export const sentence = (text) => capital(requoted(text.trim())).replace(/[^.?!]$/, "$&.");

/** "a1, b2 and c3". A long list ends in how many more there are. */
export function listed(names, most = 8) {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
