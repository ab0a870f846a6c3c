// Installs all of shadcn's UI items into a new app, imports every one, and runs `tsc` and a production build.
// Given a folder, it then adds shadcn's example of each item, and takes pictures of them in Chromium, light and dark.

import fs from "node:fs"
import path from "node:path"

import { serveShadcn } from "../shadcn/folders.js"
import { takePictures, writeGallery } from "../shadcn/gallery.js"
import { project } from "../shadcn/projects.js"
import { World } from "../support/world.js"

const [folder, style, template, pictures] = process.argv.slice(2)
if (!["vite", "next"].includes(template)) {
  console.error("usage: node tests/node/tools/check-build.js COPY_OF_SHADCNS_R_FOLDER STYLE vite|next [FOLDER_FOR_PICTURES]")
  process.exit(2)
}

/** Leaves the template with a `components.json`, and under v4 with a stylesheet that only imports Tailwind. */
function prepare(world, stylesheet) {
  const tailwind = style === "new-york" ? 3 : 4
  const settings = { framework: template, tailwind, config: { rsc: template === "next", style: style.replace(/-v4$/, "") } }
  for (const own of ["wensity.json", "wensity.lock", ".wensity", "src/components", "src/lib"]) world.remove(own)
  const files = project(settings)
  world.write("components.json", files["components.json"])
  if (tailwind === 4) return world.write(stylesheet, '@import "tailwindcss";\n')
  // The legacy style asks for the latest panels but was written for v3, and imports a type without saying so.
  const manifest = JSON.parse(world.read("package.json"))
  const pinned = { tailwindcss: "^3.4.0", "react-resizable-panels": "^3.0.0" }
  world.write("package.json", { ...manifest, devDependencies: { ...manifest.devDependencies, ...pinned } })
  world.write("tsconfig.json", world.read("tsconfig.json").replace(/"verbatimModuleSyntax": true,?/, ""))
  world.write("tailwind.config.js", files["tailwind.config.js"].replace("./**", "./src/**"))
  world.write("postcss.config.mjs", "export default { plugins: { tailwindcss: {} } }\n")
  world.write(stylesheet, files[stylesheet])
  if (template === "vite") world.write("vite.config.ts", world.read("vite.config.ts").replace(/import tailwindcss.*|,? ?tailwindcss\(\)/g, ""))
}

const world = await World.start({ after() {} })
try {
  const served = serveShadcn(world, folder, style)
  await world.ok(["init", "--template", template, "--name", "app", "--no-install"], { cwd: world.root })
  prepare(world, template === "next" ? "src/app/globals.css" : "src/index.css")
  const { items, warnings } = await world.ok(["add", "--all", "@shadcn"])
  const files = fs.readdirSync(path.join(world.project, "src/components/ui"))
  const lines = files.map((file, index) => `import * as m${index} from "@/components/ui/${path.parse(file).name}"\n`)
  const uses = files.map((_, index) => `...Object.keys(m${index})`)
  const page = `"use client"\n${lines.join("")}export default function App() {\n  return <p>{[${uses}].join()}</p>\n}\nexport { App }\n`
  world.write(template === "next" ? "src/app/page.tsx" : "src/App.tsx", template === "next" ? page.replace("export { App }\n", "") : page)
  console.log(`${style} in ${template}: ${items.length} items, ${files.length} UI files, ${warnings.length} warnings`)
  for (const warning of warnings) console.log(`warning: ${warning}`)
  for (const command of [["tsc", "--noEmit"], [template, "build"]]) {
    const { status, stdout, stderr } = await world.exec("npx", ["--no-install", ...command])
    console.log(`${command.join(" ")}: ${status === 0 ? "passes" : `fails\n${stdout}${stderr}`}`)
    process.exitCode ||= status
  }
  if (pictures) {
    const count = await writeGallery(world, served, template)
    await world.check("npx", ["--no-install", template, "build"])
    const errors = await takePictures(world, template, path.join(pictures, `${style}-${template}`))
    console.log(`${count} examples drawn, ${errors.length} errors in the page`)
    for (const error of errors) console.log(`error: ${error}`)
  }
} finally {
  await world.stop()
}
