// What every way of installing wensity must be able to do.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { repository } from "./world.js";

/** `wensity` runs the installed copy with arguments and `{ cwd }`, and resolves to the stdout of a success. */
export async function doTheMainJob(world, wensity) {
  const json = async (args, cwd = ".") => JSON.parse(await wensity([...args, "--json"], { cwd }));
  try {
    await json(["init", "--template", "vite", "--no-install"]);
    assert.equal((await json(["add", "@starter/dialog", "--no-install"])).status, "installed");
    assert.match(world.read("src/components/wensity/dialog.tsx"), /export/);

    // What the first release stored.
    for (const name of ["app", "interrupted"]) {
      fs.cpSync(path.join(repository, "tests/fixtures/format-1", name), path.join(world.root, "old", name), {
        recursive: true,
      });
    }
    const { items } = await json(["status"], "../old/app");
    assert.ok(items.length > 3, JSON.stringify(items));
    await json(["undo", "--no-install"], "../old/app");
    await json(["recover", "--finish"], "../old/interrupted");
    assert.ok(!world.exists("../old/interrupted/.wensity-tmp/journal.json"));
  } finally {
    // It is another build than the one that the world stops.
    await json(["daemon", "stop"]);
  }
}
