// A section's position is a table of strings, and its address is #SECTION?NAME=VALUE&...
// Names that begin with "_" hold what is too large for an address, such as a dropped file.

export function readAddress(hash) {
  const [mode, ...query] = hash.slice(1).split("?");
  const pairs = [...new URLSearchParams(query.join("?"))].filter(([name]) => !name.startsWith("_"));
  return { mode, params: Object.fromEntries(pairs) };
}

/** Empty, false and missing values are left out, and true is written as 1. */
export function tidy(params) {
  const given = Object.entries(params).filter(([, value]) => value || value === 0);
  return Object.fromEntries(given.map(([name, value]) => [name, value === true ? "1" : String(value)]));
}

export function writeAddress(mode, params) {
  const pairs = Object.entries(tidy(params)).filter(([name]) => !name.startsWith("_"));
  const query = new URLSearchParams(pairs).toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
  return query ? `#${mode}?${query}` : `#${mode}`;
}

export function wholeNumber(text, otherwise) {
  return /^\d{1,15}$/.test(text ?? "") ? Number(text) : otherwise;
}

export const isOn = (value) => Boolean(value) && !/^(0|false|no|off)$/i.test(value);

/** One of the keys of `options`, or else the first. */
export const oneOf = (options, text) => (Object.hasOwn(options, text) ? text : Object.keys(options)[0]);
