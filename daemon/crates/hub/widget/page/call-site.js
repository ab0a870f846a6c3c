// Where in the project's source a call was made. A stack names the code that a dev server built, so its map is read.
import { shortUrl, unstamped } from "./util.js";

/** @typedef {{ url: string, line: number, column: number }} Frame Both count from 1. */

const FRAME = /([a-z-]+:\/\/.+):(\d+):(\d+)\)?$/;
const LIBRARY = /node_modules|\/@vite\/|\/@react-refresh|next_dist|-extension:/;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @type {Map<string, string>} */
const places = new Map();
/** @type {Map<string, Promise<{ map: any, base: string } | null>>} */
const maps = new Map();

/** The nearest caller in the project, or else in a library. @param {Error} trace @param {string} hubOrigin */
export function callerIn(trace, hubOrigin) {
  // `apply` is the name of every tap on the console.
  const lines = (trace.stack ?? "").split("\n").filter((line) => !/^\s*(at (\w+\.)?apply |apply@)/.test(line));
  const frames = lines.flatMap((text) => {
    const [, url, line, column] = FRAME.exec(text) ?? [];
    return url && !url.startsWith(`${hubOrigin}/`) ? [{ url, line: Number(line), column: Number(column) }] : [];
  });
  return frames.find(({ url }) => !LIBRARY.test(url)) ?? frames[0];
}

/** Such as `/src/App.tsx:12`. The line is left out until it is known. @param {Frame} frame */
export function placeOf(frame) {
  const key = JSON.stringify(frame);
  if (!places.has(key)) {
    // Turbopack evaluates an edited module by itself, under its chunk's address and its own name.
    const module = /[?&]id=[^\]]*(?:\]|%5D)([^+&]+)/.exec(frame.url)?.[1];
    places.set(key, module ?? shortUrl(unstamped(frame.url)));
    if (!module && frame.url.startsWith(`${location.origin}/`)) {
      // A map that cannot be read leaves the file's name, which is still true.
      originalOf(frame).then(
        (place) => places.set(key, place),
        () => {},
      );
    }
  }
  return places.get(key);
}

/** @param {Frame} frame */
async function originalOf({ url, line, column }) {
  if (!maps.has(url)) maps.set(url, mapOf(url));
  const found = await maps.get(url);
  if (!found) return `${shortUrl(unstamped(url))}:${line}`;
  let { map } = found;
  let position = { line: line - 1, column: column - 1 };
  if (map.sections) {
    const section = map.sections.findLast((/** @type {any} */ { offset }) => offset.line <= position.line);
    map = section.map;
    position = { ...position, line: position.line - section.offset.line };
  }
  const [source = 0, originalLine = 0] = lookUp(map.mappings, position);
  return `${decodeURI(new URL(map.sources[source], found.base).pathname)}:${originalLine + 1}`;
}

/** @param {string} url */
async function mapOf(url) {
  const response = await fetch(url);
  // Asking for a page again would not show which of its scripts a map is for.
  if (!response.headers.get("content-type")?.includes("javascript")) return null;
  const address = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(await response.text())?.[1];
  if (!address) return null;
  const { href, origin, protocol } = new URL(address, url);
  if (protocol === "data:") return { map: JSON.parse(atob(href.slice(href.indexOf(",") + 1))), base: url };
  if (origin !== location.origin) throw new Error("the map is on another origin");
  return { map: await (await fetch(href)).json(), base: href };
}

/** The index of the source and the line in it. Each number of a map is relative to the one before. @param {string} mappings @param {{ line: number, column: number }} wanted */
function lookUp(mappings, wanted) {
  let [source, line] = [0, 0];
  let found;
  for (const [index, group] of mappings.split(";", wanted.line + 1).entries()) {
    let column = 0;
    for (const segment of group.split(",").filter(Boolean)) {
      const [columnStep = 0, sourceStep = 0, lineStep = 0] = numbersIn(segment);
      column += columnStep;
      source += sourceStep;
      line += lineStep;
      if (index === wanted.line && (column <= wanted.column || !found)) found = [source, line];
    }
  }
  if (!found) throw new Error("the map lacks the line");
  return found;
}

/** Base64 VLQ: five bits a digit, the lowest first, with the sign in the lowest bit. @param {string} segment */
function numbersIn(segment) {
  return (segment.match(/[g-z0-9+/]*[A-Za-f]/g) ?? []).map((digits) => {
    const value = digits.split("").reduceRight((sum, digit) => sum * 32 + (BASE64.indexOf(digit) & 31), 0);
    return value & 1 ? -(value >> 1) : value >> 1;
  });
}
