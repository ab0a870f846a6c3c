import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { connect } from "../support/mcp.js";
import { binaries, waitUntil } from "../support/world.js";
import { WindowsWorld, isWine, windowsCommand, windowsPath } from "./world.js";

const CARD = "src/components/wensity/card.tsx";
const card = (padding) => `export function Card() {\n  return <div className="${padding}" />\n}\n`;
const OWN_LINE = "// the user's own line\n";

function publish(world, name, content, { file = {}, ...more } = {}) {
  const files = [{ path: `ui/${name}.tsx`, type: "registry:component", content, ...file }];
  world.routes.set(`/r/${name}.json`, { name, type: "registry:component", files, ...more });
}

async function app(context) {
  const world = await WindowsWorld.start(context);
  await world.ok(["init", "--template", "vite", "--no-install"]);
  publish(world, "card", card("p-2"));
  return world;
}

/** The environment that pauses a write at its first step, and the means to let it go on. */
function pause(world) {
  const gate = path.join(world.root, "gate");
  return {
    env: { WENSITY_TEST_FAULT: `pause:1:${windowsPath(gate)}` },
    reached: () => waitUntil("the write pauses", () => fs.existsSync(`${gate}.reached`)),
    open: () => fs.writeFileSync(gate, ""),
  };
}

test("add, update with a merge into a CRLF file, and undo", async (context) => {
  const world = await app(context);
  await world.ok(["add", "@wensity/card", "@starter/dialog", "--no-install"]);
  assert.match(world.read("src/components/wensity/dialog.tsx"), /from "@\/components\/wensity\/button"/);
  assert.doesNotMatch(world.read("wensity.lock"), /\\\\|\r/);

  // What git's `autocrlf` makes of a checkout is no edit.
  for (const file of [CARD, "wensity.lock"]) world.write(file, world.read(file).replaceAll("\n", "\r\n"));
  assert.doesNotMatch(JSON.stringify((await world.ok(["status"])).items), /"modified"/);

  world.write(CARD, (OWN_LINE + card("p-2")).replaceAll("\n", "\r\n"));
  const edited = world.tree();
  publish(world, "card", card("p-4"));
  await world.ok(["update", "card"]);
  assert.equal(world.read(CARD), (OWN_LINE + card("p-4")).replaceAll("\n", "\r\n"));

  await world.ok(["undo"]);
  assert.deepEqual(world.tree(), edited);
  assert.ok(!world.exists(".wensity-tmp"));
});

test("a write that is killed at any step is recovered to either end", async (context) => {
  const world = await app(context);
  await world.ok(["add", "@wensity/card"]);
  world.write(CARD, OWN_LINE + card("p-2"));
  const before = world.tree();
  publish(world, "card", card("p-4"));
  await world.ok(["update", "card"]);
  const after = world.tree();
  await world.ok(["undo"]);

  const recovered = { "--rollback": 0, "--finish": 0 };
  for (let step = 1; ; step += 2) {
    const killed = await world.wensity(["update", "card"], { env: { WENSITY_TEST_FAULT: `kill:${step}` } });
    if (killed.status === 0) break;
    if (world.exists(".wensity-tmp/journal.json")) {
      assert.equal((await world.failure(["update", "card"])).code, "recovery_required");
      const end = step % 4 === 1 ? "--rollback" : "--finish";
      await world.ok(["recover", end]);
      assert.deepEqual(world.tree(), end === "--rollback" ? before : after, `${end} after step ${step}`);
      recovered[end] += 1;
    }
    if (world.read(CARD) === after[CARD]) await world.ok(["undo"]);
    assert.equal(world.read(CARD), before[CARD], `after step ${step}`);
  }
  assert.ok(
    Object.values(recovered).every((count) => count > 3),
    JSON.stringify(recovered),
  );
});

test("of two racing clients one is told who holds the lock, and both can queue", async (context) => {
  const world = await app(context);
  const names = ["one", "two", "three", "four"];
  for (const name of names) publish(world, name, `export const ${name} = 1\n`);
  const gate = pause(world);
  const first = world.ok(["add", "@wensity/card"], { env: gate.env });
  await gate.reached();
  for (const flags of [[], ["--no-daemon"]]) {
    const refusal = await world.failure(["add", "@wensity/one", ...flags]);
    assert.equal(refusal.code, "install_locked");
    assert.match(refusal.message, /pid \d+/);
  }
  gate.open();
  await first;

  await world.ok(["daemon", "stop"]);
  const race = (name, index) =>
    world.ok(["add", `@wensity/${name}`, "--wait", ...(index === 0 ? ["--no-daemon"] : [])]);
  await Promise.all(names.map(race));
  for (const name of names) assert.match(world.read("wensity.lock"), new RegExp(`@wensity/${name}"`));
});

