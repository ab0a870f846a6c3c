// Each detector against no fix, an unrelated edit, a crash, a hidden subject and a real fix, with real hot updates.
// After each, the test does what the verdict advises, as a person would.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { eventually, openPage, startBrowser } from "./support/browser.js";
import { ESSENTIALS, bitmap, serveApp, snapshots, startHub } from "./support/hub.js";
import { World } from "./support/world.js";

const draw = (html) => `slot.insertAdjacentHTML("beforeend", ${JSON.stringify(html)});`;
const onClick = (code) => `${draw("<button>Go</button>")} slot.lastChild.onclick = () => { ${code} };`;
const repeat = (times, every, code) =>
  `let left = ${times}; setTimeout(function step() { if (signal.aborted) return; ${code}; if (--left) setTimeout(step, ${every}); });`;
const rows = (count) => draw(`<ul>${"<li>Order</li>".repeat(count)}</ul>`);
const LATE = draw(`<div id="late"></div><p>Total</p>`);
const SPAM = "for (let n = 0; n < 25; n++) console.warn({ n });";

/** The detector, its fault, and the fix. What follows a comma in a name says how the fault comes about. */
const SUBJECTS = {
  "dom-bloat": [rows(900), rows(20)],
  "duplicate-requests": [`fetch("/cart.json"); fetch("/cart.json");`, `fetch("/cart.json");`],
  "duplicate-requests, by a click": [
    onClick(`fetch("/cart.json"); fetch("/cart.json");`),
    onClick(`fetch("/cart.json");`),
  ],
  "console-spam": [SPAM, ""],
  "console-spam, by a click": [onClick(SPAM), onClick("")],
  "memory-leak": [
    `window.kept = []; ${repeat(999, 1000, "kept.push(new Array(100_000).fill(0.5))")}`,
    repeat(999, 1000, ""),
  ],
  "layout-thrashing": [LATE + repeat(100, 60, "late.style.height = `${(left % 9) * 30}px`"), LATE],
  "unoptimized-images": [
    draw(`<img src="/small.bmp">`),
    draw(`<img src="/small.bmp" width="60" height="30" alt="Map">`),
  ],
  "large-images": ["heavy", "small"].map((name) => draw(`<img src="/${name}.bmp" width="600" height="300" alt="Map">`)),
  "long-task-attribution": [70, 0].map((cost) =>
    repeat(6, 300, `for (const end = performance.now() + ${cost}; performance.now() < end; );`),
  ),
  "resource-bloat": [`slot.append(Object.assign(document.createElement("script"), { src: "/big.js" }));`, ""],
  "web-essentials": [`document.documentElement.lang = "";`, `document.documentElement.lang = "en";`],
  "low-contrast": ["#bbb", "#333"].map((color) => draw(`<p style="color: ${color}">Due today</p>`)),
  "low-contrast, by a click": ["#bbb", "#333"].map((color) =>
    onClick(draw(`<p style="color: ${color}">Due today</p>`)),
  ),
};
/** These watch for 30 s, so each of their changes gets a page of its own. */
const SLOW = ["memory-leak", "long-task-attribution"];

/** What is done to a page that shows the fault, and the verdict that it must end in. */
const CHANGES = {
  "no fix": { outcome: "still-there", make: async () => {} },
  "an unrelated edit": { outcome: "still-there", make: (app) => app.editAnotherFile() },
  "a crash": { outcome: "could-not-check", make: (app) => app.edit(`throw new Error("Broken");`) },
  "a hidden subject": {
    outcome: "could-not-check",
    make: (app) => app.page.getByRole("button", { name: "Hide" }).click().then(app.editAnotherFile),
  },
  "a real fix": { outcome: "fixed", make: (app) => app.edit(app.fix) },
};

/** Hiding the subject outlasts a reload, as a closed side panel does. */
const shell = (hub, project) => `import { mount } from "${hub.url}/widget/main.js";
import subject from "./subject.js";
import "./other.js";
mount({ projectId: "${project}", hubUrl: "${hub.url}" });
let life;
function render(draw) {
  life?.abort();
  life = new AbortController();
  slot.innerHTML = sessionStorage.hidden ? "" : "<h2>Orders</h2>";
  try { if (!sessionStorage.hidden) draw(slot, life.signal); } catch (error) { reportError(error); }
}
hide.onclick = () => { sessionStorage.hidden = true; render(); };
render(subject);
import.meta.hot.accept("./subject.js", (next) => render(next.default));`;

