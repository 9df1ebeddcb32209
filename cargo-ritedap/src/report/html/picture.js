// Writes the numbers of the chosen scenario's steps into its picture, at the places that `numbers.rs` left for them.

const SVG = "http://www.w3.org/2000/svg";
/** As in `label.rs` and `numbers.rs`. */
const COLUMN = 6.4;
const PADDING = 10;
const HEIGHT = 14;

/**
 * `3,17,25`, or as many as fit and a count of the rest: `3,17 +4`.
 * @param {number[]} numbers
 * @param {number} columns
 */
function fit(numbers, columns) {
  let text = numbers.join(",");
  for (let shown = Math.min(numbers.length - 1, columns); text.length > columns && shown > 0; shown--) {
    text = `${numbers.slice(0, shown).join(",")} +${numbers.length - shown}`;
  }
  return text;
}

/**
 * @param {string} name
 * @param {Record<string, number>} attributes
 * @param {string} text
 */
function element(name, attributes, text = "") {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/**
 * @param {Element} place
 * @param {number[]} numbers
 */
function write(place, numbers) {
  const text = fit(numbers, Number(place.getAttribute("data-columns")));
  const width = text.length * COLUMN + PADDING;
  place.append(
    element("title", {}, `${numbers.length === 1 ? "step" : "steps"} ${numbers.join(", ")}`),
    element("rect", { y: -HEIGHT / 2, width, height: HEIGHT, rx: HEIGHT / 2 }),
    element("text", { x: width / 2 }, text),
  );
}

/** @param {number[]} path */
function number(path) {
  /** @type {Map<number, { place: Element, numbers: number[] }>} */
  const steps = new Map();
  for (const place of document.querySelectorAll("#canvas .numbers")) {
    place.replaceChildren();
    steps.set(Number(place.getAttribute("data-step")), { place, numbers: [] });
  }
  // A transition that runs no action has no place, and does not count.
  for (const [index, id] of path.filter((id) => steps.has(id)).entries()) {
    steps.get(id)?.numbers.push(index + 1);
  }
  for (const { place, numbers } of steps.values()) {
    if (numbers.length > 0) write(place, numbers);
  }
}

document.addEventListener("ritedap:scenario", (event) => {
  if (event instanceof CustomEvent) number(event.detail.path);
});
