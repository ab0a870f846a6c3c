// Installs real items into real apps, one at a time, and lets TypeScript judge what `add` said of each install.
//
//   node tests/bench/check-sweep.js --shadcn R_FOLDER [--other R_FOLDER] --work FOLDER [--each 60] [--seed 1] APP...
//
// An APP is a folder with its packages installed, or ROOT:MEMBER in a workspace. `--other` is any built registry.
// The packages that installs add go to `--work`, with every pair's verdict in `pairs.json`.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { World } from "../node/support/world.js";
import { withContext } from "./measure.js";
import { serveFolder, tryAdd, workingCopy } from "./sweep/apps.js";
import { Compiler } from "./sweep/compiler.js";

const text = { type: "string" };
const { values, positionals } = parseArgs({
  options: { shadcn: text, other: text, work: text, each: { ...text, default: "60" }, seed: { ...text, default: "1" } },
  allowPositionals: true,
});
const work = path.resolve(values.work);
const digest = (input) => createHash("sha256").update(input).digest("hex");
const SHARES = { ui: 0.3, block: 0.25, example: 0.25, other: 0.2 };

function itemsIn(folder) {
  const files = fs.readdirSync(folder).filter((file) => file.endsWith(".json"));
  const items = files.map((file) => JSON.parse(fs.readFileSync(path.join(folder, file), "utf8")));
  return items.filter((item) => item.files?.length > 0);
}

/** A seeded sample for the app. It leaves out the UI items that the app has, since those would write nothing. */
function sample(app) {
  const style = app.settings.style === "new-york" ? "new-york-v4" : app.settings.style;
  const shadcn = itemsIn(path.join(values.shadcn, "styles", style));
  const ofType = (type) => shadcn.filter((item) => item.type === `registry:${type}`).map((item) => item.name);
  const folders = ["components/ui", "src/components/ui", "src"].map((folder) => path.join(app.project, folder));
  const lacks = (name) => !folders.some((folder) => fs.existsSync(path.join(folder, `${name}.tsx`)));
  const pools = {
    ui: ofType("ui").filter(lacks),
    block: ofType("block"),
    example: ofType("example"),
    other: values.other ? itemsIn(values.other).map((item) => `@other/${item.name}`) : [],
  };
  const rank = (name) => digest(`${values.seed} ${app.name} ${name}`);
  return Object.entries(pools).flatMap(([pool, names]) =>
    names.toSorted((a, b) => rank(a).localeCompare(rank(b))).slice(0, Math.round(values.each * SHARES[pool])),
  );
}

const specsOf = ({ result }) =>
  (result.dependencies?.commands ?? []).flatMap(({ argv }) => argv.slice(2).filter((word) => !word.startsWith("-")));
const nameOf = (spec) => spec.match(/^@?[^@]+/)[0];
const aliasOf = (spec) => `p${digest(spec).slice(0, 12)}`;

/** Installs each spec under an alias of its own, so that two versions of a package can stand side by side. */
async function installPackages(world, specs) {
  const manifest = path.join(work, "package.json");
  const known = fs.existsSync(manifest) ? JSON.parse(world.read(manifest)).dependencies : {};
  // `shadcn` is there for its CSS alone.
  const wanted = specs.filter((spec) => nameOf(spec) !== "shadcn" && !known[aliasOf(spec)]);
  if (wanted.length === 0) return;
  const added = Object.fromEntries(wanted.map((spec) => [aliasOf(spec), `npm:${spec}`]));
  world.write(manifest, { private: true, dependencies: { ...known, ...added } });
  await world.check("npm", ["install", "--ignore-scripts", "--legacy-peer-deps"], { cwd: work });
}

function verdict(app, compiler, install) {
  const added = new Map(specsOf(install).map((spec) => [nameOf(spec), aliasOf(spec)]));
  const errors = compiler.newErrors(install.files, added);
  // Neither a registry's note nor the advice to adopt says anything of this install.
  const isAboutInstall = (warning) => !/^the registry's note|wensity does not track/.test(warning);
  const warnings = install.result.warnings?.filter(isAboutInstall) ?? [];
  const said = { 0: warnings.length > 0 ? "warned" : "clean", 3: "flagged" }[install.status] ?? "refused";
  return {
    app: app.name,
    item: install.item,
    said: said !== "refused" && install.files.size === 0 ? "wrote nothing" : said,
    warnings: install.result.error ? [install.result.error.message] : warnings,
    errors: errors.map((error) => ({ ...error, file: path.relative(app.project, error.file) })),
  };
}

function report(pairs) {
  const row = (ofApp) => {
    const count = (said, test = () => true) => ofApp.filter((pair) => pair.said === said && test(pair)).length;
    const compiles = (pair) => pair.errors.length === 0;
    return {
      pairs: ofApp.length,
      clean: count("clean"),
      "clean, no new error": count("clean", compiles),
      "exit 3": count("flagged"),
      "exit 3, new error": count("flagged", (pair) => !compiles(pair)),
      warned: count("warned"),
      "warned, no new error": count("warned", compiles),
      refused: count("refused"),
      "wrote nothing": count("wrote nothing"),
    };
  };
  const names = [...new Set(pairs.map((pair) => pair.app))];
  const rows = names.map((name) => [name, row(pairs.filter((pair) => pair.app === name))]);
  console.table({ ...Object.fromEntries(rows), all: row(pairs) });
}

await withContext(async (context) => {
  const world = await World.start(context);
  serveFolder(world, "/shadcn", values.shadcn);
  if (values.other) serveFolder(world, "/other", values.other);
  const pairs = [];
  for (const argument of positionals) {
    const app = workingCopy(world, argument, { "@other": `${world.origin}/other/{name}.json` });
    const { stdout } = await world.wensity(["check", "--json"], { cwd: app.root });
    console.log(`${app.name}: \`check\` finds ${JSON.parse(stdout).findings.length} in the app as it is`);
    const installs = [];
    for (const item of sample(app)) installs.push({ item, ...(await tryAdd(world, app, item)) });
    await installPackages(world, [...new Set(installs.flatMap(specsOf))]);
    const compiler = new Compiler(app.project, path.join(work, "node_modules"));
    pairs.push(...installs.map((install) => verdict(app, compiler, install)));
    world.write(path.join(work, "pairs.json"), pairs);
  }
  report(pairs);
});
