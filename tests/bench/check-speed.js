// Times `wensity check` beside `tsc --noEmit` on a real app, and finds the check's share of `add sidebar`.
//
//   node tests/bench/check-speed.js SHADCNS_R_FOLDER APP [FOLDER_OF_BINARIES_WITHOUT_THE_CHECK]
//
// APP has its packages installed. The exit status is 1 if either target is missed.
import fs from "node:fs";
import path from "node:path";
import { World } from "../node/support/world.js";
import { median, reset, rounded, time, wensity, withContext } from "./measure.js";
import { serveFolder, workingCopy } from "./sweep/apps.js";
import { tsconfigOf } from "./sweep/compiler.js";

const [registry, appFolder, baseline] = process.argv.slice(2);
const ROUNDS = Number(process.env.ROUNDS ?? 21);
const TSC_ROUNDS = Math.min(ROUNDS, 3);

/** The median of each of `runs`, which take turns after one round to warm up. */
async function medians(rounds, runs) {
  const times = Object.keys(runs).map(() => []);
  for (let round = 0; round <= rounds; round += 1) {
    for (const [index, run] of Object.values(runs).entries()) times[index].push(await run());
  }
  return Object.fromEntries(Object.keys(runs).map((name, index) => [name, median(times[index].slice(1))]));
}

async function besideTypeScript(world) {
  const app = workingCopy(world, appFolder);
  const tsc = path.join(app.project, "node_modules/typescript/bin/tsc");
  // Without an incremental build's notes, as in CI; and none are written into the app's `node_modules`.
  const notes = path.join(world.root, "notes.tsbuildinfo");
  const check = [wensity, "check", "--cwd", app.project];
  const { compiler } = await medians(TSC_ROUNDS, {
    compiler: () => {
      fs.rmSync(notes, { force: true });
      const options = ["--noEmit", "--incremental", "--tsBuildInfoFile", notes];
      return time(world, ["node", tsc, ...options, "-p", tsconfigOf(app.project)]);
    },
  });
  const { warm, cold } = await medians(ROUNDS, {
    warm: () => time(world, check),
    cold: () => time(world, [...check, "--no-daemon"]),
  });
  console.log(`tsc --noEmit: ${rounded(compiler)} ms`);
  console.log(`check, warm daemon: ${rounded(warm)} ms, ${rounded(compiler / warm)} times as fast`);
  console.log(`check, no daemon: ${rounded(cold)} ms, ${rounded(compiler / cold)} times as fast`);
  return compiler / cold >= 30;
}

/** A Vite app as `shadcn init` leaves it, so that the check has nothing to supply. */
async function initialisedApp(world) {
  const files = {
    "package.json": { dependencies: { react: "^19.0.0", tailwindcss: "^4.0.0", vite: "^7.0.0" } },
    "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./src/*"] } } },
    "components.json": {
      style: "new-york",
      tailwind: { css: "src/index.css", baseColor: "neutral", cssVariables: true },
      aliases: { components: "@/components", utils: "@/lib/utils" },
    },
    "src/index.css": '@import "tailwindcss";\n',
  };
  reset(world, files);
  // The package manager does nothing, so the packages are declared here.
  const { packages, devPackages } = (await world.ok(["add", "sidebar", "--dry-run"])).dependencies;
  await world.ok(["add", "sidebar"]);
  for (const name of [...packages, ...devPackages]) {
    files["package.json"].dependencies[name.match(/^@?[^@]+/)[0]] = "*";
  }
  return { ...files, "src/index.css": world.read("src/index.css") };
}

async function shareOfAdd(world) {
  const files = await initialisedApp(world);
  const add = (binary) => () => {
    reset(world, files);
    return time(world, [binary, "add", "sidebar"]);
  };
  // `check` does the plan's check and more: it also searches the project for importers, and reads every base.
  // `log` costs what any command does.
  const runs = {
    ...(baseline && { without: add(path.resolve(baseline, "wensity")) }),
    add: add(wensity),
    check: () => time(world, [wensity, "check", "--json"]),
    log: () => time(world, [wensity, "log"]),
  };
  const times = await medians(ROUNDS, runs);
  if (baseline) await world.exec(path.resolve(baseline, "wensity"), ["daemon", "stop"]);
  const cost = baseline ? times.add - times.without : times.check - times.log;
  const share = cost / (times.add - cost);
  const kind = baseline ? "adds" : "adds at most";
  console.log(`add sidebar: ${rounded(times.add)} ms; the check ${kind} ${rounded(cost)} ms, ${rounded(share * 100)}%`);
  return share < 0.15;
}

await withContext(async (context) => {
  const world = await World.start(context);
  world.fakePackageManagers();
  serveFolder(world, "/shadcn", registry);
  const met = [await shareOfAdd(world), await besideTypeScript(world)];
  process.exitCode = met.every(Boolean) ? 0 : 1;
});
