import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { connect } from "./support/mcp.js";
import { inheritedProps, listedProps } from "./support/props-oracle.js";
import { World, repository } from "./support/world.js";

/** Its components are not where the starter's examples import them from, and its packages are this folder's. */
async function viteApp(context) {
  const world = await World.start(context);
  world.fakePackageManagers();
  await world.ok(["init", "--template", "vite", "--no-install"]);
  world.write("wensity.json", world.read("wensity.json").replaceAll("components/wensity", "kit"));
  fs.symlinkSync(path.join(repository, "tests/node/node_modules"), path.join(world.project, "node_modules"));
  return { world, ...(await connect(context, world)) };
}

async function install(tool, items) {
  const { planToken } = await tool("wensity_plan_install", { items });
  assert.equal((await tool("wensity_install", { planToken })).status, "installed");
}

/** Every prop whose type spells out a value, set to one. */
function attributes({ props }) {
  const literal = ({ type }) => (type === "boolean" ? "false" : /^"[^"]*"/.exec(type)?.[0]);
  return props
    .filter(literal)
    .map((prop) => `${prop.name}={${literal(prop)}}`)
    .join(" ");
}

test("an agent builds a contact form from what the tools tell it", async (context) => {
  const { world, client, tool } = await viteApp(context);
  assert.match(client.getInstructions(), /Show the person the plan/);

  const docs = [];
  for (const query of [
    "label and error message",
    "enter an email address",
    "write a long message",
    "agree to the terms",
    "submit",
  ]) {
    const [{ id }] = (await tool("wensity_search", { query })).results;
    docs.push(await tool("wensity_get_item", { item: id }));
  }
  assert.deepEqual(
    docs.map(({ component }) => component),
    ["Field", "Input", "Textarea", "Checkbox", "Button"],
  );
  const [field, input, textarea, checkbox, button] = docs;
  const label = field.subparts.find(({ name }) => name.endsWith("Label"));
  assert.match(attributes(button), /variant=/);

  const forms = async () => (await tool("wensity_get_conventions", { topic: "forms" })).topics[0];
  assert.equal((await forms()).registries[0].registry, "@starter");
  await install(
    tool,
    docs.map(({ id }) => id),
  );
  const notes = (await forms()).notes.join("\n");
  assert.match(notes, /register.*`Input`, `Textarea`/);
  assert.match(notes, /`Controller` for `Checkbox`/);

  const row = (control) => `<${field.component} ${attributes(field)}>
    <${label.name} ${attributes(label)}>Text</${label.name}><${control.component} ${attributes(control)} />
  </${field.component}>`;
  const form = `${docs.map(({ exports, importPath }) => `import { ${exports.join(", ")} } from "${importPath}"`).join("\n")}
    export const imported = [${docs.flatMap(({ exports }) => exports).join(", ")}]
    export const ContactForm = () => <form>
      ${[input, textarea, checkbox].map(row).join("\n")}
      <${button.component} ${attributes(button).replace(/type={"\w+"}/, "")} type="submit">Send</${button.component}>
    </form>`;
  world.write("src/contact-form.tsx", form);
  // Proof that the compiler sees the real types.
  world.write(
    "src/wrong.tsx",
    `import { Button } from "${button.importPath}"\n// @ts-expect-error\nexport const wrong = <Button variant="none" />`,
  );
  await world.check("tsc", ["--noEmit"]);
});

test("the usage of every starter item passes tsc", async (context) => {
  const { world, tool } = await viteApp(context);
  const { results, total } = await tool("wensity_search", { registry: "@starter", limit: 100 });
  assert.equal(results.length, total);
  for (const { id, name, kind } of results) {
    const { usage, importPath, warnings } = await tool("wensity_get_item", { item: id });
    assert.equal(warnings, undefined);
    assert.ok(kind === "theme" || usage.includes(`"${importPath}"`), id);
    world.write(`src/usage/${name}.tsx`, usage);
  }
  await install(
    tool,
    results.map(({ id }) => id),
  );
  await world.check("tsc", ["--noEmit"]);
});

test("the props that the starter's components have from Base UI are those that TypeScript finds", async (context) => {
  const { world, tool } = await viteApp(context);
  const names = ["checkbox", "dialog", "select", "switch", "tabs", "tooltip"];
  const ids = names.map((name) => `@starter/${name}`);
  await install(tool, ids);
  const files = names.map((name) => path.join(world.project, `src/kit/${name}.tsx`));
  const oracle = inheritedProps(world.project, files);
  const { items } = await tool("wensity_get_item", { items: ids });
  // An oracle that found nothing would agree with any list.
  assert.ok(oracle.get(files[names.indexOf("dialog")]).get("DialogContent").has("initialFocus"));
  for (const [position, docs] of items.entries()) {
    for (const [component, expected] of oracle.get(files[position])) {
      const listed = listedProps(docs, component).map(({ name }) => name);
      assert.deepEqual([...expected].filter((name) => !listed.includes(name)), [], component);
      assert.ok(!listed.includes("onMouseEnter"), component);
    }
  }
});
