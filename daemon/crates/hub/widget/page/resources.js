// The files that the page has loaded, and their sizes.
import { observe } from "./hooks.js";
import { recallList, remember } from "./storage.js";
import { round, unstamped } from "./util.js";

/** @typedef {{ url: string, type: string, transferSizeKB: number, initiator: string, at: number }} Resource */

export const LARGE_KB = 500;
const MAX_RESOURCES = 10_000;
const STORAGE_KEY = "sizes:1";
/** @type {[string, RegExp][]} */
const TYPES = [
  ["css", /\.(css|s[ac]ss|less)$/i],
  ["js", /\.[cm]?[jt]sx?$/i],
  ["image", /\.(a?png|avif|bmp|gif|ico|jpe?g|svg|webp)$/i],
  ["font", /\.(woff2?|[ot]tf)$/i],
];

export class Resources {
  /** @type {Map<string, Resource>} */
  #byUrl = new Map();
  /** A file that the server says is unchanged comes with no size, which a reload must not mistake for a fix. */
  #sizes = recallSizes();

  /** @param {import("../monitor.js").Scope} scope */
  constructor({ hubOrigin, signal }) {
    const isTheWidgets = (/** @type {string} */ url) => url.startsWith(`${hubOrigin}/`) || /\.map($|\?)/.test(url);
    observe("resource", signal, (entry) => isTheWidgets(entry.name) || this.#add(entry));
    addEventListener("pagehide", () => rememberSizes(this.all()), { signal });
  }

  all() {
    return [...this.#byUrl.values()];
  }

  totals() {
    const all = this.all();
    const sum = (/** @type {string} */ wanted = "") =>
      round(
        all.reduce((total, { type, transferSizeKB }) => total + (!wanted || type === wanted ? transferSizeKB : 0), 0),
      );
    return {
      totalTransferKB: sum(),
      jsTransferKB: sum("js"),
      cssTransferKB: sum("css"),
      imageTransferKB: sum("image"),
      fontTransferKB: sum("font"),
      resourceCount: all.length,
      largeResources: all
        .filter(({ transferSizeKB }) => transferSizeKB >= LARGE_KB)
        .slice(0, 20)
        .map(({ url, type, transferSizeKB }) => ({ url, type, transferSizeKB })),
    };
  }

  /** The body's size, not the bytes on the wire, so that a cached file weighs the same. @param {PerformanceResourceTiming} entry */
  #add({ name, encodedBodySize, initiatorType: initiator, startTime: at }) {
    const url = unstamped(name);
    const known = this.#byUrl.get(url);
    if (!known && this.#byUrl.size >= MAX_RESOURCES) return;
    const transferSizeKB = round(encodedBodySize / 1024) || (known?.transferSizeKB ?? this.#sizes.get(url) ?? 0);
    this.#byUrl.set(url, { url, type: typeOf(url, initiator), transferSizeKB, initiator, at });
  }
}

/** @param {string} url @param {string} initiator */
function typeOf(url, initiator) {
  if (initiator === "img") return "image";
  const path = url.replace(/[?#].*/, "");
  return TYPES.find(([, pattern]) => pattern.test(path))?.[0] ?? (initiator === "script" ? "js" : "other");
}

/** @returns {Map<string, number>} */
function recallSizes() {
  return new Map(
    recallList("localStorage", STORAGE_KEY)
      .filter(Array.isArray)
      .map(([url, size]) => [url, size]),
  );
}

/** @param {Resource[]} resources */
function rememberSizes(resources) {
  const sizes = recallSizes();
  for (const { url, transferSizeKB } of resources) {
    sizes.delete(url);
    if (transferSizeKB >= 10) sizes.set(url, transferSizeKB);
  }
  remember("localStorage", STORAGE_KEY, [...sizes].slice(-200));
}
