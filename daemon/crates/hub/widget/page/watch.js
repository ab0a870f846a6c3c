// What the detectors of events share: a sliding window, and how long a finding stays after its last event.
/** @import { Finding, Proof, Question, Reading } from "../monitor.js" */
import { currentPage } from "./util.js";

const SHOWN_FOR = 30_000;
/** What goes wrong this soon after code starts will again on each load, so it stays until the code changes. */
const START_UP = 5000;
const MAX_FINDINGS = 100;
const MAX_EVENTS = 10_000;
/** Events outlive their window, since a fix may be tried some time before it is verified. */
const KEPT_FOR = 300_000;

/** @template {{ at: number }} Event */
export class Watch {
  /** @type {Event[]} */
  #events = [];
  /** @type {Map<string, Finding & { at: number }>} */
  #findings = new Map();
  #page = currentPage();
  #since = 0;
  #listeningSince = performance.now();
  #readAt = 0;
  #window;
  #judge;
  #recheck;
  #needsFrames;

  /**
   * @param {object} rule
   * @param {number} rule.window How far back `judge` looks, in milliseconds.
   * @param {(events: Event[]) => (Finding & { at: number })[]} rule.judge Gets the events in order.
   * @param {(question: Question, events: Event[]) => Proof} rule.recheck Gets the events since the repeat began.
   * @param {boolean} [rule.needsFrames] A hidden tab draws none, and so proves nothing.
   */
  constructor({ window, judge, recheck, needsFrames = false }) {
    this.#window = window;
    this.#judge = judge;
    this.#recheck = recheck;
    this.#needsFrames = needsFrames;
  }

  /** @param {Event} event */
  add(event) {
    // Events that the browser reports late may be from before the move, so the start is this event's own time.
    if (this.#page !== currentPage()) this.restart(event.at);
    if (this.#events.length >= MAX_EVENTS) this.#events.splice(0, MAX_EVENTS / 10);
    if (event.at >= this.#since) this.#events.push(event);
  }

  /** Forgets everything, since the code or the page is now another. */
  restart(at = performance.now()) {
    this.#events = [];
    this.#findings.clear();
    this.#page = currentPage();
    this.#since = this.#listeningSince = at;
  }

  /** The events of the last window. */
  recent() {
    return this.#from(performance.now() - this.#window);
  }

  /** @returns {Omit<Reading, "detector">} */
  read() {
    const now = performance.now();
    if (this.#page !== currentPage()) this.restart();
    if (this.#needsFrames && document.hidden) this.#listeningSince = now;
    this.#events.sort((a, b) => a.at - b.at);
    for (const finding of this.#judge(this.#from(this.#readAt - this.#window))) {
      const known = this.#findings.get(finding.subject ?? "");
      // The tail of a burst, seen again as the window slides, must not replace the whole of it.
      const isNews = known ? finding.at > known.at : this.#findings.size < MAX_FINDINGS;
      if (isNews) this.#findings.set(finding.subject ?? "", finding);
    }
    this.#events = this.#from(now - KEPT_FOR);
    this.#readAt = now;
    for (const [subject, { at }] of this.#findings) {
      if (at > this.#since + START_UP && now - at >= SHOWN_FOR) this.#findings.delete(subject);
    }
    return {
      kind: "events",
      findings: [...this.#findings.values()],
      at: now,
      window: this.#window,
      isSettled: now >= this.#listeningSince + Math.max(this.#window, 2000),
      recheck: (question) => this.#recheck(question, this.#from(question.from)),
    };
  }

  /** @param {number} start */
  #from(start) {
    return this.#events.filter(({ at }) => at >= start);
  }
}

/**
 * For each key, the last run of at least `least` events within `span` milliseconds.
 * @template {{ at: number }} Event
 * @param {Event[]} events @param {{ span: number, least: number, key?: (event: Event) => string }} rule
 * @returns {{ run: Event[], last: Event, times: number[] }[]}
 */
export function bursts(events, { span, least, key = () => "" }) {
  /** @type {Map<string, Event[]>} */
  const groups = new Map();
  for (const event of events) {
    const group = groups.get(key(event));
    if (group) group.push(event);
    else groups.set(key(event), [event]);
  }
  return [...groups.values()].flatMap((group) => {
    const end = group.findLastIndex(({ at }, index) => at - (group[index - least + 1]?.at ?? -Infinity) <= span);
    const last = group[end];
    if (!last) return [];
    const run = group.slice(0, end + 1).filter(({ at }) => last.at - at <= span);
    return [{ run, last, times: run.map(({ at }) => at) }];
  });
}
