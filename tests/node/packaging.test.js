// Needs no installed package, so that the release workflow can run it on what it is about to publish.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import { after, before, test } from "node:test";

import { doTheMainJob } from "./support/main-job.js";
import { World, binaries, repository } from "./support/world.js";

const scratch = fs.mkdtempSync("/tmp/wensity-packed-");
const packed = process.env.WENSITY_PACKED ?? scratch;
const packedFile = (pattern) =>
  path.join(
    packed,
    fs.readdirSync(packed).find((name) => pattern.test(name)),
  );
const launcher = () => packedFile(/^wensity-rs-\d/);
const platformPackage = () => packedFile(/^wensity-rs-[a-z]/);

before(() => {
  if (packed !== scratch) return;
  // Most of a debug binary is symbols, which would only take time to compress.
  for (const name of ["wensity", "wensityd", "wensity-mcp"]) {
    execFileSync("strip", ["-o", path.join(scratch, name), path.join(binaries, name)]);
  }
  execFileSync(path.join(repository, "packaging/pack.js"), ["--binaries", scratch, "--out", scratch]);
});
after(() => fs.rmSync(scratch, { recursive: true }));

test("the unpacked archive installs a component, and brings completions and man pages", async (context) => {
  const world = await World.start(context);
  const prefix = path.join(world.env.HOME, ".local");
  fs.mkdirSync(prefix);
  await world.check("tar", ["-xzf", packedFile(/\.tar\.gz$/), "--strip-components=1", "-C", prefix]);
  assert.deepEqual(fs.readdirSync(prefix).sort(), ["bin", "share"]);

  // Homebrew and dotfile managers put a symlink on the PATH.
  fs.symlinkSync(path.join(prefix, "bin/wensity"), path.join(world.root, "bin/wensity"));
  await doTheMainJob(world, (args, options) => world.check("wensity", args, options));

  const script = path.join(prefix, "share/bash-completion/completions/wensity");
  const complete = `. ${script}; COMP_WORDS=(wensity add --dry); COMP_CWORD=2; _wensity wensity --dry add; echo $COMPREPLY`;
  assert.equal(await world.check("bash", ["-c", complete]), "--dry-run\n");
  assert.match(world.read(path.join(prefix, "share/man/man1/wensity-add.1")), /\\-\\-overwrite/);
  assert.ok(world.exists(path.join(prefix, "share/wensity/schemas/wensity.schema.json")));
});

test("npx installs a component from the npm tarballs", async (context) => {
  const world = await World.start(context);
  const env = { npm_config_cache: path.join(world.root, "cache"), npm_config_offline: "true" };
  const npx = ["--yes", "--ignore-scripts", "--package", launcher(), "--package", platformPackage()];
  await doTheMainJob(world, (args, { cwd }) => world.check("npx", [...npx, "wensity", ...args], { cwd, env }));
});

test("the launcher passes on streams, status and signals, and explains a missing package", async (context) => {
  const world = await World.start(context);
  const env = { npm_config_cache: path.join(world.root, "cache"), npm_config_offline: "true" };
  const bin = (name) => path.join(world.project, "node_modules/.bin", name);
  world.write("package.json", { private: true });
  await world.check("npm", ["install", launcher()], { env });
  const alone = await world.exec(bin("wensity"), ["--version"]);
  assert.equal(alone.status, 1);
  assert.match(alone.stderr, /holds the binaries, is not installed\n {2}hint:/);

  await world.check("npm", ["install", platformPackage()], { env });
  assert.match(await world.check("npx", ["--no", "--", "wensity-rs", "--version"], { env }), /^wensity \d/);
  assert.equal((await world.exec(bin("wensity"), ["--no-such-flag"])).status, 2);

  const shim = spawn(bin("wensity-mcp"), { cwd: world.project, env: world.env });
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "0" } };
  shim.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`);
  assert.match(String(await once(shim.stdout, "data")), /"name":"wensity"/);
  shim.kill("SIGTERM");
  assert.deepEqual(await once(shim, "close"), [null, "SIGTERM"]);
});

test("publishing again after a failure sends only what is missing, and the launcher last", async (context) => {
  const world = await World.start(context);
  const received = [];
  let isFailing = true;
  for (const name of [`wensity-rs-${process.platform}-${process.arch}`, "wensity-rs"]) {
    let published;
    world.routes.set(`/npm/${name}`, async (request, response) => {
      const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
      if (request.method === "GET") return answer(published ? 200 : 404, published ?? {});
      const { _attachments, ...document } = await json(request);
      if (name === "wensity-rs" && isFailing) return answer(403, {});
      received.push(name);
      published = document;
      return answer(201, {});
    });
  }
  world.write("../npmrc", `${world.origin.replace("http:", "")}/npm/:_authToken=test\n`);
  const env = {
    npm_config_registry: `${world.origin}/npm/`,
    npm_config_userconfig: path.join(world.root, "npmrc"),
    npm_config_cache: path.join(world.root, "cache"),
    npm_config_prefer_offline: "false",
    NO_PROXY: "127.0.0.1",
  };
  for (const name of Object.keys(world.env)) if (/^npm_config_registry$/i.test(name)) delete world.env[name];
  const publish = [path.join(repository, "packaging/publish"), [packed], { env }];
  assert.notEqual((await world.exec(...publish)).status, 0);
  isFailing = false;
  await world.check(...publish);
  assert.deepEqual(received, [`wensity-rs-${process.platform}-${process.arch}`, "wensity-rs"]);
});
