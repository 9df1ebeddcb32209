// Isolates right-to-left text, such as Arabic and Hebrew. Otherwise it draws in the arrows and digits beside it, so
// that `a → b` points the wrong way and a test's id is split. It runs first, and covers the templates too.

const RIGHT_TO_LEFT = String.raw`[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]\p{M}*`;
/** What may stand between the words of one run: no other script, and none of the page's arrows or separators. */
const BETWEEN = String.raw`[^\p{L}\n→>[\]/·]*`;
/** A number or a full stop at the very end belongs to the sentence before it. */
const ENDING = String.raw`(?:(?: \d+)?[.!?…]?$)?`;
const RUN = new RegExp(`(${RIGHT_TO_LEFT}(?:${BETWEEN}${RIGHT_TO_LEFT})*${ENDING})`, "gu");

/**
 * An element leaves no invisible character in a command that is copied.
 * @param {string} run
 */
function isolated(run) {
  const element = document.createElement("bdi");
  element.textContent = run;
  return element;
}

/**
 * For where no `<bdi>` can stand: pictures and tooltips.
 * @param {string} text
 */
const withIsolates = (text) => text.replace(RUN, "\u2067$1\u2069");

/** @param {Text} text */
function isolateText(text) {
  if (text.data.search(RUN) < 0) return;
  if (text.parentElement?.closest("svg, title, option")) {
    text.data = withIsolates(text.data);
    return;
  }
  // The runs are at the odd positions.
  text.replaceWith(...text.data.split(RUN).map((part, index) => (index % 2 === 1 ? isolated(part) : part)));
}

/** @param {ParentNode & Node} root */
function isolate(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  for (const text of texts) isolateText(text);
  for (const element of root.querySelectorAll("[title]")) {
    element.setAttribute("title", withIsolates(element.getAttribute("title") ?? ""));
  }
  for (const template of root.querySelectorAll("template")) isolate(template.content);
}

isolate(document.body);
