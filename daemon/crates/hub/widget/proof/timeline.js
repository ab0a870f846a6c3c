// What has happened to this page load: edits of its code, and what the person did. It tells what caused a fault, and
// whether that cause has been repeated.
import { onHotUpdate } from "../page/hooks.js";
import { currentPage, epoch } from "../page/util.js";
import { onAction } from "./actions.js";

/**
 * @typedef {import("./actions.js").Action} Action
 * @typedef {{ key: string, name: string, times: number, isGesture: boolean }} Step
 * @typedef {{ from: number, to: number }} Repeat
 *
 * @typedef {object} Cause
 * @property {Step[]} steps
 * @property {boolean} needsLoad
 * @property {number} took From the cause to the fault.
 * @property {[label: string, choice: string][]} [choices] Those that the person had changed before the first step.
 * @property {boolean} [isFirstTime] The first step was new to that load. A hot update keeps the state that it left, such
 *   as a filled cache, so only a fresh page can repeat it.
 */

const MAX_ACTIONS = 1000;
const MAX_STEPS = 3;
const MAX_TIMES = 20;
/** An action this shortly before a fault caused it alone. After an earlier one, the load may have had a part. */
const AT_ONCE = 2000;
const LONG_AGO = 30_000;
/** A framework may draw a little after it has announced an edit. */
const REDRAWN_WITHIN = 5000;

export class Timeline {
  /** @type {Action[]} */
  #actions = [];
  /** @type {number[]} */
  #edits = [];
  #startedAt = performance.now();
  #loadedPage = currentPage();
  #since;
  #hasSeenLoad;

  /** @param {import("../monitor.js").Scope} scope */
  constructor({ signal, earlier, isLate }) {
    this.#since = earlier?.since ?? this.#startedAt;
    this.#hasSeenLoad = !isLate;
    onHotUpdate(signal, () => this.#edits.push(performance.now()));
    onAction(signal, (action) => {
      // A stream of gestures must not push the clicks out.
      if (this.#actions.length >= MAX_ACTIONS) {
        this.#actions.splice(
          Math.max(
            0,
            this.#actions.findIndex(({ isGesture }) => isGesture),
          ),
          1,
        );
      }
      this.#actions.push(action);
    });
  }

  /** 0 until the first. */
  get lastEdit() {
    return this.#edits.at(-1) ?? 0;
  }

