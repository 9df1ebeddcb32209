// Drives the page of one model with the results of a real run.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { crate, drive, fitsWidth, fixture, isInView, runTests, source } from "./setup.js";

/** @param {string} name */
const ofTcp = (name) => source(`examples/tcp/${name}`);

// The tcp example loses every reset, and has no accepted snapshot. Short scenarios make for many failures.
const root = crate(
  "results",
  {
    "tests/shop.rs": source(fixture("shop.rs")),
    "tests/pay.rs": source("cargo-ritedap/tests/browser/pay.rs"),
    "tests/tcp/main.rs": ofTcp("tests/connection/main.rs")
      .replace("mod departures;", "")
      .replace("(rfc9293, snapshot,", "(rfc9293, snapshot, max_steps = 10,")
      .replace(/(fn get_rst\(&mut self\) \{)[^}]*/, "$1"),
    "tests/tcp/wire.rs": ofTcp("tests/connection/wire.rs"),
  },
  ofTcp("Cargo.toml").match(/^smoltcp.*/m)?.[0],
);
const results = runTests(root, { SHOP_BUG: "panic", PAY_BUG: "1" });
const [shop, pay, tcp] = ["shop.rs", "pay.rs", "tcp/main.rs"].map((file) => [
  join(root, "tests", file),
  ...results,
]);

test("the page opens on the failure, and marks its step", () =>
  drive(shop, async (page) => {
    assert.equal(await page.textContent("#detail .message"), "the box is <empty>");
    assert.deepEqual(await page.locator('.step[data-sign="✗"] b').allTextContents(), ["pack"]);
    assert.deepEqual(await page.locator('.step[data-sign="○"] b').allTextContents(), ["ship"]);
    assert.deepEqual(await page.locator("#canvas .node.stopped > title").allTextContents(), ["pack"]);
  }));

test("a failure has its whole message, its place, its command, its steps and its pin", () =>
  drive(pay, async (page) => {
    const failure = page.locator(".failure").first();
    /** @param {string} selector */
    const text = (selector) => failure.locator(selector).innerText();
    assert.equal(await text(".message"), `</script><img src=x>\n${"a long line ".repeat(300)}\nthe end`);
    assert.match(await text(".location"), /^tests\/pay\.rs:\d+:\d+$/);
    assert.match(
      await text(".command"),
      new RegExp(`^cargo test .*${(await text("h3 a")).split("_").at(-1)}`),
    );
    assert.match(await text(".taken"), /approved/);
    assert.match(await text(".shrunk"), /shortest failure/);
    assert.match(await text(".pin"), /abroad/);
    assert.equal(await page.locator("img").count(), 0);
  }));

test("the walk and the snapshot test show their failures too", () =>
  drive(tcp, async (page) => {
    await page.click("#failures .more > summary");
    for (const name of ["walk", "snapshot"]) {
      const failure = page.locator(".failure", { hasText: `${name} failed` });
      await failure.locator("summary").click();
      assert.notEqual(await failure.locator(".message").innerText(), "");
      assert.match(await failure.locator(".command").innerText(), /cargo test/);
    }
    assert.match(await page.innerText("#walk"), /failed .*step \d+/);
  }));

for (const width of [1280, 390]) {
  test(`at ${width} pixels, a failure's link shows its own step, told from those of others`, () =>
    drive(
      tcp,
      async (page) => {
        await page.click("#failures .more > summary");
        const links = await page.locator("#failures h3:has(a)").all();
        assert.ok(links.length > 8);
        for (const heading of links) {
          await heading.locator("a").click();
          await page.locator("#detail h3", { hasText: await heading.locator("a").innerText() }).waitFor();
          const number = Number((await heading.innerText()).match(/step (\d+)/)?.[1]);
          const step = page.locator("#detail .step").nth(number - 1);
          const stopped = page.locator("#canvas .stopped");
          assert.equal(
            await stopped.getAttribute("data-transitions"),
            await step.getAttribute("data-transition"),
          );
          assert.ok(await isInView(stopped), await heading.innerText());
          assert.ok(await isInView(step.locator("b")), await heading.innerText());
        }
        const fill = (/** @type {Element} */ part) => getComputedStyle(part).fill;
        const other = page.locator('#canvas .label[data-standing="failing"]:not(.stopped)').first();
        assert.notEqual(await page.locator("#canvas .stopped").evaluate(fill), await other.evaluate(fill));
      },
      { width },
    ));
}

test("at 390 pixels, names and messages can be read", () =>
  drive(
    tcp,
    async (page) => {
      assert.ok(await fitsWidth(page));
      for (const selector of ["#failures .message", "#list td"]) {
        const box = await page.locator(selector).first().boundingBox();
        assert.ok(box && box.width > 300, selector);
      }
      const isCut = (/** @type {Element[]} */ boxes) =>
        boxes.some((box) => box.scrollWidth > box.clientWidth);
      assert.ok(!(await page.locator("#list td, #list .scroll, #requirements .scroll").evaluateAll(isCut)));
    },
    { width: 390 },
  ));

test("a requirement names its scenarios with their results, failures first", () =>
  drive(shop, async (page) => {
    const links = await page.locator("#requirements tr", { hasText: "PAY-1" }).locator("li").allInnerTexts();
    assert.match(links[0], /^r\d+_\w+ ✗ failed$/);
    assert.match(links[links.length - 1], /^r\d+_\w+ ✓ passed$/);
  }));

test("a failure off the planned path shows the steps that ran, and where they stopped", () =>
  drive(pay, async (page) => {
    await page.locator("#list tr", { hasText: "apologise" }).click();
    assert.match(await page.innerText("#detail .taken"), /gateway\.approved/);
    assert.deepEqual(await page.locator("#canvas .stopped > title").allTextContents(), ["label"]);
  }));

test("the page names what was not reached, the walk, and the costs that are far off", () =>
  drive([pay[0], ...runTests(root)], async (page) => {
    assert.match(await page.innerText("#walk"), /passed.*Seed/s);
    assert.match(await page.innerText("#costs"), /weigh is declared as 1s/);
    assert.match(await page.innerText("#not-reached tbody"), /declined/);
    await page.click("#not-reached a");
    assert.match(await page.innerText("#detail .caveat"), /^Not reached: .*declined/);
  }));
