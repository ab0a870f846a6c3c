// Prints which classes tailwind-merge drops for which, for the merge's tests:
//
//   node tools/class-rivals.js > ../../daemon/crates/source/src/merge/classes/tests/rivals.txt
//
// A line holds classes that replace one another. After a `>` comes the first class of each other line that they
// replace. The classes are a seeded sample of Tailwind's own, or the words of a file named as the argument.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { twMerge } from "tailwind-merge";
import { __unstable__loadDesignSystem as loadDesignSystem } from "tailwindcss";

const SAMPLES_A_UTILITY = 3;
const AMBIGUOUS_UTILITIES = "text bg border border-t ring outline shadow font stroke from w".split(" ");
const ARBITRARY_VALUES =
  "[3px] [#123] [calc(1px+2%)] [rgb(0_0_0/5%)] (--x) (length:--x) (color:--x) [0_1px_red]".split(" ");
const VARIANTS = "hover: dark:hover: hover:dark: *:hover: hover:*: [&_svg]: data-[a=b]:".split(" ");
// The classes from which the test of merging draws its lists.
const CONTESTED = `p-1 p-2 px-3 px-4 pl-5 pt-6 size-1 size-2 w-3 h-4 rounded-md rounded-lg rounded-t-xl rounded-tl-sm
  text-sm text-lg leading-none flex hidden truncate overflow-auto`.split(/\s+/);
// A reset such as `touch-none` and each class that it resets replace one another, and yet differ.
const RESETS = /(touch|contain|translate)-|-nums|ordinal|slashed-zero|-fractions|sr-only/;

let seed = 1;
/** @param {number} limit */
function randomBelow(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

async function sample() {
  const theme = readFileSync(createRequire(import.meta.url).resolve("tailwindcss/theme.css"), "utf8");
  const tailwind = await loadDesignSystem(theme);
  /** @type {Map<string, string[]>} */
  const byUtility = new Map();
  for (const [name] of tailwind.getClassList()) {
    const [candidate] = tailwind.parseCandidate(name);
    if (!candidate || candidate.kind === "arbitrary") continue;
    // Colours would crowd out a utility's few other values.
    const utility = candidate.root + (/-[a-z]+-\d+0$/.test(name.slice(candidate.root.length)) ? " colour" : "");
    byUtility.set(utility, [...(byUtility.get(utility) ?? []), name]);
  }
  return [
    ...CONTESTED,
    ...[...byUtility.values()].flatMap((names) =>
      Array.from({ length: SAMPLES_A_UTILITY }, () => names[randomBelow(names.length)] ?? ""),
    ),
    ...AMBIGUOUS_UTILITIES.flatMap((name) => ARBITRARY_VALUES.map((value) => `${name}-${value}`)),
    ...VARIANTS.flatMap((variant) => ["p-2", "px-3", "px-4!"].map((name) => variant + name)),
  ];
}

const file = process.argv[2];
const classes = [...new Set(file ? readFileSync(file, "utf8").trim().split(/\s+/) : await sample())];
/** @type {(later: string, earlier: string) => boolean} */
const replaces = (later, earlier) => twMerge(`${earlier} ${later}`) === later;

/** @type {{ first: string, members: string[] }[]} */
const groups = [];
for (const name of classes) {
  const group = !RESETS.test(name) && groups.find(({ first }) => replaces(name, first) && replaces(first, name));
  if (group) group.members.push(name);
  else groups.push({ first: name, members: [name] });
}
for (const { first, members } of groups) {
  const replaced = groups.map((group) => group.first).filter((other) => other !== first && replaces(first, other));
  console.log([...members, ...(replaced.length > 0 ? [">", ...replaced] : [])].join(" "));
}
