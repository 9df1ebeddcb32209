// Reads the chart out under the pointer or the arrow keys, and brings out the curve of an order.

const chart = /** @type {SVGSVGElement} */ (document.querySelector(".chart"));
const template = /** @type {HTMLTemplateElement} */ (document.getElementById("readings"));
/** From left to right. Each holds until the next. */
const readings = [...template.content.querySelectorAll("data")];
const rows = [...document.querySelectorAll("tr[data-order]")];
const names = rows.map((row) => row.querySelector("input")?.value);
let position = 0;

/** @param {number} next */
function read(next) {
  position = Math.min(Math.max(next, 0), readings.length - 1);
  const { value, textContent, dataset } = readings[position];
  const shares = dataset.shares?.split(" ") ?? [];
  document.getElementById("cursor")?.setAttribute("transform", `translate(${value})`);
  for (const time of document.querySelectorAll("#readout time")) time.textContent = textContent;
  for (const [index, share] of document.querySelectorAll("#readout b").entries()) {
    share.textContent = shares[index];
  }
  const spoken = names.map((name, index) => `${name} ${shares[index]}`);
  chart.setAttribute("aria-valuenow", value);
  chart.setAttribute("aria-valuetext", `After ${textContent}: ${spoken.join(", ")}`);
}

/** @param {PointerEvent} event */
function readAtPointer({ clientX, clientY }) {
  const { x } = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM()?.inverse());
  read(readings.findLastIndex((reading) => Number(reading.value) <= x));
}

/** @param {KeyboardEvent} event */
function readAtKey(event) {
  const leap = Math.ceil(readings.length / 10);
  const next = {
    ArrowLeft: position - 1,
    ArrowDown: position - 1,
    ArrowRight: position + 1,
    ArrowUp: position + 1,
    PageDown: position - leap,
    PageUp: position + leap,
    Home: 0,
    End: readings.length - 1,
  }[event.key];
  // With Alt, an arrow key goes through the browser's history.
  if (next === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  read(next);
}

/**
 * Gives a class to the curve of just this row.
 * @param {string} name
 * @param {Element | undefined} row
 */
function mark(name, row) {
  for (const curve of chart.querySelectorAll(".curve")) {
    curve.classList.toggle(name, curve.getAttribute("data-order") === row?.getAttribute("data-order"));
  }
}

chart.addEventListener("pointermove", readAtPointer);
chart.addEventListener("pointerdown", readAtPointer);
chart.addEventListener("keydown", readAtKey);
for (const row of rows) {
  row.addEventListener("change", () => mark("chosen", row));
  row.addEventListener("pointerenter", () => mark("pointed", row));
  row.addEventListener("pointerleave", () => mark("pointed", undefined));
}

mark("chosen", rows[0]);
read(readings.findIndex((reading) => "first" in reading.dataset));
