// Draws the README's picture from what the real binaries print.
// Usage: node tests/node/tools/cli-picture.js docs/cli.png
import fs from "node:fs";
import path from "node:path";
import { AnsiUp } from "ansi_up";
import { withContext } from "../../bench/measure.js";
import { serve } from "../shadcn/folders.js";
import { project } from "../shadcn/projects.js";
import { startBrowser } from "../support/browser.js";
import { World, binaries } from "../support/world.js";

const FILE = "src/components/ui/badge.tsx";
const BADGE = `const tones = {
  neutral: "bg-muted text-foreground",
  danger: "bg-destructive text-white",
}

export function Badge({ tone, label }: { tone: keyof typeof tones; label: string }) {
  return <span className={\`rounded-md px-2 \${tones[tone]}\`}>{label}</span>
}
`;
const STYLE = `
  body { margin: 0 }
  pre { margin: 0; padding: 24px 28px; width: 820px; border-radius: 12px; background: #14161b; color: #d8dbe2;
        font: 14px/1.5 "JetBrains Mono", monospace; font-variant-ligatures: none; white-space: pre-wrap }
  .ansi-green-fg { color: #7fd68a } .ansi-red-fg { color: #f28b82 } .ansi-yellow-fg { color: #e9c46a }
  .ansi-cyan-fg { color: #76c7e8 } .ansi-magenta-fg { color: #c9a2f5 }`;

await withContext(async (context) => {
  const world = await World.start(context);
  world.fakePackageManagers();
  for (const [file, text] of Object.entries(project({ config: { registries: { "@acme": `${world.origin}/acme/{name}.json` } } }))) {
    world.write(file, text);
  }
  const publish = (content) =>
    serve(world, "/acme", [{ name: "badge", type: "registry:ui", files: [{ path: "ui/badge.tsx", type: "registry:ui", content }] }]);
  let transcript = "";
  const comment = (text) => (transcript += `\x1b[2m# ${text}\x1b[0m\n`);
  const run = async (command) => {
    const printed = await world.check(path.join(binaries, "wensity"), command.split(" "), { env: { CLICOLOR_FORCE: "1" } });
    transcript += `\x1b[35m$\x1b[0m \x1b[1mwensity ${command}\x1b[0m\n${printed}\n`;
  };

  publish(BADGE);
  await run("add @acme/badge");
  comment("You add a tone of your own. Then the registry changes the same file.");
  world.write(FILE, world.read(FILE).replace("}\n", `  brand: "bg-violet-600 text-white",\n}\n`));
  publish(BADGE.replace("rounded-md", "rounded-full"));
  await run("status");
  await run("update");
  await run("diff badge");

  const page = await (await startBrowser(context)).newPage({ deviceScaleFactor: 2 });
  const ansi = Object.assign(new AnsiUp(), { use_classes: true });
  await page.setContent(`<style>${STYLE}</style><pre>${ansi.ansi_to_html(transcript.trimEnd())}</pre>`);
  fs.writeFileSync(process.argv[2], await page.locator("pre").screenshot({ omitBackground: true }));
});
