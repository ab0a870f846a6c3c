// Times whole commands with hyperfine, which starts them with less overhead than Node does.
import fs from "node:fs";
import path from "node:path";
import { binaries } from "../node/support/world.js";

export const wensity = path.resolve(binaries, "wensity");

/** Runs `work` with a stand-in for a test's context, and then what it left to `after`. */
export async function withContext(work) {
  const cleanups = [];
  try {
    return await work({ after: (cleanup) => cleanups.unshift(cleanup) });
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const rounded = (value) => Number(value.toPrecision(3));

/** Makes the project hold exactly `files`. */
export function reset(world, files) {
  fs.rmSync(world.project, { recursive: true });
  for (const [file, text] of Object.entries(files)) world.write(file, text);
}

/** One run, in milliseconds. It must succeed. */
export async function time(world, argv) {
  const report = path.join(world.root, "timing.json");
  // Otherwise the run's first fsync would also pay for what was written to set it up.
  await world.check("sync", ["--file-system", world.root]);
  const options = ["--shell=none", "--runs=1", "--show-output", `--export-json=${report}`];
  await world.check("hyperfine", [...options, argv.join(" ")]);
  return JSON.parse(world.read(report)).results[0].times[0] * 1000;
}

/** A field of `/proc/PID/status`, in MB. */
export function memoryOf(pid, field) {
  const [, kibibytes] = fs.readFileSync(`/proc/${pid}/status`, "utf8").match(new RegExp(`${field}:\\s+(\\d+)`));
  return (kibibytes * 1024) / 1e6;
}

/** The CPU time of a running process so far, in user and kernel mode, over all its threads. */
export function cpuSecondsOf(pid) {
  const TICKS_A_SECOND = 100;
  const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const [user, kernel] = fields.slice(11, 13).map(Number);
  return (user + kernel) / TICKS_A_SECOND;
}

/** The peak resident memory of one run, in MB. */
export async function peakMemory(world, argv) {
  const report = path.join(world.root, "memory.txt");
  await world.check("time", ["--format=%M", `--output=${report}`, ...argv]);
  return (world.read(report) * 1024) / 1e6;
}
