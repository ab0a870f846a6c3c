// Each detector on a page built to trip it, and on pages that only look as if they should. All run side by side,
// since two detectors need 30 s to decide.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { eventually, startBrowser } from "./support/browser.js";
import { bitmap, createApp, serveApp, servePage, startHub } from "./support/hub.js";
import { connect } from "./support/mcp.js";
import { World, repository } from "./support/world.js";

const repeat = (times, every, code) =>
  `for (let n = 0; n < ${times}; n++) { await new Promise((done) => setTimeout(done, ${every})); ${code} }`;

/** The page, and what the evidence of each issue must hold. */
const FAULTS = {
  "dom-bloat": [{ body: `<ul id="rows">${"<li></li>".repeat(800)}</ul>` }, { selector: "#rows", childCount: 800 }],
  "duplicate-requests": [
    {
      script: `fetch("/data"); fetch(new Request("/data"));
        for (const xhr of [new XMLHttpRequest(), new XMLHttpRequest()]) { xhr.open("post", "/data"); xhr.send("same"); }`,
    },
    { method: "GET", count: 2 },
    { method: "POST", count: 2 },
  ],
  "console-spam": [{ script: `for (let n = 0; n < 20; n++) console.warn("tick");` }, { method: "warn", callCount: 20 }],
  "memory-leak": [
    { script: `window.kept = []; setInterval(() => kept.push(new Array(100_000).fill(0.5)), 1000);` },
    {},
  ],
  "layout-thrashing": [
    {
      body: `<div id="late"></div><p id="moved">Text</p>`,
      script: repeat(200, 60, "late.style.height = `${(n % 9) * 30}px`;"),
    },
    { selector: "#moved" },
  ],
  "unoptimized-images": [
    { body: `<img src="/wide.bmp" style="width: 50px; margin-top: 2000px">` },
    { problems: ["missing-dimensions", "missing-lazy", "oversized", "missing-alt"] },
  ],
  "large-images": [{ body: `<img src="/heavy.bmp" width="600" height="300" alt="">` }, { transferSizeKB: 527.4 }],
  "long-task-attribution": [{ body: `<p id="count"></p><script src="/slow.js"></script>` }, { functionName: "crunch" }],
  "resource-bloat": [{ body: `<script src="/big.js"></script>` }, { type: "js", transferSizeKB: 500 }],
  "web-essentials": [{ head: "" }, ...["viewport", "lang", "charset", "favicon"].map((check) => ({ check }))],
  "low-contrast": [
    {
      body: `<p id="grey" style="color: #777">Just under</p>
        <div style="background: oklch(0 0 0)"><p id="faded" style="color: white; opacity: 0.4">Faded</p></div>`,
    },
    { selector: "#grey", ratio: 4.47, required: 4.5 },
    { selector: "#faded", color: "#666666", background: "#000000" },
  ],
};

const NEAR_MISSES = {
  body: `<p style="color: #767676">Just enough</p><h1 style="color: #777">Large</h1>
    <button disabled style="color: #ddd">Off</button><p hidden style="color: #eee">Hidden</p>
    <p style="color: white; background: linear-gradient(navy, black)">On a gradient</p>
    <div style="position: relative"><img src="/wide.bmp" alt="" width="200" height="50">
      <p style="position: absolute; top: 0; color: white">On a photograph</p></div>
    <ul>${"<li></li>".repeat(750)}</ul>`,
  script: `for (let n = 0; n < 19; n++) console.log(n);
    fetch("/data", { method: "POST", body: "one" }); fetch("/data", { method: "POST", body: "another" });
    const first = new AbortController(); fetch("/data", { signal: first.signal }).catch(() => {}); first.abort(); fetch("/data");
    setTimeout(() => (window.loadedOnce = new Array(2_000_000).fill(0.5)), 15_000);`,
};

