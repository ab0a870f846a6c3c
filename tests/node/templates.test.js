// The other frameworks' templates and the workspace, through real npm and their own builds.
import assert from "node:assert/strict"
import fs from "node:fs"
import path from "node:path"
import { test } from "node:test"

import { World, repository } from "./support/world.js"

// `tests/prepare` puts a newer Node there if the computer's is too old for these frameworks.
const newerNode = path.join(repository, "tests/node/node_modules/.node/bin")

const TEMPLATES = [
  { flags: "--template react-router", output: "build" },
  { flags: "--template start", output: "dist" },
  { flags: "--template astro", output: "dist" },
  { flags: "--template vite --monorepo", app: "apps/web", output: "dist" },
]

function builtText(folder, ending) {
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(ending))
  return files.map((file) => fs.readFileSync(path.join(folder, file), "utf8")).join("\n")
}

for (const { flags, app = ".", output } of TEMPLATES) {
  test(`init ${flags} builds, with the button and its colours`, async (context) => {
    const world = await World.start(context)
    world.env.PATH = [newerNode, process.env.PATH].join(path.delimiter)
    const created = await world.ok(["init", ...flags.split(" ")])
    assert.deepEqual([created.dependencies.status, created.warnings], ["installed", []])
    await world.check("npm", ["run", "build"])

    const built = path.join(world.project, app, output)
    assert.match(builtText(built, ".js"), /bg-primary/)
    const css = builtText(built, ".css") + builtText(built, ".html")
    assert.match(css, /\.bg-primary\{background-color:var\(--primary\)/)
    assert.match(css, /--primary:/)
    assert.deepEqual((await world.ok(["check"])).findings, [])
  })
}
