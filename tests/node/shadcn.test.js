// Runs shadcn's CLI and wensity on the same items in the same projects, and compares what they write.
// WENSITY_TEST_SHADCN names a copy of shadcn's `/r` folder to use in place of our own items.

import assert from "node:assert/strict"
import fs from "node:fs"
import path from "node:path"
import { test } from "node:test"

import { compare } from "./shadcn/compare.js"
import { readItems, readTree, serve, serveShadcn } from "./shadcn/folders.js"
import { baseColor, items as ownItems } from "./shadcn/items.js"
import { monorepo, project } from "./shadcn/projects.js"
import { World, repository } from "./support/world.js"

const realRegistry = process.env.WENSITY_TEST_SHADCN
const manual = fs.readFileSync(path.join(repository, "docs/shadcn-compatibility.md"), "utf8")

const PACKED = {
  "@marquee": ["@marquee-ui/ui@0.1.0", "r"],
  "@creght": ["@creght/creght-blocks@0.1.10", "public/r"],
}

const MATRIX = {
  "Vite with the defaults": { packed: ["@marquee", "@creght"] },
  "Next with Base UI": {
    framework: "next",
    src: "",
    alias: "~/",
    config: { rsc: true, style: "base-nova", iconLibrary: "tabler", menuColor: "inverted-translucent" },
  },
  JavaScript: { config: { tsx: false, style: "radix-nova", iconLibrary: "hugeicons" } },
  "a Tailwind v4 prefix": { packed: ["@marquee"], prefix: "tw", config: { style: "radix-nova" } },
  "a Tailwind v3 prefix in Next's pages router": { framework: "next-pages", tailwind: 3, prefix: "tw-" },
  "Tailwind v3 without CSS variables": { tailwind: 3, cssVariables: false },
  "right to left": { config: { rtl: true, style: "base-nova", iconLibrary: "phosphor", menuColor: "inverted" } },
  "a monorepo": { framework: "next", app: "apps/web", config: { rsc: true, style: "radix-nova", iconLibrary: "remixicon" } },
}

async function unpack(world, namespace) {
  const [spec, folder] = PACKED[namespace]
  const archive = await world.check("npm", ["pack", "--silent", "--ignore-scripts", spec], { cwd: world.root })
  world.write(`../${namespace}/.keep`, "")
  await world.check("tar", ["xzf", archive.trim(), "-C", namespace, `package/${folder}`], { cwd: world.root })
  return readItems(path.join(world.root, namespace, "package", folder))
}

/** The items that can share a project: shadcn lets the last of two files at one path win, and we refuse. */
function compatible(items, claimed) {
  const byName = new Map(items.map((item) => [item.name, item]))
  return items.filter((item) => {
    const closure = new Set([item])
    for (const member of closure) {
      for (const name of member?.registryDependencies ?? []) closure.add(byName.get(name.replace(/^@.*\//, "")))
    }
    const isEmptied = item.type === "registry:ui" && !item.files
    if (closure.has(undefined) || isEmptied || /style|theme|base/.test(item.type)) return false
    const claims = [...closure].flatMap(({ files = [], font }) => [
      ...files.map((file) => [file.target || path.basename(file.path), file.content]),
      ...(font ? [[font.variable, font.import]] : []),
    ])
    if (claims.some(([place, content]) => (claimed.get(place) ?? content) !== content)) return false
    for (const [place, content] of claims) claimed.set(place, content)
    return true
  })
}

/** Serves the registries, and returns the items to add. */
async function prepareItems(world, style, packed = []) {
  const items = realRegistry ? serveShadcn(world, realRegistry, style) : ownItems(style)
  if (!realRegistry) {
    serve(world, `/shadcn/styles/${style}`, items)
    world.routes.set("/shadcn/colors/slate.json", baseColor)
  }
  const claimed = new Map()
  const uiFirst = items.toSorted((a, b) => (b.type === "registry:ui") - (a.type === "registry:ui"))
  const names = compatible(uiFirst, claimed).map(({ name }) => name)
  for (const namespace of realRegistry ? [] : packed) {
    const theirs = await unpack(world, namespace)
    serve(world, `/${namespace}`, theirs)
    names.push(...compatible(theirs.filter(({ name }) => name !== "button"), claimed).map(({ name }) => `${namespace}/${name}`))
  }
  return names.filter((name) => !name.endsWith("utils"))
}

/** The packages that the stand-in package manager was asked for since the last call. */
function takePackages(world) {
  if (!world.exists("../bin/runs")) return new Set()
  const runs = world.read("../bin/runs").split("\n").filter((run) => /^npm (install|add) /.test(run))
  world.remove("../bin/runs")
  const specs = runs.flatMap((run) => run.split(" ").slice(2)).filter((word) => !word.startsWith("-"))
  return new Set(specs.map((spec) => spec.replace(/(?<=.)@.*/, "")))
}

for (const [title, settings] of Object.entries(MATRIX)) {
  const style = settings.config?.style ?? (settings.tailwind === 3 ? "new-york" : "new-york-v4")
  const skip = realRegistry && !fs.existsSync(path.join(realRegistry, "styles", style)) && `the copy has no ${style}`
  test(`wensity writes what shadcn writes: ${title}`, { skip }, async (context) => {
    const world = await World.start(context)
    const names = await prepareItems(world, style, settings.packed)
    world.fakePackageManagers()
    const registries = Object.fromEntries(Object.keys(PACKED).map((name) => [name, `${world.origin}/${name}/{name}.json`]))
    const before = (settings.app ? monorepo : project)({ ...settings, config: { ...settings.config, registries } })
    for (const [file, text] of Object.entries(before)) {
      for (const tool of ["theirs", "ours"]) world.write(`${tool}/${file}`, text)
    }

    await world.check("shadcn", ["add", "--yes", "--overwrite", "--silent", ...names], { cwd: path.join("theirs", settings.app ?? "") })
    const theirPackages = takePackages(world)
    const added = await world.wensity(["add", ...names], { cwd: path.join("ours", settings.app ?? "") })
    // Some of shadcn's real examples import a file that it does not publish, which exit status 3 reports.
    assert.ok(added.status === 0 || (realRegistry && added.status === 3), added.stdout + added.stderr)
    const ourPackages = takePackages(world)

    const [theirs, ours] = ["theirs", "ours"].map((tool) => readTree(path.join(world.project, tool)))
    const aliases = settings.app
      ? { "@/": settings.app, "@acme/ui/": "packages/ui/src" }
      : { [settings.alias ?? "@/"]: settings.src ?? "src" }
    const found = await compare({ before, theirs, ours, settings, aliases, hasRealItems: Boolean(realRegistry) })
    const counts = {}
    for (const key of new Set(found.map(({ file, reason }) => `${reason} ${file}`))) {
      const [reason] = key.split(" ")
      counts[reason] = (counts[reason] ?? 0) + 1
    }
    const files = new Set(found.map(({ file }) => file)).size
    context.diagnostic(`${names.length} items, ${files} files: ${JSON.stringify(counts)}`)

    const unexplained = found.filter(({ reason }) => reason === "unexplained")
    assert.ok(unexplained.length === 0, unexplained.map(({ file, detail }) => `${file}: ${detail}`).join("\n"))
    assert.ok(files >= 10)
    for (const reason of Object.keys(counts)) assert.ok(manual.includes(`| \`${reason}\``), `\`${reason}\` is not documented`)
    const declared = JSON.stringify(Object.entries(before).filter(([file]) => file.endsWith("package.json")))
    assert.deepEqual([...theirPackages].filter((name) => !ourPackages.has(name) && !declared.includes(`"${name}\\"`)), [])
  })
}
