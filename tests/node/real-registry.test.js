// A registry that somebody else built, served from loopback. Nothing in it is run.
import assert from "node:assert/strict"
import fs from "node:fs"
import path from "node:path"
import { test } from "node:test"

import ts from "typescript"

import { World } from "./support/world.js"

test("all 11 items of @marquee-ui/ui install, with every local import resolved", async (context) => {
  const world = await World.start(context)
  const archive = (await world.check("npm", ["pack", "--silent", "--ignore-scripts", "@marquee-ui/ui@0.1.0"], { cwd: ".." })).trim()
  await world.check("tar", ["xzf", archive], { cwd: ".." })
  const built = path.join(world.root, "package/r")
  const names = fs.readdirSync(built).map((file) => path.parse(file).name)
  for (const name of names) world.routes.set(`/marquee/${name}.json`, JSON.parse(world.read(`${built}/${name}.json`)))
  const items = names.filter((name) => name !== "registry")
  assert.equal(items.length, 11)

  await world.ok(["init", "--template", "vite", "--no-install"])
  const registries = { "@marquee": `${world.origin}/marquee/{name}.json` }
  world.write("wensity.json", { ...JSON.parse(world.read("wensity.json")), registries })
  const install = await world.ok(["add", "--no-install", ...items.map((name) => `@marquee/${name}`)])
  assert.deepEqual(install.conflicts, [])
  // The items count on a theme that their registry does not ship.
  assert.equal(install.warnings.length, 1)
  assert.match(install.warnings[0], /does not define the colour `primary-ink`/)

  const options = { moduleResolution: ts.ModuleResolutionKind.Bundler, paths: { "@/*": [`${world.project}/src/*`] } }
  let imports = 0
  for (const { path: file } of install.fileTransaction.files.filter((written) => /\.tsx?$/.test(written.path))) {
    const local = ts.preProcessFile(world.read(file)).importedFiles.filter(({ fileName }) => /^(\.|@\/)/.test(fileName))
    for (const { fileName } of local) {
      const { resolvedModule } = ts.resolveModuleName(fileName, path.join(world.project, file), options, ts.sys)
      const isStylesheet = fileName.endsWith(".css") && world.exists(path.join(path.dirname(file), fileName))
      assert.ok(resolvedModule || isStylesheet, `${file} imports ${fileName}`)
      imports += 1
    }
  }
  assert.ok(imports >= 10)
})
