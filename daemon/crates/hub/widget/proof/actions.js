// What the person does to the page, in words that tell them how to do it again.
import { HOST_TAG, currentPage, excerpt, gist, selectorOf } from "../page/util.js";

/**
 * @typedef {object} Action
 * @property {string} key The same when it is done again, after a reload too.
 * @property {string} name
 * @property {string} page
 * @property {number} at
 * @property {boolean} isGesture Scrolling or moving the pointer, which people do without meaning anything by it.
 */

const CONTROL = "a, button, summary, label, input, select, textarea, [role], [tabindex]";
const TEXT_BOX = "textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=submit], [type=button])";
const TOOLING = `${HOST_TAG}, nextjs-portal, vite-error-overlay, astro-dev-toolbar`;
const GESTURE_EVERY = 250;

/** @param {AbortSignal} signal @param {(action: Action) => void} listener */
export function onAction(signal, listener) {
  let pressedAt = -Infinity;
  const note = (/** @type {string} */ name, key = name, isGesture = false) =>
    listener({ key, name, isGesture, page: currentPage(), at: performance.now() });
  const noteOn = (/** @type {string} */ verb, /** @type {Element} */ target) => {
    const control = target.closest(CONTROL) ?? target;
    const label = labelOf(control);
    // A second press of a toggle undoes the first.
    const state = ["expanded", "pressed", "checked"].map((name) => control.getAttribute(`aria-${name}`) ?? "").join("");
    if (label) note(`${verb} “${excerpt(label)}”`, `${verb} ${gist(label)} ${state}`);
    else note(`${verb} ${selectorOf(control)}`);
  };
  /** @param {string} type @param {(target: Element, event: any) => void} handle */
  const on = (type, handle) => {
    const filtered = (/** @type {Event} */ event) => {
      const target = event.target instanceof Element ? event.target : document.body;
      if (!target.matches(TOOLING)) handle(target, event);
    };
    addEventListener(type, filtered, { capture: true, passive: true, signal });
  };

  // Menus open on the press, and may then get no click.
  on("pointerdown", (target, { button }) => button === 0 && noteOn("click", target));
  for (const type of ["pointerdown", "pointerup", "keydown", "keyup"]) on(type, () => (pressedAt = performance.now()));
  // A screen reader or a script clicks with no press.
  on("click", (target) => performance.now() - pressedAt > 1000 && noteOn("click", target));
  on("input", (target) => {
    if (target.matches(`${TEXT_BOX}, select`)) noteOn(target.matches("select") ? "choose from" : "type in", target);
  });
  on("keydown", (target, /** @type {KeyboardEvent} */ event) => {
    const isButton = target.matches(CONTROL) && !target.matches(TEXT_BOX);
    const name = `press ${event.ctrlKey ? "Ctrl+" : ""}${event.metaKey ? "Cmd+" : ""}${event.key}`;
    if (isButton && ["Enter", " "].includes(event.key)) noteOn("click", target);
    else if (["Enter", "Escape"].includes(event.key)) note(name);
    // Any other key is an action only if the page takes it for one.
    else if (!event.altKey) setTimeout(() => event.defaultPrevented && note(name));
  });
  on("popstate", () => note("go back or forward"));
  for (const [type, name] of Object.entries({ scroll: "scroll", pointermove: "move the pointer over the page" })) {
    let notedAt = -Infinity;
    on(type, () => {
      if (performance.now() - notedAt < GESTURE_EVERY) return;
      notedAt = performance.now();
      note(name, type, true);
    });
  }
}

/** Never what was typed. @param {Element} control */
function labelOf(control) {
  const { labels, placeholder } = /** @type {Partial<HTMLInputElement>} */ (control);
  const isBox = control.matches(`${TEXT_BOX}, select, html, body`);
  const own = isBox ? placeholder : control.textContent;
  return (control.getAttribute("aria-label") || labels?.[0]?.textContent || own || "").trim();
}
