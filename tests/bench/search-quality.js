// How often the first hit is right, and how often search admits that nothing is, over real registries.
// Usage: node tests/bench/search-quality.js SHADCN_FOLDER MAGICUI_FOLDER [NEEDS_FILE…]
import fs from "node:fs";
import path from "node:path";

import { World } from "../node/support/world.js";
import { withContext } from "./measure.js";
import { serve } from "./real-registry.js";

const [shadcn, magicui, ...given] = process.argv.slice(2);
const own = new URL("search/", import.meta.url).pathname;
const files = given.length > 0 ? given : fs.readdirSync(own).map((name) => path.join(own, name));
const NO_ITEM = "-";

/** A shadcn project that has Magic UI among its registries. */
function shadcnProject(world) {
  const index = JSON.parse(fs.readFileSync(path.join(shadcn, "registry.json"), "utf8"));
  world.routes.set("/shadcn/styles/new-york-v4/registry.json", index);
  world.write("package.json", { dependencies: { react: "19", tailwindcss: "4" } });
  world.write("components.json", { style: "new-york", registries: { "@magicui": serve(world, "magicui", magicui).url } });
}

await withContext(async (context) => {
  const world = await World.start(context);
  shadcnProject(world);
  const table = {};
  for (const file of files) {
    const row = { needs: 0, first: 0, topThree: 0, wronglyAdmitted: 0, unmet: 0, admitted: 0 };
    table[path.basename(file)] = row;
    const lines = fs.readFileSync(file, "utf8").split("\n");
    for (const line of lines.filter((it) => it && !it.startsWith("#"))) {
      const [need, answers] = line.split(" = ");
      const { results, message } = await world.ok(["search", need, "--limit", "3"]);
      const shown = results.map(({ id }) => id).join(", ");
      if (answers === NO_ITEM) {
        row.unmet += 1;
        if (message) row.admitted += 1;
        else console.log(`claimed "${need}": ${shown}`);
        continue;
      }
      const right = new RegExp(`^@(shadcn|magicui)/(${answers.replaceAll("*", ".*").replaceAll(" ", "|")})$`);
      const rank = results.findIndex(({ id }) => right.test(id));
      row.needs += 1;
      row.first += rank === 0 ? 1 : 0;
      row.topThree += rank >= 0 ? 1 : 0;
      row.wronglyAdmitted += message ? 1 : 0;
      if (rank !== 0) console.log(`missed "${need}": ${shown}`);
    }
  }
  console.table(table);
});
