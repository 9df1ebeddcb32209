// Narrows the list to the scenarios that pass a state, take a step, or have a name.

/** A pointer that moves further than this, in pixels, drags the picture and chooses nothing. */
const DRAG = 4;

const field = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const status = /** @type {HTMLElement} */ (document.getElementById("found"));
const canvas = /** @type {HTMLElement} */ (document.getElementById("canvas"));
const template = /** @type {HTMLTemplateElement} */ (document.getElementById("transitions"));

const options = [.../** @type {HTMLDataListElement} */ (document.getElementById("nodes")).options];
const nodeNames = options.map((option) => option.value);
const transitions = [...template.content.querySelectorAll("li")].map((step) => ({
  nodes: step.dataset.nodes?.split(" ").map(Number) ?? [],
  name: step.dataset.name ?? "",
  label: step.dataset.label ?? "",
}));
const scenarios = [...(document.getElementById("list")?.querySelectorAll("input") ?? [])].map((choice) => ({
  choice,
  row: choice.closest("tr") ?? choice,
  name: choice.closest("label")?.title ?? "",
  path: choice.dataset.path?.split(" ").filter(Boolean).map(Number) ?? [],
}));
/** What the page shows for each name, which differs where a label was imported. Either can be looked for. */
const labels = new Map([
  ...options.map(({ value, label }) => /** @type {const} */ ([value, label])),
  ...transitions.map(({ name, label }) => /** @type {const} */ ([name, label])),
]);
const names = new Set([...labels].flat());

/** Whether a name is what the reader looks for. A whole name finds only itself, so `s1` does not find `s10`. */
function matcher() {
  const query = field.value.trim();
  /** @param {string} name */
  return (name) => {
    if (query === "") return false;
    const spellings = [name, labels.get(name) ?? name];
    if (names.has(query)) return spellings.includes(query);
    return spellings.some((spelling) => spelling.toLowerCase().includes(query.toLowerCase()));
  };
}

/** For each transition, whether it or one of its ends is looked for. */
function foundTransitions() {
  const matches = matcher();
  return transitions.map(
    ({ name, nodes }) => matches(name) || nodes.some((node) => matches(nodeNames[node])),
  );
}

function filter() {
  const query = field.value.trim();
  const [matches, isFound] = [matcher(), foundTransitions()];
  for (const { row, name, path } of scenarios) {
    row.hidden = query !== "" && !matches(name) && !path.some((id) => isFound[id]);
  }
  const left = scenarios.filter(({ row }) => !row.hidden);
  const relation = nodeNames.some((name) => name === query || labels.get(name) === query)
    ? "through"
    : "with";
  status.textContent = query && `${left.length} of ${scenarios.length} ${relation} “${query}”`;
  if (!left.some(({ choice }) => choice.checked)) left[0]?.choice.click();
  markFound();
}

function markFound() {
  const [matches, isFound] = [matcher(), foundTransitions()];
  for (const node of canvas.querySelectorAll("[data-node]")) {
    node.classList.toggle("found", matches(nodeNames[Number(node.getAttribute("data-node"))]));
  }
  for (const step of document.querySelectorAll("#detail .steps > li")) {
    step.classList.toggle("found", isFound[Number(step.getAttribute("data-transition"))]);
  }
}

/** Brings the first step that was found into view, unless the scenario has a failure to show. */
function revealFound() {
  const step = document.querySelector("#detail .found:not([hidden])");
  if (step instanceof HTMLElement && !document.querySelector("#detail .stop")) step.click();
}

field.addEventListener("input", () => {
  filter();
  revealFound();
});
document.addEventListener("ritedap:scenario", () => {
  // A link may lead to a scenario that the search has hidden.
  if (scenarios.some(({ choice, row }) => choice.checked && row.hidden)) {
    field.value = "";
    filter();
  }
  markFound();
  revealFound();
});

let pressed = { x: 0, y: 0 };
canvas.addEventListener("pointerdown", ({ x, y }) => {
  pressed = { x, y };
});
canvas.addEventListener("click", ({ target, x, y }) => {
  const node = target instanceof Element ? target.closest("[data-node]") : null;
  if (!node || Math.hypot(x - pressed.x, y - pressed.y) > DRAG) return;
  const name = nodeNames[Number(node.getAttribute("data-node"))];
  const label = labels.get(name) ?? name;
  const isShared = [...labels.values()].filter((other) => other === label).length > 1;
  const query = isShared ? name : label;
  field.value = field.value === query ? "" : query;
  filter();
});
