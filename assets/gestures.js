// What the pointer and the keyboard do on the canvas.
import { arcAt } from "./arcs.js";
import { boxes, moveBox, nameAt } from "./boxes.js";
import { isTextField } from "./dom.js";
import { send } from "./link.js";
import { addNode, rename } from "./naming.js";
import { hold, layer, network, reveal, stage, toPlane } from "./viewport.js";

const DRAG_FROM = { mouse: 5, other: 12 }; // pixels
const NUDGE = 20;
const CLEAR = 30;

// The canvas is locked while it shows a network that was derived from the user's own.
export const context = { titleClick: ["select"], selected: null, locked: false };

let dragged = false; // a drag ends in a click, which must do nothing
let arcFrom = null; // the node that an arc is being drawn from
let pointer = null;
let target = null;

function aim(from, to = null, at = null) {
  boxes.get(target)?.removeAttribute("data-aim");
  [arcFrom, target, pointer] = [from, to, at];
  const words = to !== from ? "draw an arc to here" : at ? "from its own previous step" : "now pick the other box";
  boxes.get(target)?.setAttribute("data-aim", words);
  stage.classList.toggle("aiming", arcFrom !== null);
  network.redraw();
}

network.on("afterDrawing", (pen) => {
  const start = boxes.get(arcFrom);
  if (!start || !pointer) return;
  Object.assign(pen, { strokeStyle: getComputedStyle(layer).caretColor, lineWidth: 3 });
  pen.setLineDash([9, 7]);
  pen.beginPath();
  pen.moveTo(start.x, start.y);
  pen.lineTo(pointer.x, pointer.y);
  pen.stroke();
  pen.setLineDash([]);
});

const boxesUnder = (event) => document.elementsFromPoint(event.clientX, event.clientY).map(nameAt).filter(Boolean);

layer.addEventListener("pointerdown", (down) => {
  const name = nameAt(down.target);
  dragged = false;
  if (!name || down.button !== 0 || !down.isPrimary || context.locked) return;
  const [box, grip, drawing] = [boxes.get(name), toPlane(down), down.target.matches(".handle")];
  const home = { x: box.x, y: box.y };
  const listening = new AbortController();
  const on = (type, handle) => addEventListener(type, handle, { signal: listening.signal, capture: true });
  let left = false; // whether the pointer has been well clear of the box, so that coming back is meant

  on("pointermove", (event) => {
    dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > (DRAG_FROM[down.pointerType] ?? DRAG_FROM.other);
    if (!dragged || !boxes.has(name)) return;
    const at = toPlane(event);
    if (!drawing) moveBox(name, { x: Math.round(home.x + at.x - grip.x), y: Math.round(home.y + at.y - grip.y) });
    box.classList.toggle("lifted", !drawing);
    left ||= Math.abs(at.x - box.x) > box.size.width / 2 + CLEAR || Math.abs(at.y - box.y) > box.size.height / 2 + CLEAR;
    const to = boxesUnder(event).find((other) => other !== name || (drawing && left));
    aim(name, to ?? null, drawing ? at : null);
  });
  const finish = (event) => {
    listening.abort();
    if (!dragged || !boxes.has(name)) return;
    const [to, completed] = [target, event.type === "pointerup"];
    box.classList.remove("lifted");
    aim(null);
    hold();
    // Nobody wants one box on top of another, so dropping it there draws an arc too.
    if (to || !completed) moveBox(name, home);
    if (completed && to) send("add_arc", name, to);
    else if (completed && !drawing) send("move_node", name, box.x, box.y);
    setTimeout(() => (dragged = false));
  };
  on("pointerup", finish);
  on("pointercancel", finish);
  on("pointerdown", finish); // a second finger makes it a pinch
});

stage.addEventListener("pointermove", (event) => {
  if (arcFrom === null || event.buttons) return;
  const to = nameAt(event.target) ?? null;
  aim(arcFrom, to, to === arcFrom ? null : toPlane(event));
});

layer.addEventListener("click", (event) => {
  const [name, state] = [nameAt(event.target), event.target.closest(".state")];
  if (!name || dragged || event.target.matches(".more")) return;
  if (arcFrom !== null) {
    if (name !== arcFrom) send("add_arc", arcFrom, name);
    aim(null);
  } else if (state) send("click_state", name, state.dataset.state, event.shiftKey, event.altKey);
  else if (event.target.matches(".handle")) aim(name, name);
  else send(...context.titleClick, name);
});

layer.addEventListener("dblclick", (event) => {
  if (event.target.matches(".title") && !context.locked) rename(nameAt(event.target));
});

layer.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && reveal(target));

network.on("click", ({ pointer }) => {
  if (!isTextField(document.activeElement) || !stage.contains(document.activeElement)) stage.focus({ preventScroll: true });
  const arc = arcAt(pointer.canvas);
  if (arcFrom !== null) aim(null);
  else if (arc || context.selected) send("select", arc);
});

// Not vis's doubleClick: after a double tap it comes too early, and the browser takes the focus back from the name.
stage.addEventListener("dblclick", (event) => {
  if (event.target.matches("canvas") && !context.locked && !arcAt(toPlane(event))) addNode(toPlane(event));
});

layer.addEventListener("keydown", (event) => {
  if (!event.target.matches(".title") || context.locked) return;
  const name = nameAt(event.target);
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const cell = event.key === "Enter" && name === context.selected && arcFrom === null && document.querySelector(".bb .grid input");
  if (step) {
    const at = { x: boxes.get(name).x + NUDGE * step[0], y: boxes.get(name).y + NUDGE * step[1] };
    hold();
    moveBox(name, at);
    send("move_node", name, at.x, at.y);
  } else if (cell) cell.focus();
  else return;
  event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (isTextField(event.target) || !stage.isConnected) return;
  const [key, command] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const focused = event.target.matches(".title") ? nameAt(event.target) : null;
  const subject = focused ?? context.selected;
  const onCanvas = event.target === document.body || stage.contains(event.target);
  if (command && (key === "z" || key === "y")) send(key === "y" || event.shiftKey ? "redo" : "undo");
  else if (key === "escape" && onCanvas) arcFrom === null ? send("dismiss") : aim(null);
  else if (context.locked) return;
  else if (key === "f2" && boxes.has(subject)) rename(subject);
  else if ((key === "delete" || key === "backspace") && (onCanvas || Array.isArray(context.selected)) && !event.repeat) {
    if (focused) send("remove_node", focused);
    else if (context.selected) send("remove_selected");
  } else return;
  event.preventDefault();
});

// Streamlit takes a bare "r" for "rerun".
stage.addEventListener("keydown", (event) => /^[rc]$/i.test(event.key) && event.stopPropagation());
