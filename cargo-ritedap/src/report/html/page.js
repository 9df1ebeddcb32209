// Shows the chosen scenario. It only clones and marks elements, so no text is ever read as markup.

/** Labels smaller than this cannot be read, so a larger diagram scrolls unless it is told to fit. */
const READABLE_SCALE = 0.75;
const ZOOM_STEP = 1.25;
/** The pixels at the top of the list and of the steps that a heading covers. */
const STICKY_HEAD = 30;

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
/** In the page of a workspace, the model comes first in the address. */
const prefix = document.body.dataset.model ? `#${encodeURI(document.body.dataset.model)}/` : "#";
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
    step.tabIndex = -1;
    step.dataset.transition = id;
    step.dataset.sign = choice.dataset.signs?.[position] ?? "";
    if (stepArguments[position]) step.querySelector("b")?.append(stepArguments[position]);
    return step;
  });
  detail.replaceChildren(stamp(choice, "detail") ?? "");
  for (const step of steps) detail.querySelector(".steps")?.append(step);
  const failed = placeFailures(steps);
  // A system that chooses may have led the test off its path, and failed there.
  const stops = [...failed, ...all(detail, ":scope > .stop[data-transition]", HTMLElement)];
  const current = failed[0] ?? steps.find((step) => !step.hidden);
  if (current) current.tabIndex = 0;
  detail.scrollTop = 0;
  if (failed[0]) scrollWithin(detail, failed[0]);

  show(stamp(choice, "drawing") ?? whole);
  mark("lit", steps);
  markStops(stops);
  // The whole path where it fits, and else its failure or its start.
  reveal(stops[0] ?? current, all(canvas, ".lit", SVGElement));
  announce(path.map(Number));
  scrollWithin(list.firstElementChild ?? list, choice);
}

function chooseNone() {
  for (const choice of choices) choice.checked = false;
  detail.replaceChildren();
  show(whole ?? new Text("Choose a scenario to see its part of the model."));
  mark("lit", []);
  markStops([]);
  zoom(fittingScale());
  announce([]);
}

/**
 * Moves each failure of the chosen scenario under its step, and returns those steps.
 * @param {HTMLElement[]} steps
 */
function placeFailures(steps) {
  const numbered = steps.filter((step) => step.classList.contains("step"));
  return all(detail, ".stop[data-step]", HTMLElement).flatMap((failure) => {
    const step = numbered[Number(failure.dataset.step) - 1];
    step?.append(failure);
    return step ?? [];
  });
}

/**
 * Scrolls a box, but not the page, if it does not show all of an element.
 * @param {Element} box
 * @param {Element} element
 */
