// Ways to listen in on the page. Each ends with its signal.

/**
 * @typedef {{ args: any[], receiver: any, at: number, trace?: Error }} Call
 * @typedef {{ since: number, calls: (Call & { owner: object, method: string })[], errors: Event[] }} Earlier
 * What `<Devtools>` noted before the widget had loaded.
 */

/** What Vite, Next.js and webpack log as they swap a module. They share no API that another origin's script can use. */
const HOT_UPDATE = /^\[(vite\] (css )?hot updated|Fast Refresh\] done|HMR\] Updated modules)/;
/** @type {WeakMap<object, unknown>} What each tap that has ended was wrapped around. */
const ended = new WeakMap();

/**
 * Calls `after` with each call of a method, earlier ones too.
 * @param {any} owner @param {string} method @param {{ signal: AbortSignal, earlier?: Earlier }} scope
 * @param {(call: Call) => void} after
 */
export function tap(owner, method, { signal, earlier }, after) {
  const report = (/** @type {Call} */ call) => {
    try {
      if (!signal.aborted) after(call);
    } catch {
      // The page's call has succeeded, and must not fail because it was watched.
    }
  };
  earlier?.calls.filter((call) => call.owner === owner && call.method === method).forEach(report);
  const original = owner[method];
  const tapped = new Proxy(original, {
    apply(target, receiver, args) {
      const result = Reflect.apply(target, receiver, args);
      report({ args, receiver, at: performance.now() });
      return result;
    },
  });
  owner[method] = tapped;
  // A library that wrapped it since would lose its own wrapper.
  signal.addEventListener("abort", () => {
    ended.set(tapped, original);
    while (ended.has(owner[method])) owner[method] = ended.get(owner[method]);
  });
}

/**
 * Calls `each` with the performance entries of a type, earlier ones too. False if the browser has no such type.
 * @param {string} type @param {AbortSignal} signal @param {(entry: any) => void} each
 */
export function observe(type, signal, each) {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return false;
  const observer = new PerformanceObserver((list) => list.getEntries().forEach((entry) => each(entry)));
  observer.observe({ type, buffered: true });
  signal.addEventListener("abort", () => observer.disconnect());
  return true;
}

/** @param {AbortSignal} signal @param {() => void} listener */
export function onHotUpdate(signal, listener) {
  for (const method of ["debug", "log"]) {
    tap(console, method, { signal }, ({ args: [first, second] }) => {
      if (typeof first !== "string" || first[0] !== "[") return;
      if (HOT_UPDATE.test(typeof second === "string" ? `${first} ${second}` : first)) listener();
    });
  }
}
