import { round } from "../page/util.js";
import { Watch } from "../page/watch.js";
import { isSameView, viewAnchor } from "../proof/setting.js";

/** @typedef {{ at: number, megabytes: number }} Sample */

const WINDOW = 30_000;
const SAMPLE_EVERY = 1000;
const WARNING_PERCENT = 10;
const ERROR_PERCENT = 25;
/** Garbage alone grows a small heap by a tenth between two collections. */
const LEAST_MEGABYTES = 5;

/** `null` outside Chromium. */
export function heap() {
  const { memory } = /** @type {any} */ (performance);
  if (!memory) return null;
  return {
    jsHeapSizeMB: round(memory.usedJSHeapSize / 2 ** 20),
    totalHeapSizeMB: round(memory.totalJSHeapSize / 2 ** 20),
    usedPct: round((100 * memory.usedJSHeapSize) / memory.jsHeapSizeLimit),
  };
}

/** @param {import("../monitor.js").Scope} scope */
export function memoryLeak({ signal }) {
  if (!heap()) return null;
  const watch = new Watch({ window: WINDOW, judge, recheck });
  const timer = setInterval(
    () => watch.add({ at: performance.now(), megabytes: heap()?.jsHeapSizeMB ?? 0 }),
    SAMPLE_EVERY,
  );
  signal.addEventListener("abort", () => clearInterval(timer));
  return watch;
}

/**
 * The lowest point of each third of the last window. A collection that frees the growth lowers one of them, and a
 * single step up, as when data arrives, raises only one.
 * @param {Sample[]} samples @returns {[number, number, number] | null} `null` until there is a whole window.
 */
function floorsOf(samples) {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || last.at - first.at < WINDOW - SAMPLE_EVERY) return null;
  const third = (/** @type {Sample} */ { at }) => Math.min(2, Math.floor((3 * (at - first.at)) / (last.at - first.at)));
  const floor = (/** @type {number} */ index) =>
    Math.min(...samples.filter((sample) => third(sample) === index).map(({ megabytes }) => megabytes));
  return [floor(0), floor(1), floor(2)];
}

/** A heap that still grows, though too unevenly to be reported, is no proof. @param {import("../monitor.js").Question} question @param {Sample[]} samples @returns {import("../monitor.js").Proof} */
function recheck({ anchor }, samples) {
  const floors = floorsOf(samples.filter(({ at }) => at >= performance.now() - WINDOW - 2 * SAMPLE_EVERY));
  // Collecting the last page's garbage may hide the growth of one third, but not of both.
  const rise = floors ? Math.max(floors[1] - floors[0], floors[2] - floors[1]) : Infinity;
  if (!(rise < LEAST_MEGABYTES / 2)) return { subject: "unsettled" };
  return { subject: isSameView(anchor) ? "clean" : "absent" };
}

/** @param {Sample[]} samples @returns {(import("../monitor.js").Finding & { at: number })[]} */
function judge(samples) {
  const [floors, last] = [floorsOf(samples), samples.at(-1)];
  if (!floors || !last) return [];
  const [baselineMB, middle, currentMB] = floors;
  const growth = currentMB - baselineMB;
  const heapGrowthPct = round((100 * growth) / baselineMB);
  const isSteady = Math.min(middle - baselineMB, currentMB - middle) >= growth / 3;
  if (!isSteady || growth < LEAST_MEGABYTES || heapGrowthPct < WARNING_PERCENT) return [];
  return [
    {
      at: last.at,
      times: samples.map(({ at }) => at),
      anchor: viewAnchor(),
      severity: heapGrowthPct >= ERROR_PERCENT ? "error" : "warning",
      title: `The heap grew ${Math.round(heapGrowthPct)}% in 30 s`,
      description: `It went from ${baselineMB} MB to ${currentMB} MB, and garbage collection did not bring it back.`,
      evidence: { heapGrowthPct, baselineMB, currentMB, sampleCount: samples.length },
    },
  ];
}