function scrollWithin(box, element) {
  const [view, own] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  if (own.top >= view.top + STICKY_HEAD && own.bottom <= view.bottom) return;
  box.scrollBy(0, own.top - view.top - Math.max((view.height - own.height) / 2, STICKY_HEAD));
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
 * Tells where the chosen scenario stopped from where others did.
 * @param {HTMLElement[]} failed
 */
function markStops(failed) {
  for (const part of all(canvas, ".stopped", SVGElement)) part.classList.remove("stopped");
  for (const step of failed) partOf(step)?.classList.add("stopped");
}

/**
 * What stands for a step in the diagram: the node of an activity's action, and else the label on its arrow.
 * @param {HTMLElement} step
 */
function partOf(step) {
  const node = canvas.querySelector(`[data-node="${step.dataset.nodes?.split(" ")[0]}"]`);
  if (node?.hasAttribute("data-standing")) return node;
  return canvas.querySelector(`.label[data-transitions~="${step.dataset.transition}"]`) ?? node;
}

/**
 * Scrolls the diagram, but not the page, to a step. In each direction in which all `parts` fit, it centres them.
 * @param {HTMLElement | undefined} step
 * @param {Element[]} parts
 */
function reveal(step, parts = []) {
  const part = step && partOf(step);
  if (!part) return;
  const [view, own] = [canvas.getBoundingClientRect(), part.getBoundingClientRect()];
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

/** Shows what the address names: a scenario, the overview, a section, or nothing in particular. */
function follow() {
  const place = location.hash.startsWith(prefix) ? location.hash.slice(prefix.length) : "";
  const choice = choices.find((each) => each.value === place);
  const isUnknown = !choice && place.startsWith("s-");
  const notice = byId("unknown");
  notice.hidden = !isUnknown;
  if (choice) {
    choose(choice);
    choice.focus({ preventScroll: true });
    byId("scenarios").scrollIntoView();
    // On a narrow screen, the steps and the diagram are below the list.
    canvas.scrollIntoView({ block: "nearest" });
  } else if (isUnknown || place === "overview") {
    notice.textContent = `This report lists no scenario “${place.slice(2)}”. The link may be to another version of the plan.`;
    chooseNone();
    byId("scenarios").scrollIntoView();
  } else {
    const first = choices.find((each) => each.closest("[data-failed]")) ?? choices[0];
    if (first && (place === "" || !detail.hasChildNodes())) choose(first);
    if (place) document.getElementById(place)?.scrollIntoView();
  }
}

/**
 * Puts what is shown into the address.
 * @param {string} place
 * @param {boolean} isBrowsing A run of such choices, as by the arrow keys, is one entry of the history.
 */
function record(place, isBrowsing) {
  byId("unknown").hidden = true;
  if (location.hash === prefix + place) return;
  if (isBrowsing && history.state?.isBrowsing) history.replaceState({ isBrowsing }, "", prefix + place);
  else history.pushState({ isBrowsing }, "", prefix + place);
}

/**
 * Moves the focus among the steps, which are one stop for the tab key.
 * @param {KeyboardEvent} event
 */
function moveAmongSteps(event) {
  const steps = all(detail, ".steps > li:not([hidden])", HTMLElement);
  const at = event.target instanceof HTMLElement ? steps.indexOf(event.target) : -1;
  const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: steps.length - 1 }[event.key];
  if (at < 0 || next === undefined) return;
  event.preventDefault();
  steps[next]?.focus();
}

/**
 * Calls `handle` with the nearest element around an event's target that matches `selector`.
 * @param {string} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: Event) => void} handle
 */
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element ? event.target.closest(selector) : null;
    if (element instanceof HTMLElement) handle(element, event);
  });
}

// The arrow keys and the search click a radio button too, with a count of 0.
on("click", "#list tbody tr", (row, event) => {
  const [choice] = all(row, "input", HTMLInputElement);
  choose(choice);
  if (event.isTrusted) choice.focus();
  record(choice.value, event instanceof UIEvent && event.detail === 0);
});
// A link to the present address changes nothing, so the browser would not tell.
on("click", "a[href^='#']", (link) => {
  if (link instanceof HTMLAnchorElement && link.hash === location.hash) follow();
});
on("click", ".steps > li", (step, event) => {
  if (!event.isTrusted) scrollWithin(detail, step);
  reveal(step);
});
on("focusin", ".steps > li", (step) => {
  for (const other of all(detail, ".steps > li", HTMLElement)) other.tabIndex = other === step ? 0 : -1;
  mark("pointed", [step]);
  reveal(step);
});
on("focusout", ".steps > li", () => mark("pointed", []));
on("pointerover", ".steps > li", (step) => mark("pointed", [step]));
on("pointerout", ".steps > li", () => mark("pointed", all(detail, ".steps > li:focus", HTMLElement)));
detail.addEventListener("keydown", moveAmongSteps);
on("click", "#clear", () => {
  chooseNone();
  record("overview", false);
});
on("click", "#smaller", () => zoom(scale / ZOOM_STEP));
on("click", "#larger", () => zoom(scale * ZOOM_STEP));
on("click", "#fit", () => zoom(fittingScale()));
on("click", "#full", () =>
  document.fullscreenElement ? document.exitFullscreen() : canvas.parentElement?.requestFullscreen(),
);
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons === 1 && event.pointerType === "mouse" && event.target !== canvas) {
    canvas.scrollBy(-event.movementX, -event.movementY);
  }
});
window.addEventListener("hashchange", follow);

zoom(Math.max(fittingScale(), READABLE_SCALE));
follow();
