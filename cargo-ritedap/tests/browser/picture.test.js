// The report's pictures, its chart, its names and its printing.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drive, fixture, folder, plan, ritedap, source } from "./setup.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Writes a model, and returns its file.
 * @param {string} name
 * @param {string} text
 */
function model(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

/** Long tours, long arrows, and a risk that its options avoid. */
const tcp = model("tcp.rs", source("examples/tcp/tests/connection/main.rs"));

/** Its one tour makes a picture that is several sheets tall. */
const states = Array.from({ length: 45 }, (_, n) => `state s${n + 1}; s${n} -[next]-> s${n + 1};`);
const chain = model(
  "chain.rs",
  `model! { lts chain { action next; state s0; start -> s0; ${states.join("")} } }`,
);

/**
 * What the picture calls each step, by the step's number.
 * @param {Page} page
 */
function numberedSteps(page) {
  return page.$$eval("#canvas .numbers > text", (texts) => {
    /** @type {string[]} */
    const names = [];
    for (const text of texts) {
      const name = text.closest(".label, .node")?.querySelector("text")?.textContent ?? "";
      for (const number of text.textContent.split(",")) names[Number(number) - 1] = name;
    }
    return names;
  });
}

/**
 * The pairs of these elements that overlap, by their texts.
 * @param {Page} page
 * @param {string} selector
 */
function overlaps(page, selector) {
  return page.$$eval(selector, (elements) => {
    const pairs = [];
    for (const [index, one] of elements.entries()) {
      for (const other of elements.slice(0, index)) {
        const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 1) pairs.push([one.textContent, other.textContent]);
      }
    }
    return pairs;
  });
}

/**
 * Where on its line a part of an element's text is drawn.
 * @param {import("playwright-core").Locator} locator
 * @param {string} part
 */
function span(locator, part) {
  return locator.evaluate((element, part) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const start = walker.currentNode.textContent?.indexOf(part) ?? -1;
      if (start < 0) continue;
      const range = new Range();
      range.setStart(walker.currentNode, start);
      range.setEnd(walker.currentNode, start + part.length);
      return range.getBoundingClientRect().left;
    }
    throw new Error(`${part} is not in ${element.textContent}`);
  }, part);
}

/**
 * @param {import("playwright-core").Locator} locator
 * @param {string[]} parts
 */
async function assertLeftToRight(locator, parts) {
  const lefts = await Promise.all(parts.map((part) => span(locator, part)));
  assert.deepEqual(
    lefts,
    lefts.toSorted((a, b) => a - b),
    parts.join(" "),
  );
}

for (const [kind, file] of [
  ["a state machine", tcp],
  ["an activity", fixture("shop.rs")],
]) {
  test(`the picture of ${kind} numbers the steps, and no number covers a text`, () =>
    drive([file], async (page) => {
      for (const [index, scenario] of plan(file).entries()) {
        await page.locator("#list input[name=scenario]").nth(index).click();
        assert.deepEqual(await numberedSteps(page), scenario.steps);
        assert.deepEqual(
          await overlaps(page, "#canvas .numbers > rect, #canvas :not(.numbers) > text:not(.small)"),
          [],
        );
      }
      await page.click("#clear");
      assert.deepEqual(await numberedSteps(page), []);
    }));
}

test("numbers that have no room are counted, and are all in the tooltip", () => {
  const text = `lts counter { var n: 0..=30 = 0; action add, stop; state open, shut; start -> open;
    open -[add if n < 30 => n += 1]-> open; open -[stop if n == 30]-> shut; }`;
  return drive([model("counter.rs", `model! { ${text} }`)], async (page) => {
    await page.locator("#list input[name=scenario]").last().click();
    const numbers = page.locator("#canvas .label", { hasText: "add" }).locator(".numbers");
    assert.equal(await numbers.locator("text").textContent(), "1,2,3,4,5,6,7 +23");
    assert.match((await numbers.locator("title").textContent()) ?? "", /^steps 1, 2, .*, 30$/);
  });
});

test("every label lies on its arrow", () =>
  drive([tcp], async (page) => {
    await page.click("#clear");
    const floating = await page.$$eval("#canvas .edge[data-transitions]", (edges) =>
      edges.flatMap((edge) => {
        if (!(edge instanceof SVGPathElement)) return [];
        const ids = edge.dataset.transitions?.split(" ") ?? [];
        const labels = ids.flatMap((id) => [
          ...document.querySelectorAll(`.label[data-transitions="${id}"]`),
        ]);
        const boxes = labels.map((label) => label.getBoundingClientRect());
        for (let length = 0; length < edge.getTotalLength(); length += 2) {
          const { x, y } = edge.getPointAtLength(length).matrixTransform(edge.getScreenCTM() ?? undefined);
          if (boxes.some((box) => x >= box.left - 1 && x <= box.right && y >= box.top && y <= box.bottom))
            return [];
        }
        return labels.map((label) => label.textContent);
      }),
    );
    assert.deepEqual(floating, []);
  }));

