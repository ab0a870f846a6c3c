// What the widget remembers. Storage may be off, full or absent, as in a sandboxed frame, and then it forgets.
/** @typedef {"localStorage" | "sessionStorage"} Place */

const PREFIX = "wensity-devtools:";

/** @param {Place} place @param {string} key @returns {unknown} */
export function recall(place, key) {
  try {
    return JSON.parse(window[place].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Place} place @param {string} key @returns {any[]} */
export function recallList(place, key) {
  const list = recall(place, key);
  return Array.isArray(list) ? list : [];
}

/** @param {Place} place @param {string} key @param {unknown} value */
export function remember(place, key, value) {
  try {
    window[place].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Nothing depends on it.
  }
}
