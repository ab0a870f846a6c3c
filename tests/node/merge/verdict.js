// Judges a clean merge for which no right answer is known, by counting tokens in each declaration of the four versions.
import fs from "node:fs";
import { createRequire } from "node:module";
import { twMerge } from "tailwind-merge";
import { __unstable__loadDesignSystem as loadDesignSystem } from "tailwindcss";
import { isLeaf, outline } from "./outline.js";

const theme = fs.readFileSync(createRequire(import.meta.url).resolve("tailwindcss/theme.css"), "utf8");
const tailwind = await loadDesignSystem(theme);
const spellings = new Map();

/** The spelling that Tailwind's own tools prefer. They also rewrite version 3's `w-[--x]`. */
function spell(name) {
  if (!spellings.has(name)) {
    const current = name.replace(/-\[(--[\w-]+)\]/, "-($1)");
    spellings.set(name, tailwind.canonicalizeCandidates([current], { rem: 16 })[0] ?? name);
  }
  return spellings.get(name);
}

/** What a file says, with one spelling for each class. */
export const meaningOf = (text) => outline(text, spell);

const count = (part, token) => part?.tokens.filter((each) => each === token).length ?? 0;
const leavesOf = (part) => new Set(part?.tokens.filter(isLeaf));
const compete = (a, b) => a !== b && (twMerge(a, b) === b || twMerge(b, a) === a);
const timesOverridden = (part, name) =>
  (part?.classLists ?? []).filter((list) => list.includes(name) && !twMerge(list).split(" ").includes(name)).length;

/** One line for each edit or upstream change that `merged` lacks, and for each thing in it that neither side had there. */
export function faultsOf(texts) {
  const { base, ours, theirs, merged } = Object.fromEntries(Object.entries(texts).map(([side, text]) => [side, meaningOf(text)]));
  if (!merged.parses) return ["does not parse"];
  const names = new Set([base, ours, theirs, merged].flatMap(({ parts }) => [...parts.keys()]));
  const inParts = [...names].flatMap((name) => {
    const versions = { base: base.parts.get(name), ours: ours.parts.get(name), theirs: theirs.parts.get(name) };
    return faultsOfPart({ ...versions, merged: merged.parts.get(name) }).map((fault) => `${name}: ${fault}`);
  });
  return [...inParts, ...faultsOfImports({ base, ours, theirs, merged })];
}

function faultsOfPart({ base, ours, theirs, merged }) {
  const isUsersClass = (token) => token.startsWith("class ") && count(ours, token) > count(base, token);
  const className = (token) => token.slice("class ".length);
  const usersClasses = [...leavesOf(ours)].filter(isUsersClass).map(className);
  const faults = [];
  for (const token of new Set([base, ours, theirs, merged].flatMap((part) => [...leavesOf(part)]))) {
    const before = count(base, token);
    const byUser = count(ours, token) - before;
    const byRegistry = count(theirs, token) - before;
    const found = count(merged, token) - before;
    // Two like changes may be one change that both sides made.
    const overlap = byUser * byRegistry > 0 ? Math.sign(byUser) * Math.min(Math.abs(byUser), Math.abs(byRegistry)) : 0;
    const sum = byUser + byRegistry;
    if (found >= Math.min(sum, sum - overlap) && found <= Math.max(sum, sum - overlap)) continue;
    const isMissing = found < sum;
    const gaveWay = token.startsWith("class ") && usersClasses.some((name) => compete(name, className(token)));
    if (isMissing && byUser <= 0 && gaveWay) continue;
    const wentAgainst = (change) => (isMissing ? change > 0 : change < 0);
    const fault = wentAgainst(byUser) ? "edit lost" : wentAgainst(byRegistry) ? "upstream change lost" : "changed by neither side";
    faults.push(`${fault}, \`${token}\` is ${isMissing ? "missing" : "there"}`);
  }
  const overridden = usersClasses.filter((name) => timesOverridden(merged, name) > timesOverridden(ours, name));
  return [...faults, ...overridden.map((name) => `edit overridden, \`${name}\` no longer applies`)];
}

/** An import may stay for as long as it is used, and go once it is not. */
function faultsOfImports({ base, ours, theirs, merged }) {
  const names = new Set([base, ours, theirs, merged].flatMap(({ imports }) => [...imports.keys()]));
  return [...names].flatMap((name) => {
    const originIn = ({ imports }) => imports.get(name);
    const changed = [ours, theirs].map(originIn).filter((origin) => origin !== originIn(base));
    const accepted = changed.length > 0 ? changed : [originIn(base)];
    if (accepted.includes(originIn(merged))) return [];
    const isUsed = name.startsWith('"') || [...merged.parts.values()].some((part) => count(part, `name ${name}`) > 0);
    if (isUsed ? accepted.includes(undefined) : originIn(merged) === undefined) return [];
    return [`import ${name} is ${originIn(merged) ?? "missing"}, not ${accepted[0] ?? "gone"}`];
  });
}
