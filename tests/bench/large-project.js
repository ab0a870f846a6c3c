// The daemon in a large project: its CPU time among many files, and its memory after a large stylesheet.
// Usage: WENSITY_BINARIES=FOLDER_OF_A_PACKAGED_BUILD node tests/bench/large-project.js [cpu] [memory]      (needs Linux)
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../node/shadcn/folders.js";
import { project } from "../node/shadcn/projects.js";
import { World } from "../node/support/world.js";
import { cpuSecondsOf, median, memoryOf, reset, rounded, withContext } from "./measure.js";

const SOURCE_FILES = 50_000;
const STYLESHEET_BYTES = 5e6;
const REST_MS = 10_000;
const ROUNDS = 3;

const component = (name) => ({
  name,
  type: "registry:ui",
  files: [{ path: `ui/${name}.tsx`, type: "registry:ui", content: `export const name = "${name}";\n` }],
});
const look = { name: "look", type: "registry:item", cssVars: { light: { glow: "red" }, dark: { glow: "blue" } } };

/** A module of about 1 KB. Like most, it imports other components and mentions the word `button`. */
const page = (number) =>
  `import { useState } from "react";\nimport { name } from "@/components/ui/card";\nimport { Page as Next } from "./page-${number + 1}";\n\n` +
  `export function Page() {\n  const [count, setCount] = useState(${number});\n  return (\n    <main title={name}>\n` +
  `      <button className="rounded px-2" onClick={() => setCount(count + 1)}>{count}</button>\n`.repeat(8) +
  `      <Next />\n    </main>\n  );\n}\n`;

async function cpu(world, pid) {
  await world.ok(["add", "card"]);
  for (let number = 0; number < SOURCE_FILES; number++) {
    world.write(`src/features/${Math.floor(number / 100)}/page-${number}.tsx`, page(number));
  }
  const seconds = [];
  for (let round = 0; round < ROUNDS; round++) {
    await world.ok(["add", "button"]);
    const before = cpuSecondsOf(pid);
    await world.ok(["remove", "button"]);
    seconds.push(cpuSecondsOf(pid) - before);
    assert.ok(!world.exists("src/components/ui/button.tsx"));
  }
  return {
    [`first remove among ${SOURCE_FILES} files, CPU s`]: { measured: rounded(seconds[0]), target: 1 },
    [`median of ${ROUNDS} removes, CPU s`]: { measured: rounded(median(seconds)), target: 1 },
  };
}

async function memory(world, pid) {
  let css = world.read("src/index.css");
  for (let number = 0; css.length < STYLESHEET_BYTES; number++) {
    css += `.rule-${number} {\n  order: ${number};\n  color: var(--foreground);\n}\n`;
  }
  world.write("src/index.css", css);
  for (const command of ["add look --dry-run --diff", "add look", "status", "update", "remove look", "undo"]) {
    await world.ok(command.split(" "));
  }
  assert.ok(world.read("src/index.css").includes("--glow"));
  await sleep(REST_MS);
  return {
    "peak during work on a 5 MB stylesheet, MB": { measured: rounded(memoryOf(pid, "VmHWM")) },
    "10 s after it, MB": { measured: rounded(memoryOf(pid, "VmRSS")), target: 60 },
  };
}

const wanted = process.argv.slice(2);
const table = {};
for (const benchmark of [cpu, memory].filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  await withContext(async (context) => {
    const world = await World.start(context);
    world.fakePackageManagers();
    serve(world, "/shadcn/styles/new-york-v4", [component("button"), component("card"), look]);
    reset(world, project({}));
    const { pid } = await world.ok(["daemon", "start"]);
    Object.assign(table, await benchmark(world, pid));
  });
}
console.table(table);
process.exitCode = Object.values(table).some(({ measured, target }) => measured >= target) ? 1 : 0;
