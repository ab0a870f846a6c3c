// What people do with the widget in a running React app. Each journey is given the app, with its page open on the
// widget's panel, and an agent's tools.
import assert from "node:assert/strict";

import { eventually, openPage, screenshot } from "../support/browser.js";

const IMPORTS = `"use client";
import { useEffect, useState } from "react";
import { Button } from "@/components/wensity/button";
import { Dialog, DialogContent, DialogTitle, DialogTrigger } from "@/components/wensity/dialog";
`;

/** An app whose page is one file. `declaration` is how that file exports its component. */
export class App {
  #version = 0;

  constructor(world, file, declaration) {
    Object.assign(this, { world, file, declaration });
    this.save({});
  }

  save({ markup = "", effect = "", body = "" }) {
    this.source = `${IMPORTS}
${this.declaration}() {
  const [count, setCount] = useState(0);
  useEffect(() => {
    ${effect}
  }, []);
  ${body}
  return (
    <main className="grid justify-items-start gap-4 p-8" data-version="${++this.#version}">
      <h1 className="text-2xl font-semibold">Orders</h1>
      <Button onClick={() => setCount(count + 1)}>Add</Button>
      ${markup}
    </main>
  );
}
`;
    this.world.write(this.file, this.source);
  }

  /** Saves, and waits for the hot update. */
  async edit(content) {
    this.save(content);
    await this.page.locator(`[data-version="${this.#version}"]`).waitFor({ state: "attached" });
  }

