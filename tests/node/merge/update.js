// Merges many files with one real `wensity update`.
import assert from "node:assert/strict";
import { serve } from "../shadcn/folders.js";
import { project } from "../shadcn/projects.js";

const CONFLICT = /^<{7} .*\r?\n([^]*?)(?:^\|{7} .*\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7} .*(?:\r?\n|$)/gm;

const fileOf = (index) => `src/components/ui/case${index}.tsx`;

/** The file that is left when one side is taken in every conflict. */
export const sidesOf = (text) => ({ yours: text.replace(CONFLICT, "$1"), registry: text.replace(CONFLICT, "$2") });

function publish(world, texts) {
  const items = texts.map((content, index) => ({
    name: `case${index}`,
    type: "registry:ui",
    files: [{ path: `ui/case${index}.tsx`, type: "registry:ui", content }],
  }));
  serve(world, "/shadcn/styles/new-york-v4", items);
  return items.map(({ name }) => name);
}

/** In an empty world, installs each `base`, writes `ours` over it, and publishes `theirs`. */
export async function prepare(world, triples) {
  for (const [file, text] of Object.entries(project({ config: { rsc: true } }))) world.write(file, text);
  const versions = (side) => triples.map((triple) => triple[side]);
  // Real files import siblings that are not served, which makes the exit status 3.
  const { status, stderr } = await world.wensity(["add", "--no-install", ...publish(world, versions("base"))]);
  assert.ok(status === 0 || status === 3, stderr);
  for (const [index, { ours }] of triples.entries()) world.write(fileOf(index), ours);
  publish(world, versions("theirs"));
}

/** Gives `{ text, isClean, seemedEdited }` for each triple. */
export async function update(world, triples) {
  await prepare(world, triples);
  const { items } = await world.ok(["status"]);
  const states = new Map(items.map(({ files: [file] }) => [file.path, file.state]));
  const { status, stdout, stderr } = await world.wensity(["update", "--no-install", "--json"]);
  assert.ok(status === 0 || status === 3, `${stdout}\n${stderr}`);
  const conflicted = new Set(JSON.parse(stdout).conflicts.map(({ path }) => path));
  return triples.map((_, index) => ({
    text: world.read(fileOf(index)),
    isClean: !conflicted.has(fileOf(index)),
    seemedEdited: states.get(fileOf(index)) !== "clean",
  }));
}