function serveFiles(world) {
  const slow = `let left = 8; setTimeout(function crunch() {
    for (const end = performance.now() + 70; performance.now() < end; ) count.textContent = left;
    if (--left) setTimeout(crunch, 300);
  });`;
  const files = {
    "/data": "{}",
    "/wide.bmp": bitmap(400, 100),
    "/heavy.bmp": bitmap(600, 300),
    "/slow.js": slow,
    "/big.js": "//".padEnd(500 * 1024),
  };
  for (const [name, content] of Object.entries(files)) {
    world.routes.set(name, ({ headers }, response) => {
      response
        .writeHead(headers["if-none-match"] ? 304 : 200, { etag: `"1"`, "cache-control": "no-cache" })
        .end(content);
    });
  }
}

/** Puts the example of every `@starter` component on the template's page. */
async function showEveryComponent(world) {
  await world.ok(["add", "--all", "@starter", "--no-install"]);
  const examples = path.join(repository, "daemon/crates/registry/starter/examples");
  const names = fs.readdirSync(examples).filter((name) => !/^(utils|devtools)\./.test(name));
  for (const name of names) world.write(`src/examples/${name}`, fs.readFileSync(path.join(examples, name), "utf8"));
  const all = `{Object.values(import.meta.glob("./examples/*", { eager: true })).flatMap(Object.values)
    .map((Example, index) => <Example key={index} />)}</main>`;
  world.write("src/App.tsx", world.read("src/App.tsx").replace("</main>", all));
}

test("the detectors", { concurrency: true }, async (context) => {
  const world = await World.start(context);
  const hub = await startHub(world);
  const browser = await startBrowser(context);
  const { tool } = await connect(context, world, { args: ["--hub"] });
  serveFiles(world);
  const open = async (url, options) => {
    const page = await browser.newPage(options);
    await page.goto(url, { timeout: 90_000 });
    return page;
  };
  const issuesOf = async (project) => (await hub.read(project, "workflow")).issues?.map(({ issue }) => issue) ?? [];
  const staysQuiet = async (project, page) => {
    let detectors = [];
    page.on("request", (request) => {
      if (request.url().includes("/api/snapshot")) ({ detectors } = request.postDataJSON().snapshot);
    });
    await eventually("all have had a full window", () => detectors.filter(({ settledAt }) => settledAt).length === 11);
    await tool("watch_performance", { project_id: project }).then(() => tool("release_project"));
    // On a busy computer React really does hold up frames.
    const isOfReact = ({ evidence }) => evidence.sourceURL?.includes("/node_modules/");
    assert.deepEqual(
      (await issuesOf(project)).filter((issue) => !isOfReact(issue)),
      [],
    );
  };

  const quiet = context.test("none fires on the @starter app, light or dark, or on near misses", async () => {
    const nearMisses = await open(servePage(world, hub, "near-misses", NEAR_MISSES));
    await createApp(world, hub, "clean");
    await showEveryComponent(world);
    const url = await serveApp(world);
    const [light] = await Promise.all(["light", "dark"].map((colorScheme) => open(url, { colorScheme })));
    await light.getByText("Email notifications").waitFor();
    await staysQuiet("clean", light);
    await staysQuiet("near-misses", nearMisses);
  });

  const tripped = Object.entries(FAULTS).map(([detector, [content, ...expected]]) =>
    context.test(`${detector} fires`, async () => {
      const page = await open(servePage(world, hub, detector, content));
      const found = async () => (await issuesOf(detector)).filter((issue) => issue.detector === detector);
      await eventually(`${detector} fires`, async () => (await found()).length >= expected.length);
      const issues = await found();
      assert.equal(issues.length, expected.length);
      for (const wanted of expected) {
        const holds = ({ evidence }) =>
          Object.keys(wanted).every((key) => String(evidence[key]) === String(wanted[key]));
        assert.ok(issues.some(holds), JSON.stringify({ wanted, issues }));
      }
      if (detector === "resource-bloat" || detector === "large-images") {
        // The server now answers 304, which is no fix.
        await page.reload();
        await page.getByRole("button", { name: /^1 issue/ }).waitFor();
      }
      await page.close();
    }),
  );
  await Promise.all([quiet, ...tripped]);
});
