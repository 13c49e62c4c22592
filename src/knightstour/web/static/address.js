// The address: #MODE?NAME=VALUE&... The part after # is never sent to the server.

export function readAddress(hash) {
  const [mode, ...query] = hash.slice(1).split("?");
  return { mode, params: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

/** Empty, false and missing values are left out, and true is written as 1. */
export function writeAddress(mode, params) {
  const pairs = Object.entries(params)
    .filter(([, value]) => value || value === 0)
    .map(([name, value]) => [name, value === true ? 1 : value]);
  const query = new URLSearchParams(pairs).toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
  return query ? `#${mode}?${query}` : `#${mode}`;
}

export function wholeNumber(text, otherwise) {
  return /^\d{1,15}$/.test(text ?? "") ? Number(text) : otherwise;
}