  /** @param {number[]} times Those of a burst of events, in order. @returns {Cause} */
  causeOfEvents(times) {
    const [first = 0, last = first] = [times[0], times.at(-1)];
    const opening = this.#deliberate(first - LONG_AGO, first).slice(-1);
    const deliberate = [...opening, ...this.#deliberate(first, last)];
    const gestures = this.#actions.filter(({ at, isGesture }) => isGesture && at > first - 500 && at <= last);
    const follows = (/** @type {Action} */ { key }, /** @type {number} */ time) =>
      gestures.some((gesture) => gesture.key === key && gesture.at <= time && time - gesture.at < 500);
    const sample = times.slice(-MAX_TIMES);
    const blamed = gestures.filter((gesture) => sample.every((time) => follows(gesture, time)));
    const isDirect = opening.some(({ at }) => first - at <= AT_ONCE && at > this.lastEdit);
    // The pointer moves on its way to every click.
    const actions = [...deliberate, ...(isDirect ? [] : blamed)];
    return {
      steps: stepsOf(actions),
      needsLoad: !isDirect,
      took: Math.min(this.#took(actions, last), 120_000),
      choices: this.#changedChoices(opening[0]),
      isFirstTime: opening.some((step) => this.#actions.find(({ key }) => key === step.key) === step),
    };
  }

  /** @param {number} at When something was first seen on the page. @returns {Cause} */
  causeOfSight(at) {
    const isHere = (/** @type {Action} */ { page }) => page === currentPage();
    const opening = this.#deliberate(Math.max(at - LONG_AGO, this.lastEdit), at)
      .slice(-1)
      .filter(isHere);
    const scrolls = this.#actions.filter((action) => action.key === "scroll" && isHere(action));
    const wasScrolledTo = opening.length === 0 && scrolls.some((scroll) => Math.abs(at - scroll.at) < AT_ONCE * 2);
    const actions = wasScrolledTo ? scrolls : opening;
    return {
      steps: stepsOf(actions),
      needsLoad: opening.length === 0,
      took: Math.min(this.#took(actions, at), 10_000),
      choices: this.#changedChoices(opening[0]),
    };
  }

  /**
   * The first repeat of a cause under the latest code, if that is newer than the fault and nothing cut the repeat short.
   * @param {Cause} cause @param {number} seenAt The fault's last time, by the wall clock.
   * @param {number} window The detector's: a step that was taken several times must fit into it again.
   * @returns {Repeat | undefined}
   */
  repeatOf(cause, seenAt, window) {
    const { steps, needsLoad, choices = [], isFirstTime } = cause;
    const navigation = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (epoch(this.lastEdit || (navigation[0]?.domInteractive ?? 0)) <= seenAt) return undefined;
    if (needsLoad && (this.lastEdit > 0 || !this.#hasSeenLoad)) return undefined;
    if (isFirstTime && this.lastEdit > 0) return undefined;
    const isStep = (/** @type {Action} */ action) => steps.some(({ key }) => key === action.key);
    const isUndisturbed = (/** @type {number} */ from, to = from) =>
      this.#deliberate(from, to + patienceFor(cause)).every(isStep);
    if (steps.length === 0) {
      const isRepeated = this.#loadedPage === currentPage() && isUndisturbed(0, this.#startedAt);
      return isRepeated ? { from: 0, to: this.#startedAt } : undefined;
    }
    const taken = this.#actions.filter((action) => action.at > this.lastEdit && isStep(action));
    for (const { at: to } of taken) {
      const counts = (/** @type {Action} */ { at, isGesture }, /** @type {number} */ times) =>
        at <= to && (isGesture || times === 1 || to - at <= Math.max(window, AT_ONCE));
      const firsts = steps.map(({ key, times }) =>
        taken.filter((it) => it.key === key && counts(it, times)).at(-times),
      );
      if (!firsts.every((first) => first !== undefined) || !isUndisturbed(to)) continue;
      if (!choices.every(([label, choice]) => firsts.some((first) => first.choices.get(label) === choice))) continue;
      return { from: needsLoad ? 0 : Math.min(...firsts.map(({ at }) => at)), to };
    }
    return undefined;
  }

  /**
   * The edit that took a fault off the page, if the person touched nothing meanwhile.
   * @param {{ seenAt: number, goneAt: number }} sighting @returns {Repeat | undefined}
   */
  redrawOf({ seenAt, goneAt }) {
    const edit = this.#edits.findLast((at) => at > seenAt - REDRAWN_WITHIN && at < goneAt);
    if (edit === undefined) return undefined;
    const isUntouched = this.#deliberate(Math.min(seenAt, edit), Math.max(goneAt, this.lastEdit)).length === 0;
    return isUntouched ? { from: edit, to: this.lastEdit } : undefined;
  }

  /** The choices at an action that differ from those that the page came with. @param {Action | undefined} action */
  #changedChoices(action) {
    const initial = (/** @type {string} */ label) =>
      this.#actions.find(({ choices }) => choices.has(label))?.choices.get(label);
    return [...(action?.choices ?? [])]
      .filter(([label, choice]) => choice && choice !== initial(label))
      .slice(0, MAX_STEPS);
  }

  /** @param {number} after @param {number} until */
  #deliberate(after, until) {
    return this.#actions.filter(({ at, isGesture }) => !isGesture && at > after && at <= until);
  }

  /** @param {Action[]} actions @param {number} until */
  #took(actions, until) {
    return Math.max(0, until - Math.max(this.#since, this.lastEdit, ...actions.map(({ at }) => at)));
  }
}

/** How long a repeat must run: a little longer than the fault took, and until the widget has looked. @param {Cause} cause */
export function patienceFor({ took }) {
  return Math.max(2500, took * 1.25 + 1000);
}

/** @param {Action[]} actions @returns {Step[]} */
function stepsOf(actions) {
  /** @type {Map<string, Step>} */
  const steps = new Map();
  for (const { key, name, page, isGesture } of actions) {
    const times = Math.min(MAX_TIMES, (steps.get(key)?.times ?? 0) + 1);
    steps.set(key, {
      key,
      times,
      isGesture,
      name: page === currentPage() ? name : `${name} on ${new URL(page).pathname}`,
    });
  }
  return [...steps.values()].slice(-MAX_STEPS);
}
