// Runs the detectors that read the page as it is, no more often than its changes and their own cost allow.
/** @import { Finding, Reading } from "../monitor.js" */
import { onHotUpdate } from "./hooks.js";
import { currentPage } from "./util.js";

/** @typedef {{ find: () => Finding[], recheck: Reading["recheck"], isOfDownloads?: boolean }} Audit */

/** Some changes, such as an edit through the CSSOM, raise no event. */
const AT_LEAST_EVERY = 10_000;
/** An audit rests this many times as long as it ran, so that it takes about 0.2% of the main thread at most. */
const REST = 500;
const LONGEST_REST = 30_000;
/** The rest after a change, while someone waits for the result. */
const WATCHED_REST = 10;

export class Audits {
  #startedAt = performance.now();
  #changedAt = 0;
  #editedAt = 0;
  #page = currentPage();
  // It stops at the first change, so a page that animates pays for one record between two looks.
  #observer = new MutationObserver(() => this.#noteChange());
  #audits;

  /** @param {Record<string, Audit>} audits @param {AbortSignal} signal */
  constructor(audits, signal) {
    this.#audits = Object.entries(audits).map(([detector, audit]) => {
      return { detector, ...audit, at: -Infinity, cost: 0, findings: /** @type {Finding[]} */ ([]) };
    });
    for (const type of ["load", "transitionend", "animationend"]) {
      document.addEventListener(type, () => this.#noteChange(), { capture: true, signal });
    }
    addEventListener("resize", () => this.#noteChange(), { signal });
    onHotUpdate(signal, () => (this.#editedAt = performance.now()));
    signal.addEventListener("abort", () => this.#observer.disconnect());
  }

  /** @param {{ isWatched: boolean, awaited: string[] }} attention The detectors in `awaited` owe a verdict. @returns {Reading[]} */
  read({ isWatched, awaited }) {
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    this.#observer.observe(document.documentElement, everything);
    const hasMoved = this.#page !== currentPage();
    this.#page = currentPage();
    return this.#audits.map((audit) => {
      const now = performance.now();
      const [age, hasChanged] = [now - audit.at, this.#changedAt > audit.at];
      const isWanted = awaited.includes(audit.detector) || (isWatched && hasChanged);
      const isDue = isWanted
        ? age >= audit.cost * WATCHED_REST
        : (hasChanged || age >= AT_LEAST_EVERY) && age >= Math.min(audit.cost * REST, LONGEST_REST);
      if (isDue || hasMoved || this.#editedAt > audit.at || !this.#isSettled(audit.at)) {
        const findings = audit.find();
        // One slow run may only mean that the computer was busy.
        Object.assign(audit, { findings, at: now, cost: Math.min(performance.now() - now, audit.cost * 3 + 1) });
      }
      const { detector, at, recheck, isOfDownloads } = audit;
      const findings = audit.findings.map((finding) => ({ at, isDownload: isOfDownloads, ...finding }));
      const kind = isOfDownloads ? "download" : "audit";
      return { detector, kind, findings, at, window: 0, isSettled: this.#isSettled(at), recheck };
    });
  }

  /** A page that is still loading lacks its faults too. @param {number} at */
  #isSettled(at) {
    return document.readyState === "complete" && at - this.#startedAt >= 1000;
  }

  #noteChange() {
    this.#changedAt = performance.now();
    this.#observer.disconnect();
  }
}
