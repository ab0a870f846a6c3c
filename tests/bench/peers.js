// wensity beside shadcn's CLI and jsrepo, taking turns, on a loopback copy of shadcn's `new-york` style.
// Usage: WENSITY_BINARIES=FOLDER_OF_A_PACKAGED_BUILD node tests/bench/peers.js COPY_OF_SHADCNS_R_FOLDER [ROUNDS]
// Needs Linux, hyperfine and GNU time.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { readTree, serveShadcn } from "../node/shadcn/folders.js";
import { project } from "../node/shadcn/projects.js";
import { World } from "../node/support/world.js";
import { median, memoryOf, peakMemory, reset, rounded, time, wensity, withContext } from "./measure.js";

const [folder, rounds = 11] = process.argv.slice(2);
const STYLE = "/shadcn/styles/new-york";
const JSREPO_PATHS = { ui: "./src/components/ui", hook: "./src/hooks", lib: "./src/lib" };
const FRESH = {
  ...project({ tailwind: 3 }),
  "jsrepo.config.mjs": `import { defineConfig } from "../peers/node_modules/jsrepo/dist/api/config.mjs"
export default defineConfig(${JSON.stringify({ paths: JSREPO_PATHS })})\n`,
};

/** Serves every route from ready bytes, after `network.latency` milliseconds. */
function addLatency(world) {
  const network = { latency: 0 };
  for (const [route, value] of world.routes) {
    const body = Buffer.from(JSON.stringify(value));
    const send = (response) => response.writeHead(200, { "content-type": "application/json" }).end(body);
    world.routes.set(route, (_, response) =>
      network.latency ? setTimeout(send, network.latency, response) : send(response),
    );
  }
  return network;
}

async function installTools(world) {
  world.write("../peers/package.json", {});
  await world.check("npm", ["install", "--ignore-scripts", "jsrepo@3.8.1"], { cwd: "../peers" });
  const jsrepo = path.join(world.root, "peers/node_modules/.bin/jsrepo");
  const daemon = (action) => () => world.ok(["daemon", action]);
  return {
    shadcn: { add: ["shadcn", "add", "--yes", "--silent"] },
    jsrepo: { add: [jsrepo, "add", "--yes", "--registry", world.origin + STYLE] },
    cold: { add: [wensity, "add"], before: daemon("stop") },
    warm: { add: [wensity, "add"], before: daemon("start") },
  };
}

/** The median of `measure` for each tool, after one round that warms the caches. */
async function inTurns(tools, count, measure) {
  const runs = Object.fromEntries(Object.keys(tools).map((name) => [name, []]));
  for (let round = 0; round <= count; round++) {
    for (const [name, tool] of Object.entries(tools)) runs[name].push(await measure(tool));
  }
  return Object.fromEntries(Object.entries(runs).map(([name, values]) => [name, rounded(median(values.slice(1)))]));
}

/** From the start of the process until its answer to `initialize`. */
async function initialize(world, [program, ...args]) {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "0" } };
  const start = performance.now();
  const server = spawn(program, args, { cwd: world.project, env: world.env });
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`);
  const [answer] = await once(server.stdout, "data");
  const took = performance.now() - start;
  assert.match(String(answer), /serverInfo/);
  server.kill();
  await once(server, "exit");
  return took;
}

await withContext(async (context) => {
  const world = await World.start(context);
  const items = serveShadcn(world, folder, "new-york");
  const index = fs.readFileSync(path.join(folder, "styles/new-york/registry.json"));
  world.routes.set(`${STYLE}/registry.json`, JSON.parse(index));
  const network = addLatency(world);
  const tools = await installTools(world);
  const forty = items.filter(({ type, files }) => type === "registry:ui" && files?.length).slice(0, 40);
  const jobs = { sidebar: ["sidebar"], "40 items": forty.map(({ name }) => name) };

  const adding = (names, measure, prepare) => async (tool) => {
    await prepare();
    await tool.before?.();
    const result = await measure(world, [...tool.add, ...names]);
    const written = readTree(path.join(world.project, "src/components/ui"));
    for (const name of names) assert.ok(written.has(`${name}.tsx`), `${tool.add[0]} did not write ${name}`);
    return result;
  };
  const fresh = () => reset(world, FRESH);
  const table = {};

  // An app whose own packages are installed, so that npm adds only what the sidebar needs.
  fresh();
  await world.check("npm", ["install"]);
  await world.check("cp", ["-a", world.project, "../installed"]);
  const installed = async () => {
    fs.rmSync(world.project, { recursive: true });
    await world.check("cp", ["-a", "installed", world.project], { cwd: world.root });
  };
  table["sidebar, real npm, ms"] = await inTurns(tools, Math.min(rounds, 3), adding(jobs.sidebar, time, installed));

  world.fakePackageManagers();
  for (const latency of [0, 50]) {
    network.latency = latency;
    for (const [job, names] of Object.entries(jobs)) {
      table[`${job}, latency ${latency}, ms`] = await inTurns(tools, rounds, adding(names, time, fresh));
    }
  }
  network.latency = 0;

  const withDaemon = async (_, argv) => {
    const client = await peakMemory(world, argv);
    return client + (argv[0] === wensity ? memoryOf((await world.ok(["daemon", "status"])).pid, "VmHWM") : 0);
  };
  table["sidebar, peak memory, MB"] = await inTurns(tools, 1, adding(jobs.sidebar, withDaemon, fresh));

  const servers = { shadcn: ["shadcn", "mcp"], cold: [`${wensity}-mcp`] };
  table["MCP start to initialize, ms"] = await inTurns(servers, rounds, (argv) => initialize(world, argv));
  console.table(table);
});
