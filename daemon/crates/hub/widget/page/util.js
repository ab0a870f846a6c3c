export const HOST_TAG = "wensity-devtools";

/** The origin and the path, by which the hub tells pages apart. */
export function currentPage() {
  return location.origin + location.pathname;
}

/** Turns a time of `performance.now()` into one of the wall clock, which alone goes on during sleep. @param {number} time */
export function epoch(time) {
  return Math.round(Date.now() - (performance.now() - time));
}

/** @param {number} value */
export function round(value, digits = 1) {
  return Number(value.toFixed(digits));
}

/** @param {number} value */
export function figure(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 1 });
}

/** @param {number} count @param {string} one @param {string} [several] */
export function counted(count, one, several = `${one}s`) {
  return `${figure(count)} ${count === 1 ? one : several}`;
}

/** The start of a text, on one line. @param {string | null | undefined} text */
export function excerpt(text) {
  return (text ?? "").trim().slice(0, 200).replace(/\s+/g, " ").slice(0, 60);
}

/** What stays of a text when a count, a price or a time in it changes. @param {string | null | undefined} text */
export function gist(text) {
  return excerpt(
    text
      ?.trim()
      .slice(0, 200)
      .replace(/\d[\d.,:]*/g, "#"),
  );
}

/** @param {Element} element */
export function isDrawn(element) {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** The elements that hold words of their own, or only those whose words have a gist. @param {string} [wanted] */
export function elementsWithText(wanted) {
  /** @type {Set<Element>} */
  const elements = new Set();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement, nodeValue } = walker.currentNode;
    if (parentElement && /[\p{L}\p{N}]/u.test(nodeValue ?? "")) elements.add(parentElement);
  }
  return [...elements].filter((element) => wanted === undefined || gist(element.textContent) === wanted);
}

/** Without the stamp that Vite adds on each edit, so that a file keeps its name. @param {string} url */
export function unstamped(url) {
  return url.replace(/([?&])t=\d{13}(&|$)/, (_, before, after) => (after ? before : ""));
}

/** Short enough for a title. @param {string} url */
export function shortUrl(url) {
  if (url.startsWith("data:")) return "an inline image";
  const path = url.startsWith(`${location.origin}/`) ? url.slice(location.origin.length) : url;
  return path.length > 60 ? `…${path.slice(-59)}` : path;
}

/** A selector that finds the element. It holds no classes, which the fix may change. @param {Element} element */
export function selectorOf(element) {
  const steps = [];
  for (let step = element; step.parentElement && step !== document.body; step = step.parentElement) {
    // Ids that React generates hold other characters, and change between loads.
    const id = step.getAttribute("id") ?? "";
    if (/^[a-z][a-z\d-]*$/i.test(id)) return [`#${id}`, ...steps].join(" > ");
    const twins = [...step.parentElement.children].filter(({ localName }) => localName === step.localName);
    steps.unshift(CSS.escape(step.localName) + (twins.length > 1 ? `:nth-of-type(${twins.indexOf(step) + 1})` : ""));
  }
  return ["body", ...steps].join(" > ");
}

/** FNV-1a. An id made with it is short enough to type, and the same after a reload. @param {string} text */
export function hash(text) {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  return (state >>> 0).toString(36);
}
