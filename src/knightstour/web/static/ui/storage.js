// What the browser remembers. Where site data is blocked or full, it is remembered until the page is left.

function storage(kind) {
  const values = new Map();
  function attempt(action) {
    try {
      return action(window[kind]);
    } catch {
      return null;
    }
  }
  return {
    get: (key) => values.get(key) ?? attempt((store) => store.getItem(key)),
    set(key, value) {
      values.set(key, value);
      attempt((store) => store.setItem(key, value));
    },
  };
}

export const forGood = storage("localStorage");
export const forThisTab = storage("sessionStorage");
