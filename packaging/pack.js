#!/usr/bin/env node
// Builds this platform's release archive and npm packages, and prints their paths.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const USAGE = `usage: packaging/pack.js [--out DIR] [--binaries DIR]
  --out DIR       where the files go (default: target/dist)
  --binaries DIR  pack these binaries instead of building a release`;

const BINARIES = ["wensity", "wensityd", "wensity-mcp"];
const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64"];
const COMPLETIONS = {
  bash: "bash-completion/completions/wensity",
  fish: "fish/vendor_completions.d/wensity.fish",
  zsh: "zsh/site-functions/_wensity",
};

const repository = fileURLToPath(new URL("..", import.meta.url));
const platform = `${process.platform}-${process.arch}`;

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} its stdout
 */
function run(program, args, cwd = repository) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

/**
 * @param {string} file
 * @param {string} text
 */
function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/**
 * @param {string} source absolute, or from the repository's root
 * @param {string} folder
 */
function copyInto(source, folder) {
  fs.cpSync(path.resolve(repository, source), path.join(folder, path.basename(source)), { recursive: true });
}

/** @returns {string} the folder of the binaries */
function buildRelease() {
  run("cargo", ["build", "--profile", "packaged", "--locked", "--package", "wensity", "--bins"]);
  const metadata = JSON.parse(run("cargo", ["metadata", "--format-version", "1", "--no-deps"]));
  return path.join(metadata.target_directory, "packaged");
}

/** @typedef {{ binaries: string, version: string, stage: string, out: string }} Release */

/**
 * Laid out as a prefix, so that unpacking it into `~/.local` installs everything.
 * @param {Release} release
 */
function packArchive({ binaries, version, stage, out }) {
  const name = `wensity-${version}-${platform}`;
  const share = path.join(stage, name, "share");
  const wensity = path.join(binaries, "wensity");
  for (const binary of BINARIES) copyInto(path.join(binaries, binary), path.join(stage, name, "bin"));
  for (const [shell, file] of Object.entries(COMPLETIONS)) {
    write(path.join(share, file), run(wensity, ["completions", shell]));
  }
  for (const [file, roff] of Object.entries(JSON.parse(run(wensity, ["man-pages"])).pages)) {
    write(path.join(share, "man/man1", file), roff);
  }
  for (const source of ["LICENSE", "docs"]) copyInto(source, path.join(share, "doc/wensity"));
  copyInto("packaging/schemas", path.join(share, "wensity"));

  const isMac = process.platform === "darwin";
  if (isMac) copyInto("packaging/units/wensityd.plist", path.join(share, "wensity"));
  else copyInto("packaging/units/wensityd.service", path.join(share, "systemd/user"));

  const archive = path.join(out, `${name}.tar.gz`);
  const anonymous = isMac ? ["--uid=0", "--gid=0", "--no-xattrs", "--no-mac-metadata"] : ["--owner=0", "--group=0"];
  run("tar", ["-czf", archive, "--numeric-owner", ...anonymous, name], stage);
  return archive;
}

/**
 * @param {Release} release
 * @param {Record<string, unknown> & { name: string }} manifest
 * @param {string[]} sources what to copy into the package, besides the licence
 */
function packNpm({ version, stage, out }, manifest, sources) {
  const folder = path.join(stage, manifest.name);
  for (const source of ["LICENSE", ...sources]) copyInto(source, folder);
  write(path.join(folder, "package.json"), `${JSON.stringify({ ...manifest, version }, null, 2)}\n`);
  run("npm", ["pack", "--loglevel=error", "--pack-destination", out], folder);
  return path.join(out, `${manifest.name}-${version}.tgz`);
}

/** @param {Release} release */
function packLauncher(release) {
  const manifest = JSON.parse(fs.readFileSync(path.join(repository, "packaging/npm/package.json"), "utf8"));
  const optionalDependencies = Object.fromEntries(PLATFORMS.map((name) => [`wensity-rs-${name}`, release.version]));
  const sources = ["packaging/npm/README.md", "packaging/npm/bin", "packaging/npm/launch.js", "packaging/schemas"];
  return packNpm(release, { ...manifest, optionalDependencies }, sources);
}

/** @param {Release} release */
function packBinaries(release) {
  const name = `wensity-rs-${platform}`;
  for (const binary of BINARIES) copyInto(path.join(release.binaries, binary), path.join(release.stage, name, "bin"));
  const manifest = {
    name,
    description: `The binaries of wensity-rs for ${platform}`,
    license: "MIT",
    os: [process.platform],
    cpu: [process.arch],
    libc: process.platform === "linux" ? ["glibc"] : undefined,
    // Yarn would otherwise leave the binaries in a zip file, where they cannot run.
    preferUnplugged: true,
  };
  return packNpm(release, manifest, []);
}

function main() {
  const { values } = parseArgs({
    options: { out: { type: "string" }, binaries: { type: "string" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) return console.log(USAGE);
  if (!PLATFORMS.includes(platform)) throw new Error(`${platform} is none of ${PLATFORMS.join(", ")}`);

  const binaries = path.resolve(values.binaries ?? buildRelease());
  const version = run(path.join(binaries, "wensity"), ["--version"]).replace("wensity", "").trim();
  const out = path.resolve(values.out ?? path.join(repository, "target/dist"));
  fs.mkdirSync(out, { recursive: true });
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), "wensity-pack-"));
  try {
    for (const pack of [packArchive, packBinaries, packLauncher]) console.log(pack({ binaries, version, stage, out }));
  } finally {
    fs.rmSync(stage, { recursive: true });
  }
}

try {
  main();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}\n  hint: see \`packaging/pack.js --help\``);
  process.exitCode = 1;
}
