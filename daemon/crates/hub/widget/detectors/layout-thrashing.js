import { observe } from "../page/hooks.js";
import { elementsWithText, gist, isDrawn, round, selectorOf } from "../page/util.js";
import { Watch, bursts } from "../page/watch.js";

/** @typedef {{ at: number, value: number, element: Element }} Shift */

const WINDOW = 500;
const LEAST = 3;

/** `null` in a browser that does not report shifts. @param {import("../monitor.js").Scope} scope */
export function layoutThrashing({ signal }) {
  const watch = new Watch({ window: WINDOW, judge, recheck, needsFrames: true });
  const isSupported = observe("layout-shift", signal, ({ startTime, value, hadRecentInput, sources }) => {
    /** @type {(Node | null)[]} */
    const nodes = sources.map((/** @type {{ node: Node | null }} */ source) => source.node);
    // What moves in a shadow root, as the widget's own parts do, is no node of the document.
    const moved = nodes.find((node) => node?.getRootNode() === document);
    const element = moved instanceof Element ? moved : moved?.parentElement;
    if (element && !hadRecentInput) watch.add({ at: startTime, value, element });
  });
  return isSupported ? watch : null;
}

/** The element that moved most often; the last shift alone may be a parent that moved once.
 * @param {Shift[]} run @param {Shift} last */
function mostMoved(run, last) {
  /** @param {Element} wanted */
  const moves = (wanted) => run.filter(({ element }) => element === wanted).length;
  return run.reduce((most, { element }) => (moves(element) > moves(most) ? element : most), last.element);
}

/** @param {Shift[]} shifts */
function judge(shifts) {
  return bursts(shifts, { span: WINDOW, least: LEAST }).map(({ run, last, times }) => {
    const moved = mostMoved(run, last);
    const selector = selectorOf(moved);
    const total = run.reduce((sum, { value }) => sum + value, 0);
    return {
      at: last.at,
      times,
      anchor: { advice: `Bring ${selector} into view`, selector, text: gist(moved.textContent) },
      severity: /** @type {const} */ ("warning"),
      title: `The layout shifted ${run.length} times in half a second`,
      description: `${selector} moved with no input to explain it.`,
      evidence: {
        selector,
        shiftCount: run.length,
        totalShiftValue: round(total, 4),
        clusterDurationMs: Math.round(last.at - (run[0] ?? last).at),
      },
    };
  });
}

/** @param {import("../monitor.js").Question} question @param {Shift[]} shifts @returns {import("../monitor.js").Proof} */
function recheck({ anchor: { selector, text } }, shifts) {
  // On a busy computer the same shifts come too far apart to make a burst.
  if (shifts.filter(({ element }) => element.matches(selector ?? "body")).length >= LEAST) return { subject: "faulty" };
  // Only what is in view can shift.
  const inPlace = [...document.querySelectorAll(selector ?? "body")];
  const isInView = (/** @type {Element} */ element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return isDrawn(element) && bottom >= 0 && top < innerHeight;
  };
  return { subject: inPlace.some(isInView) || (text && elementsWithText(text).some(isInView)) ? "clean" : "absent" };
}
