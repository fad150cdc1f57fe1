// Finding a node by its name or title, and reading a box that is too far away to read.
import { boxes, nameAt } from "./boxes.js";
import { element, isTextField } from "./dom.js";
import { send } from "./link.js";
import { centre, layer, network, READABLE, stage } from "./viewport.js";

const MOST = 10;

let labels = []; // [name, label] for every node, drawn or not
export const setLabels = (titles) => (labels = titles.map(([name, title]) => [name, title ? `${title} (${name})` : name]));

function matching(text) {
  const wanted = text.trim().toLowerCase();
  const rank = ([name, label]) => (name.toLowerCase() === wanted ? -1 : label.toLowerCase().indexOf(wanted));
  return labels.filter(([, label]) => label.toLowerCase().includes(wanted)).sort((a, b) => rank(a) - rank(b));
}

export function find() {
  const input = element("input", { "aria-label": "Name or title", placeholder: "Find a node by name or title", spellcheck: false });
  const list = element("div");
  const dialog = element("dialog.finder", { "aria-label": "Find a node" }, input, list);
  const entry = ([name, label]) => {
    const button = element("button.plain", { type: "button" }, label);
    button.onclick = () => {
      dialog.close();
      send("find_node", name);
      if (boxes.has(name)) centre(boxes.get(name));
    };
    return button;
  };
  input.oninput = () => {
    const found = matching(input.value);
    const remark = found.length > MOST ? `${found.length - MOST} more` : found.length ? "" : "No node matches.";
    list.replaceChildren(...found.slice(0, MOST).map(entry), element("p.muted", {}, remark));
  };
  dialog.onkeydown = (event) => {
    event.stopPropagation();
    const stops = [input, ...list.querySelectorAll("button")];
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) stops[stops.indexOf(document.activeElement) + by]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else return;
    event.preventDefault();
  };
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  dialog.onclose = () => dialog.remove();
  stage.after(dialog);
  dialog.showModal();
  input.oninput();
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTextField(event.target) || !stage.isConnected) return;
  event.preventDefault();
  find();
});

// Set on the one box, since a variable on the layer would restyle them all at every step of a zoom.
layer.addEventListener("pointerover", ({ target }) => target.closest(".box")?.style.setProperty("--magnified", READABLE / network.getScale()));

// A finger cannot point without pressing, so its tap goes to the box.
layer.addEventListener("click", ({ target }) => {
  if (stage.matches(".far") && matchMedia("(hover: none)").matches && nameAt(target)) centre(boxes.get(nameAt(target)));
});
