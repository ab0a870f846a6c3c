// The starter's components as people use them, in one build of the Vite template.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import axe from "axe-core";
import { wcagContrast } from "culori";
import { preview } from "vite";

import { overflows } from "./starter/overflow.js";
import { eventually, openPage, screenshot, startBrowser } from "./support/browser.js";
import { linkPackages } from "./support/hub.js";
import { World, repository } from "./support/world.js";

const MAIN = `import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import * as cases from "./cases";
import "./index.css";

const Case = cases[new URLSearchParams(location.search).get("case")];
const page = Case ? <main className="grid gap-4 p-4"><h1>Cases</h1><Case /></main> : <App />;
createRoot(document.getElementById("root")).render(<StrictMode>{page}</StrictMode>);`;

const LONG_TEXTS = {
  sentence: "Send a weekly summary of all open invoices to everyone in this workspace",
  word: "accounts.payable.department.northern.region@subsidiary.example.test",
};
/** Base UI's hidden stops, which pass the focus on at once. axe-core cannot know that. */
const FOCUS_GUARD = "[data-base-ui-focus-guard]";
const THEMES = ["light", "dark", "high-contrast", "dark high-contrast"];

async function build(context) {
  const world = await World.start(context);
  await world.ok(["init", "--template", "vite", "--no-install"]);
  await world.ok(["add", "--all", "@starter", "--no-install"]);
  linkPackages(world);
  const examples = path.join(repository, "daemon/crates/registry/starter/examples");
  const filter = (file) => !file.endsWith("devtools.tsx");
  fs.cpSync(examples, path.join(world.project, "src/examples"), { recursive: true, filter });
  fs.cpSync(new URL("starter/cases.tsx", import.meta.url), path.join(world.project, "src/cases.tsx"));
  world.write("src/main.tsx", MAIN);
  await world.check("vite", ["build"]);
  const server = await preview({ root: world.project, configFile: false, preview: { host: "127.0.0.1", port: 0 } });
  context.after(() => server.close());
  return server.resolvedUrls.local[0];
}

const button = (page, name) => page.getByRole("button", { name, exact: true });
const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement);
const alertsAre = (page, count) =>
  eventually(`${count} errors show`, async () => (await page.getByRole("alert").count()) === count);
const sent = async (page) => JSON.parse(await page.locator("output").textContent());
const still = (page) =>
  page.waitForFunction(
    () =>
      !document.querySelector("[data-starting-style], [data-ending-style]") &&
      document.getAnimations().every((it) => !(it instanceof CSSTransition)),
  );

/** With real keys, since React does not hear Playwright's `fill` in Firefox. */
async function type(input, text) {
  await input.selectText();
  await input.pressSequentially(text);
}

async function choose(page, option) {
  await page.getByRole("combobox").click();
  await page.getByRole("option", { name: option }).click();
  await page.getByRole("listbox").waitFor({ state: "hidden" });
}

/** What a person would say that the form holds, in the shape in which it is sent. */
function shown(page) {
  return page.evaluate(() => {
    const ticked = [...document.querySelectorAll("[aria-checked=true]")];
    const names = ticked.map((control) => [control.closest("label").textContent.toLowerCase(), "on"]);
    return { ...Object.fromEntries(names), role: document.querySelector("[role=combobox]").textContent.toLowerCase() };
  });
}

async function changeSettings(page) {
  for (const name of ["News", "Alerts", "Public"]) await page.getByText(name, { exact: true }).click();
  await choose(page, "Editor");
}

async function assertSendsWhatItShows(page, expected) {
  await eventually(
    "the form shows its values",
    async () => JSON.stringify(await shown(page)) === JSON.stringify(expected),
  );
  const before = (await sent(page)).length;
  await button(page, "Save").click();
  await eventually("it is sent", async () => (await sent(page)).length > before);
  assert.deepEqual((await sent(page)).at(-1), expected);
}

