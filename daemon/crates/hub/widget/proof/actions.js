// What the person does to the page, in words that tell them how to do it again.
import { HOST_TAG, currentPage, excerpt, gist, selectorOf } from "../page/util.js";

/**
 * @typedef {object} Action
 * @property {string} key The same when it is done again, after a reload too.
 * @property {string} name
 * @property {string} page
 * @property {number} at
 * @property {boolean} isGesture Scrolling or moving the pointer, which people do without meaning anything by it.
 * @property {Map<string, string>} choices What each checkbox, switch, radio button and select showed, by its label.
 */

const CONTROL = "a, button, summary, label, input, select, textarea, [role], [tabindex]";
const TEXT_BOX = "textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=submit], [type=button])";
const TOOLING = `${HOST_TAG}, nextjs-portal, vite-error-overlay, astro-dev-toolbar`;
const CHOICE = "select, [type=checkbox], [type=radio], [aria-checked], [aria-pressed]";
const MAX_CHOICES = 100;
const GESTURE_EVERY = 250;
const DOUBLE_CLICK_WITHIN = 1000;

/** @param {AbortSignal} signal @param {(action: Action) => void} listener */
export function onAction(signal, listener) {
  let pressedAt = -Infinity;
  /** @type {{ control: Element, key: string, name: string } | undefined} */
  let latest;
  const note = (/** @type {string} */ name, key = name, isGesture = false) => {
    const choices = isGesture ? new Map() : currentChoices();
    listener({ key, name, isGesture, choices, page: currentPage(), at: performance.now() });
  };
  const noteOn = (/** @type {string} */ verb, /** @type {Element} */ target) => {
    const control = target.closest(CONTROL) ?? target;
    const label = labelOf(control);
    // A second press of a toggle undoes the first.
    const state = ["expanded", "pressed", "checked"].map((name) => control.getAttribute(`aria-${name}`) ?? "").join("");
    const name = `${verb} ${label ? `“${excerpt(label)}”` : selectorOf(control)}`;
    latest = { control, name, key: label ? `${verb} ${gist(label)} ${state}` : name };
    note(latest.name, latest.key);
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
  on("pointerdown", (target, /** @type {PointerEvent} */ event) => {
    if (event.button !== 0) return;
    // A button that has disabled itself may have another label, or let the second press through to what is behind it.
    const isSoon = performance.now() - pressedAt < DOUBLE_CLICK_WITHIN;
    if (isSoon && latest && isDisabledUnder(event, latest.control)) note(latest.name, latest.key);
    else noteOn("click", target);
  });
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

/** @param {PointerEvent} event @param {Element} control */
function isDisabledUnder({ clientX: x, clientY: y }, control) {
  const { left, right, top, bottom } = control.getBoundingClientRect();
  return control.matches(":disabled, [aria-disabled=true]") && x >= left && x <= right && y >= top && y <= bottom;
}

function currentChoices() {
  const controls = [...document.querySelectorAll(CHOICE)].slice(0, MAX_CHOICES);
  const choices = controls.map((control) => /** @type {const} */ ([excerpt(labelOf(control)), choiceOf(control)]));
  return new Map(choices.filter(([label]) => label));
}

/** Empty for a radio button that is off, which nobody can choose. @param {Element} control */
function choiceOf(control) {
  if (control instanceof HTMLSelectElement) return `“${excerpt(control.selectedOptions[0]?.text)}”`;
  if (control.matches(":checked, [aria-checked=true], [aria-pressed=true]")) return "on";
  return control.matches("[type=radio], [role=radio]") ? "" : "off";
}

/** Never what was typed. @param {Element} control */
function labelOf(control) {
  const { labels, placeholder } = /** @type {Partial<HTMLInputElement>} */ (control);
  const isBox = control.matches(`${TEXT_BOX}, select, html, body`);
  const own = isBox ? placeholder : control.textContent;
  return (control.getAttribute("aria-label") || labels?.[0]?.textContent || own || "").trim();
}
