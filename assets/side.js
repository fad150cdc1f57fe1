// The page's own panel. Like the board, it is built once a page load and moves from page to page.
import { element } from "./dom.js";
import { download, send } from "./link.js";
import { patch } from "./panel.js";

const POLL_MS = 250;
const root = element("div.bb.side");
let polling;

export function render({ parentElement }) {
  if (root.parentNode !== parentElement) parentElement.append(root);
}

root.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-download]:not([aria-disabled])");
  if (!button) return;
  button.ariaDisabled = true; // a million cases take seconds
  await download().catch(() => {});
  button.ariaDisabled = null;
});

export function showPanel(html, applied) {
  patch(root, html, applied);
  document.body.classList.toggle("in-lesson", html.includes('<div class="course">'));
  clearTimeout(polling);
  if (html.includes(" data-poll=")) polling = setTimeout(() => send("refresh"), POLL_MS);
}
