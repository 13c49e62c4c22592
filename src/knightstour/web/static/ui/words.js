// Numbers and sentences as the page shows them.

/** Takes a decimal string too, since counts and step numbers pass 2^53. */
export const grouped = (number) => BigInt(number).toLocaleString("en-US");

export const counted = (number, noun) => `${grouped(number)} ${noun}${String(number) === "1" ? "" : "s"}`;

/** A square's name, such as a1, keeps its small letter. */
export const capital = (text) => text.replace(/^[a-z](?![a-z]?\d)/, (letter) => letter.toUpperCase());

/** Messages are shared with the command line, whose --topology is the page's Surface. */
export const sentence = (text) =>
  capital(text.trim())
    .replace(/[^.?!]$/, "$&.")
    .replace(/--topology (\w+)/g, "the $1 surface");