test("an agent installs over MCP, and npm.cmd gets its arguments as text", async (context) => {
  const world = await app(context);
  const range = "left-pad@>=1.0.0 <2 || ^3";
  publish(world, "card", card("p-2"), { dependencies: [range] });
  await world.ok(["setup", "--agent", "cursor"]);
  const entry = JSON.parse(world.read(".cursor/mcp.json")).mcpServers.wensity;
  assert.equal(entry.command, windowsPath(path.join(binaries, "wensity-mcp.exe")));

  const [command, args] = windowsCommand(entry.command, entry.args);
  const env = { ...entry.env, ...world.env };
  const { tool } = await connect(context, world, { command, args, env, cwd: world.root, stderr: "ignore" });
  const { planToken } = await tool("wensity_plan_install", { items: ["@wensity/card"] });
  assert.equal((await tool("wensity_install", { planToken })).status, "installed");
  assert.equal(world.read(CARD), card("p-2"));
  assert.ok(world.read("../bin/runs").split("\n").includes(range), world.read("../bin/runs"));
});

test("a package manager keeps the project locked after its daemon is gone", async (context) => {
  const world = await app(context);
  publish(world, "card", card("p-2"), { dependencies: ["left-pad"] });
  world.write("../bin/npm.cmd", '@helper hold "%~f0" "%~dp0running"\r\n');
  const adding = world.wensity(["add", "@wensity/card"]);
  await waitUntil("npm runs", () => world.exists("../bin/running"));
  const { pid } = await world.ok(["daemon", "status"]);
  await world.run("taskkill", ["/f", "/im", "wensity.exe"]);
  await world.succeed("taskkill", ["/f", "/pid", String(pid)]);
  await adding;
  assert.match((await world.failure(["undo"])).message, /npm install.* is still running/);
  world.remove("../bin/running");
  await world.ok(["undo", "--wait", "--no-install"]);
});

test("names that Windows misreads, and links out of the project, are refused", async (context) => {
  const world = await app(context);
  fs.mkdirSync(path.join(world.root, "outside"));
  fs.symlinkSync(path.join(world.root, "outside"), path.join(world.project, "src/link"), "junction");
  const before = world.tree();
  const targets = [
    "C:a.ts",
    "D:\\a.ts",
    "~/src/a.ts:stream",
    "~/src/nul.ts",
    "~/src/a.ts.",
    "~/.git./x",
    "~/src/link/a.ts",
  ];
  for (const target of targets) {
    publish(world, "bad", "export {}\n", { file: { type: "registry:file", target } });
    assert.equal((await world.failure(["add", "@wensity/bad"])).code, "path_unsafe", target);
  }
  assert.deepEqual(world.tree(), before);
  assert.deepEqual(fs.readdirSync(path.join(world.root, "outside")), []);
});

test("a file whose name differs only in case is the user's file", async (context) => {
  const world = await app(context);
  await world.ok(["add", "@wensity/card"]);
  const renamed = CARD.replace("card", "Card");
  world.remove(CARD);
  world.write(renamed, OWN_LINE + card("p-2"));
  publish(world, "card", card("p-4"));
  await world.ok(["update", "card"]);
  const cards = Object.entries(world.tree()).filter(([name]) => name.toLowerCase() === CARD);
  assert.deepEqual(cards, [[renamed, OWN_LINE + card("p-4")]]);
  assert.match((await world.failure(["mv", "card", CARD])).message, /this disk takes/);
});

test("a file that another program holds is waited for, and then nothing is changed", async (context) => {
  const world = await app(context);
  await world.ok(["add", "@wensity/card"]);
  publish(world, "card", card("p-4"));
  const before = world.tree();
  const holding = world.run("helper", ["hold", CARD, "../holding"]);
  await waitUntil("the file is held", () => world.exists("../holding"));
  assert.equal((await world.failure(["update", "card"])).details.status, "rolled_back");
  assert.deepEqual(world.tree(), before);

  const updating = world.ok(["update", "card"]);
  await waitUntil("the write has begun", () => world.exists(".wensity-tmp/journal.json"), { every: 2 });
  world.remove("../holding");
  await Promise.all([holding, updating]);
  assert.equal(world.read(CARD), card("p-4"));
});

test("an item file on another drive is updated", { skip: !isWine }, async (context) => {
  const world = await app(context);
  const folder = fs.mkdtempSync(path.join(process.env.WINEPREFIX, "drive_c/item-"));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  const save = (padding) => {
    publish(world, "card", card(padding), { file: { target: `~/${CARD}` } });
    world.write(path.join(folder, "card.json"), world.routes.get("/r/card.json"));
  };
  save("p-2");
  await world.ok(["add", `C:\\${path.basename(folder)}\\card.json`]);
  save("p-4");
  await world.ok(["update", "card"]);
  assert.equal(world.read(CARD), card("p-4"));
  await world.ok(["remove", `C:\\${path.basename(folder)}\\card.json`]);
});
