// Writes reports, also of real test runs, and opens them in headless Chromium.
// `.ci/browser` sets RITEDAP and CHROMIUM to the programs.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ id: string, name: string, steps: string[], path: { from: string, to: string }[] }} Scenario */

const repository = fileURLToPath(new URL("../../..", import.meta.url));
const scratch = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "tmp");
/** The Rust tests build their scratch crates here too, so ritedap is built once. */
const target = join(scratch, "scratch-target");

/** For models, results and pages. Commands run here. */
export const folder = mkdtempSync(join(tmpdir(), "ritedap-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} name */
export const fixture = (name) => fileURLToPath(new URL(`../report/${name}`, import.meta.url));

/**
 * The text of a file, by its path in the repository.
 * @param {string} path
 */
export const source = (path) => readFileSync(resolve(repository, path), "utf8");

/**
 * @param {string[]} args
 * @param {string} cwd
 */
export const ritedap = (args, cwd = folder) =>
  execFileSync(process.env.RITEDAP ?? "cargo-ritedap", args, {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  });

/**
 * @param {string[]} args The model's file, and options.
 * @returns {Scenario[]}
 */
export const plan = (...args) => JSON.parse(ritedap(["plan", ...args, "--json"])).scenarios;

/**
 * Writes a crate that depends on ritedap, and returns its folder.
 * @param {string} name
 * @param {Record<string, string>} files
 * @param {string} dependencies More lines for its `[dev-dependencies]`.
 */
export function crate(name, files, dependencies = "") {
  const root = join(scratch, "browser", name);
  const manifest = `[workspace]
    [profile.dev]
    debug = false
    incremental = false
    [package]
    name = "${name}"
    edition = "2024"
    [dev-dependencies]
    ritedap.path = ${JSON.stringify(repository)}
    ${dependencies}`;
  rmSync(root, { recursive: true, force: true });
  for (const [path, text] of Object.entries({ "Cargo.toml": manifest, "src/lib.rs": "", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  copyFileSync(join(repository, "Cargo.lock"), join(root, "Cargo.lock"));
  return root;
}

/**
 * Runs the tests of a crate, which may fail. It returns the arguments that give a report their results.
 * @param {string} root
 * @param {Record<string, string>} variables
 */
export function runTests(root, variables = {}) {
  const records = join(target, "ritedap");
  rmSync(records, { recursive: true, force: true });
  const env = { ...process.env, CARGO_TARGET_DIR: target, INSTA_UPDATE: "no", ...variables };
  const args = ["test", "--offline", "--tests", "--no-fail-fast"];
  const { stdout, stderr } = spawnSync("cargo", args, { cwd: root, env, encoding: "utf8" });
  assert.match(stdout, /test result/, stderr);
  const copy = mkdtempSync(join(folder, "results-"));
  cpSync(records, copy, { recursive: true });
  return ["--results", copy];
}

/**
 * Writes a report, and lets `use` drive it. The page must raise no error and make no request.
 * @param {string[]} args
 * @param {(page: Page) => Promise<void>} use
 * @param {{ cwd?: string, width?: number }} options `cwd` is the workspace to report on, if `args` name no file.
 */
export async function drive(args, use, { cwd = folder, width = 1280 } = {}) {
  const file = join(folder, "risk.html");
  ritedap(["report", ...args, "-o", file], cwd);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ viewport: { width, height: 720 } });
  page.setDefaultTimeout(10_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => dialog.dismiss().then(() => faults.push(dialog.message())));
  page.on("request", (request) => request.url().split("#")[0] === url || faults.push(request.url()));
  await page.goto(url);
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
}

/**
 * Whether all of an element is on the screen, with its middle not scrolled out of a box.
 * @param {import("playwright-core").Locator} locator
 */
export const isInView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const isOnScreen = x >= 0 && y >= 0 && x + width <= innerWidth && y + height <= innerHeight;
    return (
      isOnScreen &&
      document.elementsFromPoint(x + width / 2, y + height / 2).some((hit) => element.contains(hit))
    );
  });

/**
 * Whether the page needs no scrolling sideways.
 * @param {Page} page
 */
export const fitsWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
