// What the browser remembers. Where site data is blocked or full, it is remembered until the page is left.

function storage(kind) {
  const unsaved = new Map(); // Only these are kept here, since another tab may change the rest.
  function attempt(action) {
    try {
      return action(window[kind]);
    } catch {
      return null;
    }
  }
  return {
    get: (key) => unsaved.get(key) ?? attempt((store) => store.getItem(key)),
    set(key, value) {
      unsaved.set(key, value);
      attempt((store) => {
        store.setItem(key, value);
        unsaved.delete(key);
      });
    },
  };
}

export const forGood = storage("localStorage");
export const forThisTab = storage("sessionStorage");
