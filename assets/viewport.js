// The plane that the network lies on. vis-network pans it, zooms it and draws the arcs; the boxes ride above it.
import { element } from "./dom.js";
import { tabMemory } from "./store.js";

await new Promise((onload, onerror) =>
  document.head.append(Object.assign(element("script"), { src: new URL("vis/vis-network.min.js", import.meta.url), onload, onerror })),
);

const MARGIN = { side: 36, top: 18, bottom: 54 }; // below are the words under a box, and then the legend
const LARGEST_FIT = { desk: 1.25, hall: 2.2 };
export const READABLE = 0.8; // a scale

const plane = element("div.plane", { "aria-hidden": true });
export const layer = element("div.layer");
export const stage = element("div.stage", { role: "group", "aria-label": "Network", tabindex: -1 }, plane, layer);
export const nodes = new vis.DataSet();
export const edges = new vis.DataSet();
export const network = new vis.Network(
  plane,
  { nodes, edges },
  {
    autoResize: false,
    physics: false,
    layout: { improvedLayout: false },
    interaction: { dragNodes: false, selectable: false, hover: false, zoomSpeed: 0.7 },
    // vis only needs to know where the arcs end.
    nodes: { color: "rgba(0,0,0,0)", borderWidth: 0, margin: 1, chosen: false },
    edges: { chosen: false, arrowStrikethrough: false },
  },
);
plane.firstChild.removeAttribute("tabindex");

// `frame` names the layout that the view was set for, and `moved` says whether it is now the user's own.
let view = tabMemory.get("view") ?? { frame: null, moved: false };

export function toPlane({ clientX, clientY }) {
  const { left, top } = stage.getBoundingClientRect();
  return network.DOMtoCanvas({ x: clientX - left, y: clientY - top });
}

/** Keep the view from here on, even if the window is resized. */
export function hold(position = network.getViewPosition(), scale = network.getScale()) {
  view = { frame: view.frame, moved: true, position, scale };
  tabMemory.set("view", view);
}

function look(position, scale) {
  network.moveTo({ position, scale });
  hold(position, scale);
  placeLayer();
}

export const centre = ({ x, y }) => look({ x, y }, Math.max(network.getScale(), READABLE));

export const zoom = (factor) => look(network.getViewPosition(), Math.min(Math.max(network.getScale() * factor, 0.01), 4));

export function fit() {
  network.setSize(`${stage.clientWidth}px`, `${stage.clientHeight}px`);
  const all = nodes.get();
  const span = (axis, size) => [
    all.reduce((least, node) => Math.min(least, node[axis] - node.box[size] / 2), Infinity),
    all.reduce((most, node) => Math.max(most, node[axis] + node.box[size] / 2), -Infinity),
  ];
  const [[left, right], [top, bottom]] = all.length ? [span("x", "width"), span("y", "height")] : [[0, 0], [0, 0]];
  const presenting = document.body.matches(".presenting"); // which puts labels beside the boxes
  const [width, height] = [stage.clientWidth - (presenting ? 4.5 : 2) * MARGIN.side, stage.clientHeight - MARGIN.top - MARGIN.bottom];
  const largest = all.length ? LARGEST_FIT[presenting ? "hall" : "desk"] : 1;
  const scale = Math.max(Math.min(largest, width / (right - left), height / (bottom - top)), 0.002);
  look({ x: (left + right) / 2, y: (top + bottom + (MARGIN.bottom - MARGIN.top) / scale) / 2 }, scale);
  view.moved = false;
  tabMemory.set("view", view);
}

export function showFrame(frame) {
  if (frame === view.frame) return;
  view.frame = frame;
  fit();
}

/** Pan so that an element in the layer can be seen. */
export function reveal(target) {
  const [inner, outer] = [target.getBoundingClientRect(), stage.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right || inner.top < outer.top || inner.bottom > outer.bottom) {
    look(toPlane({ clientX: inner.left + inner.width / 2, clientY: inner.top + inner.height / 2 }), network.getScale());
  }
}

export function resize() {
  const { clientWidth: width, clientHeight: height } = stage;
  if (!width || !height) return; // between two pages
  network.setSize(`${width}px`, `${height}px`);
  if (view.moved || !nodes.length) network.moveTo(view);
  else fit();
  network.redraw();
}

function placeLayer() {
  const [{ x, y }, scale] = [network.canvasToDOM({ x: 0, y: 0 }), network.getScale()];
  layer.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  stage.classList.toggle("distant", scale < 0.55);
  stage.classList.toggle("far", scale < 0.18);
  stage.classList.toggle("remote", scale < 0.08);
}

new ResizeObserver(resize).observe(stage);
network.on("afterDrawing", placeLayer);
network.on("dragEnd", () => hold());
network.on("zoom", () => hold());

// vis hears nothing of what happens on a box, so a wheel or a pinch that starts on one is handed on.
const handOn = (type, event) => plane.querySelector("canvas").dispatchEvent(new event.constructor(type, event));

layer.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    handOn("wheel", event);
  },
  { passive: false },
);

let firstFinger = null; // its latest event, while it is alone and on a box
function followFingers(event) {
  if (event.pointerType !== "touch" || !event.isTrusted) return;
  const onBox = layer.contains(event.target);
  if (event.type === "pointermove") firstFinger &&= event;
  else if (event.isPrimary) firstFinger = onBox ? event : null;
  else {
    if (firstFinger) handOn("pointerdown", firstFinger);
    if (onBox) handOn("pointerdown", event);
    firstFinger = null;
  }
}
for (const type of ["pointerdown", "pointermove"]) stage.addEventListener(type, followFingers, true);
