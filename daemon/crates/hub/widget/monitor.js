// Runs the detectors, and gathers what they find into a snapshot.
import { consoleSpam } from "./detectors/console-spam.js";
import { domBloat, elementCount } from "./detectors/dom-bloat.js";
import { duplicateRequests } from "./detectors/duplicate-requests.js";
import { largeImages, unoptimizedImages } from "./detectors/images.js";
import { layoutThrashing } from "./detectors/layout-thrashing.js";
import { longTasks } from "./detectors/long-tasks.js";
import { lowContrast } from "./detectors/low-contrast.js";
import { heap, memoryLeak } from "./detectors/memory-leak.js";
import { resourceBloat } from "./detectors/resource-bloat.js";
import { webEssentials } from "./detectors/web-essentials.js";
import { Audits } from "./page/audits.js";
import { FrameRate } from "./page/frame-rate.js";
import { onHotUpdate } from "./page/hooks.js";
import { Resources } from "./page/resources.js";
import { watchVitals } from "./page/vitals.js";
import { currentPage, epoch, hash } from "./page/util.js";
import { Witness } from "./proof/witness.js";

/**
 * @typedef {object} Finding
 * @property {string} [subject] Tells it from the detector's other findings on the page.
 * @property {"info" | "warning" | "error" | "critical"} severity
 * @property {string} title
 * @property {string} description
 * @property {Record<string, unknown>} evidence
 * @property {Anchor} [anchor]
 * @property {number} [at] When it last happened or was seen.
 * @property {number[]} [times] Those of the events that make it up.
 * @property {boolean} [isDownload]
 *
 * @typedef {{ advice: string } & Record<string, unknown>} Anchor How to show a finding's subject, and to know it again.
 * @typedef {{ evidence: Record<string, any>, anchor: any, from: number, to: number, mayBeRemoved: boolean }} Question
 * Asks after a fault whose cause was repeated between `from` and `to`.
 * @typedef {{ subject: "clean" | "faulty" | "absent" | "unsettled", cost?: number }} Proof
 *
 * @typedef {object} Reading What one detector knows.
 * @property {string} detector
 * @property {"audit" | "download" | "events"} kind Only an audit can see an edit take a fault away.
 * @property {(Finding & { at: number })[]} findings
 * @property {number} at When it last looked.
 * @property {number} window
 * @property {boolean} isSettled Whether it has watched for a whole window.
 * @property {(question: Question) => Proof} recheck
 *
 * @typedef {ReturnType<typeof toIssue>} Issue
 * @typedef {ReturnType<Monitor["snapshot"]>} Snapshot
 * @typedef {{ hubOrigin: string, signal: AbortSignal, earlier?: import("./page/hooks.js").Earlier, isLate?: boolean }} Scope
 * A widget that is late has missed the load of the page.
 */

/** With the hub's limit on a string, this keeps a snapshot under its limit on a body. */
const MAX_PER_DETECTOR = 20;

export class Monitor {
  #frameRate = new FrameRate();
  #resources;
  #vitals;
  #console;
  #longTasks;
  #watches;
  #audits;
  #witness;

  /** @param {Scope & { webVitals?: import("./page/vitals.js").WebVitals }} scope */
  constructor(scope) {
    const resources = (this.#resources = new Resources(scope));
    this.#witness = new Witness(scope);
    this.#vitals = watchVitals(scope.webVitals);
    this.#console = consoleSpam(scope);
    this.#longTasks = longTasks(scope);
    this.#watches = {
      "duplicate-requests": duplicateRequests(scope),
      "console-spam": this.#console.watch,
      "memory-leak": memoryLeak(scope),
      "layout-thrashing": layoutThrashing(scope),
      "long-task-attribution": this.#longTasks.watch,
    };
    const audits = {
      "dom-bloat": domBloat,
      "unoptimized-images": unoptimizedImages,
      "large-images": largeImages(resources),
      "resource-bloat": resourceBloat(resources),
      "web-essentials": webEssentials,
      "low-contrast": lowContrast,
    };
    this.#audits = new Audits(audits, scope.signal);
    onHotUpdate(scope.signal, () => Object.values(this.#watches).forEach((watch) => watch?.restart()));
  }

  get hasJustCrashed() {
    return performance.now() - this.#witness.errors.thrownAt < 5000;
  }

  /** @param {{ isWatched: boolean, verifying: import("./hub.js").Tracked[] }} attention Whether someone reads it, and what awaits a verdict. */
  snapshot({ isWatched, verifying }) {
    const readings = [
      ...this.#audits.read({ isWatched, awaited: verifying.map(({ issue }) => issue.detector) }),
      ...Object.entries(this.#watches).flatMap(([detector, watch]) => (watch ? [{ detector, ...watch.read() }] : [])),
    ];
    const found = readings.flatMap(({ detector, findings }) =>
      findings.slice(0, MAX_PER_DETECTOR).map((finding) => ({ finding, issue: toIssue(detector, finding) })),
    );
    const scenes = this.#witness.scenes(new Map(found.map(({ issue, finding }) => [issue.id, finding])));
    const verdicts = verifying.map((tracked) => {
      const reading = readings.find(({ detector }) => detector === tracked.issue.detector);
      return [tracked.issueKey, this.#witness.verdict(tracked, reading)];
    });
    return {
      timestamp: Date.now(),
      domNodeCount: elementCount(),
      issues: found.map(({ issue }) => issue),
      frameRate: this.#frameRate.read({ isWatched }),
      resources: this.#resources.totals(),
      longFrames: this.#longTasks.frames(),
      webVitals: this.#vitals,
      memory: heap(),
      console: this.#console.counts(),
      detectors: readings.map(({ detector, at, isSettled }) => ({ detector, settledAt: isSettled ? epoch(at) : null })),
      testimony: { scenes, verdicts: Object.fromEntries(verdicts) },
    };
  }
}

/** @param {string} detector @param {Finding & { at: number }} finding */
function toIssue(detector, { subject = "", severity, title, description, evidence, at }) {
  const id = `${detector}-${hash(`${currentPage()} ${subject}`)}`;
  return {
    id,
    detector,
    severity,
    title,
    description,
    evidence,
    timestamp: epoch(at),
    acknowledged: false,
    resolved: false,
  };
}
