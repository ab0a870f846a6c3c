// Whether the usage of each of shadcn's UI items passes tsc, and renders in Chromium without an error.
// Usage: node tests/bench/usage.js COPY_OF_SHADCNS_R_FOLDER [STYLE…]
// With DERIVED=1 the registry's demos are hidden, so that every usage comes from the source alone.
import { build, preview } from "../node/node_modules/vite/dist/node/index.js";
import { startBrowser } from "../node/support/browser.js";
import { World } from "../node/support/world.js";
import { withContext } from "./measure.js";
import { styledApp } from "./styled-app.js";

const [folder, ...given] = process.argv.slice(2);
const styles = given.length > 0 ? given : ["base-nova", "radix-nova", "new-york-v4"];

const PAGE = `import { createRoot } from "react-dom/client";
import "./index.css";

const examples = import.meta.glob<Record<string, React.ComponentType>>("./usage/*.tsx");
const holder = document.body.appendChild(document.createElement("div"));
let root = createRoot(holder);
Object.assign(window, {
  async show(name: string) {
    root.unmount();
    root = createRoot(holder);
    const Example = Object.values(await examples[\`./usage/\${name}.tsx\`]()).at(-1)!;
    root.render(<Example />);
    await new Promise((resolve) => setTimeout(resolve, 150));
    return holder.innerHTML !== "";
  },
  // What a trigger opens has not been rendered yet.
  async press() {
    const trigger = holder.querySelector<HTMLElement>("[data-slot$=trigger]:not(a), button");
    trigger?.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true, pointerType: "mouse" }));
    trigger?.dispatchEvent(new MouseEvent("contextmenu", { bubbles: true }));
    trigger?.click();
    await new Promise((resolve) => setTimeout(resolve, 150));
  },
});
document.addEventListener("submit", (event) => event.preventDefault());
`;

async function writeExamples(world, names, faults) {
  const sizes = [];
  for (const name of names) {
    const { usage, usageNeeds = [], usagePackages = [] } = await world.ok(["info", `@shadcn/${name}`]);
    const lacking = [...usageNeeds, ...usagePackages];
    if (!usage.includes("<")) faults.set(name, "no example");
    else if (lacking.length > 0) faults.set(name, `needs ${lacking.join(", ")}`);
    else world.write(`src/usage/${name}.tsx`, usage);
    sizes.push(usage.length);
  }
  return sizes.toSorted((one, other) => one - other);
}

async function typeCheck(world, faults) {
  const { stdout } = await world.exec("tsc", ["--noUnusedLocals", "--pretty", "false"]);
  for (const [, name, message] of stdout.matchAll(/^src\/usage\/([\w-]+)\.tsx\(.*?: (.*)/gm)) faults.set(name, message);
}

/** With React's development build, whose warnings count as errors. */
async function render(context, world, names, faults) {
  process.env.NODE_ENV = "development";
  const config = { root: world.project, mode: "development", logLevel: "error", build: { minify: false } };
  await build(config);
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  context.after(() => server.close());
  const page = await (await startBrowser(context)).newPage();
  // Examples show pictures from other hosts.
  await page.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.fulfill({ contentType: "image/svg+xml", body: '<svg xmlns="http://www.w3.org/2000/svg"/>' }),
  );
  let errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(server.resolvedUrls.local[0]);
  for (const name of names.filter((it) => !faults.has(it))) {
    errors = [];
    const isDrawn = await page.evaluate((it) => window.show(it), name);
    await page.evaluate(() => window.press());
    if (errors.length > 0 || !isDrawn) faults.set(name, errors[0] ?? "draws nothing");
  }
}

const table = {};
for (const style of styles) {
  await withContext(async (context) => {
    const world = await World.start(context);
    const names = await styledApp(world, folder, style);
    for (const route of process.env.DERIVED ? world.routes.keys() : []) {
      if (/-(demo|example)[\w-]*\.json$/.test(route)) world.routes.delete(route);
    }
    world.remove("src/App.tsx");
    world.write("src/main.tsx", PAGE);
    const faults = new Map();
    const sizes = await writeExamples(world, names, faults);
    await typeCheck(world, faults);
    await render(context, world, names, faults);
    for (const [name, fault] of faults) console.log(`${style}/${name}: ${fault.slice(0, 200)}`);
    const [medianBytes, mostBytes] = [sizes[sizes.length >> 1], sizes.at(-1)];
    table[style] = { items: names.length, working: names.length - faults.size, medianBytes, mostBytes };
  });
}
console.table(table);
