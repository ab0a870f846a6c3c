// The facts that verdicts rest on: the scene of each fault, and what has happened since to those that await one.
/** @import { Finding, Reading, Scope } from "../monitor.js" */
/** @import { Cause } from "./timeline.js" */
import { epoch } from "../page/util.js";
import { Errors } from "./errors.js";
import { currentSetting } from "./setting.js";
import { Timeline, patienceFor } from "./timeline.js";
import { howToRepeat, verdictOf } from "./verdict.js";

/**
 * @typedef {object} Sighting
 * @property {Cause} cause The first in this page load.
 * @property {Finding["anchor"]} anchor
 * @property {number} firstAt
 * @property {number} seenAt
 * @property {number} [goneAt]
 * @property {string[]} errors Those that the page had along with the fault.
 * @property {import("./setting.js").Setting} setting
 */

const MAX_SIGHTINGS = 1000;
/** @type {Cause} For an issue that was recorded with no scene. */
const A_LOAD = { steps: [], needsLoad: true, took: 0 };

export class Witness {
  /** @type {Map<string, Sighting>} */
  #sightings = new Map();
  #timeline;
  errors;

  /** @param {Scope} scope */
  constructor(scope) {
    this.#timeline = new Timeline(scope);
    this.errors = new Errors(scope);
  }

  /** Notes what the detectors have found, and gives the scene of each. @param {Map<string, Finding & { at: number }>} findings */
  scenes(findings) {
    for (const [id, sighting] of this.#sightings) {
      if (findings.has(id)) continue;
      sighting.goneAt ??= performance.now();
      if (this.#sightings.size > MAX_SIGHTINGS) this.#sightings.delete(id);
    }
    const now = findings.size > 0 ? currentSetting() : undefined;
    return Object.fromEntries(now ? [...findings].map(([id, finding]) => [id, this.#scene(id, finding, now)]) : []);
  }

  /** @param {import("../hub.js").Tracked} tracked @param {Reading | undefined} reading That of its detector. */
  verdict({ issue, scene, events }, reading) {
    const { cause = A_LOAD, errors = [], anchor = {}, setting } = scene.notes;
    const sighting = this.#sightings.get(issue.id);
    const isOnShow = sighting !== undefined && !sighting.goneAt;
    const repeat = reading && this.#repeat(cause, issue.timestamp, sighting, reading);
    const isSettled =
      repeat && reading.isSettled && reading.at >= repeat.to + Math.max(patienceFor(cause), reading.window);
    return verdictOf(
      { setting, cause, anchor },
      {
        // An event from before the fix stays on show for a while, and says nothing either way.
        hasRecurred: isOnShow && epoch(sighting.seenAt) > (events.at(-1)?.at ?? 0),
        error: this.errors.firstBesides(errors),
        setting: currentSetting(),
        isWatched: reading !== undefined,
        // An audit that has the fault on show is about to look again.
        isRepeated: repeat !== undefined || (isOnShow && reading?.kind === "audit"),
        proof: isSettled ? reading.recheck({ evidence: issue.evidence, anchor, ...repeat }) : { subject: "unsettled" },
      },
    );
  }

  /** @param {Cause} cause @param {number} lastSeenAt In any tab. @param {Sighting | undefined} sighting @param {Reading} reading */
  #repeat(cause, lastSeenAt, sighting, { kind, window }) {
    const { seenAt = 0, goneAt } = sighting ?? {};
    if (sighting && !goneAt) return undefined;
    const redraw = kind === "audit" && goneAt && this.#timeline.redrawOf({ seenAt, goneAt });
    // A dialog that an edit has closed is not one that it has taken out.
    if (redraw) return { ...redraw, mayBeRemoved: cause.steps.length === 0 };
    const repeat = seenAt <= this.#timeline.lastEdit ? this.#timeline.repeatOf(cause, lastSeenAt, window) : undefined;
    return repeat && { ...repeat, mayBeRemoved: false };
  }

  /** @param {string} id @param {Finding & { at: number }} finding @param {Sighting["setting"]} now */
  #scene(id, { at, times, isDownload, anchor }, now) {
    const causeOf = () => (times ? this.#timeline.causeOfEvents(times) : this.#timeline.causeOfSight(at));
    const known = this.#sightings.get(id);
    const sighting = known ?? {
      cause: causeOf(),
      anchor,
      firstAt: performance.now(),
      seenAt: at,
      errors: [],
      setting: now,
    };
    this.#sightings.set(id, sighting);
    // An event or a download stays on show after the page has moved on, so only its first scene is true.
    if (at > sighting.seenAt && !times && !isDownload) Object.assign(sighting, { anchor, setting: now });
    Object.assign(sighting, { seenAt: at, goneAt: undefined });
    // An error that came with an edit is never taken for the page's usual state.
    if (this.#timeline.lastEdit <= sighting.firstAt) sighting.errors = this.errors.keys();
    const cause = { ...sighting.cause, needsLoad: sighting.cause.needsLoad || isDownload === true };
    const notes = { cause, anchor: sighting.anchor, errors: sighting.errors, setting: sighting.setting };
    return { advice: howToRepeat(cause), notes };
  }
}
