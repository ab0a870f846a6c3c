/** @import { Finding } from "../monitor.js" */
import { Backdrops } from "../page/backdrop.js";
import { contrast, hex, over, parseColor } from "../page/color.js";
import { elementsWithText, excerpt, gist, isDrawn, selectorOf } from "../page/util.js";

const MAX_FINDINGS = 20;
/** How Radix and Base UI mark the page that an open dialog hides from screen readers. */
const BEHIND_A_MODAL = "[data-aria-hidden], [data-base-ui-inert]";
/** WCAG asks nothing of inactive controls or of decoration. */
const EXEMPT = `:disabled, [aria-disabled=true], [data-disabled], [aria-hidden=true]:not(${BEHIND_A_MODAL}), svg`;

/** Each of these may give the same text another colour. */
const STATES = {
  hovered: ":is(a, button, [role=button], [role=link], [role=tab], [role=option], [role^=menuitem], [role=row]):hover",
  selected: "[aria-selected=true], [aria-pressed=true], [aria-checked=true], [aria-current]:not([aria-current=false])",
  highlighted: "[data-highlighted]",
  invalid: "[aria-invalid=true], [data-invalid]",
};

/** @type {import("../page/audits.js").Audit} */
export const lowContrast = { find, recheck };

/** One finding for each pair of colours, since one token is usually behind them all. @returns {Finding[]} */
function find() {
  const backdrops = new Backdrops();
  /** @type {Map<string, NonNullable<ReturnType<typeof measure>> & { element: Element, count: number }>} */
  const pairs = new Map();
  const elements = elementsWithText();
  for (const element of elements) {
    const failed = measure(element, backdrops);
    if (!failed || failed.ratio >= failed.required) continue;
    const key = failed.color + failed.background;
    const pair = pairs.get(key) ?? { ...failed, element, count: 0 };
    pairs.set(key, { ...pair, count: pair.count + 1 });
  }
  const texts = pairs.size > 0 ? elements.map(({ textContent }) => gist(textContent)) : [];
  return [...pairs.values()].slice(0, MAX_FINDINGS).map(({ element, ...evidence }) => {
    const selector = selectorOf(element);
    const [text, words, state] = [excerpt(element.textContent), gist(element.textContent), stateOf(element)];
    const copies = elements.filter((other, index) => texts[index] === words && isDrawn(other)).length;
    return {
      anchor: { advice: `Show the text “${text}” again${state && `, ${state}`}`, words, state, copies },
      subject: selector,
      severity: evidence.ratio < 3 ? "error" : "warning",
      title: `Text with a contrast of ${evidence.ratio}:1`,
      description: `“${text}” is ${evidence.color} on ${evidence.background}. WCAG asks for ${evidence.required}:1.`,
      evidence: { selector, text, ...evidence },
    };
  });
}

/** The same words must be drawn in the same state, and be measured. @type {import("../monitor.js").Reading["recheck"]} */
function recheck({ evidence, anchor: { words = gist(evidence.text), state = "", copies = 1 } }) {
  const hasTheColours = (/** @type {Finding} */ { evidence: { color, background } }) =>
    color === evidence.color && background === evidence.background;
  if (find().some(hasTheColours)) return { subject: "faulty" };
  const backdrops = new Backdrops();
  const drawn = elementsWithText(words).filter(isDrawn);
  // The words may also stand elsewhere, as a dialog's title does on its button.
  const inPlace = drawn.filter((it) => it.matches(evidence.selector));
  const candidates = inPlace.length === 0 && drawn.length >= copies ? drawn : inPlace;
  const measured = candidates.filter((it) => stateOf(it) === state).flatMap((it) => measure(it, backdrops) ?? []);
  if (measured.length === 0) return { subject: "absent" };
  return { subject: measured.some(({ ratio, required }) => ratio < required) ? "faulty" : "clean" };
}

/** @param {Element} element */
function stateOf(element) {
  return Object.entries(STATES)
    .flatMap(([name, selector]) => (element.closest(selector) ? [name] : []))
    .join(" and ");
}

/** `null` where WCAG asks nothing, or styles alone cannot say. @param {Element} element @param {Backdrops} backdrops */
function measure(element, backdrops) {
  if (!isDrawn(element)) return null;
  const backdrop = backdrops.of(element);
  const style = getComputedStyle(element);
  const ink = parseColor(style.webkitTextFillColor || style.color);
  if (!backdrop || ink[3] === 0) return null;
  let [color, background] = [over(ink, backdrop.color), backdrop.color];
  for (const { opacity, below } of backdrop.fades) {
    [color, background] = [over(color, below, opacity), over(background, below, opacity)];
  }
  const points = parseFloat(style.fontSize) * 0.75;
  const required = points >= 18 || (points >= 13.99 && Number(style.fontWeight) >= 700) ? 3 : 4.5;
  const ratio = contrast(color, background);
  if (ratio >= required) return { color: "", background: "", ratio, required };
  if (style.textShadow !== "none" || element.closest(EXEMPT)) return null;
  // Text for screen readers only is squeezed into one pixel.
  const { width, height } = element.getBoundingClientRect();
  if (width <= 1 || height <= 1 || backdrops.hasLayerBehind(element)) return null;
  return { color: hex(color), background: hex(background), ratio: Math.floor(ratio * 100) / 100, required };
}
