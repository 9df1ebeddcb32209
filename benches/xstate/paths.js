// Lists the paths of a chain of two-way decisions with xstate, and prints seconds, kilobytes and the count.

import process from "node:process";
import { createMachine } from "xstate";
import { getSimplePaths } from "xstate/graph";

const decisions = Number(process.argv[2]);

/** @type {Record<string, { on: Record<string, string> } | { type: "final" }>} */
const states = { [`d${decisions}`]: { type: "final" } };
for (let i = 0; i < decisions; i++) {
  // One state for each decision and none for its actions: the smallest machine with these paths.
  states[`d${i}`] = { on: { [`x${i}`]: `d${i + 1}`, [`y${i}`]: `d${i + 1}` } };
}

const start = performance.now();
const paths = getSimplePaths(createMachine({ initial: "d0", states }), {
  toState: (state) => state.status === "done",
});
const seconds = (performance.now() - start) / 1000;
console.log(`${seconds} ${process.resourceUsage().maxRSS} ${paths.length} paths`);
