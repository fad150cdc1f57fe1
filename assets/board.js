// The canvas with its toolbar and chips. It is built once a page load, and moves from page to page as it is.
import { drawArcs, forgetColours } from "./arcs.js";
import { drawBoxes, lightBoxes, showBeliefs } from "./boxes.js";
import { element, embedded, setAttribute, trouble } from "./dom.js";
import { showEarlierWork } from "./earlier.js";
import { find, setLabels } from "./finding.js";
import { context } from "./gestures.js";
import { connect } from "./link.js";
import { addNode, followBoxes } from "./naming.js";
import { patch } from "./panel.js";
import { present } from "./presenting.js";
import { fullAddress } from "./sharing.js";
import { showPanel } from "./side.js";
import { fit, layer, resize, showFrame, stage, zoom } from "./viewport.js";

const chrome = {
  toolbar: element("div.toolbar", { role: "group", "aria-label": "Canvas tools" }),
  watched: element("div.watched"),
  legend: element("div.legend"),
  notices: element("div.notices", { role: "status" }),
  chips: element("div.chips"),
};
const warnings = {
  offline: element("p.warning", { hidden: "" }, "Waiting for the server. Your changes are kept, and apply when it answers."),
  unsaved: element("p.warning", { hidden: "" }, "This browser is not storing your work. Save it to a file before you leave."),
};
const top = element("div.top", {}, ...Object.values(warnings));
const foot = element("div.foot", {}, chrome.legend, chrome.notices, chrome.chips);
const root = element("div.bb.board", {}, chrome.toolbar, top, stage, chrome.watched, foot);

if (embedded) {
  document.body.classList.add("embedded");
  root.append(element("a.full", { href: fullAddress, target: "_blank", rel: "noopener" }, "Open in Beliefboard"));
}

// Gliding bars cost a dozen frames a click. A machine that is already late with its answers does without for a while.
const [LATE_MS, HURRY_MS] = [60, 20000]; // later than this, a click cannot be on screen within 100 ms
let lateAt = 0;

let drawing, view;
let pointedAt = null; // the element in a panel whose data-light shows in place of the page's highlight

export function render({ data, parentElement, setStateValue }) {
  if (root.parentNode !== parentElement) {
    parentElement.append(root);
    resize();
  }
  connect(data, show, (token) => setStateValue("reframe", token));
}

function show(message) {
  view = message.view;
  if (message.drawing) {
    drawing = message.drawing;
    drawBoxes(drawing.nodes);
    setLabels(drawing.titles);
  }
  Object.assign(context, { titleClick: view.titleClick, selected: view.selected, locked: view.locked || embedded });
  stage.classList.toggle("locked", context.locked);
  stage.classList.toggle("foreign", view.foreign);
  setAttribute(stage, "data-mode", view.mode);
  setAttribute(stage, "style", `--number:${view.numberWidth}`);
  if (!message.drawing && message.waited > LATE_MS) lateAt = Date.now();
  layer.classList.toggle("hurried", Date.now() - lateAt < HURRY_MS);
  showBeliefs(view);
  pointedAt = null;
  light();
  showFrame(view.frame);
  followBoxes();
  for (const [part, html] of Object.entries(view.chrome)) patch(chrome[part], html);
  showPanel(message.panel, message.applied);
}

function light() {
  if (!view) return;
  const highlight = pointedAt ? JSON.parse(pointedAt.dataset.light) : view.highlight;
  lightBoxes(highlight);
  drawArcs(drawing, view, highlight);
}

for (const type of ["pointerover", "focusin", "focusout"]) {
  document.addEventListener(type, (event) => {
    const lighter = (target) => target?.closest?.("[data-light]");
    const found = (type === "focusout" ? null : lighter(event.target)) ?? lighter(document.activeElement) ?? null;
    if (found === pointedAt) return;
    pointedAt = found;
    light();
  });
}

const acts = { add: () => addNode(), zoomIn: () => zoom(1.3), zoomOut: () => zoom(1 / 1.3), fit, find, present, earlier: () => showEarlierWork(root) };
chrome.toolbar.addEventListener("click", (event) => acts[event.target.closest("[data-act]")?.dataset.act]?.());

for (const [kind, warning] of Object.entries(warnings)) {
  trouble.addEventListener(kind, ({ detail }) => (warning.hidden = !detail));
}

// A change of theme fires no event, but it does change this element's colour, which has a transition.
root.addEventListener("transitionend", (event) => {
  if (event.target !== root) return;
  forgetColours();
  light();
});
