// The README's first command, and then every `@starter` item through real npm.
import assert from "node:assert/strict"
import fs from "node:fs"
import path from "node:path"
import { test } from "node:test"

import { preview } from "vite"

import { startBrowser } from "./support/browser.js"
import { World, repository } from "./support/world.js"

const examples = path.join(repository, "daemon/crates/registry/starter/examples")

/** Replaces the app's page with one that shows the example of every item. */
function writeGallery(world) {
  const names = fs.readdirSync(examples).filter((name) => !/^(utils|devtools)\./.test(name))
  const parts = names.map((name) => {
    const source = fs.readFileSync(path.join(examples, name), "utf8")
    world.write(`src/examples/${name}`, source)
    return { name: path.parse(name).name, component: /export function (\w+)/.exec(source)[1] }
  })
  const imports = parts.map(({ name, component }) => `import { ${component} } from "./examples/${name}"`)
  const cells = parts.map(({ name, component }) => `<section aria-label="${name}"><${component} /></section>`)
  const page = `<main className="grid grid-cols-3 gap-10 p-10">${cells.join("")}</main>`
  world.write("src/App.tsx", `${imports.join("\n")}\n\nexport const App = () => ${page}\n`)
}

async function open(context, world) {
  const server = await preview({ root: world.project, configFile: false, preview: { host: "127.0.0.1", port: 0 } })
  context.after(() => server.close())
  const browser = await startBrowser(context)
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } })
  page.on("pageerror", assert.ifError)
  await page.goto(server.resolvedUrls.local[0])
  return page
}

test("a new app builds and works with every starter item", async (context) => {
  const world = await World.start(context)
  const created = await world.ok(["init", "--template", "vite"])
  assert.equal(created.dependencies.status, "installed")
  await world.check("npm", ["run", "build"])
  const page = await open(context, world)
  const button = page.getByRole("button").first()
  const label = await button.textContent()
  await button.click()
  assert.notEqual(await button.textContent(), label)

  const added = await world.ok(["add", "--all"])
  assert.deepEqual([added.status, added.warnings, added.conflicts], ["installed", [], []])
  writeGallery(world)
  await world.check("npm", ["run", "build"])
  await page.reload()

  const backgrounds = []
  for (const theme of ["light", "dark", "high-contrast"]) {
    await page.evaluate((name) => (document.documentElement.className = name), theme)
    backgrounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))
  }
  assert.notEqual(backgrounds[0], backgrounds[1])

  await page.getByRole("region", { name: "dialog" }).getByRole("button").click()
  await page.getByRole("dialog").waitFor()
  await page.keyboard.press("Escape")
  await page.getByRole("dialog").waitFor({ state: "hidden" })
  await page.getByRole("combobox").click()
  const option = page.getByRole("option").nth(1)
  const choice = await option.textContent()
  await option.click()
  assert.ok((await page.getByRole("combobox").textContent()).includes(choice))
})
