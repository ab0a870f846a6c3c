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
  --binaries DIR  pack these binaries instead of building a release; they may be those for Windows`;

const BINARIES = ["wensity", "wensityd", "wensity-mcp"];
const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];
const COMPLETIONS = {
  bash: "bash-completion/completions/wensity",
  fish: "fish/vendor_completions.d/wensity.fish",
  zsh: "zsh/site-functions/_wensity",
};

const repository = fileURLToPath(new URL("..", import.meta.url));

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} its stdout
 */
function run(program, args, cwd = repository) {
  // On Windows, npm is a script for the shell. Its arguments here are plain words.
  const shell = program === "npm" && process.platform === "win32";
  return execFileSync(program, args, { cwd, shell, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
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

/** @returns {{ targetDirectory: string, version: string }} */
function readWorkspace() {
  /** @type {{ target_directory: string, packages: { name: string, version: string }[] }} */
  const metadata = JSON.parse(run("cargo", ["metadata", "--format-version", "1", "--no-deps"]));
  const version = metadata.packages.find(({ name }) => name === "wensity")?.version ?? "";
  return { targetDirectory: metadata.target_directory, version };
}

/**
 * With the C library inside, so that the binaries run on any Linux, Alpine too, and on a Windows without Visual C++.
 * @param {string} targetDirectory
 * @returns {string} the folder of the binaries
 */
function buildRelease(targetDirectory) {
  const target = run("rustc", ["--print", "host-tuple"]).trim();
  const staticLink = ["--config", `target.${target}.rustflags=["-Ctarget-feature=+crt-static"]`];
  const options = ["--profile", "packaged", "--target", target, ...(process.platform === "darwin" ? [] : staticLink)];
  run("cargo", ["build", ...options, "--locked", "--package", "wensity", "--bins"]);
  return path.join(targetDirectory, target, "packaged");
}

/** @typedef {{ binaries: string, isForWindows: boolean, platform: string, version: string, stage: string, out: string }} Release */

/**
 * @param {Release} release
 * @param {string} folder
 */
function copyBinaries({ binaries, isForWindows }, folder) {
  for (const name of BINARIES) copyInto(path.join(binaries, isForWindows ? `${name}.exe` : name), folder);
}

/**
 * One folder, which the user adds to the PATH.
 * @param {Release} release
 */
function packZip(release) {
  const name = `wensity-${release.version}-${release.platform}`;
  const folder = path.join(release.stage, name);
  copyBinaries(release, folder);
  for (const source of ["LICENSE", "docs", "packaging/schemas"]) copyInto(source, folder);
  const archive = path.join(release.out, `${name}.zip`);
  // GNU tar, which Git Bash puts first on the PATH, writes no zip.
  const bsdtar = process.platform === "win32" ? `${process.env.SystemRoot}\\System32\\tar.exe` : "bsdtar";
  run(bsdtar, ["--format=zip", "-cf", archive, name], release.stage);
  return archive;
}

/**
 * Laid out as a prefix, so that unpacking it into `~/.local` installs everything.
 * @param {Release} release
 */
function packArchive(release) {
  const { binaries, platform, version, stage, out } = release;
  const name = `wensity-${version}-${platform}`;
  const share = path.join(stage, name, "share");
  const wensity = path.join(binaries, "wensity");
  copyBinaries(release, path.join(stage, name, "bin"));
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
  // Trusted publishing refuses a package that does not name the repository whose workflow publishes it.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: slug } = process.env;
  const origin = slug ? { type: "git", url: `git+${server}/${slug}.git` } : undefined;
  write(
    path.join(folder, "package.json"),
    `${JSON.stringify({ ...manifest, version, repository: origin }, null, 2)}\n`,
  );
  run("npm", ["pack", "--loglevel=error"], folder);
  const tarball = `${manifest.name}-${version}.tgz`;
  copyInto(path.join(folder, tarball), out);
  return path.join(out, tarball);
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
  const { platform } = release;
  const [system, processor] = platform.split("-");
  const name = `wensity-rs-${platform}`;
  copyBinaries(release, path.join(release.stage, name, "bin"));
  const manifest = {
    name,
    description: `The binaries of wensity-rs for ${platform}`,
    license: "MIT",
    os: [system],
    // Windows on Arm runs x64 programs.
    cpu: release.isForWindows ? ["x64", "arm64"] : [processor],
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

  const { targetDirectory, version } = readWorkspace();
  const binaries = path.resolve(values.binaries ?? buildRelease(targetDirectory));
  const isForWindows = fs.existsSync(path.join(binaries, "wensity.exe"));
  const platform = isForWindows ? "win32-x64" : `${process.platform}-${process.arch}`;
  if (!PLATFORMS.includes(platform)) throw new Error(`${platform} is none of ${PLATFORMS.join(", ")}`);

  const out = path.resolve(values.out ?? path.join(repository, "target/dist"));
  fs.mkdirSync(out, { recursive: true });
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), "wensity-pack-"));
  try {
    const release = { binaries, isForWindows, platform, version, stage, out };
    for (const pack of [isForWindows ? packZip : packArchive, packBinaries, packLauncher]) console.log(pack(release));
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
