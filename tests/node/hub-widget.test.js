// The widget itself, on pages with no framework.
import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, openPage, screenshot, startBrowser } from "./support/browser.js";
import { servePage, snapshots, startHub } from "./support/hub.js";
import { connect } from "./support/mcp.js";
import { World } from "./support/world.js";

const faint = (color, text = "Due today") => `<p style="color: ${color}">${text}</p>`;
const button = (page, name) => page.getByRole("button", { name, exact: true });
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

const hotUpdate = (page, change = "") => page.evaluate(`${change}; console.debug("[vite] hot updated: /src/App.tsx")`);
const advice = (page, text) => page.locator(".issues").getByText(text).waitFor();
const fixed = (hub, project) =>
  eventually("it is fixed", async () => (await hub.read(project, "impact")).verifiedFixes === 1);

/** Asks for the verdict on the page's one issue, and reloads as advised. */
async function verifyByReload(page) {
  await button(page, "Verify fix").click();
  await Promise.all([page.waitForEvent("load"), button(page, "Reload and verify").click()]);
  await page.locator(".launcher").waitFor();
}

/** Brings a fault about by `act`, switches the page's fix on, and does the same again after a reload. */
async function repeatWithFix(page, act) {
  await page.locator(".launcher").click();
  await act();
  await page.evaluate(() => (sessionStorage.isFixed = true));
  await verifyByReload(page);
  await act();
}

