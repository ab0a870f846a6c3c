"use client";

import { useEffect } from "react";

// Vite and Next.js both replace this at build time, with or without Node's types.
declare const process: { env: { NODE_ENV?: string } };

export interface DevtoolsProps {
  /** The id given to `wensity register`. Without one it is the page's origin, and no history is saved. */
  projectId?: string;
  /** Where the hub listens, if not at `http://127.0.0.1:4200`. */
  hubUrl?: string;
}

const RETRY_EVERY = 5000;
const MAX_CALLS = 2000;

// The app's first effects run before the widget has loaded, so what they do is kept for it.
const recording = process.env.NODE_ENV !== "production" && typeof window !== "undefined" ? record() : undefined;

/** Shows what is wrong with the running page, and sends it to your agent. A production build holds none of it. */
export function Devtools({ projectId, hubUrl }: DevtoolsProps) {
  useEffect(() => {
    // The imports stay inside this block, or a production build would still emit their chunk.
    if (process.env.NODE_ENV !== "production") {
      const { origin } = new URL(hubUrl ?? "http://127.0.0.1:4200");
      let isMounted = true;
      let unmount: (() => void) | undefined;
      const load = async (isLate: boolean) => {
        try {
          // A browser never repeats an import that has failed, so the hub must answer first.
          await fetch(`${origin}/api/health`);
          const [widget, webVitals] = await Promise.all([
            import(/* @vite-ignore */ /* webpackIgnore: true */ `${origin}/widget/main.js`),
            import("web-vitals"),
          ]);
          if (!isMounted) return;
          unmount = widget.mount({ projectId, hubUrl: origin, webVitals, earlier: recording?.stop(), isLate });
        } catch {
          if (!isMounted) return;
          if (!isLate) console.info(`Devtools: waiting for a hub at ${origin}. Run \`wensity hub start\`.`);
          recording?.stop();
          setTimeout(() => isMounted && load(true), RETRY_EVERY);
        }
      };
      void load(false);
      return () => {
        isMounted = false;
        unmount?.();
      };
    }
  }, [projectId, hubUrl]);

  return null;
}

/** Notes requests, console calls and errors until `stop`, which hands them over once. */
function record() {
  const stopped = new AbortController();
  const { signal } = stopped;
  const calls: object[] = [];
  const errors: Event[] = [];
  const watched: [object, string[]][] = [
    [window, ["fetch"]],
    [XMLHttpRequest.prototype, ["open", "send"]],
    [console, ["log", "info", "debug", "warn", "error"]],
  ];
  for (const [owner, methods] of watched) {
    for (const method of methods) {
      const original = Reflect.get(owner, method);
      const noting = new Proxy(original, {
        apply(target, receiver, args) {
          const hasRoom = !signal.aborted && calls.length < MAX_CALLS;
          if (hasRoom) calls.push({ owner, method, receiver, args, at: performance.now(), trace: new Error() });
          return Reflect.apply(target, receiver, args);
        },
      });
      Reflect.set(owner, method, noting);
      // A library that has wrapped the method since would lose its wrapper.
      signal.addEventListener(
        "abort",
        () => Reflect.get(owner, method) === noting && Reflect.set(owner, method, original),
      );
    }
  }
  for (const type of ["error", "unhandledrejection"]) addEventListener(type, (event) => errors.push(event), { signal });
  const since = performance.now();
  return {
    stop() {
      if (signal.aborted) return undefined;
      stopped.abort();
      return { since, calls: calls.splice(0), errors: errors.splice(0) };
    },
  };
}
