// A hub, and the `@starter` app on a Vite dev server.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { repository, waitUntil } from "./world.js";

/** On a free port. `read(project, route)` calls its browser API. */
export async function startHub(world) {
  const { url } = await world.ok(["hub", "start"], { env: { WENSITY_HUB_PORT: "0" } });
  const read = async (project, route) => (await fetch(`${url}/api/projects/${project}/${route}`)).json();
  return { url, read };
}

/** Makes the project's packages links to those of these tests. */
export function linkPackages(world) {
  const packages = path.join(repository, "tests/node/node_modules");
  fs.mkdirSync(path.join(world.project, "node_modules"));
  for (const name of fs.readdirSync(packages).filter((name) => !name.startsWith("."))) {
    fs.symlinkSync(path.join(packages, name), path.join(world.project, "node_modules", name));
  }
}

/** The code of the block in docs/hub.md whose first line names `file`, set to reach `hub`. */
export function snippet(file, hub, projectId) {
  const blocks = fs.readFileSync(path.join(repository, "docs/hub.md"), "utf8").split("```tsx\n");
  const [code] = blocks.find((block) => block.startsWith(`// ${file}`)).split("```");
  return code.replace(`projectId="shop"`, `projectId="${projectId}" hubUrl="${hub.url}"`);
}

/** Creates the Vite template, and mounts `<Devtools>` as the docs say. */
export async function createApp(world, hub, projectId) {
  await world.ok(["init", "--template", "vite", "--no-install"]);
  await world.ok(["add", "@starter/devtools", "--no-install"]);
  linkPackages(world);
  world.write("src/main.tsx", snippet("src/main.tsx", hub, projectId));
}

/** Resolves to the URL of the app's dev server. */
export async function serveApp(world, [program, ...args] = ["vite", "--host", "127.0.0.1", "--port", "0"]) {
  const options = { cwd: world.project, env: { ...world.env, NO_COLOR: "1" }, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(program, args, options);
  world.children.push(server);
  let output = "";
  server.stdout.on("data", (chunk) => (output += chunk));
  const url = () => output.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/)?.[0];
  await waitUntil(`${program} listens`, url);
  return `${url()}/`;
}

/** Resolves once the page has had the answers to `count` snapshots that it took from now on. */
export async function snapshots(page, count) {
  for (let left = count; left > 0; left--) {
    const request = await page.waitForRequest((it) => it.method() === "POST" && it.url().includes("/api/snapshot"));
    await request.response();
  }
}

/** Uncompressed, so that its size is known. */
export function bitmap(width, height) {
  const file = Buffer.alloc(54 + width * height * 3, 0);
  file.write("BM");
  [file.length, 0, 54, 40, width, height, (24 << 16) | 1].forEach((field, n) => file.writeUInt32LE(field, 2 + 4 * n));
  return file;
}

export const ESSENTIALS = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">`;

/** Serves a page with no framework that mounts the widget as `<Devtools>` does, and gives its URL. */
export function servePage(world, hub, projectId, { body = "", script = "", head = `<html lang="en">${ESSENTIALS}` }) {
  const mount = `import { mount } from "${hub.url}/widget/main.js";
    window.unmount = mount({ projectId: "${projectId}", hubUrl: "${hub.url}" });`;
  const html = `<!doctype html>${head}<body>${body}<script type="module">${mount}\n${script}</script>`;
  world.routes.set(`/${projectId}`, (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(html),
  );
  return `${world.origin}/${projectId}`;
}
