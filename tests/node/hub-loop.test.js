// From the running page to the agent and back, with nothing stood in for, in the Vite and the Next.js template.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { App, MAIN_PATH, OTHER_PATHS, travel } from "./hub/journeys.js";
import { openPage, startBrowser } from "./support/browser.js";
import { createApp, serveApp, startHub } from "./support/hub.js";
import { connect } from "./support/mcp.js";
import { World } from "./support/world.js";

async function start(context) {
  const world = await World.start(context);
  const hub = await startHub(world);
  const { tool } = await connect(context, world, { args: ["--hub"] });
  return { world, hub, tool, browser: await startBrowser(context), name: "Chromium" };
}

test("in the Vite template", async (context) => {
  const setting = await start(context);
  const { world, hub, browser } = setting;
  await createApp(world, hub, "shop");
  await world.ok(["add", "@starter/dialog", "--no-install"]);
  // Vite reloads the page when it meets a new package.
  world.write("src/main.tsx", `import "@/components/wensity/dialog";\n${world.read("src/main.tsx")}`);

  await context.test("the production bundle holds no trace of the widget", async () => {
    await world.check("vite", ["build"]);
    const files = fs
      .readdirSync(path.join(world.project, "dist"), { recursive: true })
      .filter((name) => /\.\w+$/.test(name));
    const bundle = files.map((name) => world.read(`dist/${name}`)).join("\n");
    assert.match(bundle, /Your app is running/);
    // The `hubUrl` that the app gives stays, and its port may begin with 4200.
    const traces = /widget\/main|hub start|Devtools|:4200\b|web-vitals|largest-contentful-paint|XMLHttpRequest/;
    assert.equal((files.join() + bundle).match(traces)?.[0], undefined);
  });

  const url = await serveApp(world);
  await context.test("the snippet in the docs shows the app and the widget", async (context) => {
    const page = await openPage(context, browser, url);
    await page.getByText("Your app is running").waitFor();
    await page.locator(".launcher").waitFor();
  });

  const app = Object.assign(new App(world, "src/App.tsx", "export function App"), { url });
  await travel(context, MAIN_PATH, { ...setting, app });
  await travel(context, MAIN_PATH, {
    ...setting,
    app,
    browser: await startBrowser(context, "Firefox"),
    name: "Firefox",
  });
  await travel(context, OTHER_PATHS, { ...setting, app });
});

test("in the Next.js template", async (context) => {
  const setting = await start(context);
  const { world, hub } = setting;
  await world.ok(["init", "--template", "next"]);
  await world.ok(["add", "@starter/devtools", "@starter/dialog"]);
  const layout = world
    .read("src/app/layout.tsx")
    .replace("{children}<", `{children}<Devtools projectId="shop" hubUrl="${hub.url}" /><`);
  world.write("src/app/layout.tsx", `import { Devtools } from "@/components/wensity/devtools";\n${layout}`);
  const app = new App(world, "src/app/page.tsx", "export default function Page");
  world.env.NODE_OPTIONS = `--import ${new URL("support/loopback-only.js", import.meta.url)}`;
  app.url = await serveApp(world, ["node_modules/.bin/next", "dev", "--hostname", "127.0.0.1", "--port", "0"]);
  await travel(context, { ...MAIN_PATH, ...OTHER_PATHS }, { ...setting, app });
});
