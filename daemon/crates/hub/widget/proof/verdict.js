// The one rule for verdicts. An issue is fixed only on proof that its subject ran or was drawn again, in the same theme
// and state, without the fault. Otherwise it is still there, or could not be checked, and the advice says what is missing.
/** @import { Verdict } from "../hub.js" */
/** @import { Proof } from "../monitor.js" */
/** @import { Setting } from "./setting.js" */
/** @import { Cause } from "./timeline.js" */

/**
 * @typedef {object} Scene Where the fault was seen. An issue from an older version has none.
 * @property {Setting} [setting]
 * @property {Cause} cause
 * @property {{ advice?: string }} anchor
 *
 * @typedef {object} Facts What has happened since.
 * @property {boolean} hasRecurred The detector has seen the fault since the verdict was asked for.
 * @property {string} [error] One that the page did not have along with the fault.
 * @property {Setting} setting
 * @property {boolean} isWatched Whether this browser can run the detector.
 * @property {boolean} isRepeated The code has changed, and the fault's cause has been repeated under the latest code.
 * @property {Proof} proof What the detector saw of the subject in that repeat.
 */

/** @param {Scene} scene @param {Facts} facts @returns {Verdict} */
export function verdictOf(
  { setting: then, cause, anchor },
  { hasRecurred, error, setting, isWatched, isRepeated, proof },
) {
  /** @type {Verdict} */
  const stillThere = { outcome: "still-there", advice: "It was still there after the last fix.", offersReload: true };
  /** @param {string} advice @returns {Verdict} */
  const lacking = (advice, { offersReload = false } = {}) => ({ outcome: "could-not-check", advice, offersReload });

  if (hasRecurred) return stillThere;
  if (error) return lacking(`The page has a new error: ${error}. Mend that, then reload.`, { offersReload: true });
  if (then && stateIn(then.address) !== stateIn(setting.address)) return lacking(`Go back to ${then.address}.`);
  if (then && then.theme !== setting.theme) return lacking(`Switch back to the ${then.theme} theme.`);
  if (then && then.screen !== setting.screen) return lacking(`Make the window as wide as a ${then.screen} again.`);
  if (!isWatched) return lacking("Use the browser that found it: this one cannot see such faults.");
  if (!isRepeated) return lacking(howToRepeat(cause), { offersReload: needsReload(cause) });
  switch (proof.subject) {
    case "unsettled":
      return { outcome: "pending", advice: "Leave the page in view and untouched while the detector watches." };
    case "absent":
      return lacking(anchor.advice ? `${anchor.advice}.` : howToRepeat(cause), { offersReload: true });
    case "faulty":
      return stillThere;
    case "clean":
      return { outcome: "fixed", advice: "", cost: proof.cost };
  }
}

/** @param {Cause} cause */
export function howToRepeat(cause) {
  const settings = (cause.choices ?? []).map(([label, choice]) => `set “${label}” to ${choice}`);
  const steps = cause.steps.map(({ name, times, isGesture }) => {
    if (times === 1) return name;
    return isGesture ? `${name} for a few seconds` : `${name} ${times} times in a row`;
  });
  const list = new Intl.ListFormat("en").format([...settings, ...steps]);
  if (!needsReload(cause)) return `With the fix in place, ${list} again.`;
  return `With the fix in place, reload the page and ${list ? `then ${list}` : "leave it for a few seconds"}.`;
}

/** @param {Cause} cause */
function needsReload({ needsLoad, isFirstTime = false }) {
  return needsLoad || isFirstTime;
}

/** The query and the hash route. @param {string} address */
function stateIn(address) {
  const { search, hash } = new URL(address);
  return search + (hash.startsWith("#/") ? hash : "");
}
