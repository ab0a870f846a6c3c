import { observe, tap } from "../page/hooks.js";
import { shortUrl } from "../page/util.js";
import { Watch, bursts } from "../page/watch.js";

/** @typedef {{ at: number, method: string, url: string, variant: string, isAborted: () => boolean }} Call */

const WINDOW = 2000;
/** The framework's own traffic: Next.js asks for one URL with different headers. */
const TOOLING = /[?&]_rsc=|\/__nextjs|\/_next\/static\/|\.hot-update\./;

/** @param {import("../monitor.js").Scope} scope */
export function duplicateRequests(scope) {
  const { hubOrigin, signal, earlier } = scope;
  // A request from before anyone listened has a timing, which holds no method or body. So it is never reported, and
  // its address proves nothing in this load.
  const hookedAt = earlier?.since ?? performance.now();
  /** @type {Set<string>} */
  const unheard = new Set();
  observe("resource", signal, ({ name, startTime, initiatorType }) => {
    if (startTime < hookedAt && ["fetch", "xmlhttprequest"].includes(initiatorType)) unheard.add(timeless(name));
  });
  const watch = new Watch({
    window: WINDOW,
    judge,
    recheck({ evidence: { method, url }, from }, calls) {
      const address = timeless(url);
      const sent = calls.find((call) => call.method === method && timeless(call.url) === address && !call.isAborted());
      if (!sent || (from < hookedAt && unheard.has(address))) return { subject: "absent" };
      return { subject: performance.now() - sent.at > WINDOW ? "clean" : "unsettled" };
    },
  });
  /** @param {Omit<Call, "variant">} call @param {unknown} body */
  const add = ({ method, url, ...call }, body) => {
    const { href, origin } = new URL(url, document.baseURI);
    // Two uploads or streams cannot be compared, so they are taken to differ.
    const isComparable = body == null || typeof body === "string" || body instanceof URLSearchParams;
    if (origin === hubOrigin || !href.startsWith("http") || TOOLING.test(href) || !isComparable) return;
    watch.add({ ...call, method: method.toUpperCase(), url: href, variant: String(body ?? "") });
  };

  tap(window, "fetch", scope, ({ args: [input, init], at }) => {
    const request = input instanceof Request ? input : undefined;
    const abort = init?.signal ?? request?.signal;
    const method = init?.method ?? request?.method ?? "GET";
    const body = init?.body ?? (request && method !== "GET" ? request : null);
    add({ at, method, url: request?.url ?? String(input), isAborted: () => abort?.aborted === true }, body);
  });

  /** @type {WeakMap<XMLHttpRequest, { method: string, url: string }[]>} Earlier calls arrive with every `open` first. */
  const opened = new WeakMap();
  tap(XMLHttpRequest.prototype, "open", scope, ({ args: [method, url], receiver: xhr, trace }) => {
    opened.set(xhr, [...((trace && opened.get(xhr)) ?? []), { method, url }]);
  });
  tap(XMLHttpRequest.prototype, "send", scope, ({ args: [body], receiver: xhr, at }) => {
    const target = opened.get(xhr)?.shift();
    if (target) add({ ...target, at, isAborted: () => xhr.readyState === XMLHttpRequest.UNSENT }, body);
  });
  return watch;
}

/** A Unix time in the query, in seconds or milliseconds, never comes again. @param {string} url */
function timeless(url) {
  return url.replace(/=\d{10}(\d{3})?(?=&|$)/g, "=");
}

/** @param {Call[]} calls */
function judge(calls) {
  const completed = calls.filter(({ isAborted }) => !isAborted());
  const key = (/** @type {Call} */ { method, url, variant }) => `${method} ${url} ${variant}`;
  return bursts(completed, { span: WINDOW, least: 2, key }).map(({ run, times, last: { at, method, url } }) => ({
    at,
    times,
    anchor: { advice: `Make the page send ${method} ${shortUrl(url)} again` },
    subject: `${method}:${url}`,
    severity: /** @type {const} */ ("warning"),
    title: `${method} ${shortUrl(url)} sent ${run.length} times`,
    description: "The same request went out more than once within two seconds.",
    evidence: { method, url, count: run.length, windowMs: WINDOW },
  }));
}
