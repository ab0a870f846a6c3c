// The widget's entry point. Every two seconds it looks at the page, tells the hub, and redraws what has changed.
import { Hub } from "./hub.js";
import { Monitor } from "./monitor.js";
import { onHotUpdate } from "./page/hooks.js";
import { currentPage } from "./page/util.js";
import { Widget } from "./view/widget.js";

/**
 * @typedef {Pick<import("./monitor.js").Scope, "earlier" | "isLate">} Arrival
 * @typedef {Arrival & { projectId?: string, hubUrl: string, webVitals?: import("./page/vitals.js").WebVitals }} Options
 */

const INTERVAL = 2000;
/** The browser logs each failed request, so a stopped hub is tried less often. */
const OFFLINE_INTERVAL = 10_000;
/** Time for the framework to draw an edit that it has announced. */
const AFTER_EDIT = 400;

/** @type {(ReturnType<typeof start> & { key: string, mounts: number }) | undefined} */
let running;

/** @param {Options} options @returns {() => void} Removes the widget and everything that it hooked. */
export function mount(options) {
  const key = JSON.stringify([options.projectId, options.hubUrl]);
  if (running?.key !== key || running.life.signal.aborted) {
    running?.life.abort();
    running = { ...start({ ...options, isLate: options.isLate || running !== undefined }), key, mounts: 0 };
  }
  const mounted = running;
  mounted.mounts++;
  return () => {
    mounted.mounts--;
    // A crash unmounts the whole app, `<Devtools>` too. The widget stays, to say that nothing was fixed.
    setTimeout(() => mounted.mounts === 0 && !mounted.monitor.hasJustCrashed && mounted.life.abort());
  };
}

/** @param {Options} options */
function start({ projectId, hubUrl, webVitals, earlier, isLate }) {
  const life = new AbortController();
  const { signal } = life;
  const hub = new Hub(hubUrl, projectId || location.origin, signal);
  const monitor = new Monitor({ hubOrigin: hub.origin, webVitals, earlier, isLate, signal });
  const widget = new Widget(hub, refresh, signal);
  // The detectors have read them, and their arguments must not be kept alive.
  earlier?.calls.splice(0);
  let timer = 0;
  let latest = Promise.resolve();

  /** One update follows another, so that an older answer never lands on a newer one. */
  function refresh() {
    latest = latest.then(update, update);
    return latest;
  }

  /** @param {number} delay */
  function refreshIn(delay) {
    clearTimeout(timer);
    timer = window.setTimeout(refresh, delay);
  }

  async function update() {
    if (signal.aborted) return;
    clearTimeout(timer);
    const awaiting = () => hub.verifying.filter(({ pageUrl }) => pageUrl === currentPage());
    const verifying = awaiting();
    try {
      const snapshot = monitor.snapshot({ isWatched: widget.isOpen, verifying });
      await hub.report(snapshot);
      if (widget.isOpen) await hub.readHistory();
      if (!signal.aborted) widget.draw(snapshot);
    } finally {
      const owesVerdict = awaiting().length > verifying.length;
      refreshIn(owesVerdict ? 0 : hub.status ? INTERVAL : OFFLINE_INTERVAL);
    }
  }

  onHotUpdate(signal, () => refreshIn(AFTER_EDIT));
  // Observers hand over what happened before the widget loaded in a task of their own.
  refreshIn(100);
  return { life, monitor };
}
