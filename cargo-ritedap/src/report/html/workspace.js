// Swaps in the page of the model that the address names, as in `#checkout/s-3f9a1c`.

/** The part of the address before the `/`. It is empty for the table of models. */
function modelInAddress() {
  const [model] = location.hash.slice(1).split("/");
  try {
    return decodeURIComponent(model);
  } catch {
    return model;
  }
}

/** @param {HTMLTemplateElement} page */
function show(page) {
  const scripts = /** @type {HTMLTemplateElement} */ (document.getElementById("scripts"));
  for (const link of page.content.querySelectorAll("a[href^='#']:not(#back)")) {
    link.setAttribute("href", `#${model}/${link.getAttribute("href")?.slice(1)}`);
  }
  document.body.dataset.model = model;
  document.body.replaceChildren(page.content);
  document.title = `${document.querySelector(".model b")?.textContent}: ${document.querySelector("h1")?.textContent}`;
  for (const script of document.importNode(scripts.content, true).querySelectorAll("script")) {
    // Without this, added scripts run in any order.
    script.async = false;
    document.body.append(script);
  }
}

const model = modelInAddress();
const page = [...document.querySelectorAll("template")].find((each) => each.dataset.address === model);
if (page) {
  show(page);
} else if (model) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("unknown"));
  notice.textContent = `This report has no model “${model}”.`;
  notice.hidden = false;
}

// The scripts of a model's page hold on to its elements, so another model needs a fresh document.
window.addEventListener("hashchange", (event) => {
  if (modelInAddress() === model) return;
  event.stopImmediatePropagation();
  // The place to which one page was scrolled means nothing in the next.
  history.scrollRestoration = "manual";
  location.reload();
});
