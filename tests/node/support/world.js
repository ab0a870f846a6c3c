// One test's whole world: a home, a daemon, a loopback registry and a project of its own.
import assert from "node:assert/strict"
import { execFile } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import http from "node:http"
import os from "node:os"
import path from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"

export const repository = fileURLToPath(new URL("../../..", import.meta.url))

/** The folder of the three binaries. Those that `cargo test` builds have the clock and fault hooks. */
export const binaries = process.env.WENSITY_BINARIES ?? path.join(repository, "target/debug")

const tools = path.join(repository, "tests/node/node_modules/.bin")

// What a real package manager needs in order to reach its registry from this machine.
const PASSED_ON = /^(npm_config_(registry|cafile)|(https?|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/i

const FAKE_MANAGER = `#!/bin/sh
here=$(dirname "$0")
echo "$(basename "$0") $*" >> "$here/runs"
while [ -e "$here/hold" ]; do sleep 0.02; done
`

export class World {
  /** Path to JSON, or to `(request, response) => void`. `@wensity` is under /r and `@shadcn` under /shadcn. */
  routes = new Map([
    ["/shadcn/registries.json", []],
    ["/r/registry.json", { name: "wensity", items: [] }],
  ])

  /** Child processes that write into the world, and so must end before it is deleted. */
  children = []

  /** `context` is a test's, or anything with `after`. */
  static async start(context) {
    const world = new this()
    // Not os.tmpdir(): on macOS it is too long for a socket's path.
    world.root = fs.realpathSync.native(fs.mkdtempSync(path.join(process.platform === "win32" ? os.tmpdir() : "/tmp", "wensity-")))
    world.project = path.join(world.root, "app")
    for (const folder of ["app", "home", "bin"]) fs.mkdirSync(path.join(world.root, folder))
    world.server = http.createServer((request, response) => world.#respond(request, response))
    await once(world.server.listen(0, "127.0.0.1"), "listening")
    world.origin = `http://127.0.0.1:${world.server.address().port}`
    world.env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
      PATH: [path.join(world.root, "bin"), tools, process.env.PATH].join(path.delimiter),
      HOME: path.join(world.root, "home"),
      WENSITY_RUNTIME_DIR: path.join(world.root, "run"),
      WENSITY_API_URL: world.origin,
      REGISTRY_URL: `${world.origin}/shadcn`,
      npm_config_cache: process.env.npm_config_cache ?? path.join(os.homedir(), ".npm"),
      npm_config_userconfig: process.env.npm_config_userconfig ?? path.join(os.homedir(), ".npmrc"),
      npm_config_prefer_offline: "true",
      npm_config_audit: "false",
      npm_config_fund: "false",
      npm_config_update_notifier: "false",
      NEXT_TELEMETRY_DISABLED: "1",
      DO_NOT_TRACK: "1",
    }
    context.after(() => world.stop())
    return world
  }

  #respond(request, response) {
    const route = this.routes.get(new URL(request.url, this.origin).pathname)
    if (typeof route === "function") return route(request, response)
    response.writeHead(route === undefined ? 404 : 200, { "content-type": "application/json" })
    response.end(JSON.stringify(route ?? { error: "not found" }))
  }

  async stop() {
    await Promise.all(this.children.map((child) => child.kill() && once(child, "close")))
    await this.wensity(["daemon", "stop"], { cwd: "/" })
    this.server.closeAllConnections()
    this.server.close()
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 })
  }

  /** Puts package managers on the PATH that only record their runs, and wait while `../bin/hold` exists. */
  fakePackageManagers() {
    for (const name of ["npm", "pnpm", "yarn", "bun"]) {
      fs.writeFileSync(path.join(this.root, "bin", name), FAKE_MANAGER, { mode: 0o755 })
    }
  }

  /** Resolves to `{ status, stdout, stderr }`, whatever the status. */
  exec(program, args, { cwd = ".", env = {} } = {}) {
    const options = { cwd: path.resolve(this.project, cwd), env: { ...this.env, ...env }, maxBuffer: 1 << 28 }
    return new Promise((resolve) => {
      const child = execFile(program, args, options, (error, stdout, stderr) =>
        resolve({ status: error ? error.code : 0, stdout, stderr }),
      )
      child.stdin.end()
    })
  }

  /** The stdout of a program that must succeed. */
  async check(program, args, options) {
    const { status, stdout, stderr } = await this.exec(program, args, options)
    assert.equal(status, 0, `${program} ${args.join(" ")}\n${stdout}\n${stderr}`)
    return stdout
  }

  wensity(args, options) {
    return this.exec(path.join(binaries, "wensity"), args, options)
  }

  /** The `--json` result of a command that must succeed. */
  async ok(args, options) {
    return JSON.parse(await this.check(path.join(binaries, "wensity"), [...args, "--json"], options))
  }

  /** Writes text as it is, and anything else as JSON. */
  write(file, content) {
    const target = path.resolve(this.project, file)
    fs.mkdirSync(path.dirname(target), { recursive: true })
    fs.writeFileSync(target, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`)
  }

  read(file) {
    return fs.readFileSync(path.resolve(this.project, file), "utf8")
  }

  exists(file) {
    return fs.existsSync(path.resolve(this.project, file))
  }

  remove(file) {
    fs.rmSync(path.resolve(this.project, file), { recursive: true })
  }
}

/** The deadline only turns a hang into a failure; no test asserts a speed. */
export async function waitUntil(what, condition, { every = 20, within = 90_000 } = {}) {
  const deadline = Date.now() + within
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`)
    await sleep(every)
  }
}
