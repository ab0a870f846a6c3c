// New files follow the project's Prettier settings, with Prettier as the judge.
// WENSITY_TEST_SHADCN names a copy of shadcn's `/r` folder, whose UI items are then used in place of `@starter`.

import assert from "node:assert/strict"
import path from "node:path"
import { test } from "node:test"

import prettier from "prettier"

import { readTree, serveShadcn } from "./shadcn/folders.js"
import { project } from "./shadcn/projects.js"
import { World } from "./support/world.js"

const realRegistry = process.env.WENSITY_TEST_SHADCN

const SETTINGS = [
  {},
  { semi: false, singleQuote: true, jsxSingleQuote: true, trailingComma: "es5" },
  { useTabs: true, trailingComma: "none", arrowParens: "avoid", bracketSpacing: false },
  { tabWidth: 4, singleQuote: true, bracketSameLine: true },
]

/** wensity breaks no line anew, so a file is judged only if Prettier has its lines where they are. */
const wordsByLine = (text) => text.replace(/[ \t;,'"()]/g, "")

/** Prettier indents a nested conditional by two spaces whatever the settings, and wensity by one level. */
const hasNestedConditional = (text) => /^\s*: .*\n\s*\? /m.test(text)

for (const settings of SETTINGS) {
  test(`Prettier changes only line breaks under ${JSON.stringify(settings)}`, async (context) => {
    const world = await World.start(context)
    for (const [file, text] of Object.entries(project({}))) world.write(file, text)
    world.write(".prettierrc", settings)
    if (realRegistry) serveShadcn(world, realRegistry, "new-york-v4")

    await world.ok(["add", "--all", realRegistry ? "@shadcn" : "@starter", "--no-install"])

    const files = [...readTree(path.join(world.project, "src/components"))]
    let judged = 0
    for (const [file, text] of files) {
      const widths = [80, 100, 120].map((printWidth) => prettier.format(text, { ...settings, printWidth, filepath: file }))
      const expected = (await Promise.all(widths)).find((formatted) => wordsByLine(formatted) === wordsByLine(text))
      if (expected === undefined || (settings.tabWidth && hasNestedConditional(text))) continue
      judged++
      assert.equal(text, expected, file)
    }
    context.diagnostic(`${judged} of ${files.length} files are as Prettier writes them`)
    assert.ok(judged >= 3)
    assert.deepEqual((await world.ok(["status"])).items.filter(({ state }) => state !== "clean"), [])
  })
}
