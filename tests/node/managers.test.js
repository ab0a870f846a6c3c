// npm, pnpm, Yarn, Bun and Deno, each run for real: in a single app, and in a workspace with a shared UI package.

import assert from "node:assert/strict"
import { createRequire } from "node:module"
import path from "node:path"
import { test } from "node:test"

import { World } from "./support/world.js"

const MANAGERS = { npm: "package-lock.json", pnpm: "pnpm-lock.yaml", yarn: "yarn.lock", bun: "bun.lock", deno: "deno.lock" }
const ALIASES = { components: "@/components", ui: "@/components/ui", utils: "@/lib/utils" }
const TSCONFIG = { compilerOptions: { paths: { "@/*": ["./src/*"] } } }

const file = (type, name, imported) => ({ type: `registry:${type}`, path: `${name}.ts`, content: `import "${imported}"\n` })

/** `card` is for the app, and needs the UI item `chip`. The packages are tiny, and have no dependencies. */
async function start(context) {
  const world = await World.start(context)
  const serve = (item) => world.routes.set(`/shadcn/styles/new-york-v4/${item.name}.json`, item)
  serve({ name: "chip", type: "registry:ui", dependencies: ["clsx@^2.1.0"], files: [file("ui", "chip", "clsx")] })
  serve({
    name: "card",
    type: "registry:component",
    registryDependencies: ["chip"],
    dependencies: ["ms@latest", "dequal"],
    devDependencies: ["picocolors"],
    files: [{ ...file("component", "card", "ms"), content: 'import "ms"\nimport "dequal"\nimport "picocolors"\n' }],
  })
  // Not every manager finds npm's own settings.
  const registry = (await world.check("npm", ["config", "get", "registry"])).trim()
  Object.assign(world.env, { npm_config_registry: registry, pnpm_config_registry: registry, YARN_REGISTRY: registry, BUN_CONFIG_REGISTRY: registry })
  Object.assign(world.env, { NPM_CONFIG_REGISTRY: registry, DENO_NO_UPDATE_CHECK: "1", DENO_TLS_CA_STORE: "system" })
  return world
}

const manifest = (world, folder) => JSON.parse(world.read(path.join(folder, "package.json")))
const names = (section) => Object.keys(section ?? {}).toSorted()

function assertResolves(world, folder, packages) {
  const require = createRequire(path.join(world.project, folder, "index.js"))
  for (const name of packages) assert.ok(require.resolve(name).startsWith(world.root), `${name} from ${folder}`)
}

function writeApp(world, folder, aliases, dependencies = {}) {
  world.write(`${folder}/package.json`, { name: "web", version: "1.0.0", private: true, dependencies: { dequal: "2.0.2", ...dependencies } })
  world.write(`${folder}/tsconfig.json`, TSCONFIG)
  world.write(`${folder}/components.json`, { style: "new-york", aliases })
}

function declareWorkspace(world, manager, root) {
  const members = ["apps/*", "packages/*"]
  if (manager === "pnpm") world.write("pnpm-workspace.yaml", `packages: ${JSON.stringify(members)}\n`)
  world.write("package.json", { ...root, ...(manager !== "pnpm" && { workspaces: members }) })
}

for (const [manager, lockfile] of Object.entries(MANAGERS)) {
  for (const isRoot of [false, true]) {
    test(`${manager} adds to an app that ${isRoot ? "is the root of a workspace" : "stands alone"}`, async (context) => {
      const world = await start(context)
      writeApp(world, ".", ALIASES)
      if (isRoot) declareWorkspace(world, manager, manifest(world, "."))
      await world.check(manager, ["install"])

      const { dependencies } = await world.ok(["add", "card"])

      assert.equal(dependencies.status, "installed")
      assert.deepEqual(names(manifest(world, ".").dependencies), ["clsx", "dequal", "ms"])
      assert.deepEqual(names(manifest(world, ".").devDependencies), ["picocolors"])
      assert.equal(manifest(world, ".").dependencies.dequal, "2.0.2")
      assertResolves(world, ".", ["clsx", "ms", "picocolors"])
      assert.deepEqual(Object.values(MANAGERS).filter((name) => world.exists(name)), [lockfile])
      assert.equal((await world.ok(["add", "card"])).dependencies.status, "not_required")
    })
  }

  test(`${manager} adds to each package of a workspace what its files import`, async (context) => {
    const world = await start(context)
    declareWorkspace(world, manager, { name: "org", private: true })
    world.write("packages/ui/package.json", { name: "@org/ui", version: "1.0.0", exports: { "./*": "./src/*.ts" } })
    writeApp(world, "apps/web", { ...ALIASES, ui: "@org/ui" }, { "@org/ui": ["npm", "yarn"].includes(manager) ? "1.0.0" : "workspace:*" })
    await world.check(manager, ["install"])

    await world.ok(["add", "card"], { cwd: "apps/web" })

    assert.deepEqual(names(manifest(world, "packages/ui").dependencies), ["clsx"])
    assert.deepEqual(names(manifest(world, "apps/web").dependencies), ["@org/ui", "dequal", "ms"])
    assert.deepEqual(names(manifest(world, ".").dependencies), [])
    assertResolves(world, "packages/ui", ["clsx"])
    assertResolves(world, "apps/web", ["ms", "picocolors", "@org/ui/chip"])
    assert.match(world.read(lockfile), /clsx/)
    assert.ok(!world.exists(`apps/web/${lockfile}`) && !world.exists(`packages/ui/${lockfile}`))
  })
}

