// A warm `wensity_search`, from the official MCP client through the shim and the daemon and back.
// Usage: WENSITY_BINARIES=FOLDER_OF_A_PACKAGED_BUILD node tests/bench/search-speed.js
import fs from "node:fs";

import { connect } from "../node/support/mcp.js";
import { World } from "../node/support/world.js";
import { withContext } from "./measure.js";
import { app } from "./real-registry.js";

const lines = fs
  .readFileSync(new URL("search/needs.txt", import.meta.url), "utf8")
  .trim()
  .split("\n");
const needs = lines.filter((line) => !line.startsWith("#")).map((line) => line.split(" = "));
// Items are made of the queries' own words, so that every query has thousands of matches to rank.
const names = [...new Set(needs.flatMap(([, answers]) => answers.split(" ")))];
const words = needs.flatMap(([need]) => need.split(" "));

function index(size) {
  let seed = 1;
  const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
  const item = (_, n) => ({
    name: `${pick(words).replaceAll(/\W/g, "")}-${pick(names)}-x${n.toString(36)}`,
    type: "registry:ui",
    description: Array.from({ length: 14 }, () => pick(words)).join(" "),
    categories: [pick(names)],
  });
  return { name: "large", items: Array.from({ length: size }, item) };
}

const table = {};
for (const size of [100, 10_000, 100_000]) {
  await withContext(async (context) => {
    const world = await World.start(context);
    world.routes.set("/large/registry.json", index(size));
    await app(world, { "@large": `${world.origin}/large/{name}.json` });
    const { tool } = await connect(context, world);
    const time = async (query) => {
      const start = performance.now();
      const { ok, warnings } = await tool("wensity_search", { query });
      if (!ok || warnings) throw new Error(`the search for "${query}" failed`);
      return performance.now() - start;
    };
    const cold = await time("dialog");
    const times = [];
    for (let round = 0; round < 4; round += 1) for (const [need] of needs) times.push(await time(need));
    const warm = times.slice(needs.length).sort((a, b) => a - b);
    const at = (share) => Number(warm[Math.floor(share * warm.length)].toFixed(2));
    table[size] = { "first, ms": Math.round(cold), "median, ms": at(0.5), "95th percentile, ms": at(0.95) };
  });
}
console.table(table);