/** Each takes `open(query)`, and runs with `Form` and with a plain `<form>`. */
const FORMS = {
  async "what is shown is sent, after an action and after a reset"(open) {
    const page = await open("case=Settings");
    await changeSettings(page);
    await assertSendsWhatItShows(page, { news: "on", public: "on", role: "editor" });
    // The page holds the state of Public, so no reset changes it.
    await assertSendsWhatItShows(page, { alerts: "on", public: "on", role: "viewer" });
    await changeSettings(page);
    await button(page, "Reset").click();
    await assertSendsWhatItShows(page, { alerts: "on", role: "viewer" });
  },

  async "a cancelled reset changes nothing"(open) {
    const page = await open("case=Settings&cancel");
    await changeSettings(page);
    await button(page, "Reset").click();
    await assertSendsWhatItShows(page, { news: "on", public: "on", role: "editor" });
  },

  async "errors show, stop the submit, and go with a reset"(open) {
    const page = await open("case=SignUp");
    const email = page.getByLabel("Email");
    await button(page, "Save").click();
    await alertsAre(page, 3);
    assert.equal(
      await email.getAttribute("aria-describedby"),
      await page.getByRole("alert").first().getAttribute("id"),
    );
    await eventually("the first error has the focus", () => isFocused(email));
    await button(page, "Reset").click();
    await alertsAre(page, 0);
    assert.equal(await page.locator("[aria-invalid]").count(), 0);

    await type(email, "a@b.test");
    await type(page.getByLabel("Team"), "admin");
    await choose(page, "Editor");
    await page.getByText("Terms").click();
    await button(page, "Save").click();
    await page.getByRole("alert").getByText("That name is taken.").waitFor();
    assert.deepEqual(await sent(page), []);

    await type(page.getByLabel("Team"), "blue");
    await email.press("Enter");
    await page.getByRole("checkbox", { checked: false }).waitFor();
    await page.getByRole("combobox").getByText("Select…").waitFor();
    assert.deepEqual(await sent(page), [{ email: "a@b.test", team: "blue", role: "editor", terms: "on" }]);
    assert.ok(await isFocused(email));
    // The form is as new, so leaving an empty field is no error yet.
    await button(page, "Help").click();
    await alertsAre(page, 0);
  },

  async "a click that leaves an invalid field counts"(open) {
    const page = await open("case=SignUp");
    await type(page.getByLabel("Email"), "ada");
    await button(page, "Help").hover({ position: { x: 20, y: 4 } });
    await page.mouse.down();
    await page.getByRole("alert").waitFor({ state: "attached" });
    await page.mouse.up();
    assert.equal(await button(page, "Help").getAttribute("title"), "pressed");
    const [error, help] = [await page.getByRole("alert").boundingBox(), await button(page, "Help").boundingBox()];
    assert.ok(error.y + error.height <= help.y);
  },
};

const OVERLAYS = {
  page: async () => {},
  select: async (page) => {
    await page.getByRole("combobox", { name: "Choice" }).click();
    await page.getByRole("option", { name: "Short" }).hover();
  },
  dialog: async (page) => {
    await button(page, "Open").click();
    await page.getByRole("dialog").waitFor();
  },
  tooltip: async (page) => {
    await button(page, "Open").press("Shift+Tab");
    await page.locator("[data-open][data-side] > [data-open]").waitFor();
  },
};

/** Calls `look` with the page as it is, and with each overlay open. */
async function withEachOverlay(page, look) {
  for (const [name, open] of Object.entries(OVERLAYS)) {
    await open(page);
    await still(page);
    await look(name);
    await page.keyboard.press("Escape");
    await page.locator("[data-open]").first().waitFor({ state: "hidden" });
  }
}

