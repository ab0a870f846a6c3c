// The state that the whole page is in. What is fine in one may be a fault in another.
import { Backdrops } from "../page/backdrop.js";
import { luminance, parseColor } from "../page/color.js";
import { gist, isDrawn } from "../page/util.js";

/** @typedef {ReturnType<typeof currentSetting>} Setting */

const THEME_CLASS = /^(dark|light|high-contrast|theme-.+|.+-theme)$/;
const MAX_HEADINGS = 12;

/** However the page chose its theme. */
export function isDark() {
  const backdrop = new Backdrops().of(document.querySelector("main") ?? document.body);
  return backdrop
    ? luminance(backdrop.color) < 0.2
    : luminance(parseColor(getComputedStyle(document.body).color)) > 0.4;
}

export function currentSetting() {
  const marks = [document.documentElement, document.body].flatMap(({ classList, dataset }) => [
    ...[...classList].filter((name) => THEME_CLASS.test(name)),
    dataset.theme,
  ]);
  const isHighContrast = matchMedia("(prefers-contrast: more), (forced-colors: active)").matches;
  const words = new Set([isDark() ? "dark" : "light", ...marks, isHighContrast && "high-contrast"]);
  return {
    address: location.href,
    theme: [...words].filter(Boolean).join(" "),
    screen: innerWidth < 640 ? "phone" : innerWidth < 1024 ? "tablet" : "desktop",
  };
}

/** Stands for the subject of a fault that has no element, such as a script that logs. @returns {import("../monitor.js").Anchor} */
export function viewAnchor() {
  const headings = drawnHeadings().slice(0, MAX_HEADINGS);
  return { advice: `Show the part of the page with “${headings.at(-1)}” again`, headings };
}

/** Most of them, since a fix may change one. @param {{ headings?: string[] }} anchor */
export function isSameView({ headings = [] }) {
  const drawn = drawnHeadings();
  return headings.length === 0 || headings.filter((text) => drawn.includes(text)).length > headings.length / 2;
}

function drawnHeadings() {
  const headings = [...document.querySelectorAll("h1, h2, h3, legend")].filter(isDrawn);
  return [...new Set(headings.map(({ textContent }) => gist(textContent)))];
}
