// Drives the report in headless Chromium. `.ci/browser` runs it, and sets RITEDAP and CHROMIUM to the programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ id: string, name: string, steps: string[], path: { from: string, to: string }[] }} Scenario */

const folder = mkdtempSync(join(tmpdir(), "ritedap-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} name */
const fixture = (name) => fileURLToPath(new URL(`../report/${name}`, import.meta.url));

/** @param {string[]} args */
const ritedap = (...args) =>
  execFileSync(process.env.RITEDAP ?? "cargo-ritedap", args, {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  });

/**
 * @param {string} model
 * @returns {Scenario[]}
 */
const plan = (model) => JSON.parse(ritedap("plan", model, "--json")).scenarios;

/**
 * Writes a report, and lets `use` drive it. The page must raise no error and make no request.
 * @param {string[]} args
 * @param {(page: Page) => Promise<void>} use
 */
async function drive(args, use) {
  ritedap("report", ...args, "-o", "risk.html");
  const url = pathToFileURL(join(folder, "risk.html")).href;
  const page = await browser.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => dialog.dismiss().then(() => faults.push(dialog.message())));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
}

/**
 * The page lists just this scenario's steps, and lights just its nodes.
 * @param {Page} page
 * @param {Scenario} scenario
 */
async function assertShows(page, scenario) {
  assert.equal(await page.textContent("#detail h3"), scenario.name);
  assert.deepEqual(await page.locator("#detail .step b").allTextContents(), scenario.steps);
  const lit = await page.locator("#canvas .node.lit > title").allTextContents();
  assert.deepEqual(
    new Set(lit.map((title) => title.split("\n")[0])),
    new Set(scenario.path.flatMap(({ from, to }) => [from, to])),
  );
  assert.notEqual(await page.locator("#canvas .edge.lit").count(), 0);
}

test("a click chooses a scenario", () =>
  drive([fixture("shop.rs")], async (page) => {
    for (const [index, scenario] of [...plan(fixture("shop.rs")).entries()].reverse()) {
      await page.locator("#list tbody tr").nth(index).locator("td").last().click();
      await assertShows(page, scenario);
    }
    await page.click("#clear");
    assert.equal(await page.locator(".lit").count(), 0);
  }));

test("the keyboard alone chooses a scenario", () =>
  drive([fixture("shop.rs")], async (page) => {
    const scenarios = plan(fixture("shop.rs"));
    await page.keyboard.press("Tab");
    for (const scenario of scenarios.slice(1)) {
      await page.keyboard.press("ArrowDown");
      await assertShows(page, scenario);
    }
    await page.keyboard.press("ArrowUp");
    await assertShows(page, scenarios[scenarios.length - 2]);
  }));

test("a requirement links to its scenarios", () =>
  drive([fixture("shop.rs")], async (page) => {
    const last = plan(fixture("shop.rs")).findLast(({ steps }) => steps.includes("ship"));
    assert.ok(last);
    await page.locator("#requirements tr", { hasText: "SHIP-1" }).getByRole("link").last().click();
    await assertShows(page, last);
  }));

test("the page opens on the failure, and marks its step", () => {
  const failed = plan(fixture("shop.rs")).findLast(({ steps }) => steps.includes("pack"));
  assert.ok(failed);
  const place = `step ${failed.steps.indexOf("pack") + 1} of ${failed.steps.length}: pack`;
  const output = `\nscenario ${failed.id} of \`checkout\` failed at ${place}\n\n  FAILED\n\n&lt;/script&gt;`;
  writeFileSync(
    join(folder, "junit.xml"),
    `<testsuites><testsuite name="shop"><testcase name="checkout_tests::${failed.name}">
     <failure/><system-out>${output}</system-out></testcase></testsuite></testsuites>`,
  );
  return drive([fixture("shop.rs"), "--junit", "junit.xml"], async (page) => {
    await assertShows(page, failed);
    assert.equal(await page.textContent("#detail .message"), "</script>");
    assert.deepEqual(await page.locator('.step[data-sign="✗"] b').allTextContents(), ["pack"]);
    assert.deepEqual(await page.locator('.step[data-sign="○"] b').allTextContents(), ["ship"]);
    assert.deepEqual(await page.locator('.node[data-standing="failing"] text').allTextContents(), [
      "✗ pack",
      "risk 200",
    ]);
  });
});

test("labels stay text", () =>
  drive([fixture("labels.rs")], async (page) => {
    await assertShows(page, plan(fixture("labels.rs"))[0]);
    assert.equal(await page.locator("script, img").count(), 1);
    const labels = await page.locator("#canvas text").allTextContents();
    for (const label of ["支払う", '/ </script>"完了"', "注文を待つ </svg>", `"it's" <b>paid</b>`]) {
      assert.ok(labels.includes(label), `${label} is not among ${labels}`);
    }
    assert.deepEqual(await page.locator("#requirements td:first-child").allTextContents(), [
      `"R" & 'S' | *T*`,
      "</script>",
      "要件-1",
    ]);
  }));

test("zooming scales the diagram", () =>
  drive([fixture("shop.rs")], async (page) => {
    const height = async () => (await page.locator(".diagram").boundingBox())?.height ?? 0;
    const before = await height();
    await page.click("#larger");
    assert.ok((await height()) > before * 1.2);
    await page.click("#fit");
    assert.ok(await page.$eval("#canvas", (canvas) => canvas.scrollHeight <= canvas.clientHeight));
  }));

test("a model of 800 states is drawn around the chosen scenario", () => {
  const states = Array.from({ length: 800 }, (_, n) =>
    n === 0 ? "state s0;" : `state s${n}; s${(n - 1) >> 2} -[open_${n % 4}]-> s${n} -[home]-> s0;`,
  );
  const actions = "#[risk(5)] action open_0; action open_1, open_2, open_3, home;";
  writeFileSync(
    join(folder, "tree.rs"),
    `model! { lts tree { ${actions} start -> s0; ${states.join("")} } }`,
  );
  const scenarios = plan("tree.rs");
  return drive(["tree.rs"], async (page) => {
    await page.locator("#list tbody tr").last().click();
    await assertShows(page, scenarios[scenarios.length - 1]);
    assert.ok((await page.locator("#canvas .node").count()) < 80);
  });
});

test("a wide model is drawn around the chosen scenario, and whole on request", () => {
  const states = Array.from({ length: 40 }, (_, n) => `action a${n}; state s${n}; hub -[a${n}]-> s${n};`);
  writeFileSync(join(folder, "fan.rs"), `model! { lts fan { state hub; start -> hub; ${states.join("")} } }`);
  return drive(["fan.rs"], async (page) => {
    await page.click("#clear");
    assert.equal(await page.locator("#canvas .node").count(), 41);
    await page.locator("#list tbody tr").nth(3).click();
    await assertShows(page, plan("fan.rs")[3]);
    assert.equal(await page.locator("#canvas .node").count(), 10);
  });
});
