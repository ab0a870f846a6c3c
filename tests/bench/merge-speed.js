// How long a merge takes, for a file of 700 lines and for ten times that, when both sides changed most declarations.
// Usage: WENSITY_BINARIES=FOLDER_OF_A_PACKAGED_BUILD node tests/bench/merge-speed.js      (needs Linux and hyperfine)
import { PLAIN_EDITS, model, randomFrom, versionsOf } from "../node/merge/components.js";
import { prepare } from "../node/merge/update.js";
import { World } from "../node/support/world.js";
import { median, rounded, time, wensity, withContext } from "./measure.js";

const ROUNDS = 21;
const SCENARIOS = {
  "classes changed": { changes: ["change class"], components: 35 },
  "shuffled and rewritten from forwardRef": { changes: ["shuffle", "drop forwardRef", "change class"], components: 35 },
};

/** A dry run writes nothing, so it can be repeated. It must find no conflict. */
function timeUpdate(triple) {
  return withContext(async (context) => {
    const world = await World.start(context);
    await prepare(world, [triple]);
    const times = [];
    while (times.length < ROUNDS) times.push(await time(world, [wensity, "update", "--dry-run", "--no-install"]));
    return median(times);
  });
}

const rows = [];
for (const [scenario, { changes, components }] of Object.entries(SCENARIOS)) {
  let smallest;
  for (const size of [components, components * 10]) {
    const triple = versionsOf(model(randomFrom(1), { size, edits: PLAIN_EDITS, changes }));
    const whole = await timeUpdate(triple);
    // With the file as it was installed, the same command does everything but merge.
    const merge = whole - (await timeUpdate({ ...triple, ours: triple.base }));
    smallest ??= merge;
    const lines = triple.ours.split("\n").length;
    rows.push({ scenario, lines, "update, ms": rounded(whole), "merge, ms": rounded(merge), growth: rounded(merge / smallest) });
  }
}
console.table(rows);
