// `wensity build` beside `shadcn build` on real source registries: are the items equal, what is inferred, how fast.
// Usage: WENSITY_BINARIES=FOLDER_OF_A_PACKAGED_BUILD node tests/bench/build.js [--rounds N] FOLDER_WITH_A_REGISTRY_JSON...
// Needs Linux and hyperfine. Each folder is copied first. It exits 1 if an item differs by more than was reported.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { readTree } from "../node/shadcn/folders.js";
import { World } from "../node/support/world.js";
import { median, rounded, time, wensity, withContext } from "./measure.js";

const { values, positionals } = parseArgs({ options: { rounds: { type: "string", default: "7" } }, allowPositionals: true });
const rounds = Number(values.rounds);
const SETTINGS = ["package.json", "tsconfig.json", "components.json", "app", "styles", "components", "hooks", "lib"];

/** Copies the sources, and leaves out each item that names a file or an item which its repository no longer has. */
async function copy(world, folder) {
  fs.rmSync(world.project, { recursive: true });
  for (const name of [...SETTINGS, "registry"].filter((it) => fs.existsSync(path.join(folder, it)))) {
    fs.cpSync(path.join(folder, name), path.join(world.project, name), { recursive: true });
  }
  const registry = JSON.parse(fs.readFileSync(path.join(folder, "registry.json"), "utf8"));
  world.write("registry.json", registry);
  const { faults } = JSON.parse((await world.wensity(["registry", "validate", "--json"])).stdout);
  const items = registry.items.filter(({ name }) => !faults.some(({ message }) => message.startsWith(`item \`${name}\``)));
  world.write("registry.json", { ...registry, items });
  return { ...registry, items, leftOut: registry.items.length - items.length };
}

/** `item` without the things that the build says it has added. */
function withoutAdditions(item, theirs, additions) {
  const of = (kind) => additions.filter((it) => it.item === item.name && it.kind === kind).map((it) => it.value);
  const named = of("item").flatMap((value) => [value, value.replace("@shadcn/", "")]);
  const respell = (name, at) => (named.includes(name) ? (theirs.registryDependencies?.[at] ?? []) : name);
  const unadded = (specs) => specs?.filter((spec) => !of("package").includes(spec));
  const without = (object, keys) => object && Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
  const variables = of("variable").map((name) => name.slice(2));
  const asWritten = (text) => of("import").reduce((all, value) => all.replaceAll(...value.split(" → ").toReversed()), text);
  const packed = of("file").map((value) => value.split(" as ").at(-1));
  const rest = {
    ...item,
    dependencies: unadded(item.dependencies),
    devDependencies: unadded(item.devDependencies),
    registryDependencies: item.registryDependencies?.flatMap(respell),
    files: item.files?.filter((file) => !packed.includes(file.path)).map((file) => ({ ...file, content: asWritten(file.content) })),
    cssVars: item.cssVars && Object.fromEntries(Object.entries(item.cssVars).map(([part, set]) => [part, without(set, variables)])),
    css: withoutRules(item.css, of("rule")),
  };
  return withoutEmpty(rest, theirs);
}

/** A class's rules are listed by the start of their selectors, and may stand in a layer or a query. */
function withoutRules(css, added) {
  if (typeof css !== "object") return css;
  const isAdded = (head) => added.some((it) => (it.startsWith(".") ? head.startsWith(it) : head === it));
  const kept = Object.entries(css).filter(([head]) => !isAdded(head));
  return Object.fromEntries(kept.map(([head, body]) => [head, withoutRules(body, added)]));
}

/** Drops what is left empty, unless `model` has it too. */
function withoutEmpty(value, model) {
  if (typeof value !== "object" || Array.isArray(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, withoutEmpty(inner, model?.[key])]);
  const isKept = ([key, inner]) => model?.[key] !== undefined || (inner !== undefined && Object.keys(inner).length > 0);
  return Object.fromEntries(entries.filter(isKept));
}

async function compare(world) {
  await world.check("shadcn", ["build", "--output", "theirs"]);
  const { build } = await world.ok(["build", "--output", "ours"]);
  const [theirs, ours] = ["theirs", "ours"].map((folder) => readTree(path.join(world.project, folder)));
  theirs.delete("registry.json");
  for (const [name, text] of theirs) {
    assert.deepEqual(withoutAdditions(JSON.parse(ours.get(name)), JSON.parse(text), build.additions), JSON.parse(text));
  }
  const counts = {};
  for (const { kind } of build.additions) counts[kind] = (counts[kind] ?? 0) + 1;
  const sameBytes = [...theirs].filter(([name, text]) => ours.get(name) === text).length;
  return { items: theirs.size, sameBytes, ...counts };
}

/** The median of each tool, in turns, after one round that warms the caches. */
async function inTurns(world, tools, prepare) {
  const runs = Object.fromEntries(Object.keys(tools).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, argv] of Object.entries(tools)) {
      prepare();
      runs[name].push(await time(world, argv));
    }
  }
  return Object.fromEntries(Object.entries(runs).map(([name, times]) => [name, rounded(median(times.slice(1)))]));
}

/** The registry with each item and its files ten times over. */
function multiply(world, registry) {
  const items = [];
  for (let number = 0; number < 10; number++) {
    const moved = (text) => text.replaceAll(/(@\/|^)registry\//g, `$1registry/copy-${number}/`);
    for (const item of registry.items) {
      for (const file of item.files ?? []) world.write(moved(file.path), moved(world.read(file.path)));
      const files = item.files?.map((file) => ({ ...file, path: moved(file.path) }));
      items.push({ ...item, name: number === 0 ? item.name : `${item.name}-copy-${number}`, files });
    }
  }
  world.write("registry.json", { name: registry.name, homepage: registry.homepage, items });
}

await withContext(async (context) => {
  const world = await World.start(context);
  const tools = { shadcn: ["shadcn", "build"], wensity: [wensity, "build", "--quiet"] };
  const clean = () => {
    for (const folder of ["public", ".wensity"]) fs.rmSync(path.join(world.project, folder), { recursive: true, force: true });
  };
  for (const folder of positionals) {
    const registry = await copy(world, folder);
    console.log(registry.name, { leftOut: registry.leftOut, ...(await compare(world)) });
    const first = await inTurns(world, tools, clean);
    // Each has its own folder, so that neither rebuilds the other's.
    const apart = Object.fromEntries(Object.entries(tools).map(([name, argv]) => [name, [...argv, "--output", `public/${name}`]]));
    const again = await inTurns(world, apart, () => {});
    multiply(world, registry);
    const tenfold = await inTurns(world, { wensity: tools.wensity }, clean);
    console.table({
      "into an empty folder, ms": { ...first, ratio: rounded(first.shadcn / first.wensity) },
      "again, ms": { ...again, ratio: rounded(again.shadcn / again.wensity) },
      "ten times the items, ms": { ...tenfold, ratio: rounded(tenfold.wensity / first.wensity) },
    });
  }
});