  /** Saves, and opens a new page on the result. */
  async open(context, browser, content) {
    this.save(content);
    const page = (this.page = await openPage(context, browser, this.url, { viewport: { width: 1100, height: 700 } }));
    const isCurrent = async () => (await page.locator("main").getAttribute("data-version")) === String(this.#version);
    await eventually("the server has the edit", async () => (await isCurrent()) || page.reload().then(() => false));
    await page.locator(".launcher").click();
    return page;
  }
}

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const list = (length) => `<ul>{Array.from({ length: ${length} }, (_, row) => <li key={row}>Order {row}</li>)}</ul>`;
const faint = (id, color = "#bbb") => `<p id="${id}" style={{ color: "${color}" }}>Due ${id}</p>`;

/** The row that has `text`, opened. */
async function row(page, text) {
  const item = page.locator("wensity-devtools li").filter({ has: page.locator(".title", { hasText: text }) });
  if ((await item.locator(".heading").getAttribute("aria-expanded")) === "false")
    await item.locator(".heading").click();
  return item;
}

const badge = (item, label) => item.locator(".phase").getByText(label, { exact: true }).waitFor();

export const MAIN_PATH = {
  async "a fault goes to the agent once, is fixed by a hot update, is verified, and regresses"({ app, open, tool }) {
    const page = await open({ markup: list(1600) });
    await page.evaluate(() => (window.wasNeverReloaded = true));
    const before = await tool("get_project_impact");
    await tool("watch_for_issue", { timeout_seconds: 0 });
    const item = await row(page, "elements on the page");
    await page.getByText("Agent connected", { exact: true }).waitFor();
    await button(item, "Send to agent").dblclick({ delay: 60 });
    const { issue, suggestion } = await tool("watch_for_issue", { timeout_seconds: 55 });
    assert.deepEqual([issue.detector, issue.severity, issue.evidence.childCount], ["dom-bloat", "error", 1600]);
    assert.equal(await page.locator(issue.evidence.selector).evaluate((list) => list.children.length), 1600);
    assert.match(suggestion, /only the rows in view/);

    await tool("resolve_issue", { issue_id: issue.id });
    await item.getByText("It was still there after the last fix.").waitFor();
    await app.edit({ markup: list(20) });
    assert.equal((await tool("resolve_issue", { issue_id: issue.id })).issue.phase, "verifying");
    await badge(item, "Fixed");
    const { sent, verifiedFixes, metrics } = await tool("get_project_impact");
    assert.deepEqual([sent - before.sent, verifiedFixes - before.verifiedFixes], [1, 1]);
    const saved = metrics.find(({ kind }) => kind === "dom-nodes-reduced").value;
    // Next.js adds and removes a few elements of its own.
    assert.ok(Math.abs(saved - 1580) < 20, `${saved} elements saved`);

    await app.edit({ markup: list(1600) });
    await badge(item, "Regressed");
    assert.equal(await page.evaluate(() => window.wasNeverReloaded), true);
    await tool("release_project");
  },

  async "the widget works over our dialog, and text in a closed one is not taken for fixed"({ app, open, name }) {
    const dialog = (color) => `<Dialog><DialogTrigger render={<Button />}>Details</DialogTrigger>
      <DialogContent><DialogTitle>Order</DialogTitle>${faint(name, color)}</DialogContent></Dialog>`;
    // Each browser has an issue of its own, since they share the history.
    const [color, ratio] = name === "Firefox" ? ["#ccc", "1.6"] : ["#bbb", "1.91"];
    const page = await open({ markup: dialog(color) });
    await button(page, "Details").click();
    await page.getByRole("dialog").locator("wensity-devtools").waitFor({ state: "attached" });
    const item = await row(page, `contrast of ${ratio}`);
    await button(item, "Copy prompt").click();
    await item.getByRole("alert").waitFor();
    await screenshot(page, `widget over a dialog, ${name}`);
    await page.keyboard.press("Escape");
    await page.locator("#panel").waitFor({ state: "hidden" });
    await button(page, "Close").focus();
    await page.keyboard.press("Alt+Shift+W");
    await page.keyboard.press("Tab");
    await page.locator(".heading:focus").waitFor();

    await button(page, "Close").press("Enter");
    await badge(item, "Not verified");
    await button(item, "Verify fix").click();
    await badge(item, "Could not check");
    await item.getByText("With the fix in place, click “Details” again.").waitFor();
    await screenshot(page, `widget could not check, ${name}`);
    await app.edit({ markup: dialog("#333") });
    await button(page, "Details").click();
    await badge(item, "Fixed");
  },
};

export const OTHER_PATHS = {
  async "a fix by hand keeps its row, and another theme proves nothing"({ app, open }) {
    const page = await open({ markup: faint("today", "#aaa") });
    const item = await row(page, "contrast of 2.32");
    const setDark = (isDark) => page.evaluate((it) => document.documentElement.classList.toggle("dark", it), isDark);
    await setDark(true);
    await badge(item, "Not verified");
    await button(item, "Verify fix").click();
    await item.getByText("Switch back to the light theme.").waitFor();
    await setDark(false);
    await badge(item, "Still there");

    await button(item, "Copy prompt").click();
    await app.edit({ markup: faint("today", "#333") });
    await badge(item, "Not verified");
    await button(item, "Verify fix").click();
    await badge(item, "Fixed");
  },

  async "only a reload proves a fault of the load, and two different POSTs are none"({ app, open, tool }) {
    const { origin, routes } = app.world;
    const cors = { "access-control-allow-origin": "*", "timing-allow-origin": "*" };
    for (const route of ["/cart", "/log"]) routes.set(route, (_, response) => response.writeHead(200, cors).end("{}"));
    const post = `fetch("${origin}/log", { method: "POST", body: String(Math.random()) });`;
    const page = await open({ effect: `${post} ${post} fetch("${origin}/cart"); fetch("${origin}/cart");` });
    const item = await row(page, "/cart sent");
    const { issues } = await tool("get_detected_issues", { detector: "duplicate-requests" });
    assert.deepEqual(
      issues.map(({ evidence }) => [evidence.method, evidence.url]),
      [["GET", `${origin}/cart`]],
    );

    await button(item, "Verify fix").click();
    await badge(item, "Could not check");
    const { issue, message } = await tool("get_fix_suggestions", { issue_id: issues[0].id });
    assert.equal(issue.verdict, "could-not-check");
    assert.match(issue.nextStep, /reload the page/);
    assert.match(message, /do what `nextStep` says/);
    await button(item, "Reload and verify").click();
    await badge(item, "Still there");

    const abortable = `const call = new AbortController();
      fetch("${origin}/cart", { signal: call.signal }).catch(() => {});
      return () => call.abort();`;
    await app.edit({ effect: abortable });
    await badge(item, "Not verified");
    await button(item, "Verify fix").click();
    await badge(item, "Could not check");
    await button(item, "Reload and verify").click();
    await badge(item, "Fixed");
    await page.getByText(/^(1 duplicate request|3 duplicate requests) removed/).waitFor();
  },

  async "spam has a file and a line, and a crash is no fix"({ app, open, tool }) {
    const content = {
      effect: "for (let id = 0; id < 30; id++) console.log({ id, total: 1 });",
      body: "if (count) throw new Error('No such order');",
      markup: faint("soon", "#999"),
    };
    const page = await open(content);
    const lineOf = (code) => app.source.split("\n").findIndex((text) => text.includes(code)) + 1;
    await (
      await row(page, "console.log")
    )
      .getByText(`/${app.file}:${lineOf("console.log")} logs: { id, total }`)
      .waitFor();
    // A module that Turbopack has swapped in has no map to be fetched, so there only its file is known.
    const chatty = "<Button onClick={() => { for (let n = 0; n < 30; n++) console.info([n]); }}>Sort</Button>";
    await app.edit({ ...content, markup: `${content.markup}\n${chatty}` });
    await button(page, "Sort").click();
    const place = new RegExp(`/${app.file}(:${lineOf("console.info")})? logs: an array of 1`);
    await (await row(page, "console.info")).getByText(place).waitFor();

    const before = await tool("get_project_impact");
    const item = await row(page, "contrast of 2.84");
    const { issues } = await tool("get_detected_issues", { detector: "low-contrast" });
    const { id } = issues.find(({ evidence }) => evidence.selector === "#soon");
    await button(page, "Add").click();
    await badge(item, "Not verified");
    await tool("resolve_issue", { issue_id: id });
    await item.getByText("The page has a new error: No such order.").waitFor();
    assert.equal((await tool("get_project_impact")).verifiedFixes, before.verifiedFixes);
  },

  async "the widget appears when the hub starts after the page"({ app, hub, context, browser }) {
    await app.world.ok(["hub", "stop"]);
    app.save({});
    const page = await openPage(context, browser, "about:blank");
    const waiting = page.waitForEvent("console", (message) => message.text().includes("waiting for a hub"));
    await page.goto(app.url);
    await waiting;
    await app.world.ok(["hub", "start"], { env: { WENSITY_HUB_PORT: new URL(hub.url).port } });
    await page.locator(".launcher").waitFor();
  },
};

/** `setting` holds the app, the hub, the browser and its name, and the agent's `tool`. */
export async function travel(context, journeys, setting) {
  const { app, browser, name } = setting;
  const tool = (toolName, args) =>
    setting.tool(toolName, toolName === "release_project" ? {} : { project_id: "shop", ...args });
  for (const [title, journey] of Object.entries(journeys)) {
    await context.test(`${name}: ${title}`, (context) =>
      journey({ ...setting, tool, context, open: (content) => app.open(context, browser, content) }),
    );
  }
}
