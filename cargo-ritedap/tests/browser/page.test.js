// Drives the page of one model: its scenarios, its address and its search.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drive, fixture, folder, isInView, plan } from "./setup.js";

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
    // The search comes first.
    await page.keyboard.press("Tab");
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

test("the keyboard alone chooses a step", () =>
  drive([fixture("shop.rs")], async (page) => {
    const { steps } = plan(fixture("shop.rs"))[0];
    const pointed = () => page.locator("#canvas .node.pointed > title").allTextContents();
    await page.focus("#detail");
    await page.keyboard.press("Tab");
    assert.equal(await page.textContent(".step:focus b"), steps[0]);
    await page.keyboard.press("ArrowDown");
    assert.equal(await page.textContent(".step:focus b"), steps[1]);
    assert.ok((await pointed()).includes(steps[1]));
    await page.keyboard.press("End");
    assert.match(await page.innerText(".steps :focus"), /give_up/);
    await page.keyboard.press("Tab");
    assert.deepEqual(await pointed(), []);
  }));

test("the address and the history follow the chosen scenario", () =>
  drive([fixture("shop.rs")], async (page) => {
    const scenarios = plan(fixture("shop.rs"));
    /** @param {Scenario} scenario */
    const arrivesAt = (scenario) => page.locator("#detail h3", { hasText: scenario.name }).waitFor();
    await page.locator("#list tbody tr").nth(2).click();
    await page.locator("#list tbody tr").nth(1).click();
    await page.reload();
    await assertShows(page, scenarios[1]);
    await page.goBack();
    await arrivesAt(scenarios[2]);
    // A run of arrow keys is one entry.
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("ArrowUp");
    await page.goBack();
    await arrivesAt(scenarios[2]);
    await page.goBack();
    await arrivesAt(scenarios[0]);
  }));

test("a link to an unknown scenario says so, and shows no other", () =>
  drive([fixture("shop.rs")], async (page) => {
    await page.goto(`${page.url()}#s-000000`);
    await page.reload();
    assert.match(await page.innerText("#unknown"), /no scenario “000000”/);
    assert.ok(await isInView(page.locator("#unknown")));
    assert.equal(await page.locator("#detail h3, .lit, #list :checked").count(), 0);
    await page.locator("#list tbody tr").first().click();
    assert.ok(await page.isHidden("#unknown"));
  }));

test("a budgeted plan says at the top what it leaves out", () =>
  drive([fixture("shop.rs"), "--budget", "15s"], async (page) => {
    const uncovered = await page.locator("#coverage td").allTextContents();
    assert.match(
      await page.innerText("h1"),
      new RegExp(`100% of the risk .*, with ${uncovered.length} goals? uncovered`),
    );
    assert.ok((await page.innerText("header #left-out")).includes(uncovered[0]));
  }));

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

/** Writes a model of 800 states, and returns its scenarios. */
function tree() {
  const states = Array.from({ length: 800 }, (_, n) =>
    n === 0 ? "state s0;" : `state s${n}; s${(n - 1) >> 2} -[open_${n % 4}]-> s${n} -[home]-> s0;`,
  );
  const actions = "#[risk(5)] action open_0; action open_1, open_2, open_3, home;";
  writeFileSync(
    join(folder, "tree.rs"),
    `model! { lts tree { ${actions} start -> s0; ${states.join("")} } }`,
  );
  return plan("tree.rs");
}

test("a search or a click finds the scenarios through one of 800 states", () => {
  const scenarios = tree();
  /** @param {string} state */
  const through = (state) => scenarios.filter(({ path }) => path.some(({ to }) => to === state));
  return drive(["tree.rs"], async (page) => {
    /** @param {string} state */
    const assertLists = async (state) => {
      const listed = await page.$$eval("#list tr:not([hidden]) label", (labels) =>
        labels.map((label) => label.getAttribute("title")),
      );
      assert.deepEqual(
        listed,
        through(state).map(({ name }) => name),
      );
      assert.equal(
        await page.innerText("#found"),
        `${listed.length} of ${scenarios.length} through “${state}”`,
      );
    };
    // It is also the start of `s700`.
    await page.locator("#search").pressSequentially("s70");
    await assertLists("s70");
    assert.ok(await isInView(page.locator("#detail .found").first()));
    assert.equal(await page.textContent("#canvas .found > title"), "s70");

    await page.locator("#canvas .node", { has: page.locator('title:text-is("s17")') }).click();
    await assertLists("s17");
    await page.fill("#search", "nowhere");
    assert.match(await page.innerText("#found"), /^0 of/);

    const hidden = await page.locator("#list input").last().getAttribute("value");
    await page.goto(`${page.url().split("#")[0]}#${hidden}`);
    await page.locator("#list :checked").waitFor();
    assert.equal(await page.inputValue("#search"), "");
  });
});

test("a model of 800 states is drawn around the chosen scenario", () => {
  const scenarios = tree();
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