const CASES = {
  async "a click proves nothing without the choices that were made before it"({ open }) {
    const page = await open({
      body: `<label><input type="checkbox" id="gift" autocomplete="off">Gift</label>
        <button onclick="fetch('/cart.json'); if (gift.checked) fetch('/cart.json')">Load</button>`,
    });
    await page.locator(".launcher").click();
    await page.getByLabel("Gift").check();
    await button(page, "Load").click();
    await verifyByReload(page);
    await button(page, "Load").click();
    await snapshots(page, 4);
    await advice(page, "set “Gift” to on and click “Load”");
    await page.getByLabel("Gift").check();
    await button(page, "Load").click();
    await page.getByText("Still there", { exact: true }).waitFor();
  },

  async "a second click proves nothing about the first, whose state a hot update keeps"({ open, hub, project }) {
    const page = await open({
      body: `<button onclick="window.cached ??= fetch('/cart.json'); fetch('/cart.json')">Load</button>`,
    });
    await page.locator(".launcher").click();
    await button(page, "Load").click();
    await button(page, "Verify fix").click();
    await hotUpdate(page);
    await snapshots(page, 2);
    await button(page, "Load").click();
    await snapshots(page, 4);
    await advice(page, "reload the page and then click “Load”");
    assert.equal((await hub.read(project, "impact")).verifiedFixes, 0);
  },

  async "a skeleton in a long list's place is not that list"({ open }) {
    const rows = `sessionStorage.slow ? "<li>Loading…".repeat(3) : "<li>Order".repeat(900)`;
    const page = await open({ body: `<ul id="list"></ul><script>list.innerHTML = ${rows}</script>` });
    await page.locator(".launcher").click();
    await page.evaluate(() => (sessionStorage.slow = true));
    await verifyByReload(page);
    await advice(page, "Show the content of");
  },

  async "a button that disables itself mends a double click"({ open, hub, project }) {
    const page = await open({
      body: `<style>:disabled { pointer-events: none }</style>
        <button onclick="fetch('/cart.json'); this.disabled = 'isFixed' in sessionStorage">Pay</button>`,
    });
    await repeatWithFix(page, () => button(page, "Pay").dblclick());
    await fixed(hub, project);
  },

  async "a request with the time in its query is the same request later"({ open, hub, project }) {
    const send = "const url = `/cart.json?t=${Date.now()}`; fetch(url); if (!sessionStorage.isFixed) fetch(url)";
    const page = await open({ body: `<button onclick="${send}">Load</button>` });
    await repeatWithFix(page, () => button(page, "Load").click());
    await fixed(hub, project);
  },

  async "a request with the time in its query proves nothing if its twin went unheard"({ open, hub, project }) {
    const send = "fetch(`/cart.json?t=${Date.now()}`)";
    const page = await open({
      body: `<script>if (sessionStorage.isFixed) ${send}</script>`,
      script: "const url = `/cart.json?t=${Date.now()}`; fetch(url); if (!sessionStorage.isFixed) fetch(url)",
    });
    await repeatWithFix(page, () => snapshots(page, 6));
    assert.equal((await hub.read(project, "impact")).verifiedFixes, 0);
    await advice(page, "Make the page send");
  },

  async "text is not hovered because the pointer is over its dialog"({ open, hub, project }) {
    const page = await open({ body: `<div role="presentation" style="height: 200px">${faint("#bbb")}</div>` });
    await page.locator(".launcher").click();
    await page.mouse.move(50, 150);
    await snapshots(page, 4);
    await hotUpdate(page, `document.querySelector("p").style.color = "#333"`);
    await button(page, "Verify fix").click();
    await fixed(hub, project);
  },

  async "it works inside a native modal, by pointer and by shortcut"({ open }) {
    const body = `<dialog style="overflow: hidden; scale: 0.9">${faint("#bbb")}<input aria-label="Note"></dialog>
      <button onclick="document.querySelector('dialog').showModal()">Edit</button>`;
    const page = await open({ body });
    await button(page, "Edit").click();
    await page.getByRole("button", { name: /^1 issue/ }).click();
    await button(page, "Copy prompt").waitFor();
    await press(page, "Escape");
    await page.getByLabel("Note").focus();
    await press(page, "Alt+Shift+W", "Tab");
    await page.locator(".heading:focus").waitFor();
    await press(page, "Escape");
    await page.locator("dialog:modal input:focus").waitFor();
    await press(page, "Escape");
    await page.getByRole("button", { name: /^No issues/ }).click();
  },

  async "the launcher moves and hides, and remembers both"({ open }) {
    const page = await open({ body: `<button style="position: fixed; right: 30px; bottom: 24px">Chat</button>` });
    await page.locator(".launcher").click();
    await button(page, "Move to the bottom left").click();
    await page.reload();
    assert.ok((await page.locator(".launcher").boundingBox()).x < 50);
    await button(page, "Chat").click();
    await button(page, "Hide the launcher").click();
    await button(page, "Close the panel").click();
    await page.reload();
    await page.locator(".launcher").waitFor({ state: "attached" });
    assert.equal(await page.locator(".launcher").isVisible(), false);
    await press(page, "Alt+Shift+W");
    await button(page, "Show the launcher").click();
    await page.locator(".launcher").waitFor();
  },

  async "faint text is found at the end of a long page, and a change to it within two looks"({ open }) {
    const page = await open({ body: `${"<p>Row</p>".repeat(5000)}<p id="last" style="color: #bbb">Due today</p>` });
    await page.locator(".launcher").click();
    await page.getByText("contrast of 1.91").waitFor();
    await snapshots(page, 2);
    await hotUpdate(page, `document.querySelector("#last").style.color = "#aaa"`);
    await snapshots(page, 2);
    assert.equal(await page.getByText("contrast of 2.32").count(), 1);
  },

  async "a failed fix with no agent is still there, and the focus outlives its row"({ open, hub, project }) {
    const page = await open({ body: faint("#bbb") + faint("#aaa", "Paid") });
    await page.locator(".launcher").click();
    await button(page, "Verify fix").click();
    await page.getByText("Still there", { exact: true }).waitFor();
    assert.deepEqual(
      (await hub.read(project, "workflow")).issues.map(({ phase }) => phase),
      ["detected", "detected"],
    );
    await page.evaluate(() => document.querySelectorAll("p").forEach((text) => (text.hidden = true)));
    await button(page, "Dismiss").press("Enter");
    await page.locator("li:only-child .heading:focus").waitFor();
    await button(page, "Dismiss").press("Enter");
    await page.locator(".issues:empty:focus").waitFor();
  },

  async "a second tab at the same address leaves the list steady"({ open, tool, project }) {
    const first = await open({ body: `<script>if (name === "") document.write('${faint("#bbb")}')</script>` });
    await first.getByRole("button", { name: /^1 issue/ }).waitFor();
    const [second] = await Promise.all([
      first.waitForEvent("popup"),
      first.evaluate(() => void window.open(location, "second")),
    ]);
    await second.getByRole("button", { name: /^No issues/ }).waitFor();
    for (const page of [first, second, first, second]) {
      await snapshots(page, 1);
      assert.equal((await tool("get_detected_issues", { project_id: project })).total, 1);
    }
  },

  async "requests from before anyone listened are not reported"({ open, world }) {
    world.routes.set("/log", {});
    const page = await open({
      body: `<script>for (const body of "ab") fetch("/log", { method: "POST", body })</script>`,
    });
    await snapshots(page, 2);
    await page.getByRole("button", { name: /^No issues/ }).waitFor();
  },

  async "the list has room on a small screen"({ open }) {
    const page = await open({ body: ["#bbb", "#aaa", "#999", "#888"].map((color) => faint(color)).join("") });
    await page.locator(".launcher").click();
    await button(page, "Verify fix").click();
    await page.getByText("Still there", { exact: true }).waitFor();
    for (const [width, height] of [
      [667, 375],
      [320, 568],
    ]) {
      await page.setViewportSize({ width, height });
      await screenshot(page, `widget at ${width}`);
      const list = await page.locator(".issues").boundingBox();
      assert.ok(list.x >= 0 && list.x + list.width <= width && list.width >= 300, JSON.stringify(list));
      assert.ok(list.y >= 0 && list.y + list.height <= height && list.height >= height * 0.6, JSON.stringify(list));
      assert.equal(await page.locator("#panel").evaluate((panel) => panel.scrollWidth - panel.clientWidth), 0);
    }
  },
};

