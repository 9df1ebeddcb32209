// Drives the page of a whole workspace.

import assert from "node:assert/strict";
import { test } from "node:test";
import { crate, drive, fitsWidth, fixture, isInView, runTests, source } from "./setup.js";

/** @param {string} name */
const model = (name) => `ritedap::model! { activity ${name} { #[risk(5)] action go; start -> go -> end; } }`;

/** @param {string} name */
const tested = (name) => `${model(name)}
  struct System;
  #[ritedap::tests(${name})]
  impl System { fn start() -> Self { Self } fn go(&mut self) {} }`;

// Thirty models: one fails, one has no tests, and two share a name.
const passing = Array.from({ length: 26 }, (_, n) => `mod m${n} { ${tested(`model_${n}`)} }`);
const twins = ["left", "right"].map((side) => `mod ${side} { ${tested("größe")} }`);
const cwd = crate("several", {
  "tests/many.rs": [...passing, ...twins, model("idle")].join("\n"),
  "tests/shop.rs": source(fixture("shop.rs")),
});
const results = runTests(cwd, { SHOP_BUG: "panic" });

test("the total is on top, and the worst models come first", () =>
  drive(
    results,
    async (page) => {
      assert.match(await page.innerText("h1"), /^1 of 30 models failed/);
      const names = await page.locator("#models .name").allTextContents();
      assert.deepEqual(names.slice(0, 3), ["checkout", "idle", "model_0"]);
      // No model's page is laid out before it is asked for.
      assert.equal(await page.locator("iframe, svg").count(), 0);
    },
    { cwd },
  ));

test("links into a model survive a reload, and the history leads back", () =>
  drive(
    results,
    async (page) => {
      /** @param {string} name */
      const arrivesAt = (name) => page.locator("#detail h3", { hasText: name }).waitFor();
      const link = page.locator("#models .links a").nth(1);
      const failed = await link.innerText();
      await link.click();
      await arrivesAt(failed);
      assert.ok(await isInView(page.locator("#canvas .stopped")));

      const other = page.locator("#requirements a").last();
      const name = await other.innerText();
      await other.click();
      await arrivesAt(name);
      assert.match(page.url(), /#checkout\/s-\w+$/);
      await page.reload();
      await arrivesAt(name);
      await page.goBack();
      await arrivesAt(failed);
      await page.goBack();
      await page.locator("#models").waitFor();
    },
    { cwd },
  ));

test("models of one name have a page each", () =>
  drive(
    results,
    async (page) => {
      const addresses = new Set();
      for (const index of [0, 1]) {
        await page.locator("#models .name", { hasText: "größe" }).nth(index).click();
        await page.locator("#list tbody tr").click();
        await page.reload();
        assert.ok(await page.locator("#list input").evaluate((input) => input === document.activeElement));
        addresses.add(page.url());
        await page.click("#back");
      }
      assert.equal(addresses.size, 2);
    },
    { cwd },
  ));

test("a link to an unknown model says so", () =>
  drive(
    results,
    async (page) => {
      await page.evaluate(() => location.assign("#gone/s-000000"));
      await page.locator("#unknown", { hasText: "no model “gone”" }).waitFor();
    },
    { cwd },
  ));

test("the table fits 390 pixels, and prints whole", () =>
  drive(
    results,
    async (page) => {
      assert.ok(await fitsWidth(page));
      const summary = await page.locator(".suite").first().boundingBox();
      assert.ok(summary && summary.width > 300);
      const name = await page.locator("#models td").first().boundingBox();
      assert.ok(name && name.width > 150);
      await page.emulateMedia({ media: "print" });
      assert.ok(await page.$eval("#models .scroll", (box) => box.scrollHeight <= box.clientHeight));
    },
    { cwd, width: 390 },
  ));
