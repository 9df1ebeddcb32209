// Lists the paths of a chain of two-way decisions with xstate, and prints seconds, kilobytes and the count.

import process from "node:process";
import { createMachine } from "xstate";
import { getSimplePaths } from "xstate/graph";

const decisions = Number(process.argv[2]);
// With a state for each action it is the graph that ritedap lists; without, the smallest with as many paths.
const withActions = process.argv[3] === "actions";

/** @type {Record<string, { on: Record<string, string> } | { type: "final" }>} */
const states = { [`d${decisions}`]: { type: "final" } };
for (let i = 0; i < decisions; i++) {
  const [x, y, next] = [`x${i}`, `y${i}`, `d${i + 1}`];
  states[`d${i}`] = { on: { x: withActions ? x : next, y: withActions ? y : next } };
  if (withActions) {
    states[x] = { on: { next } };
    states[y] = { on: { next } };
  }
}

const start = performance.now();
const paths = getSimplePaths(createMachine({ initial: "d0", states }), {
  toState: (state) => state.status === "done",
});
const seconds = (performance.now() - start) / 1000;
console.log(`${seconds} ${process.resourceUsage().maxRSS} ${paths.length} paths`);
