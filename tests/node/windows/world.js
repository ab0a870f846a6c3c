// A world whose programs are the Windows build: on Windows itself, or under Wine, which sees `/` as `Z:`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { World, binaries } from "../support/world.js";

export const isWine = process.platform !== "win32";

export const windowsPath = (file) => (isWine ? `Z:${file.replaceAll("/", "\\")}` : file);

/** The command and arguments that start a Windows program. */
export const windowsCommand = (program, args) => (isWine ? ["wine", [program, ...args]] : [program, args]);

export class WindowsWorld extends World {
  static async start(context) {
    const world = await super.start(context);
    const passedOn = Object.entries(process.env).filter(([name]) => /^(WINE|SystemRoot$|ComSpec$)/i.test(name));
    const inWorld = (name) => windowsPath(path.join(world.root, name));
    Object.assign(world.env, Object.fromEntries(passedOn), {
      WINEPATH: inWorld("bin"),
      WENSITY_RUNTIME_DIR: inWorld("run"),
      WENSITY_CONFIG_HOME: inWorld("home"),
    });
    world.write("../bin/npm.cmd", '@helper record "%~dp0runs" %*\r\n');
    return world;
  }

  /** Output goes to files: under Wine, a daemon keeps the stderr of the client that started it. */
  async run(program, args, { cwd = ".", env = {} } = {}) {
    const folder = fs.mkdtempSync(path.join(this.root, "output-"));
    const files = ["stdout", "stderr"].map((name) => path.join(folder, name));
    const outputs = files.map((file) => fs.openSync(file, "w"));
    const options = {
      cwd: path.resolve(this.project, cwd),
      env: { ...this.env, ...env },
      stdio: ["ignore", ...outputs],
    };
    const [status] = await once(spawn(...windowsCommand(program, args), options), "exit").catch((error) => [
      error.code,
    ]);
    for (const output of outputs) fs.closeSync(output);
    const [stdout, stderr] = files.map((file) => fs.readFileSync(file, "utf8"));
    return { status, stdout, stderr };
  }

  wensity(args, options) {
    return this.run(path.join(binaries, "wensity.exe"), args, options);
  }

  /** The stdout of a Windows program that must succeed. */
  async succeed(program, args, options) {
    const { status, stdout, stderr } = await this.run(program, args, options);
    assert.equal(status, 0, `${args.join(" ")}\n${stdout}\n${stderr}`);
    return stdout;
  }

  async ok(args, options) {
    return JSON.parse(await this.succeed(path.join(binaries, "wensity.exe"), [...args, "--json"], options));
  }

  /** The `--json` error of a command that must fail. */
  async failure(args, options) {
    const { status, stdout, stderr } = await this.wensity([...args, "--json"], options);
    assert.notEqual(status, 0, `${args.join(" ")}\n${stdout}\n${stderr}`);
    return JSON.parse(stdout).error;
  }

  /** Every file of the project, without the undo history. */
  tree() {
    const names = fs.readdirSync(this.project, { recursive: true }).map((name) => name.replaceAll("\\", "/"));
    const isFile = (name) => fs.statSync(path.join(this.project, name)).isFile();
    const files = names.filter((name) => !name.startsWith(".wensity/local/") && isFile(name));
    return Object.fromEntries(files.toSorted().map((name) => [name, this.read(name)]));
  }
}
