// Working copies of real apps, and a loopback server for real registries.
import fs from "node:fs";
import path from "node:path";

const NOT_COPIED = new Set([".git", ".next", "dist", "node_modules"]);

/** Serves each JSON file below `folder` under `route`. A dependency by URL or namespace stays in that folder. */
export function serveFolder(world, route, folder) {
  for (const file of fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json"))) {
    world.routes.set(`${route}/${file}`, (_, response) => {
      const text = fs.readFileSync(path.join(folder, file), "utf8");
      const local = (_match, before, list) =>
        before +
        list
          .replaceAll(/https:\/\/[^"]*?\/r\/([^"]*?)(\.json)?"/g, `${world.origin}${route}/$1.json"`)
          .replaceAll(/"@[\w-]+\//g, `"@${route.slice(1)}/`);
      response.writeHead(200, { "content-type": "application/json" });
      response.end(text.replace(/("registryDependencies":\s*\[)([^\]]*)/, local));
    });
  }
}

/** Copies the app, with a link to each of its `node_modules`. */
function copy(from, to) {
  fs.mkdirSync(to, { recursive: true });
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [from, to].map((folder) => path.join(folder, entry.name));
    if (entry.name === "node_modules") fs.symlinkSync(source, target);
    else if (NOT_COPIED.has(entry.name)) continue;
    else if (entry.isDirectory()) copy(source, target);
    else fs.cpSync(source, target);
  }
}

/** `argument` is `ROOT`, or `ROOT:MEMBER` for a member of a workspace. */
export function workingCopy(world, argument, registries = {}) {
  const [source, member = "."] = argument.split(":");
  const name = path.basename(source);
  const root = path.join(world.root, "apps", name);
  copy(path.resolve(source), root);
  const project = path.join(root, member);
  const settingsFile = path.join(project, "components.json");
  const settings = { ...JSON.parse(world.read(settingsFile)), registries };
  world.write(settingsFile, settings);
  return { name, root, project, settings };
}

/** Runs `add`, and puts the app back as it was. Gives the exit status, the result and the files as they were written. */
export async function tryAdd(world, app, item) {
  const cwd = app.project;
  const { status, stdout } = await world.wensity(["add", item, "--no-install", "--json"], { cwd });
  const result = JSON.parse(stdout);
  const written = (result.fileTransaction?.files ?? []).filter((file) => file.action !== "skip");
  const paths = written.map((file) => path.resolve(cwd, file.path));
  const files = new Map(paths.map((file) => [file, world.read(file)]));
  if (files.size > 0 || result.recordOnly) await world.ok(["undo", "--no-install"], { cwd });
  return { status, result, files };
}