for (const [shape, file] of [
  ["wide", tcp],
  ["tall", chain],
]) {
  test(`a ${shape} picture is printed whole, and clear of the steps`, () =>
    drive([file], async (page) => {
      await page.click("#larger");
      // A4 within its margins.
      const sheet = { width: 703, height: 1032 };
      await page.setViewportSize(sheet);
      await page.emulateMedia({ media: "print" });
      const box = await page.locator(".diagram").boundingBox();
      assert.ok(box && box.x >= 0 && box.x + box.width <= sheet.width && box.height <= sheet.height);
      assert.deepEqual(await overlaps(page, "#list table, .steps, #detail ul, .diagram, .chart"), []);
      const clipping = await page.$$eval("main :not(svg, svg *)", (elements) =>
        elements
          .filter((element) => getComputedStyle(element).overflow !== "visible")
          .filter(
            (each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1,
          )
          .map((element) => element.outerHTML.slice(0, 80)),
      );
      assert.deepEqual(clipping, []);

      const pdf = (await page.pdf({ format: "A4" })).toString("latin1");
      const sheets = [...pdf.matchAll(/MediaBox \[0 0 ([\d.]+) ([\d.]+)/g)];
      const across = sheets.filter(([, width, height]) => Number(width) > Number(height));
      assert.equal(across.length, shape === "wide" ? 1 : 0);
    }));
}

test("imported labels appear as typed", () => {
  const file = model(
    "languages.mmd",
    `stateDiagram-v2
    state "C#" as sharp
    state "F#" as functional
    [*] --> sharp
    sharp --> functional : C
    functional --> sharp : C++
    functional --> functional : C--`,
  );
  return drive([file, "--avoid", "c_minus_minus"], async (page) => {
    const labels = await page.locator("#canvas :not(.numbers) > text").allTextContents();
    assert.deepEqual(labels.toSorted(), ["C", "C#", "C++", "F#", "○ C--"]);
    const text = await page.locator("main").innerText();
    for (const phrase of ["C++ → C#", "transition F# -[C++]-> C#", "action C--"]) {
      assert.ok(text.includes(phrase), `${phrase} is not in ${text}`);
    }
    assert.doesNotMatch(text + (await page.locator("header").innerText()), /\bc_\w+/);
    await page.locator("#canvas .node", { hasText: "F#" }).click();
    assert.equal(await page.textContent("#found"), "1 of 1 through “F#”");
    await page.fill("#search", "C++");
    assert.deepEqual(await page.locator("#detail .found b").allTextContents(), ["C++"]);
  });
});

test("Arabic and Hebrew names leave arrows and ids as they are", () => {
  const text = "lts rtl { action ادفع; state بداية, סוף; start -> بداية; بداية -[ادفع]-> סוף; }";
  const file = model("rtl.rs", `model! { ${text} }`);
  const [{ name }] = plan(file);
  return drive([file], async (page) => {
    await assertLeftToRight(page.locator("#detail .step"), ["ادفع", "→", "סוף"]);
    const goal = page.locator("#detail li", { hasText: "transition" });
    await assertLeftToRight(goal, ["بداية", "ادفع", ">", "סוף"]);
    const id = name.slice(name.lastIndexOf("_") + 1);
    assert.match(id, /^\d/, "only an id that begins with a digit is drawn into the name");
    await assertLeftToRight(page.locator("#detail h3"), ["ادفع", id]);
    assert.equal(await page.textContent("#detail h3"), name, "a copy holds no invisible character");
  });
});

test("the pointer and the keyboard read the chart", () =>
  drive([tcp], async (page) => {
    const shares = () => page.locator("#readout b").allTextContents();
    const chart = page.getByRole("slider", { name: "Declared cost" });
    await chart.press("Home");
    assert.deepEqual(await shares(), Array(6).fill("0%"));
    await chart.press("ArrowRight");
    const [cost, share] = [await page.textContent("#readout time"), (await shares())[0]];
    assert.notEqual(share, "0%");
    assert.ok(
      (await chart.getAttribute("aria-valuetext"))?.startsWith(`After ${cost}: risk_per_cost ${share}`),
    );

    const { width = 0 } = (await chart.boundingBox()) ?? {};
    await chart.hover({ position: { x: width - 5, y: 100 } });
    const ceiling = (await page.textContent("h1"))?.match(/\d+%/)?.[0];
    assert.deepEqual(await shares(), Array(6).fill(ceiling));
  }));

test("orders that agree have curves side by side", () =>
  drive([chain], async (page) => {
    const corners = await page.$$eval(".chart .curve", (curves) =>
      curves.map((curve) => curve.getBoundingClientRect()).map(({ top, right }) => [top, right]),
    );
    for (const axis of [0, 1]) {
      assert.equal(new Set(corners.map((corner) => Math.round(corner[axis]))).size, 6);
    }
  }));

test("the keyboard chooses an order, which is explained", () =>
  drive([fixture("shop.rs")], async (page) => {
    await page.locator(".chart").press("Tab");
    assert.match(await page.locator("label:has(:focus)").innerText(), /this plan: .* most for its time/);
    await page.keyboard.press("ArrowDown");
    assert.match(await page.locator("label:has(:focus)").innerText(), /total_risk\s+the riskiest first/);
    const clear = await page.$$eval(".chart .curve", (curves) =>
      curves.filter((curve) => getComputedStyle(curve).opacity === "1").map((curve) => curve.dataset.order),
    );
    assert.deepEqual(clear, ["1"]);
  }));

test("a share that no order can reach reads never, also in Markdown", async () => {
  await drive([tcp], async (page) => {
    assert.deepEqual(await page.locator("#orders td:last-child").allTextContents(), Array(6).fill("never"));
  });
  ritedap(["report", tcp, "-o", "risk.md"]);
  const markdown = readFileSync(join(folder, "risk.md"), "utf8");
  assert.equal(markdown.match(/\| never \|$/gm)?.length, 6);
  assert.match(markdown, /All scenarios together cover \d+%, so no order reaches 100%/);
});

test("a share that more time would reach does not read never", () =>
  drive([model("checkout.rs", source("examples/checkout/tests/checkout.rs"))], async (page) => {
    assert.match(await page.locator("#orders td").last().innerText(), /^over /);
  }));
