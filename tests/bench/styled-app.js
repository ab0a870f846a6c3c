// A Vite app in one of shadcn's styles, with every UI item and its packages.
import fs from "node:fs";
import path from "node:path";

import { serveFolder } from "./sweep/apps.js";

/** What `init` writes for shadcn, less the preset's font. */
const settings = (style) => ({
  style: style.replace("-v4", ""),
  rsc: false,
  tsx: true,
  iconLibrary: "lucide",
  tailwind: { config: "", css: "src/index.css", baseColor: "neutral", cssVariables: true },
  aliases: { components: "@/components", ui: "@/components/ui", utils: "@/lib/utils" },
});

/**
 * `folder` is a copy of shadcn's `r`. With the variable PACKAGES, that `node_modules` is linked and npm is not run.
 * @returns the names of the UI items
 */
export async function styledApp(world, folder, style) {
  serveFolder(world, `/shadcn/styles/${style}`, path.join(folder, "styles", style));
  serveFolder(world, "/shadcn/colors", path.join(folder, "colors"));
  await world.ok(["init", "--template", "vite", "--no-install"]);
  for (const file of ["wensity.json", "wensity.lock", ".wensity", "src/components"]) world.remove(file);
  world.write("components.json", settings(style));
  const linked = process.env.PACKAGES;
  if (linked) {
    fs.symlinkSync(linked, path.join(world.project, "node_modules"));
    fs.copyFileSync(path.join(linked, "../package.json"), path.join(world.project, "package.json"));
  }
  const flags = linked ? ["--no-install"] : [];
  await world.wensity(["add", "@shadcn/index", "--all", "@shadcn", "--yes", ...flags]);
  const { items } = JSON.parse(fs.readFileSync(path.join(folder, "styles", style, "registry.json"), "utf8"));
  return items.filter(({ type }) => type === "registry:ui").map(({ name }) => name);
}
