// Replays real files through `wensity update`, beside `git merge-file` and Mergiraf. TypeScript judges every result.
//
//   node tests/bench/merge-replay.js TRIPLES PACKAGES [FOLDER_FOR_RESULTS]
//
// TRIPLES holds APP/NAME/{base,ours,theirs}.tsx, and a `meta.json` with `style` and `edited`. PACKAGES is a folder whose
// `node_modules` has what those files import. Mergiraf is left out unless it is on the PATH.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { compile } from "../node/merge/compiler.js";
import { differences, outline } from "../node/merge/outline.js";
import { sidesOf, update } from "../node/merge/update.js";
import { faultsOf } from "../node/merge/verdict.js";
import { World } from "../node/support/world.js";
import { withContext } from "./measure.js";

const [folder, packages, keptIn] = process.argv.slice(2);
if (!packages) {
  console.error("usage: merge-replay.js TRIPLES PACKAGES [FOLDER_FOR_RESULTS]");
  process.exit(2);
}

const PEERS = {
  git: ["merge-file", "--stdout", "ours.tsx", "base.tsx", "theirs.tsx"],
  mergiraf: ["merge", "--timeout=0", "base.tsx", "ours.tsx", "theirs.tsx"],
};

function readTriples() {
  const places = fs.readdirSync(folder, { recursive: true }).filter((file) => path.basename(file) === "meta.json");
  return places.map(path.dirname).sort().map((place) => {
    const read = (file) => fs.readFileSync(path.join(folder, place, file), "utf8");
    const { style, edited } = JSON.parse(read("meta.json"));
    const app = path.dirname(place).split("@")[0];
    return { place, app, style, edited, base: read("base.tsx"), ours: read("ours.tsx"), theirs: read("theirs.tsx") };
  });
}

function runPeer(world, program, { place }) {
  const options = { cwd: path.join(folder, place), env: world.env, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(program, PEERS[program], options);
  if (!stdout) throw new Error(`${program} failed on ${place}: ${stderr}`);
  return { text: stdout, isClean: status === 0 };
}

/** One entry for each tool and triple. */
async function mergeAll(world, triples) {
  const results = await update(world, triples);
  const peers = Object.keys(PEERS).filter((program) => !spawnSync(program, ["--version"]).error);
  return triples.flatMap((triple, index) => [
    { ...triple, tool: "wensity", ...results[index] },
    ...peers.map((tool) => ({ ...triple, tool, ...runPeer(world, tool, triple) })),
  ]);
}

/** A file is compiled among the new versions of its style, and an error is new if neither side has it there. */
function newErrorsFinder(merges, triples) {
  const moduleOf = (name) => `${name.startsWith("use-") ? "hooks" : "components/ui"}/${name}.tsx`;
  const modules = Object.fromEntries(triples.map(({ place, theirs }) => [moduleOf(path.basename(place)), theirs]));
  const texts = merges.flatMap(({ ours, theirs, text }) => [ours, theirs, ...Object.values(sidesOf(text))]);
  const errorsOf = compile(texts, { packages, modules });
  return (text, { ours, theirs }) => {
    if (text === ours || text === theirs) return [];
    const isOld = ({ message }) => [ours, theirs].some((side) => errorsOf(side).some((old) => old.message === message));
    return errorsOf(text).filter((error) => !isOld(error));
  };
}

function judge(merge, newErrors) {
  const { base, ours, theirs, text } = merge;
  if (merge.isClean) {
    return [...faultsOf({ base, ours, theirs, merged: text }), ...newErrors(text, merge).map(({ message }) => `new ${message}`)];
  }
  if (merge.tool !== "wensity") return [];
  return Object.entries(sidesOf(text)).flatMap(([side, taken]) => {
    const errors = newErrors(taken, merge).filter(({ breaksFile }) => breaksFile);
    return errors.map(({ message }) => `taking ${side}: ${message}`);
  });
}

function printTable(merges) {
  const rows = {};
  for (const { app, edited, tool, isClean, faults } of merges) {
    for (const group of [app, "~ all"]) {
      const row = (rows[`${group}, ${edited ? "edited" : "unedited"}`] ??= { files: 0 });
      row.files += Number(tool === "wensity");
      row[tool] = (row[tool] ?? 0) + Number(isClean);
      row[`${tool} wrong`] = (row[`${tool} wrong`] ?? 0) + Number(isClean && faults.length > 0);
    }
  }
  console.table(Object.fromEntries(Object.entries(rows).sort(([a], [b]) => (a < b ? -1 : 1))));
}

const everyTriple = readTriples();
// Where the registry has changed nothing there is nothing to merge, and counting such files would flatter every tool.
const triples = everyTriple.filter(({ base, theirs }) => differences(outline(base), outline(theirs)).length > 0);
console.log(`${everyTriple.length} files, of which the registry has changed ${triples.length}`);

const merges = await withContext(async (context) => mergeAll(await World.start(context), triples));
for (const style of new Set(triples.map((triple) => triple.style))) {
  const hasStyle = (each) => each.style === style;
  const newErrors = newErrorsFinder(merges.filter(hasStyle), everyTriple.filter(hasStyle));
  for (const merge of merges.filter(hasStyle)) merge.faults = judge(merge, newErrors);
}

for (const { place, tool, text, edited, isClean, seemedEdited, faults } of merges) {
  if (keptIn) {
    fs.mkdirSync(path.join(keptIn, place), { recursive: true });
    fs.writeFileSync(path.join(keptIn, place, `${tool}.tsx`), text);
  }
  const notes = [...faults];
  if (tool === "wensity" && !isClean) notes.unshift(edited ? "conflict" : "conflict in an unedited file");
  if (tool === "wensity" && !edited && seemedEdited) notes.unshift("`status` calls it modified");
  if (notes.length > 0) console.log(`${tool} ${place}: ${notes.join("; ")}`);
}
printTable(merges);

const fails = ({ tool, edited, isClean, faults }) => tool === "wensity" && (faults.length > 0 || (!edited && !isClean));
process.exitCode = Number(merges.some(fails));
