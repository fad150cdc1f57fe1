// Markup from bn_ui/markup.py: patched into the page, with its controls wired to operations.
import { element, setAttribute } from "./dom.js";
import { send } from "./link.js";
import "./grid.js";
import { commit, isAhead } from "./fields.js";

export function render({ data, parentElement }) {
  patch(parentElement.querySelector(".bb") ?? parentElement.appendChild(element("div.bb")), data.html);
}

// While a button is held down nothing may move, or the click would land on something else.
let held = false;
const waiting = new Map();
addEventListener("pointerdown", (event) => (held = Boolean(event.target.closest?.(".bb.panel :is(button, input)"))), true);
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () =>
    setTimeout(() => {
      held = false;
      waiting.forEach((apply) => apply());
      waiting.clear();
    }),
  );
}

/** Make `root` show `html`, keeping the elements that are still there, and so their focus and scroll position. */
export function patch(root, html, applied = 0) {
  if (held) return void waiting.set(root, () => patch(root, html, applied));
  if (root.shown !== html) {
    const template = document.createElement("template");
    template.innerHTML = root.shown = html;
    const focused = root.contains(document.activeElement);
    morphChildren(root, template.content);
    if (focused && !root.contains(document.activeElement)) Object.assign(root, { tabIndex: -1 }).focus({ preventScroll: true });
  }
  for (const field of root.querySelectorAll("[data-change]")) {
    if (!isAhead(field, applied)) showServerValue(field);
  }
}

function showServerValue(field) {
  const value = field.options ? (field.querySelector("[selected]") ?? field.options[0]).value : field.defaultValue;
  if (field.value === value) return;
  field.value = value;
  if (field === document.activeElement && field.matches("input")) field.select();
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0]}`;

function morphChildren(parent, model) {
  const spare = new Map();
  for (const child of parent.childNodes) {
    if (!spare.has(identity(child))) spare.set(identity(child), []);
    spare.get(identity(child)).push(child);
  }
  const children = [...model.childNodes].map((wanted) => {
    const found = spare.get(identity(wanted))?.shift();
    return found ? morph(found, wanted) : wanted;
  });
  spare.forEach((unused) => unused.forEach((child) => child.remove()));
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

function morph(node, model) {
  if (node.isEqualNode(model)) return node;
  if (node.nodeType === Node.TEXT_NODE) return Object.assign(node, { data: model.data });
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    setAttribute(node, name, model.getAttribute(name));
  }
  morphChildren(node, model);
  return node;
}

document.addEventListener("click", (event) => {
  event.target.closest(".bb [data-apply]")?.closest(".bb.panel").querySelectorAll("[data-change]").forEach(commit);
  const control = event.target.closest(".bb [data-op]");
  if (!control || control.ariaDisabled === "true") return;
  commit(document.activeElement); // Safari leaves the focus in a field when a button is clicked
  send(...JSON.parse(control.dataset.op));
});
