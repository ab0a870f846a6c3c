import { callerIn, placeOf } from "../page/call-site.js";
import { tap } from "../page/hooks.js";
import { figure } from "../page/util.js";
import { Watch, bursts } from "../page/watch.js";
import { isSameView, viewAnchor } from "../proof/setting.js";

/** @typedef {{ at: number, method: string, sample: string, trace?: Error }} Call */

const METHODS = ["log", "info", "debug", "warn", "error"];
const WINDOW = 10_000;
const LEAST = 20;
/** A stack is costly to take and to keep, so only every third call gets one, and only the last few keep it. */
const TRACE_EVERY = 3;
const MAX_TRACES = 9;

/** @param {import("../monitor.js").Scope} scope */
export function consoleSpam(scope) {
  const watch = new Watch({ window: WINDOW, judge: (calls) => judge(calls, scope.hubOrigin), recheck });
  for (const method of METHODS) {
    /** @type {Call[]} */
    const traced = [];
    let count = 0;
    tap(console, method, scope, ({ args, at, trace }) => {
      /** @type {Call} */
      const call = { at, method, sample: describe(args[0]) };
      watch.add(call);
      if (count++ % TRACE_EVERY > 0) return;
      call.trace = trace ?? new Error();
      if (traced.push(call) > MAX_TRACES) delete traced.shift()?.trace;
    });
  }
  const counts = () => {
    const calls = watch.recent();
    const count = (/** @type {string} */ wanted) => calls.filter(({ method }) => method === wanted).length;
    return {
      ...Object.fromEntries(METHODS.map((method) => [`${method}Count`, count(method)])),
      totalCount: calls.length,
    };
  };
  return { watch, counts };
}

/** Turning an object into text would run the page's code, and keeping it would be a leak. @param {unknown} value */
function describe(value) {
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value).slice(0, 120);
  if (value instanceof Error) return value.message.slice(0, 120);
  const keys = ArrayBuffer.isView(value) ? [] : Object.keys(value);
  return keys.length > 0
    ? `{ ${keys.slice(0, 5).join(", ").slice(0, 100)}${keys.length > 5 ? ", …" : ""} }`
    : "an object";
}

/** @param {Call[]} calls @param {string} hubOrigin */
function judge(calls, hubOrigin) {
  return bursts(calls, { span: WINDOW, least: LEAST, key: ({ method }) => method }).map(({ run, last, times }) => {
    const traced = run.flatMap(({ trace, sample }) => {
      const caller = trace && callerIn(trace, hubOrigin);
      return caller ? [{ caller, sample, key: JSON.stringify(caller) }] : [];
    });
    const share = (/** @type {{ key: string }} */ { key }) => traced.filter((call) => call.key === key).length;
    const busiest = traced.toSorted((a, b) => share(a) - share(b)).at(-1);
    // The line is known only once a source map has arrived, so the wording is left until it is read.
    const source = () => busiest && placeOf(busiest.caller);
    return {
      at: last.at,
      times,
      anchor: viewAnchor(),
      subject: last.method,
      severity: /** @type {const} */ ("warning"),
      title: `${figure(run.length)} calls of console.${last.method} in 10 s`,
      get description() {
        return busiest ? `${source()} logs: ${busiest.sample}` : `The last one said: ${last.sample}`;
      },
      evidence: {
        method: last.method,
        get source() {
          return source();
        },
        callCount: run.length,
        windowSeconds: WINDOW / 1000,
        sampleArgs: [...new Set(run.map(({ sample }) => sample))].slice(-3),
      },
    };
  });
}

/** @param {import("../monitor.js").Question} question @param {Call[]} calls @returns {import("../monitor.js").Proof} */
function recheck({ evidence, anchor, to }, calls) {
  const cost = calls.filter(({ method, at }) => method === evidence.method && at <= to + WINDOW).length;
  return { subject: isSameView(anchor) ? "clean" : "absent", cost };
}