function serveChip(world, fields) {
  world.routes.set("/shadcn/styles/new-york-v4/chip.json", { name: "chip", type: "registry:ui", files: [file("ui", "chip", "dequal")], ...fields })
}

/** The `dependencies` of an `add chip` that must leave something to do. */
async function addUnfinished(world) {
  const { status, stdout } = await world.wensity(["add", "chip", "--json"])
  assert.equal(status, 3, stdout)
  assert.ok(world.exists("src/components/ui/chip.ts"))
  return JSON.parse(stdout).dependencies
}

async function runAll(world, commands) {
  for (const { argv, cwd } of commands) await world.check(argv[0], argv.slice(1), { cwd })
}

test("a peer conflict in npm is explained, nothing is forced, and the hint works", async (context) => {
  const world = await start(context)
  writeApp(world, ".", ALIASES, { react: "18.3.1" })
  serveChip(world, { dependencies: ["react-dom@19.1.0"], devDependencies: ["picocolors"] })
  const before = world.read("package.json")

  const { reason, outputTail, commands } = await addUnfinished(world)

  assert.equal(reason, "npm installed no package, since `react-dom@19.1.0` wants `react@^19.1.0` and the project has `react@18.3.1`")
  assert.match(outputTail, /npm (error|ERR!)/)
  assert.equal(world.read("package.json"), before)
  await runAll(world, commands)
  assertResolves(world, ".", ["react-dom", "picocolors"])
})

test("a build script that pnpm stops at is named, the other packages arrive, and the hint works", async (context) => {
  const world = await start(context)
  writeApp(world, ".", ALIASES)
  await world.check("pnpm", ["install"])
  serveChip(world, { dependencies: ["core-js-pure@3.40.0"], devDependencies: ["picocolors"] })

  const { reason, commands } = await addUnfinished(world)

  assert.match(reason, /^the packages are installed, but pnpm runs the build scripts of `core-js-pure` only once/)
  assertResolves(world, ".", ["core-js-pure", "picocolors"])
  await runAll(world, commands)
  await world.check("pnpm", ["install"])
})

for (const manager of Object.keys(MANAGERS)) {
  test(`a version that ${manager} cannot find is named, and the hint adds the rest`, async (context) => {
    const world = await start(context)
    writeApp(world, ".", ALIASES)
    await world.check(manager, ["install"])
    serveChip(world, { dependencies: ["ms@^99.0.0", "clsx"] })

    const { reason, outputTail, commands } = await addUnfinished(world)

    assert.match(reason ?? outputTail, /it cannot find `(npm:)?ms@\^99/)
    await runAll(world, commands)
    assertResolves(world, ".", ["clsx"])
  })
}

test("Deno checks and runs what is installed in a project that has only `deno.json`", async (context) => {
  const world = await start(context)
  world.write("deno.json", { imports: { "@/": "./src/" } })
  world.write("src/main.ts", 'import { chip } from "@/components/ui/chip.ts"\nconsole.log(chip)\n')
  const content = 'import { cn } from "@/lib/utils"\nimport { size } from "./size"\nexport const chip = cn("p-1", size)\n'
  const size = { type: "registry:ui", path: "size.ts", content: 'export const size = "p-2"\n' }
  serveChip(world, { files: [{ type: "registry:ui", path: "chip.ts", content }, size] })

  const { dependencies, warnings } = await world.ok(["add", "@shadcn/chip"])

  assert.deepEqual([dependencies.status, warnings], ["installed", []])
  assert.equal(await world.check("deno", ["run", "--check", "src/main.ts"]), "p-2\n")
  assert.ok(!world.exists("package.json"))
  assert.equal((await world.ok(["add", "@shadcn/chip"])).dependencies.status, "not_required")
})
