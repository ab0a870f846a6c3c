// What has gone wrong since the page loaded. A component that has crashed shows no fault, and has not been fixed.
import { observe, tap } from "../page/hooks.js";
import { hash, shortUrl, unstamped } from "../page/util.js";

const MAX_ERRORS = 50;

export class Errors {
  /** @type {Map<string, string>} Each message, by a hash of what stays of it from one load to the next. */
  #messages = new Map();
  thrownAt = -Infinity;

  /** @param {import("../monitor.js").Scope} scope */
  constructor(scope) {
    const { signal, earlier, hubOrigin } = scope;
    const onEvent = (/** @type {any} */ { error, reason }) => this.#addThrown(error ?? reason);
    earlier?.errors.forEach(onEvent);
    for (const type of ["error", "unhandledrejection"]) addEventListener(type, onEvent, { signal });
    // React only logs what an error boundary has caught.
    tap(console, "error", scope, ({ args }) => this.#addThrown(args.find((arg) => arg instanceof Error)));
    observe("resource", signal, ({ name, initiatorType, responseStatus }) => {
      const isTooling = name.startsWith(`${hubOrigin}/`) || /\.map($|\?)|\/__nextjs/.test(name);
      if (responseStatus >= 400 && ["script", "fetch", "xmlhttprequest"].includes(initiatorType) && !isTooling) {
        this.#add(`${shortUrl(unstamped(name))} answered ${responseStatus}`);
      }
    });
  }

  keys() {
    return [...this.#messages.keys()];
  }

  /** @param {string[]} known */
  firstBesides(known) {
    if (document.querySelector("vite-error-overlay")) return "its code does not compile";
    return [...this.#messages].find(([key]) => !known.includes(key))?.[1];
  }

  /** Aborting a request is a fix, and no error. @param {unknown} thrown */
  #addThrown(thrown) {
    if (thrown == null || (thrown instanceof Error && thrown.name === "AbortError")) return;
    this.thrownAt = performance.now();
    const message = thrown instanceof Error ? thrown.message : thrown;
    this.#add(typeof message === "string" ? message : "something was thrown");
  }

  /** @param {string} text */
  #add(text) {
    const message = text
      .trim()
      .replace(/\.?(\n[^]*)?$/, "")
      .slice(0, 160);
    this.#messages.set(hash(message.replace(/\d+/g, "#")), message);
    const [oldest = ""] = this.#messages.keys();
    if (this.#messages.size > MAX_ERRORS) this.#messages.delete(oldest);
  }
}
