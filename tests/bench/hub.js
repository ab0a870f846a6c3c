// What the widget costs an idle page, and how soon a dispatch reaches the waiting agent.
//   WENSITY_BINARIES=FOLDER_OF_A_PACKAGED_BUILD node tests/bench/hub.js
import { setTimeout as sleep } from "node:timers/promises";

import { startBrowser } from "../node/support/browser.js";
import { createApp, serveApp, startHub } from "../node/support/hub.js";
import { connect } from "../node/support/mcp.js";
import { World, waitUntil } from "../node/support/world.js";
import { withContext } from "./measure.js";

const DISPATCHES = 200;
const WARM_UP = 5000;
const IDLE = 30_000;
const ROWS = "<ul>{Array.from({ length: 1600 }, (_, row) => <li key={row}>Order {row}</li>)}</ul></main>";

/** From before the POST until the official MCP client has the result. */
async function dispatchTimes(context, world, hub) {
  await world.ok(["register", "--project", "bench"]);
  const { tool } = await connect(context, world, { args: ["--hub"] });
  const times = [];
  for (let round = 0; round < DISPATCHES; round++) {
    const waiting = tool("watch_for_issue", { project_id: "bench" });
    await waitUntil("the agent waits", async () => (await hub.read("bench", "status")).state === "watching");
    const text = {
      id: `issue-${round}`,
      detector: "low-contrast",
      severity: "warning",
      title: "Faint",
      description: "",
    };
    const issue = { ...text, evidence: { selector: `#n${round}` }, timestamp: 1, acknowledged: false, resolved: false };
    const body = JSON.stringify({ projectId: "bench", instanceId: "a", pageUrl: "http://localhost/", issue });
    const start = performance.now();
    const headers = { "content-type": "application/json" };
    const posting = fetch(`${hub.url}/api/projects/bench/dispatch`, { method: "POST", headers, body });
    const delivered = await waiting;
    times.push(performance.now() - start);
    await (await posting).json();
    if (delivered.issue?.id !== issue.id) throw new Error(`round ${round} got ${JSON.stringify(delivered)}`);
  }
  return times.sort((a, b) => a - b);
}

/** The CPU time of all main-thread tasks, scripts and rendering alike, as a percentage of the time that passed. */
async function mainThreadShare(browser, url, prepare) {
  const page = await browser.newPage();
  await prepare(page, () => page.goto(url));
  await sleep(WARM_UP);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const before = await busySeconds();
  await sleep(IDLE);
  const share = (100 * 1000 * ((await busySeconds()) - before)) / IDLE;
  await page.close();
  return share;
}

/** A failed import would make `<Devtools>` try again and again. */
const NO_WIDGET = {
  body: "export const mount = () => {};",
  headers: { "content-type": "text/javascript", "access-control-allow-origin": "*" },
};

const STATES = {
  "no widget": (page, visit) => page.route("**/widget/main.js", (route) => route.fulfill(NO_WIDGET)).then(visit),
  closed: (page, visit) => visit().then(() => page.locator(".launcher").waitFor()),
  open: (page, visit) => visit().then(() => page.locator(".launcher").click()),
};

await withContext(async (context) => {
  const world = await World.start(context);
  const hub = await startHub(world);
  const times = await dispatchTimes(context, world, hub);
  const at = (share) => `${times[Math.ceil(share * times.length) - 1].toFixed(1)} ms`;
  console.log(`dispatch to agent, ${DISPATCHES} times: median ${at(0.5)}, p95 ${at(0.95)}, slowest ${at(1)}`);

  await createApp(world, hub, "idle");
  const [url, browser] = [await serveApp(world), await startBrowser(context)];
  const app = world.read("src/App.tsx");
  for (const [name, source] of Object.entries({ "starter app": app, "1,600 rows": app.replace("</main>", ROWS) })) {
    world.write("src/App.tsx", source);
    for (const [state, prepare] of Object.entries(STATES)) {
      console.log(
        `${name}, ${state}: ${(await mainThreadShare(browser, url, prepare)).toFixed(2)}% of the main thread`,
      );
    }
  }
});
