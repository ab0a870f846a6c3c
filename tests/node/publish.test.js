// What `wensity build` writes, judged by shadcn, jsrepo and TypeScript; and a private repository on GitHub.
import assert from "node:assert/strict"
import { execFile } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import http from "node:http"
import https from "node:https"
import path from "node:path"
import { test } from "node:test"

import { readTree } from "./shadcn/folders.js"
import { project } from "./shadcn/projects.js"
import { World, repository } from "./support/world.js"

const file = (name, type = "registry:ui") => ({ type, path: name })
const CHIP = `export const Chip = () => <i title="é \u2028 \\\\ </script>\t" />\n`

function writeAll(world, folder, files) {
  for (const [name, content] of Object.entries(files)) world.write(path.join(folder, name), content)
}

test("with nothing to infer, each item has the bytes that shadcn builds", async (context) => {
  const world = await World.start(context)
  const font = { variable: "--font-x", import: "X", provider: "google", family: "X" }
  const items = [
    { type: "registry:ui", name: "chip", unknown: 1, meta: { a: [1] }, files: [{ ...file("./chip.tsx"), more: 1 }] },
    { name: "look", type: "registry:theme", cssVars: { dark: { a: "1" }, light: {} }, css: { "@layer base": {} } },
    { name: "fonts/x", font, type: "registry:font", docs: "Read me", envVars: { A: "" }, files: [] },
  ]
  const header = { name: "acme", homepage: "https://acme.test" }
  writeAll(world, ".", {
    "package.json": {},
    "chip.tsx": CHIP,
    "registry.json": { ...header, include: ["kit/registry.json"], items },
    "kit/registry.json": { items: [{ name: "rules", type: "registry:item", files: [{ ...file("a.md", "registry:file"), target: "~/a.md" }] }] },
    "kit/a.md": "# Rules\n",
  })
  await world.check("shadcn", ["build", "--output", "theirs"])
  await world.ok(["build", "--output", "ours"])
  const [theirs, ours] = ["theirs", "ours"].map((folder) => readTree(path.join(world.project, folder)))
  const listed = (tree) => JSON.parse(tree.get("registry.json")).items.map(({ name, files }) => [name, files?.map((it) => it.path)])
  assert.deepEqual(listed(ours), listed(theirs))
  for (const tree of [theirs, ours]) for (const name of ["registry.json", ".built-files"]) tree.delete(name)
  assert.equal(ours.size, 4)
  assert.deepEqual(ours, theirs)
})

test("shadcn and jsrepo install what was inferred", async (context) => {
  const world = await World.start(context)
  const app = project({})
  const author = JSON.parse(app["package.json"])
  writeAll(world, "../author", {
    ...app,
    "package.json": { ...author, name: "acme", dependencies: { ...author.dependencies, clsx: "^2.1.0" } },
    "src/index.css": `${app["src/index.css"]}
:root { --brand: #f80; }
@theme inline { --color-brand: var(--brand); --animate-wiggle: wiggle 1s; }
@keyframes wiggle { to { opacity: 0; } }\n`,
    "src/components/ui/chip.tsx": CHIP,
    "src/components/card.tsx": `import { Chip } from "./ui/chip"
import { useOpen } from "../hooks/use-open"

export const Card = () => <p className="bg-brand animate-wiggle">{useOpen({ id: 1 }) && <Chip />}</p>\n`,
    "src/hooks/use-open.ts": `import clsx from "clsx"\nimport type { User } from "@/types/user"\nexport const useOpen = (user: User) => clsx(user.id)\n`,
    "src/types/user.ts": "export type User = { id: number }\n",
  })
  await world.ok(["registry", "init"], { cwd: "../author" })
  await world.ok(["build"], { cwd: "../author" })
  for (const [name, text] of readTree(path.join(world.root, "author/public/r"))) {
    if (name.endsWith(".json")) world.routes.set(`/acme/${name}`, JSON.parse(text))
  }
  world.write("../peers/package.json", {})
  await world.check("npm", ["install", "--ignore-scripts", "jsrepo@3.8.1"], { cwd: "../peers" })
  world.fakePackageManagers()
  world.routes.set("/shadcn/colors/slate.json", { inlineColors: { light: {}, dark: {} }, cssVars: {}, inlineColorsTemplate: "", cssVarsTemplate: "" })

  writeAll(world, ".", app)
  await world.ok(["registry", "add", `@acme=${world.origin}/acme/{name}.json`])
  await world.check("shadcn", ["add", "--yes", "--silent", "@acme/card"])
  assert.match(world.read("../bin/runs"), /clsx@\^2\.1\.0/)
  for (const piece of ["--brand: #f80", "--color-brand: var(--brand)", "--animate-wiggle: wiggle 1s", "@keyframes wiggle"]) {
    assert.ok(world.read("src/index.css").includes(piece), piece)
  }
  fs.symlinkSync(path.join(repository, "tests/node/node_modules"), path.join(world.project, "node_modules"))
  const compilerOptions = { jsx: "react-jsx", module: "preserve", noEmit: true, skipLibCheck: true, types: [], paths: { "@/*": ["./src/*"] } }
  world.write("tsconfig.card.json", { compilerOptions, files: ["src/components/card.tsx"] })
  await world.check("tsc", ["-p", "tsconfig.card.json"])

  const paths = { ui: ".", component: ".", hook: ".", lib: "." }
  const config = `import { defineConfig } from "../peers/node_modules/jsrepo/dist/api/config.mjs"
export default defineConfig(${JSON.stringify({ paths })})\n`
  writeAll(world, "../second", { ...app, "jsrepo.config.mjs": config })
  const jsrepo = path.join(world.root, "peers/node_modules/.bin/jsrepo")
  await world.check(jsrepo, ["add", "--yes", "--registry", `${world.origin}/acme`, "card"], { cwd: "../second" })
  const written = [...readTree(path.join(world.root, "second")).keys()].map((name) => path.basename(name))
  for (const name of ["card.tsx", "chip.tsx", "use-open.ts", "user.ts"]) assert.ok(written.includes(name), name)
})

