import { observe } from "../page/hooks.js";
import { figure, round, shortUrl, unstamped } from "../page/util.js";
import { Watch, bursts } from "../page/watch.js";
import { isSameView, viewAnchor } from "../proof/setting.js";

/**
 * @typedef {{ sourceURL: string, sourceFunctionName: string, duration: number }} Script
 * @typedef {{ at: number, duration: number, blockingDuration: number, script: Script }} Frame
 */

const WINDOW = 30_000;
const LEAST = 4;

/** `watch` is `null` in a browser that does not report long frames. @param {import("../monitor.js").Scope} scope */
export function longTasks({ hubOrigin, signal }) {
  const watch = new Watch({ window: WINDOW, judge, recheck, needsFrames: true });
  const isSupported = observe("long-animation-frame", signal, ({ startTime, duration, blockingDuration, scripts }) => {
    /** @type {Script | undefined} */
    const longest = scripts.toSorted((/** @type {Script} */ a, /** @type {Script} */ b) => b.duration - a.duration)[0];
    // A frame is long from 50 ms. A script that took under half of that only happened to run in it.
    if (!longest?.sourceURL || longest.duration < 25 || longest.sourceURL.startsWith(`${hubOrigin}/`)) return;
    const { sourceURL, sourceFunctionName } = longest;
    const script = { sourceURL: unstamped(sourceURL), sourceFunctionName, duration: round(longest.duration) };
    watch.add({ at: startTime, duration: round(duration), blockingDuration: round(blockingDuration), script });
  });
  const frames = () => {
    const recent = watch.recent();
    const entries = recent.map(({ at, duration, blockingDuration }) => ({
      startTime: round(at),
      duration,
      blockingDuration,
    }));
    return { count: recent.length, worstFrame: Math.max(0, ...recent.map(({ duration }) => duration)), entries };
  };
  return { watch: isSupported ? watch : null, frames };
}

/** @param {Frame[]} frames */
function judge(frames) {
  return bursts(frames, { span: WINDOW, least: LEAST, key: ({ script }) => script.sourceURL }).map(
    ({ run, last, times }) => {
      const { sourceURL, sourceFunctionName: functionName } = last.script;
      const totalBlockingMs = Math.round(run.reduce((sum, frame) => sum + frame.blockingDuration, 0));
      return {
        at: last.at,
        times,
        anchor: viewAnchor(),
        subject: sourceURL,
        severity: /** @type {const} */ ("warning"),
        title: `${shortUrl(sourceURL)} held up ${run.length} frames`,
        description: `It kept the page from answering input for ${figure(totalBlockingMs)} ms within 30 s.`,
        evidence: { sourceURL, functionName, longFrameCount: run.length, totalBlockingMs },
      };
    },
  );
}

/** @param {import("../monitor.js").Question} question @param {Frame[]} frames @returns {import("../monitor.js").Proof} */
function recheck({ evidence, anchor, to }, frames) {
  const repeated = frames.filter(({ at }) => at <= to + WINDOW);
  // The work may only have moved to another file.
  const isFaulty = judge(repeated).some((finding) => finding.evidence.functionName === (evidence.functionName || null));
  const cost = repeated.reduce((sum, frame) => sum + frame.blockingDuration, 0);
  return { subject: isFaulty ? "faulty" : isSameView(anchor) ? "clean" : "absent", cost };
}
