// How many of the props that shadcn's items have from packages are listed, by TypeScript's own checker, and how long a
// warm `wensity_get_item` takes.
// Usage: node tests/bench/inherited-props.js COPY_OF_SHADCNS_R_FOLDER [STYLE…]
import path from "node:path";

import { connect } from "../node/support/mcp.js";
import { inheritedProps, listedProps } from "../node/support/props-oracle.js";
import { World } from "../node/support/world.js";
import { median, rounded, withContext } from "./measure.js";
import { styledApp } from "./styled-app.js";

const [folder, ...given] = process.argv.slice(2);
const styles = given.length > 0 ? given : ["base-nova", "radix-nova", "new-york-v4"];

async function timed(work) {
  const started = performance.now();
  return [await work(), performance.now() - started];
}

const table = {};
for (const style of styles) {
  await withContext(async (context) => {
    const world = await World.start(context);
    const fileOf = (name) => path.join(world.project, `src/components/ui/${name}.tsx`);
    const names = (await styledApp(world, folder, style)).filter((name) => world.exists(fileOf(name)));
    const oracle = inheritedProps(world.project, names.map(fileOf));
    const { client } = await connect(context, world);
    const [cold, warm, bytes] = [[], [], []];
    let [inherited, found] = [0, 0];
    for (const name of names) {
      const ask = () => client.callTool({ name: "wensity_get_item", arguments: { item: `@shadcn/${name}` } });
      const [result, first] = await timed(ask);
      cold.push(first);
      warm.push(median([(await timed(ask))[1], (await timed(ask))[1], (await timed(ask))[1]]));
      bytes.push(result.content[0].text.length);
      for (const [component, expected] of oracle.get(fileOf(name))) {
        const listed = listedProps(result.structuredContent, component).map((prop) => prop.name);
        const missed = [...expected].filter((prop) => !listed.includes(prop));
        inherited += expected.size;
        found += expected.size - missed.length;
        if (missed.length > 0) console.log(`${style} ${component} lacks ${missed.join(", ")}`);
      }
    }
    table[style] = {
      inherited,
      found,
      "cold ms": rounded(median(cold)),
      "warm ms": rounded(median(warm)),
      "slowest warm ms": rounded(Math.max(...warm)),
      "text bytes": median(bytes),
      "most text bytes": Math.max(...bytes),
    };
  });
}
console.table(table);
