// The time and memory of `adopt` on a real app: the first run, which fetches the history, and later ones.
//
//   node tests/bench/adopt.js SHADCNS_R_FOLDER CLONE_OF_SHADCNS_REPOSITORY APP      (needs Linux)
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { World } from "../node/support/world.js";
import { median, memoryOf, peakMemory, rounded, time, wensity, withContext } from "./measure.js";
import { serveFolder, workingCopy } from "./sweep/apps.js";

const [registry, repository, appFolder] = process.argv.slice(2);
const ROUNDS = 7;

function megabytesIn(folder) {
  const entries = fs.readdirSync(folder, { recursive: true }).map((name) => fs.statSync(path.join(folder, name)));
  return entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0) / 1e6;
}

await withContext(async (context) => {
  const world = await World.start(context);
  serveFolder(world, "/shadcn", registry);
  // Serve partial clones, as GitHub does.
  const served = "[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n[safe]\ndirectory = *\n";
  world.write(path.join(world.env.HOME, ".gitconfig"), served);
  const { project } = workingCopy(world, appFolder);
  const options = ["--cwd", project, "--history", pathToFileURL(repository).href];
  const adopt = [wensity, "adopt", ...options];
  const forget = () => {
    for (const name of ["wensity.lock", ".wensity"]) fs.rmSync(path.join(project, name), { recursive: true });
  };

  const first = await time(world, adopt);
  console.log(`first run: ${rounded(first)} ms, and a cache of ${rounded(megabytesIn(world.env.HOME))} MB`);

  const times = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    forget();
    await world.ok(["daemon", "stop"]);
    times.push(await time(world, adopt));
  }
  const daemon = memoryOf((await world.ok(["daemon", "status"])).pid, "VmHWM");
  forget();
  const client = await peakMemory(world, adopt);
  const items = (await world.ok(["status", "--cwd", project])).items.length;
  console.log(`${items} items, history cached, cold daemon: ${rounded(median(times))} ms`);
  console.log(`peak memory: the daemon ${rounded(daemon)} MB, the client or git ${rounded(client)} MB`);
});
