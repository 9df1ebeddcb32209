// Drives the page of one model: its scenarios, failures and links.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crate, drive, fixture, folder, plan, runTests, source } from "./setup.js";

/** @typedef {import("./setup.js").Page} Page */
/** @typedef {import("./setup.js").Scenario} Scenario */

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
  const failed = plan(fixture("shop.rs")).find(({ steps }) => steps.includes("pack"));
  assert.ok(failed);
  const shop = crate("shop", { "tests/shop.rs": source(fixture("shop.rs")) });
  return drive([join(shop, "tests/shop.rs"), ...runTests(shop, { SHOP_BUG: "panic" })], async (page) => {
    await assertShows(page, failed);
    assert.equal(await page.textContent("#detail .message"), "the box is <empty>");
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
    assert.equal(await page.locator("script:not([type=module]), img").count(), 0);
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
