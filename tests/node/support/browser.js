// The computer's own Chromium and Firefox. Neither can look up a host name, so they reach nothing but loopback.
import { execFileSync } from "node:child_process";

import { chromium, firefox } from "playwright-core";

import { waitUntil } from "./world.js";

/** Only turns a hang into a failure, on a computer that may be very busy. */
const PATIENCE = 180_000;

const FIREFOX_OFFLINE = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "app.normandy.enabled": false,
  "extensions.systemAddon.update.enabled": false,
};

const located = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

const LAUNCHERS = {
  // The shell has no windows, which would cost ten times what a page does. Only an isolated site sees its true heap.
  Chromium: () =>
    chromium.launch({
      executablePath: located("chromium-headless-shell"),
      args: ["--site-per-process", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    }),
  // This channel drives an unpatched Firefox, over WebDriver BiDi. Playwright 1.66 needs a command that the ESR lacks.
  Firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: located("firefox-esr"),
      firefoxUserPrefs: FIREFOX_OFFLINE,
    }),
};

export async function startBrowser(context, name = "Chromium") {
  const browser = await LAUNCHERS[name]();
  context.after(() => browser.close());
  return browser;
}

/** A page with storage of its own, which closes with the test. */
export async function openPage(context, browser, url, options) {
  const profile = await browser.newContext(options);
  context.after(() => profile.close());
  profile.setDefaultTimeout(PATIENCE);
  const page = await profile.newPage();
  await page.goto(url);
  return page;
}

export function eventually(what, condition) {
  return waitUntil(what, condition, { every: 250, within: PATIENCE });
}

/** Saves a picture if `WENSITY_SCREENSHOTS` names a folder. */
export async function screenshot(page, name, options) {
  const folder = process.env.WENSITY_SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png`, ...options });
}