test("the widget", async (context) => {
  const world = await World.start(context);
  const hub = await startHub(world);
  const browser = await startBrowser(context);
  const { tool } = await connect(context, world, { args: ["--hub"] });

  for (const [index, [title, check]] of Object.entries(CASES).entries()) {
    await context.test(title, (context) => {
      const project = `page-${index}`;
      const open = async (content) => {
        const page = await openPage(context, browser, servePage(world, hub, project, content));
        await page.locator(".launcher").waitFor();
        return page;
      };
      return check({ open, world, hub, tool, project });
    });
  }

  await context.test("it shows markup as text, works by keyboard, and never claims a delivery", async (context) => {
    const markup = `<img src=x onerror=alert(1)><b>bold</b>`;
    const body = `${faint("#ccc", markup.replaceAll("<", "&lt;"))}<script>window.before = [fetch, console.log]</script>`;
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await openPage(context, browser, servePage(world, hub, "text", { body }), { permissions });
    const widget = page.locator("wensity-devtools");

    await widget.getByText("1 issue").waitFor();
    await press(page, "Tab", "Enter");
    await widget.getByText(markup).waitFor();
    assert.equal(await widget.locator("img, b").count(), 0);

    await press(page, "Tab", "Tab", "Enter");
    await widget.getByText("Not sent: no agent is watching").waitFor();
    await press(page, "Tab", "Enter");
    await widget.getByText("Copied. Nothing was sent").waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /onerror[^]*theme tokens/);
    assert.equal((await hub.read("text", "workflow")).issues[0].phase, "detected");

    await world.ok(["hub", "stop"]);
    await widget.getByText("Hub offline", { exact: true }).waitFor();
    await press(page, "Escape");
    assert.equal(await widget.locator(".launcher:focus").getAttribute("aria-expanded"), "false");
    await page.evaluate(() => window.unmount());
    await eventually("the widget is gone", async () => (await widget.count()) === 0);
    assert.equal(await page.evaluate(() => window.before[0] === fetch && window.before[1] === console.log), true);
  });
});