/** A proxy that answers every tunnel itself, as a git server for `folder` that wants `password`. Nothing leaves loopback. */
async function gitHubBehindProxy(context, world, folder, password, seen) {
  const names = "-addext subjectAltName=DNS:github.com,DNS:other.test"
  await world.check("openssl", `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=git -keyout ../git.key -out ../git.pem ${names}`.split(" "))
  const server = https.createServer({ key: world.read("../git.key"), cert: world.read("../git.pem") }, (request, response) => {
    const sent = atob(request.headers.authorization?.replace("Basic ", "") ?? "")
    seen.add(`${request.headers.host} ${sent}`)
    if (!sent.endsWith(`:${password}`)) return response.writeHead(401, { "www-authenticate": "Basic" }).end()
    const [route, query = ""] = request.url.replace("/acme/ui.git", "").split("?")
    const env = {
      PATH: process.env.PATH,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROJECT_ROOT: folder,
      PATH_INFO: `/.git${route}`,
      REQUEST_METHOD: request.method,
      QUERY_STRING: query,
      CONTENT_TYPE: request.headers["content-type"] ?? "",
      GIT_PROTOCOL: request.headers["git-protocol"] ?? "",
    }
    const backend = execFile("git", ["http-backend"], { env, encoding: "buffer" }, (_, output) => {
      const end = output.indexOf("\r\n\r\n")
      const [, type] = String(output.subarray(0, end)).match(/Content-Type: (.*)/)
      response.writeHead(200, { "content-type": type }).end(output.subarray(end + 4))
    })
    request.pipe(backend.stdin.on("error", () => {}))
  })
  const proxy = http.createServer().on("connect", (_, socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n")
    server.emit("connection", socket)
  })
  await once(proxy.listen(0, "127.0.0.1"), "listening")
  context.after(() => proxy.close())
  return `http://127.0.0.1:${proxy.address().port}`
}

test("GH_TOKEN and GITHUB_TOKEN open a repository on GitHub, and go nowhere else", async (context) => {
  const world = await World.start(context)
  for (const name of Object.keys(world.env)) if (/proxy|_CERT/i.test(name)) delete world.env[name]
  const items = [{ name: "chip", type: "registry:ui", files: [file("chip.tsx")] }]
  writeAll(world, "../ui", { "chip.tsx": CHIP, "registry.json": { name: "acme", homepage: "https://acme.test", items } })
  for (const args of ["init -q", "add -A", "-c user.name=test -c user.email=test@localhost commit -q -m first"]) {
    await world.check("git", args.split(" "), { cwd: "../ui" })
  }
  const seen = new Set()
  const proxy = await gitHubBehindProxy(context, world, path.join(world.root, "ui"), "right", seen)
  world.write("../home/.gitconfig", `[http]\nproxy = ${proxy}\nsslCAInfo = ${world.root}/git.pem\n[credential]\nhelper = store\n`)
  writeAll(world, ".", { ...project({}), "wensity.json": { registries: { "@other": "git+https://other.test/acme/ui.git" } } })
  const view = async (item, env) => JSON.parse((await world.wensity(["view", item, "--json"], { env })).stdout)

  assert.equal((await view("acme/ui/chip", {})).error.code, "auth_required")
  assert.equal((await view("acme/ui/chip", { GITHUB_TOKEN: "right" })).ok, true)
  assert.equal((await view("acme/ui/chip", { GH_TOKEN: "right", GITHUB_TOKEN: "second" })).ok, true)
  assert.equal((await view("@other/chip", { GH_TOKEN: "right" })).error.code, "auth_required")
  assert.deepEqual([...seen].toSorted(), ["github.com ", "github.com x-access-token:right", "other.test "])
  assert.ok(!world.exists("../home/.git-credentials"), "the user's helper was given the token to keep")

  world.write("../home/.git-credentials", "https://me:right@github.com\n")
  assert.equal((await view("acme/ui/chip", { GITHUB_TOKEN: "for-another-repository" })).ok, true)
})