test("the starter", async (context) => {
  const url = await build(context);
  const browsers = { Chromium: await startBrowser(context), Firefox: await startBrowser(context, "Firefox") };

  for (const [name, browser] of Object.entries(browsers)) {
    const page = await openPage(context, browser, url);
    const open = (query) => page.goto(`${url}?${query}`).then(() => page);
    for (const [title, check] of Object.entries(FORMS)) {
      await context.test(`${name}, Form: ${title}`, () => check(open));
      await context.test(`${name}, <form>: ${title}`, () => check((query) => open(`${query}&plain`)));
    }

    await context.test(`${name}: the server's errors outlive their action, and go with a reset`, async () => {
      await open("case=Refused");
      await type(page.getByLabel("Code"), "1234");
      await button(page, "Save").click();
      await eventually("React has reset the form", async () => (await page.getByLabel("Code").inputValue()) === "");
      await page.getByRole("heading").click();
      await page.getByRole("alert").getByText("That code has expired.").waitFor();
      await button(page, "Reset").click();
      await alertsAre(page, 0);
    });

    await context.test(`${name}: a tall dialog opens at its title, and a short one at its first control`, async () => {
      await open("case=Terms");
      await button(page, "Read 60").click();
      await eventually("the dialog has the focus", () => isFocused(page.getByRole("dialog")));
      assert.ok((await page.getByRole("heading", { name: "Terms" }).boundingBox()).y > 0);
      await button(page, "Accept").click();
      await eventually("the focus is back", () => isFocused(button(page, "Read 60")));
      await button(page, "Read 1").click();
      await eventually("its button has the focus", () => isFocused(button(page, "Accept")));
    });
  }

  await context.test("every component passes axe-core in every theme", async (context) => {
    const page = await openPage(context, browsers.Chromium, `${url}?case=Everything`, { reducedMotion: "reduce" });
    await page.addScriptTag({ content: axe.source });
    await withEachOverlay(page, async (overlay) => {
      for (const theme of THEMES) {
        await page.evaluate((names) => (document.documentElement.className = names), theme);
        await screenshot(page, `${overlay} in ${theme}`, { fullPage: overlay === "page" });
        // A popup is drawn outside every landmark.
        const rules = { region: { enabled: overlay === "page" } };
        const { violations } = await page.evaluate(
          ([scope, rules]) => window.axe.run(scope, { rules, resultTypes: ["violations"] }),
          [{ include: overlay === "page" ? "html" : "[data-base-ui-portal]", exclude: FOCUS_GUARD }, rules],
        );
        const found = violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
        );
        assert.deepEqual(found, [], `${overlay} in ${theme}`);
        if (overlay !== "select") continue;
        const colours = await page
          .getByRole("option", { name: "Short" })
          .evaluate((row) => [row, row.parentElement].map((it) => getComputedStyle(it).backgroundColor));
        assert.ok(wcagContrast(...colours) >= 3, `the highlighted row in ${theme}: ${colours}`);
      }
    });
  });

  for (const [name, browser] of Object.entries(browsers)) {
    await context.test(`${name}: long text overflows nowhere at 320 px, in either direction`, async (context) => {
      const page = await openPage(context, browser, url, { viewport: { width: 320, height: 640 } });
      for (const [kind, text] of Object.entries(LONG_TEXTS)) {
        for (const direction of ["ltr", "rtl"]) {
          await page.goto(`${url}?${new URLSearchParams({ case: "Everything", text, dir: direction })}`);
          await withEachOverlay(page, async (overlay) => {
            await screenshot(page, `${name} ${kind} ${direction} ${overlay}`, { fullPage: overlay === "page" });
            assert.deepEqual(await page.evaluate(overflows), [], `${kind}, ${direction}, ${overlay}`);
          });
        }
      }
      const displays = await page
        .getByTestId("linked")
        .getByRole("link")
        .evaluateAll((links) => links.map((link) => getComputedStyle(link).display));
      assert.deepEqual(displays, ["inline", "inline"], "a label's links flow with its text");
      assert.equal((await button(page, "Low").boundingBox()).height, 24, "a class still sets the height");
      for (const word of ["Amount", "Transfer", "Pending"]) {
        const { height } = await page.getByTestId("tight").getByText(word).boundingBox();
        assert.ok(height <= 36, `“${word}” is broken in a tight row`);
      }
    });
  }

  await context.test("`dark:` classes follow the template's switch, and a reload remembers it", async (context) => {
    const page = await openPage(context, browsers.Chromium, url);
    const looks = async () => {
      await page.goto(`${url}?case=Tokens`);
      const { textDecorationLine, color, backgroundColor } = await page
        .getByText("Tokens")
        .evaluate((it) => ({ ...getComputedStyle(it) }));
      await page.goto(url);
      await button(page, "Switch theme").click();
      return [textDecorationLine, color, backgroundColor];
    };
    const light = ["none", "oklch(0.51 0.21 272)", "oklch(1 0 0)"];
    assert.deepEqual(await looks(), light);
    assert.deepEqual(await looks(), ["underline", "oklch(0.7 0.15 275)", "oklch(0.21 0.014 275)"]);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.deepEqual(await looks(), light);
  });

  await context.test("onFormSubmit gets shared names as lists, and controls outside a Field", async (context) => {
    const page = await openPage(context, browsers.Chromium, `${url}?case=Values`);
    await button(page, "Save").click();
    await page.getByText("Oslo").waitFor();
    assert.deepEqual(await sent(page), { tags: ["red"], news: false, role: "viewer", city: "Oslo" });
  });
});
