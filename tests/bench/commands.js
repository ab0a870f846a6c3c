// wensity alone: small commands, memory at rest, and how time grows with the job.
// Usage: WENSITY_BINARIES=FOLDER_OF_A_PACKAGED_BUILD node tests/bench/commands.js      (needs Linux and hyperfine)
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { serve } from "../node/shadcn/folders.js";
import { project } from "../node/shadcn/projects.js";
import { connect } from "../node/support/mcp.js";
import { World, repository } from "../node/support/world.js";
import { median, memoryOf, reset, rounded, time, wensity, withContext } from "./measure.js";

const prettier = createRequire(new URL("../node/", import.meta.url))("prettier");
const OTHER_STYLE = { parser: "typescript", printWidth: 120, useTabs: true, singleQuote: true };

const ROUNDS = 21;
const numbers = (count) => Array.from({ length: count }, (_, number) => number);
const names = (count) => numbers(count).map((number) => `part${number}`);
const source = fs.readFileSync(path.join(repository, "daemon/crates/registry/starter/ui/tabs.tsx"), "utf8");

const component = (name) => ({
  name,
  type: "registry:ui",
  files: [{ path: `ui/${name}.tsx`, type: "registry:ui", content: `${source}export const name = "${name}";\n` }],
});
const rules = (prefix, count) => numbers(count).map((number) => [`.${prefix}-${number}`, { order: `${number}` }]);
const styles = (count) => ({
  name: `styles${count}`,
  type: "registry:item",
  cssVars: { light: Object.fromEntries(numbers(count).map((number) => [`size-${number}`, `${number}px`])) },
  css: Object.fromEntries(rules("theirs", count)),
});

await withContext(async (context) => {
  const world = await World.start(context);
  world.fakePackageManagers();
  const table = {};
  const measure = async (title, args, prepare = () => {}) => {
    const times = [];
    for (let round = 0; round <= ROUNDS; round++) {
      prepare();
      times.push(await time(world, [wensity, ...args]));
    }
    table[`${title}, ms`] = { first: rounded(times[0]), median: rounded(median(times.slice(1))) };
  };

  const { pid } = await world.ok(["daemon", "start"]);
  await world.ok(["init", "--template", "vite", "--no-install"]);
  // As after `npm install`, so that the package manager has nothing to do.
  const manifest = JSON.parse(world.read("package.json"));
  const { missingPackages } = await world.ok(["status"]);
  for (const name of missingPackages) manifest.dependencies[name.replace(/(.)@.*/, "$1")] = "*";
  world.write("package.json", manifest);
  await world.ok(["add", "@starter/theme"]);
  world.write("src/App.tsx", "export default function App() {\n  return null;\n}\n");
  await world.ok(["remove", "@starter/button"]);
  fs.cpSync(world.project, `${world.root}/template`, { recursive: true });
  const restore = () => {
    fs.rmSync(world.project, { recursive: true });
    fs.cpSync(`${world.root}/template`, world.project, { recursive: true });
  };
  await measure("add @starter/button", ["add", "@starter/button"], restore);
  await measure("the same, with --dry-run", ["add", "@starter/button", "--dry-run"], restore);
  assert.ok(!world.exists("../bin/runs"), "the package manager ran");
  const { transport, tool } = await connect(context, world);
  await tool("wensity_inspect_project");
  table["idle daemon after those, MB"] = { median: rounded(memoryOf(pid, "VmRSS")) };
  table["idle shim, MB"] = { median: rounded(memoryOf(transport.pid, "VmRSS")) };

  serve(world, "/shadcn/styles/new-york-v4", [...names(500).map(component), styles(1000), styles(10_000)]);
  const fresh = project({});
  for (const count of [1000, 10_000]) {
    const own = rules("mine", count).map(([selector]) => `${selector} {\n  order: 0;\n}\n`);
    const files = { ...fresh, "src/index.css": fresh["src/index.css"] + own.join("") };
    await measure(`merge ${count} rules and variables into ${count}`, ["add", `styles${count}`], () => reset(world, files));
  }
  for (const count of [50, 500]) await measure(`add ${count} items`, ["add", ...names(count)], () => reset(world, fresh));

  await measure("status of 500 files", ["status", "--check"]);
  for (const name of names(500)) {
    const file = `src/components/ui/${name}.tsx`;
    world.write(file, await prettier.format(world.read(file), OTHER_STYLE));
  }
  await measure("status of 500 reformatted files", ["status", "--check"]);
  console.table(table);
});
