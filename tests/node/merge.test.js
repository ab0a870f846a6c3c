// No clean merge is wrong: every declaration has a marked edit, the registry rearranges the file, and TypeScript judges.
// MERGE_SEED and MERGE_FILES try other files, and more of them.
import assert from "node:assert/strict";
import { test } from "node:test";

import { compile } from "./merge/compiler.js";
import { CHANGES, PLAIN_EDITS, USES, model, randomFrom, versionsOf } from "./merge/components.js";
import { differences, outline } from "./merge/outline.js";
import { sidesOf, update } from "./merge/update.js";
import { World, repository } from "./support/world.js";

const FIRST_SEED = Number(process.env.MERGE_SEED ?? 0);
const FILES = Number(process.env.MERGE_FILES ?? 96);

// The share of files that must be clean, so that a merge which always conflicts does not pass.
const FLOOR = { plain: 0.75, uses: 0.4 };

function caseOf(seed) {
  const random = randomFrom(seed);
  const others = Array.from({ length: random.pick([0, 1, 2]) }, () => random.pick(CHANGES));
  const changes = [...new Set([CHANGES[seed % CHANGES.length], ...others])];
  const kind = random.pick(["plain", "uses"]);
  const edits = kind === "plain" ? PLAIN_EDITS : [...PLAIN_EDITS, ...USES];
  return { seed, kind, changes, ...versionsOf(model(random, { size: 4, edits, changes })) };
}

function faultsOf({ text, isClean, wanted }, errorsOf) {
  if (isClean) {
    const wrongParts = differences(outline(text), outline(wanted)).map((part) => `${part} is wrong`);
    return [...wrongParts, ...errorsOf(text).map(({ message }) => message)];
  }
  return Object.entries(sidesOf(text)).flatMap(([side, taken]) => {
    const errors = errorsOf(taken).filter(({ breaksFile }) => breaksFile);
    return errors.map(({ message }) => `taking ${side}: ${message}`);
  });
}

test("a merge is right or a conflict, and either side of a conflict is a whole file", async (context) => {
  const cases = Array.from({ length: FILES }, (_, index) => caseOf(FIRST_SEED + index));
  const results = await update(await World.start(context), cases);
  const merges = cases.map((each, index) => ({ ...each, ...results[index] }));
  const texts = merges.flatMap(({ text }) => Object.values(sidesOf(text)));
  const errorsOf = compile(texts, { packages: `${repository}/tests/node` });

  const faulty = merges.map((merge) => ({ ...merge, faults: faultsOf(merge, errorsOf) })).filter(({ faults }) => faults.length > 0);
  const report = faulty.map(({ seed, changes, faults }) => `seed ${seed} (${changes.join(", ")}): ${faults.join("; ")}`);
  assert.equal(faulty.length, 0, `${report.join("\n")}\n\nThe first of them:\n${faulty[0]?.text}`);

  for (const { seed, ours, text, isClean } of merges) {
    if (isClean) continue;
    const lost = ours.match(/mark[ -]?\d+|z-\[\d+\]/g).filter((mark) => !sidesOf(text).yours.includes(mark));
    assert.deepEqual(lost, [], `seed ${seed} lost an edit from the user's side:\n${text}`);
  }
  for (const [kind, floor] of Object.entries(FLOOR)) {
    const ofKind = merges.filter((merge) => merge.kind === kind);
    const clean = ofKind.filter(({ isClean }) => isClean).length;
    context.diagnostic(`${kind}: ${clean} of ${ofKind.length} clean`);
    assert.ok(clean >= floor * ofKind.length, `only ${clean} of ${ofKind.length} files with ${kind} edits are clean`);
  }
});
