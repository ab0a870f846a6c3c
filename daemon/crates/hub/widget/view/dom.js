/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Strings become text nodes. Nothing in the widget parses markup, so text from the page stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | boolean | ((event: any) => unknown)>} attributes @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Redraws a part only when its data has changed, and gives the focus back to the control with the same `name`.
 * @template Data
 * @param {Element} part @param {Data} data @param {(data: Data) => Child[]} draw
 */
export function redraw(part, data, draw) {
  const fingerprint = JSON.stringify(data);
  if (drawn.get(part) === fingerprint) return;
  drawn.set(part, fingerprint);
  const focused = part.querySelector(":focus")?.getAttribute("name");
  part.replaceChildren(...draw(data).flatMap((child) => child || []));
  if (!focused) return;
  const successor = part.querySelector(`[name="${CSS.escape(focused)}"]`) ?? part.querySelector("button");
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}
