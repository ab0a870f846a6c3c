// Preset codes, with shadcn's own decoder as the judge.
import assert from "node:assert/strict"
import { createHash } from "node:crypto"
import { test } from "node:test"

import * as shadcn from "shadcn/preset"

import { World } from "./support/world.js"

const CHOICES = {
  menuColor: shadcn.PRESET_MENU_COLORS,
  menuAccent: shadcn.PRESET_MENU_ACCENTS,
  radius: shadcn.PRESET_RADII,
  font: shadcn.PRESET_FONTS,
  iconLibrary: shadcn.PRESET_ICON_LIBRARIES,
  theme: shadcn.PRESET_THEMES,
  baseColor: shadcn.PRESET_BASE_COLORS,
  style: shadcn.PRESET_STYLES,
  chartColor: shadcn.PRESET_CHART_COLORS,
  fontHeading: shadcn.PRESET_FONT_HEADINGS,
}
const BITS_OF_VERSION_A = 40

/** Every fifth code is of the older version, which lacks the last two choices. */
function seededCode(seed) {
  const bytes = createHash("sha256").update(String(seed)).digest()
  const chosen = Object.entries(CHOICES).map(([key, values], index) => [key, values[bytes[index] % values.length]])
  const code = shadcn.encodePreset(Object.fromEntries(chosen))
  return seed % 5 ? code : `a${shadcn.toBase62(shadcn.fromBase62(code.slice(1)) % 2 ** BITS_OF_VERSION_A)}`
}

test("1,000 seeded codes ask the registry for what shadcn decodes them to", async (context) => {
  const world = await World.start(context)
  const asked = new Map()
  world.routes.set("/init", (request, response) => {
    const { preset, base: _base, rtl: _rtl, ...choices } = Object.fromEntries(new URL(request.url, world.origin).searchParams)
    asked.set(preset, choices)
    response.writeHead(200, { "content-type": "application/json" })
    response.end(JSON.stringify({ name: "preset", type: "registry:base" }))
  })
  const codes = Array.from({ length: 1000 }, (_, seed) => seededCode(seed))
  for (let start = 0; start < codes.length; start += 100) {
    await world.ok(["view", ...codes.slice(start, start + 100).map((code) => `@shadcn/preset:base:${code}`)])
  }

  // Like shadcn, wensity leaves these two values to the server.
  const unsent = { chartColor: "neutral", fontHeading: "inherit" }
  for (const code of codes) assert.deepEqual({ ...unsent, ...asked.get(code) }, { ...unsent, ...shadcn.decodePreset(code) }, code)
})
