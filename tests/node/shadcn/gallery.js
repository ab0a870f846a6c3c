// A page with shadcn's own example of each UI item, and pictures of it.

import { spawn } from "node:child_process"
import { once } from "node:events"
import net from "node:net"
import path from "node:path"

import { chromium } from "playwright-core"

import { waitUntil } from "../support/world.js"

/** Adds the examples among `items` whose dependencies the style has, and makes them the app's page. Returns their number. */
export async function writeGallery(world, items, template) {
  const byName = new Map(items.map((item) => [item.name, item]))
  const isWhole = (item) => item?.files?.length && (item.registryDependencies ?? []).every((name) => byName.get(name)?.files?.length)
  const ui = items.filter(({ type }) => type === "registry:ui")
  const examples = ui.map(({ name }) => byName.get(`${name}-example`) ?? byName.get(`${name}-demo`)).filter(isWhole)
  const fitting = examples.filter(({ files }) => template === "next" || !files.some(({ content }) => content.includes('from "next')))
  const { warnings } = JSON.parse((await world.wensity(["add", "--json", ...fitting.map(({ name }) => name)])).stdout)
  // A few examples import a file that shadcn does not publish.
  const unresolved = warnings.filter((warning) => warning.startsWith("there is no file for")).join()
  const usable = fitting.filter(({ name }) => !unresolved.includes(`/${name}.tsx`))

  const parts = usable.map(({ name, files: [file] }, index) => {
    const named = /export default/.test(file.content) ? "default" : /export function (\w+)/.exec(file.content)[1]
    return {
      line: `import { ${named} as Example${index} } from "@/components/${path.parse(file.path).name}"`,
      cell: `<section className="h-96 translate-0 overflow-hidden border p-3 **:min-h-0"><h2>${name}</h2><Example${index} /></section>`,
    }
  })
  const page = `<TooltipProvider><main className="grid grid-cols-5">${parts.map(({ cell }) => cell).join("\n")}</main></TooltipProvider>`
  const lines = ['"use client"', 'import { TooltipProvider } from "@/components/ui/tooltip"', ...parts.map(({ line }) => line)]
  const exported = template === "next" ? "export default" : "export"
  world.write(template === "next" ? "src/app/page.tsx" : "src/App.tsx", `${lines.join("\n")}\n${exported} function App() {\n  return ${page}\n}\n`)
  // The examples' types are not what is being judged.
  if (template === "next") world.write("next.config.ts", "export default { typescript: { ignoreBuildErrors: true }, images: { unoptimized: true } }\n")
  return usable.length
}

async function freePort() {
  const server = net.createServer()
  await once(server.listen(0, "127.0.0.1"), "listening")
  const { port } = server.address()
  await once(server.close(), "close")
  return String(port)
}

/** Serves the built app, and writes `START-light.png` and `START-dark.png`. Returns the errors that the page threw. */
export async function takePictures(world, template, start) {
  const port = await freePort()
  const origin = `http://127.0.0.1:${port}`
  const args = template === "next" ? ["start", "-H", "127.0.0.1", "-p", port] : ["preview", "--host", "127.0.0.1", "--port", port]
  const server = spawn(path.join(world.project, "node_modules/.bin", template), args, { cwd: world.project, env: world.env, stdio: "ignore" })
  const executablePath = (await world.check("sh", ["-c", "command -v chromium"])).trim()
  const browser = await chromium.launch({ executablePath })
  const errors = []
  try {
    await waitUntil("the app is served", () => fetch(origin).then(({ ok }) => ok, () => false))
    const page = await browser.newPage({ viewport: { width: 2000, height: 1200 } })
    page.on("pageerror", (error) => errors.push(error.message))
    // The examples show pictures from the web.
    await page.route((url) => url.origin !== origin, (route) => route.abort())
    await page.goto(origin)
    await page.locator("main > section").first().waitFor()
    for (const theme of ["light", "dark"]) {
      await page.evaluate((isDark) => document.documentElement.classList.toggle("dark", isDark), theme === "dark")
      await page.screenshot({ path: `${start}-${theme}.png`, fullPage: true, animations: "disabled", timeout: 120_000 })
    }
  } finally {
    await browser.close()
    server.kill()
  }
  return errors
}