/** A folder of the Vite app, with a page and a project of its own. */
function createPage(world, hub, project, [fault, fix]) {
  const write = (name, text) => world.write(`${project}/${name}`, text);
  let version = 0;
  const save = (name, code) => write(name, `window.version = ${++version};\n${code}`);
  const subject = (code) => `export default (slot, signal) => { ${code} };`;
  const body = `<h1>Shop</h1><button id="hide">Hide</button><div id="slot"></div><script type="module" src="./main.js"></script>`;
  // Whatever keeps the subject from running also keeps it from mending the document.
  const lang = fault.includes(".lang") ? "" : "en";
  write("index.html", `<!doctype html><html lang="${lang}">${ESSENTIALS}<body>${body}`);
  write("main.js", shell(hub, project));
  write("other.js", "import.meta.hot.accept();");
  write("subject.js", subject(fault));
  const hotUpdate = async (name, code) => {
    // A change that comes before the page listens is lost, so it is saved until it arrives.
    const first = version + 1;
    await eventually("the edit arrives", async () => {
      save(name, code);
      return app.page
        .waitForFunction((it) => window.version >= it, first, { timeout: 15_000, polling: 100 })
        .catch(() => false);
    });
  };
  const app = {
    project,
    fault,
    fix,
    edit: (code) => hotUpdate("subject.js", subject(code)),
    editAnotherFile: () => hotUpdate("other.js", "import.meta.hot.accept();"),
  };
  return app;
}

async function reload(page) {
  await page.reload();
  await page.locator(".launcher").waitFor();
}

async function clickIfThere(page, name) {
  const button = page.getByRole("button", { name, exact: true });
  if (await button.count()) await button.click();
}

/** Gives each verdict on the way: that of the change, and that of doing as advised. */
async function verdictsAfter(change, app, hub, detector) {
  const { page, project } = app;
  const tracked = async () =>
    (await hub.read(project, "workflow")).issues?.find(({ issue }) => issue.detector === detector);
  const until = (what, holds) => eventually(what, () => snapshots(page, 1).then(tracked).then(holds));
  const settled = async () => {
    // One snapshot hears of the request, and two prove a fix.
    await snapshots(page, 2);
    await until("there is a verdict", ({ verdict }) => verdict.outcome !== "pending");
    return (await tracked()).verdict;
  };
  const loadedAt = await page.evaluate(() => performance.timeOrigin);
  await clickIfThere(page, "Go");
  await until("the fault shows", (found) => found?.issue.timestamp > loadedAt);
  await change.make(app);
  const route = `${hub.url}/api/projects/${project}/issues/${(await tracked()).issue.id}/verify`;
  await fetch(route, { method: "POST", headers: { "content-type": "application/json" } });
  const first = await settled();
  if (first.outcome !== "could-not-check") return [first];
  if (first.offersReload) await reload(page);
  if (first.offersReload || first.advice.includes("click “Go”")) await clickIfThere(page, "Go");
  return [first, await settled()];
}

test("the verdicts", { concurrency: true }, async (context) => {
  const world = await World.start(context);
  const hub = await startHub(world);
  world.write("public/cart.json", {});
  world.write("public/big.js", "//".padEnd(500 * 1024));
  fs.writeFileSync(path.join(world.project, "public/heavy.bmp"), bitmap(600, 300));
  fs.writeFileSync(path.join(world.project, "public/small.bmp"), bitmap(60, 30));
  const lanes = Object.entries(SUBJECTS).flatMap(([name, subject], row) => {
    const groups = SLOW.includes(name) ? Object.keys(CHANGES).map((change) => [change]) : [Object.keys(CHANGES)];
    return groups.map((changes, column) => ({
      name,
      changes,
      app: createPage(world, hub, `p${row}-${column}`, subject),
    }));
  });
  const [url, browser] = [await serveApp(world), await startBrowser(context)];

  const run = async (context, { name, changes, app }) => {
    const [detector] = name.split(",");
    const page = (app.page = await openPage(context, browser, `${url}${app.project}/`));
    await page.locator(".launcher").waitFor();
    for (const title of changes) {
      if (title !== changes[0]) {
        await app.edit(app.fault);
        await page.evaluate(() => sessionStorage.removeItem("hidden"));
        await reload(page);
      }
      const verdicts = await verdictsAfter(CHANGES[title], app, hub, detector);
      context.diagnostic(
        `${name}, ${title}: ${verdicts.map(({ outcome, advice }) => `${outcome} ${advice}`).join(" → ")}`,
      );
      // Nothing hides the document itself.
      const isAlwaysDrawn = detector === "web-essentials" && title !== "a real fix";
      assert.equal(
        verdicts.at(-1).outcome,
        isAlwaysDrawn ? "still-there" : CHANGES[title].outcome,
        `${title}: ${JSON.stringify(verdicts)}`,
      );
      assert.equal((await hub.read(app.project, "impact")).verifiedFixes, title === "a real fix" ? 1 : 0, title);
    }
  };
  await Promise.all(
    lanes.map((lane) => context.test(`${lane.name}: ${lane.changes.join(", ")}`, (context) => run(context, lane))),
  );
});
