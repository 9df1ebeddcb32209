// Shows the chosen scenario. It only clones and marks elements, so no text is ever read as markup.

/** Labels smaller than this cannot be read, so a larger diagram scrolls unless it is told to fit. */
const READABLE_SCALE = 0.75;
const ZOOM_STEP = 1.25;

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(parent, selector, type) {
  return [...parent.querySelectorAll(selector)].flatMap((element) =>
    element instanceof type ? [element] : [],
  );
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const [list, detail, canvas] = [byId("list"), byId("detail"), byId("canvas")];
const choices = all(list, "input", HTMLInputElement);
const transitions = all(document, "#transitions", HTMLTemplateElement).flatMap((template) =>
  all(template.content, "li", HTMLElement),
);
const whole = canvas.firstChild;
let scale = 1;

/**
 * A copy of one of the templates in a scenario's row.
 * @param {HTMLInputElement} choice
 * @param {string} name
 */
function stamp(choice, name) {
  const row = choice.closest("tr") ?? choice;
  return all(row, `template.${name}`, HTMLTemplateElement)[0]?.content.cloneNode(true);
}

/** @param {HTMLInputElement} choice */
function choose(choice) {
  choice.checked = true;
  const path = choice.dataset.path?.split(" ").filter(Boolean) ?? [];
  const stepArguments = choice.dataset.arguments?.split(";") ?? [];
  const steps = path.map((id, position) => {
    const step = /** @type {HTMLElement} */ (transitions[Number(id)].cloneNode(true));
    step.dataset.transition = id;
    step.dataset.sign = choice.dataset.signs?.[position] ?? "";
    if (stepArguments[position]) step.querySelector("b")?.append(stepArguments[position]);
    return step;
  });
  detail.replaceChildren(stamp(choice, "detail") ?? "");
  for (const step of steps) detail.querySelector(".steps")?.append(step);
  detail.scrollTop = 0;

  show(stamp(choice, "drawing") ?? whole);
  mark("lit", steps);
  announce(path.map(Number));
  // The whole path where it fits, and else its failure or its start.
  const focus = steps.find((step) => step.dataset.sign === "✗") ?? steps[1] ?? steps[0];
  reveal(focus, all(canvas, ".lit", SVGElement));
}

/**
 * Tells the other scripts that a scenario is drawn and marked.
 * @param {number[]} path Its transitions in order. It is empty for the overview.
 */
function announce(path) {
  document.dispatchEvent(new CustomEvent("ritedap:scenario", { detail: { path } }));
}

/** @param {Node | null} drawing */
function show(drawing) {
  // A reader who has zoomed in stays so while the drawing stays the same.
  if (drawing && drawing === canvas.firstChild && scale >= READABLE_SCALE) return;
  canvas.replaceChildren(drawing ?? "The page has no room to draw this scenario.");
  zoom(Math.max(fittingScale(), READABLE_SCALE));
}

/**
 * Gives a class to just those parts of the diagram that these steps pass.
 * @param {string} name
 * @param {HTMLElement[]} steps
 */
function mark(name, steps) {
  const taken = new Set(steps.map((step) => step.dataset.transition));
  const nodes = new Set(steps.flatMap((step) => step.dataset.nodes?.split(" ")));
  for (const part of all(canvas, "[data-node], [data-transitions]", SVGElement)) {
    const ids = part.dataset.transitions?.split(" ");
    part.classList.toggle(name, ids ? ids.some((id) => taken.has(id)) : nodes.has(part.dataset.node));
  }
}

/**
 * Scrolls the diagram, but not the page, to a step. In each direction in which all `parts` fit, it centres them.
 * @param {HTMLElement | undefined} step
 * @param {Element[]} parts
 */
function reveal(step, parts = []) {
  const node = canvas.querySelector(`[data-node="${step?.dataset.nodes?.split(" ")[0]}"]`);
  if (!node) return;
  const [view, own] = [canvas.getBoundingClientRect(), node.getBoundingClientRect()];
  const boxes = [own, ...parts.map((part) => part.getBoundingClientRect())];
  /** @type {(near: "left" | "top", far: "right" | "bottom") => number} */
  const offset = (near, far) => {
    const span = [Math.min(...boxes.map((box) => box[near])), Math.max(...boxes.map((box) => box[far]))];
    const [from, to] = span[1] - span[0] <= view[far] - view[near] ? span : [own[near], own[far]];
    return (from + to - view[near] - view[far]) / 2;
  };
  canvas.scrollBy(offset("left", "right"), offset("top", "bottom"));
}

const diagram = () => all(canvas, "svg", SVGSVGElement).at(0);

function fittingScale() {
  const box = diagram()?.viewBox.baseVal;
  if (!box) return 1;
  return Math.min((canvas.clientWidth - 2) / box.width, (canvas.clientHeight - 2) / box.height, 1.2);
}

/**
 * Zooms around the middle of what is shown.
 * @param {number} next
 */
function zoom(next) {
  const svg = diagram();
  if (!svg) return;
  const [halfWidth, halfHeight] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
  const [x, y] = [(canvas.scrollLeft + halfWidth) / scale, (canvas.scrollTop + halfHeight) / scale];
  scale = Math.min(Math.max(next, 0.02), 4);
  svg.style.width = `${svg.viewBox.baseVal.width * scale}px`;
  svg.style.height = `${svg.viewBox.baseVal.height * scale}px`;
  canvas.scrollTo(x * scale - halfWidth, y * scale - halfHeight);
}

/** @param {string} hash */
function follow(hash) {
  const choice = choices.find((each) => `#${each.value}` === hash);
  if (!choice) return;
  choose(choice);
  choice.focus();
  byId("scenarios").scrollIntoView();
}

/**
 * Calls `handle` with the nearest element around an event's target that matches `selector`.
 * @param {string} type
 * @param {string} selector
 * @param {(element: HTMLElement) => void} handle
 */
function on(type, selector, handle) {
  document.addEventListener(type, ({ target }) => {
    const element = target instanceof Element ? target.closest(selector) : null;
    if (element instanceof HTMLElement) handle(element);
  });
}

// The arrow keys click a radio button too.
on("click", "#list tbody tr", (row) => {
  const [choice] = all(row, "input", HTMLInputElement);
  choose(choice);
  choice.focus();
});
on("click", "a[href^='#s-']", (link) => follow(link.getAttribute("href") ?? ""));
on("click", ".steps li", reveal);
on("pointerover", ".steps li", (step) => mark("pointed", [step]));
on("pointerout", ".steps li", () => mark("pointed", []));
on("click", "#clear", () => {
  for (const choice of choices) choice.checked = false;
  detail.replaceChildren();
  show(whole);
  mark("lit", []);
  announce([]);
  zoom(fittingScale());
});
on("click", "#smaller", () => zoom(scale / ZOOM_STEP));
on("click", "#larger", () => zoom(scale * ZOOM_STEP));
on("click", "#fit", () => zoom(fittingScale()));
on("click", "#full", () =>
  document.fullscreenElement ? document.exitFullscreen() : canvas.parentElement?.requestFullscreen(),
);
for (const type of ["pointerover", "pointerout"]) {
  on(type, "tr[data-order]", (row) => {
    const curve = document.querySelector(`.chart [data-order="${row.dataset.order}"]`);
    curve?.classList.toggle("pointed", type === "pointerover");
  });
}
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons === 1 && event.pointerType === "mouse" && event.target !== canvas) {
    canvas.scrollBy(-event.movementX, -event.movementY);
  }
});
window.addEventListener("hashchange", () => follow(location.hash));

zoom(Math.max(fittingScale(), READABLE_SCALE));
const first = choices.find((choice) => choice.closest("[data-failed]")) ?? choices[0];
choose(first);
list.firstElementChild?.scrollBy(0, first.getBoundingClientRect().y - list.getBoundingClientRect().y - 120);
follow(location.hash);
